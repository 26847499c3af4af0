/** Moves the stepper's wave. Each of these does nothing unless the stepper is on show. */
import type { Timeline } from '../../protocol/index.ts';
import { useSession } from './session.ts';
import { updateWorkspace, useWorkspace } from './workspace.ts';

type Direction = 1 | -1;

function move(to: (timeline: Timeline, position: number) => number): void {
  const { timeline } = useSession.getState();
  if (!timeline) return;
  const last = timeline.ids.length;
  const position = to(timeline, Math.min(useWorkspace.getState().wavePosition, last));
  updateWorkspace({ wavePosition: Math.min(Math.max(position, 0), last) });
}

export function seekWave(position: number): void {
  move(() => position);
}

export function stepInstruction(direction: Direction): void {
  move((_, position) => position + direction);
}

/** To where the wave enters another block or its active lanes change. */
export function stepBlock(direction: Direction): void {
  move(({ visits }, position) => {
    if (direction === 1) return visits.find(({ start }) => start > position)?.start ?? Infinity;
    return visits.findLast(({ start }) => start < position)?.start ?? 0;
  });
}

export function continueToBreakpoint(direction: Direction): void {
  const { breakpoints } = useWorkspace.getState();
  move(({ ids }, position) => {
    let stop = position + direction;
    while (stop > 0 && stop < ids.length && !breakpoints.includes(ids[stop])) stop += direction;
    return stop;
  });
}

export function toggleBreakpoint(id: number | undefined): void {
  if (id === undefined) return;
  const { breakpoints } = useWorkspace.getState();
  updateWorkspace({
    breakpoints: breakpoints.includes(id) ? breakpoints.filter((other) => other !== id) : [...breakpoints, id],
  });
}
