/** Names the blocks along a timeline. A name is shown whole or not at all. */
import type { Visit } from '../../../protocol/index.ts';

export interface TimelineLabel {
  readonly text: string;
  /** In instructions, like a visit's. */
  readonly start: number;
}

/** Between names, in characters. */
const GAP = 0.5;
/** In characters. The caption beside the chart is lower than the names. */
const OVERHANG = 8;

/** Where names would overlap, the block at `position` wins, and then those where the wave stayed longest. */
export function timelineLabels(
  visits: readonly Visit[],
  columnsPerInstruction: number,
  position: number,
): TimelineLabel[] {
  const stays: { text: string; start: number; length: number }[] = [];
  visits.forEach(({ block, start, length }, index) => {
    if (visits[index - 1]?.block === block) stays[stays.length - 1].length += length;
    else stays.push({ text: block.replace(/^BB\w+ /, '').replace(/^\d+$/, '%$&'), start, length });
  });
  const end = stays.reduce((last, { start, length }) => Math.max(last, start + length), 0);
  const rank = ({ start, length }: (typeof stays)[number]): number =>
    start <= position && position < start + length ? Number.MAX_SAFE_INTEGER : length;
  const endOf = ({ text, start }: TimelineLabel): number => start + (text.length + GAP) / columnsPerInstruction;

  const placed: TimelineLabel[] = [];
  for (const label of stays.sort((a, b) => rank(b) - rank(a))) {
    const isClear = placed.every((other) => endOf(other) <= label.start || endOf(label) <= other.start);
    if (isClear && endOf(label) <= end + OVERHANG / columnsPerInstruction) placed.push(label);
  }
  return placed;
}
