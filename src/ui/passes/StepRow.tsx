import { CircleHelp, Equal, EqualNot, MessageSquareText } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { passOf, type ChangeCounts, type StepKind, type StepSummary, type Verdict } from '../../protocol/index.ts';
import { changesFunction } from '../state/steps.ts';

const VERDICT_ICONS = { same: Equal, differs: EqualNot, unknown: CircleHelp };

const KIND_NAMES: Record<StepKind, string> = {
  ir: 'LLVM IR',
  machine: 'machine IR',
  assembly: 'assembly',
  text: 'kept as text',
  absent: 'no IR in this log',
};

/** The counts come later than the step. */
interface StepRowProps extends Partial<ChangeCounts> {
  readonly step: StepSummary;
  readonly functionName: string | null;
  readonly isBase: boolean;
  readonly hasNote: boolean;
  readonly verdict: Verdict | undefined;
}

export const StepRow = memo(function StepRow({
  step,
  functionName,
  isBase,
  hasNote,
  verdict,
  added,
  removed,
}: StepRowProps): ReactNode {
  const changed = changesFunction(step, functionName);
  const state = step.failure ? 'failed' : changed || step.index === 0 ? 'changed' : 'unchanged';
  return (
    <>
      <span className="pass-dot" data-kind={step.kind} data-state={state} />
      <span className="pass-name truncated" data-state={state} title={`${step.name} (${KIND_NAMES[step.kind]})`}>
        {passOf(step)}
      </span>
      {hasNote && <MessageSquareText role="img" aria-label="has a note" />}
      {isBase && <span className="badge">base</span>}
      <span className="pass-counts">{outcomeOf(step, changed) ?? <Counts added={added} removed={removed} />}</span>
      {verdict && <VerdictMark verdict={verdict} functionName={functionName} />}
    </>
  );
});

/** Undefined where the counts say it all. */
function outcomeOf(step: StepSummary, changed: boolean): ReactNode {
  if (step.failure) return <span className="count-removed">failed</span>;
  if (step.kind === 'absent' || step.kind === 'text') return KIND_NAMES[step.kind];
  if (step.index === 0) return false;
  return changed ? undefined : step.changedGlobals && 'globals';
}

function Counts({ added = 0, removed = 0 }: Partial<ChangeCounts>): ReactNode {
  return (
    <>
      {added > 0 && <span className="count-added">+{added}</span>}
      {removed > 0 && <span className="count-removed">−{removed}</span>}
    </>
  );
}

interface VerdictMarkProps {
  readonly verdict: Verdict;
  readonly functionName: string | null;
}

function VerdictMark({ verdict: { mark, reason, kernels }, functionName }: VerdictMarkProps): ReactNode {
  const Icon = VERDICT_ICONS[mark];
  const names = kernels.map((name) => `@${name}`).join(', ');
  const label = names === '' ? mark : `${mark} for ${names}`;
  // A mark beside one function's changes is taken for that function's, unless it says otherwise.
  const isForAnother =
    kernels.length > 0 && !kernels.includes(functionName ?? '') && (mark !== 'same' || functionName !== null);
  return (
    <span
      className="pass-verdict"
      data-mark={mark}
      role="img"
      aria-label={label}
      title={reason ? `${label}: ${reason}` : label}
    >
      {isForAnother && <span className="truncated">{names}</span>}
      <Icon />
    </span>
  );
}
