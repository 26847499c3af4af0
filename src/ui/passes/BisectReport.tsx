import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BisectResult } from '../../protocol/index.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { asSentence, counted } from '../controls/words.ts';
import { clearBisection } from '../state/bisect.ts';
import { useSession } from '../state/session.ts';
import { copyLink } from '../state/share.ts';
import { compareWith, selectStep } from '../state/steps.ts';
import { showView, updateWorkspace, useWorkspace } from '../state/workspace.ts';

export function BisectReport(): ReactNode {
  const bisection = useSession((session) => session.bisection);
  const passCount = useSession((session) => session.steps.length - 1);
  if (!bisection) return null;
  const { result, verdicts } = bisection;
  const tone = !result ? 'info' : result.firstBadStep === null ? undefined : 'problem';
  return (
    <section className="band bisect-report" data-tone={tone} aria-label="Bisection" aria-live="polite">
      {result ? (
        <Conclusion result={result} />
      ) : (
        <p>{`Running pass ${Math.min(verdicts.size, passCount)} of ${passCount}…`}</p>
      )}
      <IconButton icon={X} label="Clear the bisection" onClick={clearBisection} />
    </section>
  );
}

function showLaunch(): void {
  updateWorkspace({ runPage: 'Launch' });
  showView('Run');
}

/** Whatever the user has looked at since, the link shows what the bad pass did. */
function shareFinding(step: number): void {
  selectStep(step);
  compareWith(null);
  void copyLink({ views: ['CFG', 'Diff'], maximised: null });
}

function Conclusion({ result: { verdicts, firstBadStep } }: { readonly result: BisectResult }): ReactNode {
  const steps = useSession((session) => session.steps);
  const isSeeded = useWorkspace((workspace) => workspace.launch === null);
  const unknown = verdicts.filter((verdict) => verdict.mark === 'unknown');
  const evidence = verdicts.find((verdict) => verdict.step === firstBadStep)?.reason;
  const compared = verdicts.length - unknown.length;
  return (
    <>
      {firstBadStep === null ? (
        <>
          <strong>{compared > 1 ? 'No bad pass on these inputs' : 'Nothing could be compared'}</strong>
          {compared > 1 && <p>{counted(compared, 'step')} gave the same result. Other inputs may not.</p>}
        </>
      ) : (
        <>
          <strong>
            First bad pass:{' '}
            <button className="text-button" onClick={() => selectStep(firstBadStep)}>
              {steps[firstBadStep].name}
            </button>
          </strong>
          {evidence && <p>{asSentence(evidence)}</p>}
          <button className="text-button" onClick={() => shareFinding(firstBadStep)}>
            Copy a link that shows this
          </button>
        </>
      )}
      {unknown.length > 0 && (
        <p className="muted">
          {counted(unknown.length, 'step')} could not be run. {asSentence(unknown[0].reason ?? '')}
        </p>
      )}
      <p>
        <span className="muted">Ran on {isSeeded ? 'made-up inputs' : 'your launch'}.</span>{' '}
        <button className="text-button" onClick={showLaunch}>
          See or change the inputs
        </button>
      </p>
    </>
  );
}
