import { emptyLists } from '../support/dense.ts';
import { Probe } from '../support/probe.ts';
import { type Cfg, NO_NODE } from './cfg.ts';
import type { Dominance } from './dominators.ts';

/** The climb from an edge's source: it starts, adds `join` to the frontier of `node`, or finds it there already. */
export const frontierProbe = new Probe<{
  readonly kind: 'edge' | 'added' | 'known';
  readonly predecessor: number;
  readonly join: number;
  readonly node: number;
  readonly frontiers: readonly (readonly number[])[];
}>();

/** The graph as the post-dominator tree sees it. Frontiers on that pair are control dependences. */
export function reverseCfg(cfg: Cfg): Cfg {
  return { size: cfg.size, successors: cfg.predecessors, predecessors: cfg.successors };
}

/** For each node, the nodes where its dominance ends: it dominates a predecessor of theirs, but not strictly them. */
export function dominanceFrontiers(cfg: Cfg, tree: Dominance): number[][] {
  const frontiers = emptyLists(cfg.size);
  for (const join of tree.preorder()) {
    const stop = tree.idom(join);
    for (const predecessor of cfg.predecessors[join]) {
      if (!tree.contains(predecessor)) continue;
      frontierProbe.report?.({ kind: 'edge', predecessor, join, node: predecessor, frontiers });
      for (let node = predecessor; node !== stop && node !== NO_NODE; node = tree.idom(node)) {
        const isKnown = frontiers[node].at(-1) === join;
        if (!isKnown) frontiers[node].push(join);
        frontierProbe.report?.({ kind: isKnown ? 'known' : 'added', predecessor, join, node, frontiers });
        if (isKnown) break;
      }
    }
  }
  return frontiers;
}

/**
 * The iterated dominance frontier of `definitions`, in ascending order: where a variable assigned there needs phis.
 * `isLive` prunes the nodes where it would not be read. This is Sreedhar and Gao's walk, which stores no frontiers.
 */
export function iteratedFrontier(
  cfg: Cfg,
  tree: Dominance,
  definitions: Iterable<number>,
  isLive: (node: number) => boolean = () => true,
): number[] {
  const pendingAtDepth = new Map<number, number[]>();
  let deepest = 0;
  function schedule(node: number): void {
    const depth = tree.depth(node);
    deepest = Math.max(deepest, depth);
    const pending = pendingAtDepth.get(depth);
    if (pending) pending.push(node);
    else pendingAtDepth.set(depth, [node]);
  }
  for (const node of definitions) if (tree.contains(node)) schedule(node);

  // Deepest first: a subtree that was searched for a deeper root has nothing to add for a shallower one.
  const frontier = new Set<number>();
  const searched = new Set<number>();
  for (let depth = deepest; pendingAtDepth.size > 0; depth--) {
    const stack = pendingAtDepth.get(depth) ?? [];
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      if (searched.has(node)) continue;
      searched.add(node);
      for (const successor of cfg.successors[node]) {
        if (tree.depth(successor) > depth || frontier.has(successor) || !isLive(successor)) continue;
        frontier.add(successor);
        schedule(successor);
      }
      for (const child of tree.children(node)) stack.push(child);
    }
    pendingAtDepth.delete(depth);
  }
  return [...frontier].sort((a, b) => a - b);
}
