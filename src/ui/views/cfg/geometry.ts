import { BLOCK_METRICS, type Box, type DrawnBlock, type Point } from '../../../protocol/index.ts';

const CORNER_RADIUS = 6;
const MAX_CORNERS = 4;

export function overlaps(a: Box, b: Box): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

export function contains(outer: Box, inner: Box): boolean {
  const [right, bottom] = [inner.x + inner.width, inner.y + inner.height];
  return outer.x <= inner.x && outer.y <= inner.y && right <= outer.x + outer.width && bottom <= outer.y + outer.height;
}

/** Where a block draws the line with this id, if it does. */
export function lineBox({ box, lines }: DrawnBlock, id: number | null): Box | undefined {
  const { headerHeight, lineHeight } = BLOCK_METRICS;
  const index = lines.findIndex((line) => line.id === id);
  return index < 0 ? undefined : { ...box, y: box.y + headerHeight + index * lineHeight, height: lineHeight };
}

export function boundsOf(points: readonly Point[]): Box {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/**
 * An SVG path along a route, with rounded corners. Every path has the same commands, some of no length, because only
 * then can the browser animate one into another.
 */
export function roundedPath(route: readonly Point[]): string {
  const end = route[route.length - 1];
  const commands = [`M${route[0].x} ${route[0].y}`];
  for (let index = 1; index <= MAX_CORNERS; index++) {
    const corner = route.at(index) ?? end;
    const [from, to] =
      corner === end ? [end, end] : [towards(corner, route[index - 1]), towards(corner, route[index + 1])];
    commands.push(`L${from.x} ${from.y}Q${corner.x} ${corner.y} ${to.x} ${to.y}`);
  }
  return `${commands.join('')}L${end.x} ${end.y}`;
}

function towards(corner: Point, neighbour: Point): Point {
  const step = (distance: number): number => Math.sign(distance) * Math.min(CORNER_RADIUS, Math.abs(distance) / 2);
  return { x: corner.x + step(neighbour.x - corner.x), y: corner.y + step(neighbour.y - corner.y) };
}
