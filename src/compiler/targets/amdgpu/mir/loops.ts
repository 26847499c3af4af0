import type { Cfg } from '../../../graph/cfg.ts';
import type { CycleForest } from '../../../graph/cycle-forest.ts';
import { findLoops } from '../../../graph/cycles.ts';
import { DominatorTree } from '../../../graph/dominators.ts';

export function loopsOf(cfg: Cfg): CycleForest {
  return findLoops(cfg, new DominatorTree(cfg));
}
