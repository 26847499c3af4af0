import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { otherSuspects, type BisectResult } from '../../protocol/index.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { asSentence, counted } from '../controls/words.ts';
import { clearBisection, showJudgedStep } from '../state/bisect.ts';
import { usePictureKind } from '../state/picture.ts';
import { useSession } from '../state/session.ts';
import { copyLink } from '../state/share.ts';
import { compareWith } from '../state/steps.ts';
import { useTitles } from '../state/titles.ts';
import { showView, updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { BudgetButton } from '../views/run/BudgetButton.tsx';
import { ReduceOffer } from './ReduceOffer.tsx';

const TONES = { 'bad-pass': 'problem', 'no-bad-pass': 'good', inconclusive: 'info' };

export function BisectReport(): ReactNode {
  const bisection = useSession((session) => session.bisection);
  const passCount = useSession((session) => session.steps.length - 1);
  if (!bisection) return null;
  const { result, verdicts } = bisection;
  const tone = result ? TONES[result.outcome] : 'info';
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
  showJudgedStep(step);
  compareWith(null);
  void copyLink({ views: ['CFG', 'Diff'], maximised: null });
}

/** The step before the bad one may be one that cannot be run, so the picture is compared with the last that agreed. */
function showAsPicture(step: number, verdicts: BisectResult['verdicts']): void {
  showJudgedStep(step);
  compareWith(verdicts.findLast((other) => other.step < step && other.mark === 'same')?.step ?? null);
  updateWorkspace({ pictureOverlay: 'step' });
  showView('Picture');
}

function Conclusion({ result }: { readonly result: BisectResult }): ReactNode {
  const { outcome, firstBadStep, finding, notes, kernels, unknown, spentBudget } = result;
  const steps = useSession((session) => session.steps);
  const isSeeded = useWorkspace((workspace) => workspace.launch === null);
  const kind = usePictureKind();
  const titleOf = useTitles();
  const tried = kernels.length > 2 ? counted(kernels.length, 'kernel') : kernels.map(titleOf).join(' and ');
  return (
    <>
      {firstBadStep === null ? (
        <strong>{outcome === 'inconclusive' ? 'Inconclusive' : 'No bad pass on these inputs'}</strong>
      ) : (
        <strong>
          First bad pass:{' '}
          <button className="text-button" onClick={() => showJudgedStep(firstBadStep)}>
            {steps[firstBadStep].name}
          </button>
          {otherSuspects(result.verdicts[firstBadStep])}
        </strong>
      )}
      {[finding, ...notes].map((clause) => (
        <p key={clause}>{asSentence(clause)}</p>
      ))}
      {firstBadStep !== null && (kind === 'pixels' || kind === 'texture') && (
        <button className="text-button" onClick={() => showAsPicture(firstBadStep, result.verdicts)}>
          Show the pixels that it changes
        </button>
      )}
      {firstBadStep !== null && (
        <button className="text-button" onClick={() => shareFinding(firstBadStep)}>
          Copy a link that shows this
        </button>
      )}
      {firstBadStep !== null && <ReduceOffer badStep={firstBadStep} />}
      {spentBudget !== undefined && <BudgetButton spent={spentBudget} />}
      {unknown.length > 0 && <UnknownGroups groups={unknown} />}
      {kernels.length > 0 && (
        <p>
          <span className="muted">
            Tried {tried} on {isSeeded ? 'made-up inputs' : 'your launch'}.
          </span>{' '}
          <button className="text-button" onClick={showLaunch}>
            See or change the inputs
          </button>
        </p>
      )}
    </>
  );
}

function UnknownGroups({ groups }: { readonly groups: BisectResult['unknown'] }): ReactNode {
  const steps = useSession((session) => session.steps);
  const total = groups.reduce((sum, group) => sum + group.steps.length, 0);
  return (
    <details className="muted">
      <summary>{counted(total, 'step')} could not be judged</summary>
      {groups.map(({ reason, steps: [first, ...others] }) => (
        <p key={reason}>
          <button className="text-button" onClick={() => showJudgedStep(first)}>
            {steps[first].name}
          </button>
          {others.length > 0 && ` and ${others.length} more`}: {reason}.
        </p>
      ))}
    </details>
  );
}
