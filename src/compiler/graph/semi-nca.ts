import { type Cfg, NO_NODE } from './cfg.ts';
import { depthFirstSearch } from './orders.ts';

export interface ImmediateDominators {
  /** The reachable nodes. Each comes after its immediate dominator. */
  readonly preorder: readonly number[];
  /** `NO_NODE` for the root and for unreachable nodes. */
  readonly idom: Int32Array;
}

/** Georgiadis's Semi-NCA algorithm. Inside it, nodes go by their preorder numbers. */
export function immediateDominators(cfg: Cfg, root: number): ImmediateDominators {
  const { preorder, number, parent } = depthFirstSearch(cfg, root);
  const count = preorder.length;
  const treeParent = new Int32Array(count);
  const semidominator = new Int32Array(count);
  for (let current = 1; current < count; current++) treeParent[current] = number[parent[preorder[current]]];

  // A forest of the nodes done so far. `least` is the least semidominator on the way up to `ancestor`.
  const ancestor = treeParent.slice();
  const least = new Int32Array(count);
  const path: number[] = [];

  function leastSemidominatorAbove(start: number, current: number): number {
    let top = start;
    for (; ancestor[top] > current; top = ancestor[top]) path.push(top);
    for (let node = path.pop(); node !== undefined; node = path.pop()) {
      least[node] = Math.min(least[node], least[ancestor[node]]);
      ancestor[node] = ancestor[top];
    }
    return least[start];
  }

  for (let current = count - 1; current > 0; current--) {
    let best = treeParent[current];
    const predecessors = cfg.predecessors[preorder[current]];
    for (let at = 0; at < predecessors.length; at++) {
      const from = number[predecessors[at]];
      if (from !== NO_NODE) best = Math.min(best, from <= current ? from : leastSemidominatorAbove(from, current));
    }
    semidominator[current] = least[current] = best;
  }

  // The immediate dominator is the nearest common ancestor of the tree parent and the semidominator.
  const dominator = treeParent;
  const idom = new Int32Array(cfg.size).fill(NO_NODE);
  for (let current = 1; current < count; current++) {
    while (dominator[current] > semidominator[current]) dominator[current] = dominator[dominator[current]];
    idom[preorder[current]] = preorder[dominator[current]];
  }
  return { preorder, idom };
}
