import type { ReactNode } from 'react';
import { passOf } from '../../../protocol/index.ts';
import type { Focus } from '../../state/steps.ts';
import { useQuery } from '../../state/useQuery.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { DiffTable } from './DiffTable.tsx';

/** A step of a compile that is still running. */
export function EarlyDiff({ focus: { step } }: { readonly focus: Focus }): ReactNode {
  const place = { step: step.index, function: useWorkspace((workspace) => workspace.function) };
  const { answer } = useQuery('earlyDiff', place);
  return (
    <div className="pane view" aria-busy>
      <div className="band step-header">
        <p>
          <strong>{passOf(step)}</strong> <span className="muted">The later passes are still running.</span>
        </p>
      </div>
      <Answered answer={answer}>{(diff) => <DiffTable diff={diff} subject={JSON.stringify(place)} />}</Answered>
    </div>
  );
}
