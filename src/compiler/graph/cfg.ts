import { emptyLists } from '../support/dense.ts';

/** A control-flow graph on the nodes 0 to `size - 1`. Node 0 is the entry. Twin edges are listed once each. */
export interface Cfg {
  readonly size: number;
  readonly successors: readonly (readonly number[])[];
  readonly predecessors: readonly (readonly number[])[];
}

export const ENTRY = 0;

/** What a query answers when there is no such node. */
export const NO_NODE = -1;

export type Edge = readonly [from: number, to: number];

/** A graph that is being edited, read on demand so that nothing has to copy it after each edit. */
export interface LiveGraph {
  /** The nodes that exist now, in layout order. */
  nodes(): Iterable<number>;
  has(node: number): boolean;
  successorsOf(node: number): readonly number[];
  predecessorsOf(node: number): readonly number[];
}

export function cfgFromSuccessors(successors: readonly (readonly number[])[]): Cfg {
  return { size: successors.length, successors, predecessors: invert(successors) };
}

export function cfgFromPredecessors(predecessors: readonly (readonly number[])[]): Cfg {
  return { size: predecessors.length, successors: invert(predecessors), predecessors };
}

export function liveGraphOf(cfg: Cfg): LiveGraph {
  return {
    nodes: () => cfg.successors.keys(),
    has: (node) => node < cfg.size,
    successorsOf: (node) => cfg.successors[node],
    predecessorsOf: (node) => cfg.predecessors[node],
  };
}

function invert(neighbours: readonly (readonly number[])[]): number[][] {
  const inverse = emptyLists(neighbours.length);
  for (let node = 0; node < neighbours.length; node++) {
    const list = neighbours[node];
    for (let at = 0; at < list.length; at++) inverse[list[at]].push(node);
  }
  return inverse;
}
