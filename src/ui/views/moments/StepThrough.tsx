import '../cfg/cfg.css';
import './moments.css';
import { Printer, Rows4, X } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import { isUnavailable, type Algorithm, type Moment } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { Placeholder } from '../../controls/Placeholder.tsx';
import { Player } from '../../controls/Player.tsx';
import { Prose } from '../../controls/Prose.tsx';
import { useSession } from '../../state/session.ts';
import { showHandout } from '../../state/step-through.ts';
import type { Focus } from '../../state/steps.ts';
import { useQuery } from '../../state/useQuery.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { AlgorithmPicker } from './AlgorithmPicker.tsx';
import { MomentCanvas } from './MomentCanvas.tsx';
import { StateTables } from './StateTables.tsx';

const PLAY_INTERVAL_MS = 3500;
/** These have a use of their own for the arrow keys. */
const KEEPS_KEYS =
  'input, textarea, select, [role=tab], [role=separator], [role=listbox], .monaco-editor, .floating, .handout';

export default function StepThrough({ focus }: { readonly focus: Focus }): ReactNode {
  const { step, functionName } = focus;
  const algorithm = useWorkspace((workspace) => workspace.stepThrough?.algorithm ?? 'pass');
  const moment = useWorkspace((workspace) => workspace.stepThrough?.moment ?? 0);
  const namesOnly = useWorkspace((workspace) => workspace.namesOnly);
  const stale = useSession((session) => session.stale);
  const compiling = useSession((session) => session.compiling);
  const request =
    functionName === null ? undefined : { step: step.index, function: functionName, algorithm, moment, namesOnly };
  const { answer } = useQuery('moment', request);
  const shown = answer && !isUnavailable(answer) ? answer : undefined;

  const pane = useRef<HTMLElement>(null);
  // The button that opened it has gone with its view.
  useEffect(() => {
    if (document.activeElement === document.body) pane.current?.focus();
  }, []);
  return (
    <section ref={pane} className="pane step-through" aria-label="Step through" tabIndex={-1}>
      <div className="bar">
        <h2>Step through</h2>
        <AlgorithmPicker focus={focus} algorithm={algorithm} />
        {stale && <span className="badge">stale</span>}
        <span className="spacer" />
        {shown?.codeIsOptional && (
          <IconButton
            icon={Rows4}
            label="Names only, without the code"
            pressed={namesOnly}
            onClick={() => updateWorkspace({ namesOnly: !namesOnly })}
          />
        )}
        {shown && <IconButton icon={Printer} label="Print as a handout" onClick={() => showHandout(true)} />}
        <IconButton icon={X} label="Back to the views" onClick={() => updateWorkspace({ stepThrough: null })} />
      </div>
      <div className="pane view" data-stale={stale} data-outdated={compiling}>
        {functionName === null ? (
          <Placeholder text="No function here has a body, so there is nothing to step through." />
        ) : (
          <Answered answer={answer}>
            {(told) => (
              <MomentView
                moment={told}
                wanted={moment}
                algorithm={algorithm}
                name={`${functionName} ${step.index} ${algorithm}`}
              />
            )}
          </Answered>
        )}
      </div>
    </section>
  );
}

interface MomentViewProps {
  readonly moment: Moment;
  /** The workspace's moment, which runs ahead of the one on show while the next is fetched. */
  readonly wanted: number;
  readonly algorithm: Algorithm;
  /** Tells one story from another. */
  readonly name: string;
}

function MomentView({ moment, wanted, algorithm, name }: MomentViewProps): ReactNode {
  const last = moment.count - 1;
  const position = Math.min(wanted, last);
  const seek = (to: number): void =>
    updateWorkspace({ stepThrough: { algorithm, moment: Math.min(Math.max(to, 0), last) } });
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const to = { ArrowLeft: position - 1, ArrowRight: position + 1, Home: 0, End: last }[event.key];
    if (
      to === undefined ||
      event.altKey ||
      event.ctrlKey ||
      event.metaKey ||
      (event.target as Element).closest(KEEPS_KEYS)
    )
      return;
    event.preventDefault();
    seek(to);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
  return (
    <>
      <p className="moment-sentence" role="status" tabIndex={0}>
        <Prose text={moment.sentence} />
      </p>
      <div className="moment-body">
        <MomentCanvas moment={moment} name={name} />
        <StateTables tables={moment.tables} />
      </div>
      <Player unit="moment" position={position} last={last} intervalMs={PLAY_INTERVAL_MS} onSeek={seek}>
        <span className="muted moment-count">
          {moment.index + 1} of {moment.count}
        </span>
      </Player>
    </>
  );
}
