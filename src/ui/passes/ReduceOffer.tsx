import type { ReactNode } from 'react';
import { counted } from '../controls/words.ts';
import { openReduced, reducedWorkspace, reduceSource, stopReducing, useReducing } from '../state/reduce.ts';
import { useSession } from '../state/session.ts';
import { copyLinkTo } from '../state/share.ts';

const LEADS = { running: 'Reducing:', stopped: 'Stopped at', finished: 'Reduced to' };

/** The part of bisect's report that shrinks the source. */
export function ReduceOffer({ badStep }: { readonly badStep: number }): ReactNode {
  const isDump = useSession((session) => session.dump !== null || session.summary?.beforeBackend === undefined);
  const reducing = useReducing();
  if (isDump) {
    return (
      <p className="muted">
        To shrink the input, run <code>reconverge reduce FILE -- COMMAND</code>.
      </p>
    );
  }
  if (!reducing || (!reducing.best && reducing.phase === 'stopped')) {
    return (
      <button className="text-button" onClick={() => void reduceSource(badStep)}>
        Reduce to a small test case
      </button>
    );
  }
  const { phase, best, setting } = reducing;
  return (
    <>
      {/* A screen reader is told of the end, and not of every try. */}
      <p aria-live={phase === 'running' ? 'off' : 'polite'}>
        {best
          ? `${LEADS[phase]} ${best.instructions.toLocaleString('en')} of ${counted(best.startingInstructions, 'instruction')}, after ${counted(best.tries, 'try', 'tries')}.`
          : 'Reducing…'}
      </p>
      {phase === 'running' ? (
        <button className="text-button" onClick={stopReducing}>
          Stop and keep the smallest
        </button>
      ) : (
        best && (
          <>
            <button className="text-button" onClick={() => openReduced(reducedWorkspace(setting, best))}>
              Open the test case
            </button>
            <button className="text-button" onClick={() => void copyLinkTo(reducedWorkspace(setting, best))}>
              Copy a link to the test case
            </button>
          </>
        )
      )}
    </>
  );
}
