import fc from 'fast-check';
import { type Cfg, cfgFromSuccessors } from '../../compiler/graph/cfg.ts';
import { reachableFrom } from '../../compiler/graph/orders.ts';

/**
 * Small graphs of any shape: irreducible, with twin edges, endless loops and unreachable nodes. None re-enters node 0.
 */
export const arbitraryCfg: fc.Arbitrary<Cfg> = fc
  .integer({ min: 2, max: 14 })
  .chain((size) =>
    fc.array(fc.array(fc.integer({ min: 1, max: size - 1 }), { maxLength: 3 }), { minLength: size, maxLength: size }),
  )
  .map(cfgFromSuccessors);

/** The nodes on paths from `starts` that never touch `avoided`. The brute force behind dominance. */
export function reachableAvoiding(cfg: Cfg, starts: readonly number[], avoided: number): Set<number> {
  const allowed = (nodes: readonly number[]): number[] => nodes.filter((node) => node !== avoided);
  return reachableFrom(allowed(starts), (node) => allowed(cfg.successors[node]));
}

export function nodesOf(cfg: Cfg): number[] {
  return [...cfg.successors.keys()];
}

export function ascending(nodes: Iterable<number>): number[] {
  return [...nodes].sort((a, b) => a - b);
}
