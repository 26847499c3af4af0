import type { ReactNode } from 'react';
import type { StepSummary } from '../../protocol/index.ts';
import { updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { mendPipeline } from './pipeline-text.ts';

/** Offers to add the pass that a failed step wanted before it, if it named one. */
export function MendButton({ step: { name, failure } }: { readonly step: StepSummary }): ReactNode {
  const pipeline = useWorkspace((workspace) => workspace.pipeline);
  const fix = failure && mendPipeline(pipeline, name, failure.message);
  if (!fix) return null;
  return (
    <button className="btn outlined" onClick={() => updateWorkspace({ pipeline: fix.pipeline })}>
      Run {fix.added} first
    </button>
  );
}
