// A machine function's `Cfg` stays the same object through most passes, so what follows from it is worked out once.
import type { Cfg } from '../../../graph/cfg.ts';
import type { CycleForest } from '../../../graph/cycle-forest.ts';
import { findLoops } from '../../../graph/cycles.ts';
import { DominatorTree, type Dominance } from '../../../graph/dominators.ts';
import { Memo } from '../../../support/memo.ts';
import type { MachineFunction } from './function.ts';

type Analysis<T> = (fn: MachineFunction) => T;

export const dominatorsOf: Analysis<Dominance> = remembered((fn) => new DominatorTree(fn.cfg()));

export const loopsOf: Analysis<CycleForest> = remembered((fn) => findLoops(fn.cfg(), dominatorsOf(fn)));

function remembered<T>(compute: Analysis<T>): Analysis<T> {
  const memo = new Memo<MachineFunction, { readonly cfg: Cfg; readonly result: T }>();
  return (fn) => {
    const cfg = fn.cfg();
    let known = memo.get(fn);
    if (known?.cfg !== cfg) memo.set(fn, (known = { cfg, result: compute(fn) }));
    return known.result;
  };
}
