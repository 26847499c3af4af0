import type { Box, Moment, Size } from '../../../protocol/index.ts';
import { boundsOf, contains, lineBox } from '../cfg/geometry.ts';

/** Blocks that take this much of the room lose only their rims. */
const NEARLY = 1.2;

/**
 * What the camera must see of a moment: all the blocks that it marks if they fit in `room`, and else its first line or
 * block.
 */
export function subjectOf(
  { drawing: { blocks }, marks }: Pick<Moment, 'drawing' | 'marks'>,
  room: Size,
): Box | undefined {
  const current = blocks.filter(({ id }) => marks.roles.get(id) === 'current');
  const lines = marks.lines.flatMap((id) =>
    (current.length > 0 ? current : blocks).flatMap((block) => lineBox(block, id) ?? []),
  );
  const first = lines.at(0) ?? (current.at(0) ?? blocks.find(({ change }) => change !== 'same'))?.box;
  if (!first) return undefined;
  const consulted = blocks.filter(({ id }) => marks.roles.get(id) === 'consulted');
  const all = boundsOf(
    [first, ...[...current, ...consulted].map(({ box }) => box)].flatMap(({ x, y, width, height }) => [
      { x, y },
      { x: x + width, y: y + height },
    ]),
  );
  if (all.width > NEARLY * room.width || all.height > NEARLY * room.height) return first;
  const [width, height] = [Math.min(all.width, room.width), Math.min(all.height, room.height)];
  const middle = { x: all.x + (all.width - width) / 2, y: all.y + (all.height - height) / 2, width, height };
  return contains(middle, first) ? middle : first;
}
