/**
 * Chooses where each edge runs, from side to side. An edge leaves the bottom of its source and enters the top of its
 * target. One that passes other rows, downwards or upwards, does so in one straight lane that no block touches.
 */
import { indicesByGroup, spreadApart, type PlacedNode } from './graph.ts';

const LANE_GAP = 12;
/** The least distance from a block's side to a lane beside it, or to a port on it. */
const CLEARANCE = 14;

export interface Wire {
  readonly from: number;
  readonly to: number;
  /** The rows that its lane passes, both included. An edge to the next row passes none. */
  readonly firstRow: number;
  readonly lastRow: number;
  lane: number | null;
  exit: number;
  entry: number;
}

type Interval = readonly [left: number, right: number];

/** One wire for each edge, in the order of the nodes and their edges. */
export function planWires(nodes: readonly PlacedNode[]): Wire[] {
  const wires = nodes.flatMap((source, from) =>
    source.edges.map(({ to }): Wire => {
      const { row } = nodes[to];
      const [firstRow, lastRow] = row > source.row ? [source.row + 1, row - 1] : [row, source.row];
      return { from, to, firstRow, lastRow, lane: null, exit: 0, entry: 0 };
    }),
  );
  chooseLanes(nodes, wires);

  indicesByGroup(wires, (wire) => wire.from).forEach((group, index) => {
    const node = nodes[index];
    const headings = group.map((wire) => wires[wire].lane ?? headingTowards(node, nodes[wires[wire].to]));
    placePorts(node, headings, node.portSpacing).forEach((x, port) => (wires[group[port]].exit = x));
  });
  indicesByGroup(wires, (wire) => wire.to).forEach((group, index) => {
    const headings = group.map((wire) => wires[wire].lane ?? wires[wire].exit);
    placePorts(nodes[index], headings, LANE_GAP).forEach((x, port) => (wires[group[port]].entry = x));
  });
  return wires;
}

/** Short edges choose first, so that longer ones pass around them instead of crossing. */
function chooseLanes(nodes: readonly PlacedNode[], wires: readonly Wire[]): void {
  const long = wires.filter((wire) => wire.firstRow <= wire.lastRow);
  long.sort((a, b) => a.lastRow - a.firstRow - (b.lastRow - b.firstRow));
  for (const wire of long) {
    const taken: Interval[] = [];
    for (const { row, x, width } of nodes) {
      if (wire.firstRow <= row && row <= wire.lastRow) taken.push([x - CLEARANCE, x + width + CLEARANCE]);
    }
    for (const { lane, firstRow, lastRow } of long) {
      if (lane === null) break;
      if (firstRow <= wire.lastRow + 1 && wire.firstRow <= lastRow + 1) taken.push([lane - LANE_GAP, lane + LANE_GAP]);
    }
    wire.lane = nearestFree(headingTowards(nodes[wire.from], nodes[wire.to]), taken);
  }
}

/** A tie goes to the right. */
function nearestFree(wanted: number, taken: Interval[]): number {
  let [left, right] = [-Infinity, -Infinity];
  for (const [start, end] of taken.sort((a, b) => a[0] - b[0])) {
    if (start >= right) {
      if (start >= wanted) break;
      left = start;
    }
    right = Math.max(right, end);
  }
  if (wanted >= right) return wanted;
  return wanted - left < right - wanted - 1 ? left : right;
}

/** The middle of what the two blocks share, where a straight edge fits; failing that, the target's middle. */
function headingTowards(source: PlacedNode, target: PlacedNode): number {
  const left = Math.max(source.x, target.x);
  const right = Math.min(source.x + source.width, target.x + target.width);
  return Math.round(right - left >= 2 * CLEARANCE ? (left + right) / 2 : target.x + target.width / 2);
}

/** Puts each port right at its heading where the block reaches that far, and keeps them in order and apart. */
function placePorts(node: PlacedNode, headings: readonly number[], wantedSpacing: number): number[] {
  const [left, right] = [node.x + CLEARANCE, node.x + node.width - CLEARANCE];
  const inset = (right - left) / 4;
  const spacing = Math.min(wantedSpacing, (right - left) / Math.max(1, headings.length - 1));
  const order = [...headings.keys()].sort((a, b) => headings[a] - headings[b]);
  const wanted = order.map((port) => {
    if (headings[port] < left) return left + inset;
    return headings[port] > right ? right - inset : headings[port];
  });

  const ports: number[] = [];
  spreadApart(wanted, () => spacing).forEach((x, rank) => {
    const [least, most] = [left + rank * spacing, right - (order.length - 1 - rank) * spacing];
    ports[order[rank]] = Math.round(Math.min(Math.max(x, least), most));
  });
  return ports;
}
