/**
 * Turns wires into paths. Edges move sideways only in the channels between rows, each on a track of its own, and each
 * channel is as tall as its tracks need. Channel `n` lies above row `n`.
 */
import type { Point } from '../../protocol/index.ts';
import { indicesByGroup, type Layout, type PlacedNode } from './graph.ts';
import { planWires, type Wire } from './wires.ts';

const TRACK_GAP = 8;
/** Above the tracks stand the edges' labels, and below them the arrowheads. */
const ABOVE_TRACKS = 11;
const BELOW_TRACKS = 13;
const MARGIN = 4;

/** In the order of their tracks: turning to go up, going on down, and turning to come down again. */
const TURNS = ['upwards', 'onwards', 'downwards'] as const;

/** A sideways move. */
interface Jog {
  readonly channel: number;
  readonly from: number;
  readonly to: number;
  readonly turn: (typeof TURNS)[number];
  track: number;
}

export function routeEdges(nodes: readonly PlacedNode[]): Layout {
  const wires = planWires(nodes);
  const jogsByWire = wires.map((wire) => jogsOf(wire, nodes));
  const jogs = jogsByWire.flat();
  const trackCounts = indicesByGroup(jogs, (jog) => jog.channel).map((group) =>
    assignTracks(group.map((index) => jogs[index])),
  );
  const { channelTops, rowTops, height } = stackRows(nodes, trackCounts);

  const sides = nodes.flatMap((node) => [node.x, node.x + node.width]).concat(wires.flatMap((wire) => wire.lane ?? []));
  const shift = MARGIN - sides.reduce((least, x) => Math.min(least, x));
  const width = sides.reduce((most, x) => Math.max(most, x)) + shift + MARGIN;
  const boxes = nodes.map((node) => ({
    x: node.x + shift,
    y: rowTops[node.row],
    width: node.width,
    height: node.height,
  }));

  const routes = nodes.map((): Point[][] => []);
  wires.forEach(({ from, to, exit, entry }, index) => {
    const corners = jogsByWire[index].flatMap((jog) => {
      const y = channelTops[jog.channel] + ABOVE_TRACKS + (jog.track + 1) * TRACK_GAP;
      return [jog.from, jog.to].map((x) => ({ x: x + shift, y }));
    });
    const start = { x: exit + shift, y: boxes[from].y + boxes[from].height };
    routes[from].push([start, ...corners, { x: entry + shift, y: boxes[to].y }]);
  });
  return { width, height, boxes, routes };
}

function jogsOf({ from, to, exit, entry, lane }: Wire, nodes: readonly PlacedNode[]): Jog[] {
  const [below, above] = [nodes[from].row + 1, nodes[to].row];
  const goesUp = above < below;
  const jogs: Jog[] = [
    { channel: below, from: exit, to: lane ?? entry, turn: goesUp ? 'upwards' : 'onwards', track: 0 },
    { channel: above, from: lane ?? entry, to: entry, turn: goesUp ? 'downwards' : 'onwards', track: 0 },
  ];
  return jogs.filter((jog) => jog.from !== jog.to);
}

/** Each jog goes under the earlier ones that it overlaps. Returns the number of tracks. */
function assignTracks(jogs: Jog[]): number {
  jogs.sort((a, b) => TURNS.indexOf(a.turn) - TURNS.indexOf(b.turn) || crossingOrder(a) - crossingOrder(b));
  let tracks = 0;
  jogs.forEach((jog, index) => {
    for (let earlier = 0; earlier < index; earlier++) {
      if (overlap(jog, jogs[earlier])) jog.track = Math.max(jog.track, jogs[earlier].track + 1);
    }
    tracks = Math.max(tracks, jog.track + 1);
  });
  return tracks;
}

/** Turns nest by length. Of two jogs going the same way, the one that starts further along must be the higher. */
function crossingOrder({ turn, from, to }: Jog): number {
  if (turn === 'onwards') return from < to ? -from : from;
  return turn === 'upwards' ? Math.abs(to - from) : -Math.abs(to - from);
}

function overlap(a: Jog, b: Jog): boolean {
  const apart = (left: Jog, right: Jog): boolean =>
    Math.max(left.from, left.to) + TRACK_GAP < Math.min(right.from, right.to);
  return !apart(a, b) && !apart(b, a);
}

function stackRows(
  nodes: readonly PlacedNode[],
  trackCounts: readonly number[],
): { channelTops: number[]; rowTops: number[]; height: number } {
  const rowHeights = indicesByGroup(nodes, (node) => node.row).map((row) =>
    row.reduce((tallest, node) => Math.max(tallest, nodes[node].height), 0),
  );
  const channelTops: number[] = [];
  const rowTops: number[] = [];
  let y = MARGIN;
  for (let row = 0; row <= rowHeights.length; row++) {
    const tracks = trackCounts.at(row) ?? 0;
    const isOutermost = row === 0 || row === rowHeights.length;
    channelTops.push(y);
    if (tracks > 0 || !isOutermost) y += ABOVE_TRACKS + tracks * TRACK_GAP + BELOW_TRACKS;
    rowTops.push(y);
    y += rowHeights.at(row) ?? 0;
  }
  return { channelTops, rowTops, height: y + MARGIN };
}
