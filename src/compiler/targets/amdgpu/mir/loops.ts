// A machine function's `Cfg` stays the same object through most passes, so what follows from it is worked out once.
import type { Cfg } from '../../../graph/cfg.ts';
import type { CycleForest } from '../../../graph/cycle-forest.ts';
import { findLoops } from '../../../graph/cycles.ts';
import { DominatorTree, type Dominance } from '../../../graph/dominators.ts';

export const dominatorsOf: (cfg: Cfg) => Dominance = remembered((cfg) => new DominatorTree(cfg));

export const loopsOf: (cfg: Cfg) => CycleForest = remembered((cfg) => findLoops(cfg, dominatorsOf(cfg)));

function remembered<T>(compute: (cfg: Cfg) => T): (cfg: Cfg) => T {
  const results = new WeakMap<Cfg, T>();
  return (cfg) => {
    const result = results.get(cfg) ?? compute(cfg);
    results.set(cfg, result);
    return result;
  };
}
