import { CircleDot, SkipBack, SkipForward } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import {
  isUnavailable,
  type RunRequest,
  type Timeline,
  type WaveRequest,
  type WaveState,
} from '../../../protocol/index.ts';
import { useQuery } from '../../client/useQuery.ts';
import { Code } from '../../code/Code.tsx';
import { IconButton } from '../../controls/IconButton.tsx';
import { Player } from '../../controls/Player.tsx';
import { Select } from '../../controls/Select.tsx';
import { updateSession } from '../../state/session.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { BufferTable } from './Buffers.tsx';
import { LaneTable } from './LaneTable.tsx';
import { countLanes } from './lanes.ts';
import { TimelineChart } from './TimelineChart.tsx';

const INSTRUCTION_INTERVAL_MS = 600;

/** Steps one wave through its run. The other views mark the instruction that it has reached. */
export function WaveStepper({ run }: { readonly run: RunRequest }): ReactNode {
  const request = { ...run, wave: useWorkspace((workspace) => workspace.wave) };
  const { answer } = useQuery('timeline', request);
  return <Answered answer={answer}>{(timeline) => <Stepper request={request} timeline={timeline} />}</Answered>;
}

function seek(wavePosition: number): void {
  updateWorkspace({ wavePosition });
}

function Stepper({ request, timeline }: { readonly request: WaveRequest; readonly timeline: Timeline }): ReactNode {
  const last = timeline.ids.length;
  const position = useWorkspace((workspace) => Math.min(workspace.wavePosition, last));
  const { answer } = useQuery('waveState', { ...request, position });
  const state = answer && !isUnavailable(answer) ? answer : null;
  useEffect(() => updateSession({ waveState: state }), [state]);
  useEffect(() => () => updateSession({ waveState: null }), []);

  return (
    <>
      <TimelineChart timeline={timeline} position={position} onSeek={seek} />
      {state && <NextInstruction state={state} timeline={timeline} />}
      <div className="wave-state" role="region" aria-label="State of the wave" tabIndex={0}>
        {state && (
          <>
            <LaneTable state={state} laneCount={timeline.laneCount} />
            <div className="buffers">
              {state.memory.map((buffer) => (
                <BufferTable key={buffer.key} buffer={buffer} />
              ))}
            </div>
          </>
        )}
      </div>
      <Player unit="instruction" position={position} last={last} intervalMs={INSTRUCTION_INTERVAL_MS} onSeek={seek}>
        <span className="wave-position muted">
          {position} of {last}
        </span>
        <Breakpoints timeline={timeline} position={position} />
        {timeline.waveCount > 1 && (
          <Select
            label="Wave"
            value={String(request.wave)}
            options={Array.from({ length: timeline.waveCount }, (_, wave) => [String(wave), `wave ${wave}`] as const)}
            onChange={(wave) => updateWorkspace({ wave: Number(wave) })}
          />
        )}
      </Player>
    </>
  );
}

function NextInstruction({ state, timeline }: { readonly state: WaveState; readonly timeline: Timeline }): ReactNode {
  const { next, pending } = state;
  if (!next) {
    return (
      <p className="band wave-next">
        {timeline.truncated ? 'The wave runs on, but the record ends here.' : 'The wave has run its last instruction.'}
      </p>
    );
  }
  return (
    <div className="band wave-next">
      <span className="muted">Next, in {next.block}</span>
      <span className="spacer truncated" title={next.line.text.trim()}>
        <Code text={next.line.text.trim()} />
      </span>
      {pending.length > 0 && (
        <span className="badge" title={pending.map(({ counter, text }) => `${counter}: ${text}`).join('\n')}>
          in flight:{' '}
          {[...new Set(pending.map(({ counter }) => counter))]
            .map((name) => `${name} ${pending.filter(({ counter }) => counter === name).length}`)
            .join(', ')}
        </span>
      )}
      <span>
        {countLanes(next.lanes)} of {timeline.laneCount} lanes
      </span>
    </div>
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
  const toggle = (): void => {
    if (id !== undefined)
      updateWorkspace({ breakpoints: isSet ? breakpoints.filter((other) => other !== id) : [...breakpoints, id] });
  };
  const continueTo = (direction: 1 | -1): void => {
    let stop = position + direction;
    while (stop > 0 && stop < ids.length && !breakpoints.includes(ids[stop])) stop += direction;
    seek(Math.min(Math.max(stop, 0), ids.length));
  };
  return (
    <>
      <IconButton icon={SkipBack} label="Back to the previous breakpoint" onClick={() => continueTo(-1)} />
      <IconButton
        icon={CircleDot}
        label="Breakpoint on the selected line, or else here"
        pressed={isSet}
        onClick={toggle}
      />
      <IconButton icon={SkipForward} label="Continue to the next breakpoint" onClick={() => continueTo(1)} />
    </>
  );
}
