import { ChevronsLeft, ChevronsRight, CircleDot, SkipBack, SkipForward } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Line, Timeline, WaveState } from '../../../protocol/index.ts';
import { Code } from '../../code/Code.tsx';
import { IconButton } from '../../controls/IconButton.tsx';
import { Player } from '../../controls/Player.tsx';
import { Select } from '../../controls/Select.tsx';
import { asSentence } from '../../controls/words.ts';
import { useSession } from '../../state/session.ts';
import { describeLine, useShaderLine } from '../../state/source-text.ts';
import { continueToBreakpoint, seekWave, stepBlock, toggleBreakpoint } from '../../state/wave.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { BufferTable } from './Buffers.tsx';
import { LaneTable } from './LaneTable.tsx';
import { countLanes, hasLane } from './lanes.ts';
import { TimelineChart } from './TimelineChart.tsx';

const INSTRUCTION_INTERVAL_MS = 600;

/** Steps one wave through its run. The other views mark the instruction that it has reached. */
export function WaveStepper(): ReactNode {
  const answer = useSession((session) => session.timeline ?? session.noTimeline ?? undefined);
  return <Answered answer={answer}>{(timeline) => <Stepper timeline={timeline} />}</Answered>;
}

/** Only the wave's next instruction and its player, to go under another view. */
export function WaveControls(): ReactNode {
  const timeline = useSession((session) => session.timeline);
  return timeline && <Stepper timeline={timeline} brief />;
}

function Stepper({ timeline, brief = false }: { readonly timeline: Timeline; readonly brief?: boolean }): ReactNode {
  const last = timeline.ids.length;
  const position = useWorkspace((workspace) => Math.min(workspace.wavePosition, last));
  const state = useSession((session) => session.waveState);

  return (
    <>
      {!brief && <TimelineChart timeline={timeline} position={position} onSeek={seekWave} />}
      {state && <NextInstruction state={state} timeline={timeline} />}
      {!brief && <Values state={state} timeline={timeline} />}
      <Player unit="instruction" position={position} last={last} intervalMs={INSTRUCTION_INTERVAL_MS} onSeek={seekWave}>
        <span className="wave-position muted">
          {position} of {last}
        </span>
        <IconButton icon={ChevronsLeft} label="Previous block" onClick={() => stepBlock(-1)} />
        <IconButton icon={ChevronsRight} label="Next block" onClick={() => stepBlock(1)} />
        <Breakpoints timeline={timeline} position={position} />
        {timeline.waveCount > 1 && (
          <Select
            label="Wave"
            value={String(timeline.wave)}
            options={Array.from({ length: timeline.waveCount }, (_, wave) => [String(wave), `wave ${wave}`] as const)}
            onChange={(wave) => updateWorkspace({ wave: Number(wave) })}
          />
        )}
      </Player>
    </>
  );
}

function Values({ state, timeline }: { readonly state: WaveState | null; readonly timeline: Timeline }): ReactNode {
  return (
    <div className="wave-state" role="region" aria-label="State of the wave" tabIndex={0}>
      {state && (
        <>
          <InFlight pending={state.pending} />
          <LaneTable state={state} laneCount={timeline.laneCount} pixel={timeline.pixel} />
          <div className="buffers">
            {state.memory.map((buffer) => (
              <BufferTable key={buffer.key} buffer={buffer} />
            ))}
          </div>
        </>
      )}
    </div>
  );
}

function NextInstruction({ state, timeline }: { readonly state: WaveState; readonly timeline: Timeline }): ReactNode {
  const { next } = state;
  const { laneCount, truncated } = timeline;
  if (!next) {
    return (
      <p className="band wave-next">
        {truncated ? 'The wave runs on, but the record ends here.' : 'The wave has run its last instruction.'}
      </p>
    );
  }
  const hexadecimal = `0x${next.lanes.toString(16).padStart(Math.ceil(laneCount / 4), '0')}`;
  return (
    <div className="band wave-next">
      <SourceLine line={next.line} />
      <span className="muted truncated">Next, in {next.block}</span>
      <span className="truncated" title={next.line.text.trim()}>
        <Code text={next.line.text.trim()} />
      </span>
      {next.line.meaning && (
        <span className="wave-meaning muted truncated" title={asSentence(next.line.meaning)}>
          {asSentence(next.line.meaning)}
        </span>
      )}
      <span>
        <strong>EXEC</strong> <span className="muted">{`${countLanes(next.lanes)} of ${laneCount} lanes`}</span>
      </span>
      <span
        className="exec-mask"
        role="img"
        aria-label={`EXEC is ${hexadecimal}`}
        title={`${hexadecimal}; lane 0 is at the left`}
      >
        {Array.from({ length: laneCount }, (_, lane) => (
          <i key={lane} data-active={hasLane(next.lanes, lane)} data-followed={lane === timeline.pixel?.lane} />
        ))}
      </span>
    </div>
  );
}

function SourceLine({ line: { sourceLine, sourceFile } }: { readonly line: Line }): ReactNode {
  const text = useShaderLine(sourceLine, sourceFile)?.trim();
  if (sourceLine === undefined || text === undefined) return null;
  return (
    <>
      <span className="muted truncated">From {describeLine(sourceLine, sourceFile)}</span>
      <code className="wave-source truncated" title={text}>
        {text}
      </code>
    </>
  );
}

/** The memory operations that have been issued and that no `s_waitcnt` has waited for yet. */
function InFlight({ pending }: Pick<WaveState, 'pending'>): ReactNode {
  if (pending.length === 0) return null;
  return (
    <ul className="in-flight" aria-label="In flight">
      {pending.map(({ counter, text }, index) => (
        <li key={index} className="truncated">
          <span className="badge">in flight, {counter}</span> <Code text={text} />
        </li>
      ))}
    </ul>
  );
}

function Breakpoints({
  timeline: { ids },
  position,
}: {
  readonly timeline: Timeline;
  readonly position: number;
}): ReactNode {
  const breakpoints = useWorkspace((workspace) => workspace.breakpoints);
  const selection = useWorkspace((workspace) => workspace.selection);
  const id = selection !== null && ids.includes(selection) ? selection : ids.at(position);
  const isSet = id !== undefined && breakpoints.includes(id);
  return (
    <>
      <IconButton icon={SkipBack} label="Back to the previous breakpoint" onClick={() => continueToBreakpoint(-1)} />
      <IconButton
        icon={CircleDot}
        label="Breakpoint on the selected line, or else here"
        pressed={isSet}
        onClick={() => toggleBreakpoint(id)}
      />
      <IconButton icon={SkipForward} label="Continue to the next breakpoint" onClick={() => continueToBreakpoint(1)} />
    </>
  );
}
