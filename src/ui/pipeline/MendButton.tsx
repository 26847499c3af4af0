import type { ReactNode } from 'react';
import type { StepSummary } from '../../protocol/index.ts';
import { choosePipeline, usePipeline } from './choice.ts';
import { mendPipeline } from './pipeline-text.ts';

/** Offers to add the pass that a failed step wanted before it, if it named one. */
export function MendButton({ step: { name, failure } }: { readonly step: StepSummary }): ReactNode {
  const pipeline = usePipeline();
  const fix = failure && mendPipeline(pipeline, name, failure.message);
  if (!fix) return null;
  return (
    <button className="btn outlined" onClick={() => choosePipeline({ pipeline: fix.pipeline })}>
      Run {fix.added} first
    </button>
  );
}
