import { Footprints } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isSteppable, isUnavailable, passOf, type Answer, type Diff, type Remark } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { Prose } from '../../controls/Prose.tsx';
import { asSentence, counted } from '../../controls/words.ts';
import { select } from '../../state/selection.ts';
import { useSession } from '../../state/session.ts';
import { stepThrough } from '../../state/step-through.ts';
import { compareWith, forNeighbours, type Focus } from '../../state/steps.ts';
import { useQuery } from '../../state/useQuery.ts';
import { updateWorkspace } from '../../state/workspace.ts';

interface StepHeaderProps {
  readonly focus: Focus;
  readonly diff: Answer<Diff> | undefined;
}

/** A dump spells `fix-irreducible` as `FixIrreduciblePass`, or names it in brackets after a description. */
function bareName(pass: string): string {
  const name = /\(([\w-]+)\)$/.exec(pass)?.[1] ?? pass;
  return name.replace(/Pass$|[^a-zA-Z\d]/g, '').toLowerCase();
}

/** What the pass is for, what it says it did, and what it is compared with. */
export function StepHeader({ focus, diff }: StepHeaderProps): ReactNode {
  const { step, comparison } = focus;
  const info = useSession((session) =>
    session.catalog?.passes.find(({ name }) => bareName(name) === bareName(passOf(step))),
  );
  const place = { step: step.index, function: comparison.function };
  const { answer } = useQuery('remarks', place, forNeighbours(focus, place));
  const remarks = answer && !isUnavailable(answer) ? answer : [];
  const [open, setOpen] = useState<'explanation' | 'remarks' | null>(null);
  const toggle = (part: 'explanation' | 'remarks', label: string): ReactNode => (
    <button className="text-button" aria-expanded={open === part} onClick={() => setOpen(open === part ? null : part)}>
      {label}
    </button>
  );
  const loaded = diff && !isUnavailable(diff) ? diff : undefined;

  return (
    <div className="band step-header" data-tone={step.failure && 'problem'}>
      <p>
        <strong title={step.name}>{step.failure ? `${passOf(step)} failed` : passOf(step)}</strong>{' '}
        <span className="muted">{info && <Prose text={asSentence(info.summary)} />}</span>
      </p>
      {info && toggle('explanation', 'Explain')}
      {remarks.length > 0 && toggle('remarks', counted(remarks.length, 'remark'))}
      {!step.failure && (step.kind === 'ir' || isSteppable(passOf(step))) && <StepThroughButton />}
      {open === 'explanation' && info && (
        <p className="step-details">
          <Prose text={info.explanation} />
        </p>
      )}
      {open === 'remarks' && remarks.length > 0 && <Remarks remarks={remarks} diff={loaded} />}
      <Comparing focus={focus} unchanged={loaded?.rows.every((row) => row.change === 'same') ?? false} />
    </div>
  );
}

/** Whoever sketches is teaching or learning. For others it stays out of the way. */
function StepThroughButton(): ReactNode {
  const isSketch = useSession((session) => session.sketch !== undefined);
  return isSketch ? (
    <button className="text-button" onClick={() => stepThrough()}>
      Step through
    </button>
  ) : (
    <IconButton icon={Footprints} label="Step through" onClick={() => stepThrough()} />
  );
}

function Remarks({ remarks, diff }: { readonly remarks: readonly Remark[]; readonly diff?: Diff }): ReactNode {
  const show = ({ ids }: Remark): void => {
    const lines = diff ? diff.after.lines.concat(diff.before.lines) : [];
    select(ids.map((id) => lines.find((line) => line.id === id)).find((line) => line !== undefined) ?? null);
  };
  return (
    <ul className="step-details" aria-label="Remarks">
      {remarks.map((remark, index) => (
        <li key={index}>
          <button onClick={() => show(remark)}>{asSentence(remark.message)}</button>
        </li>
      ))}
    </ul>
  );
}

function Comparing({ focus, unchanged }: { readonly focus: Focus; readonly unchanged: boolean }): ReactNode {
  const { step, comparison } = focus;
  const base = useSession((session) => (comparison.base === null ? undefined : session.steps[comparison.base]));
  if (base) {
    return (
      <p className="step-note">
        {base === step ? 'Pick another step to compare with ' : unchanged ? 'The same as at ' : 'Compared with '}
        <strong>{base.name}</strong>.{' '}
        <button className="text-button" onClick={() => compareWith(null)}>
          Compare with the previous step
        </button>
      </p>
    );
  }
  if (step.kind === 'text') return <p className="step-note">This step could not be read as IR, so it stays text.</p>;
  if (!unchanged || step.index === 0 || step.kind === 'absent') return null;
  const changedElsewhere = comparison.function !== null && (step.changedGlobals || step.changes.length > 0);
  return (
    <p className="step-note">
      This pass changed nothing{comparison.function !== null && ` in @${comparison.function}`}.{' '}
      {changedElsewhere && (
        <button className="text-button" onClick={() => updateWorkspace({ wholeModule: true })}>
          Show the whole module
        </button>
      )}
    </p>
  );
}
