/**
 * A convergent call in a cycle sees the lanes of one iteration. If a pass finds that every path from the call leaves
 * the cycle, and removes the way back, the call is no longer in it, and sees the lanes of all iterations together.
 * That breaks a waterfall loop, so we keep such branches. LLVM does not, unless the call has a convergence token.
 */
import { reachableFrom } from '../graph/orders.ts';
import type { Block } from '../ir/block.ts';
import { isConvergent } from '../ir/effects.ts';
import { cycleInfo, type Loop, type LoopForest } from './loops.ts';

type EdgeTest = (source: Block, target: Block) => boolean;

/** Serves one function, and may be asked while that is being edited. */
export class ConvergentCycles {
  /** As they were at the first question, which spares most others a fresh analysis. */
  private cycles: LoopForest | 'irrelevant' | undefined;

  /** Whether `block` may be made to jump to its successor `to`. */
  allowsFolding(block: Block, to: Block): boolean {
    return this.allows(block, to, (source) => source === block);
  }

  /** Whether the edge from `from` to `through` may lead to `to` instead. */
  allowsThreading(from: Block, through: Block, to: Block): boolean {
    return this.allows(through, to, (source, target) => source === from && target === through);
  }

  private allows(branching: Block, to: Block, isCut: EdgeTest): boolean {
    const fn = to.function;
    this.cycles ??= [...fn.blocks].some(hasConvergentCall) ? cycleInfo(fn) : 'irrelevant';
    if (this.cycles === 'irrelevant' || (this.cycles.loopOf(branching)?.contains(to) ?? true)) return true;
    const innermost = cycleInfo(fn).loopOf(branching);
    for (let cycle = innermost; cycle && !cycle.contains(to); cycle = cycle.parent) {
      if (blocksCutOff(cycle, isCut).some(hasConvergentCall)) return false;
    }
    return true;
  }
}

function hasConvergentCall(block: Block): boolean {
  return [...block.instructions].some(isConvergent);
}

/** Those that would still run but never come round again. None if nothing would, as there is then one iteration. */
function blocksCutOff(cycle: Loop, isCut: EdgeTest): Block[] {
  const reached = reachableFrom(cycle.entries(), (block) =>
    block.successors().filter((next) => cycle.contains(next) && !isCut(block, next)),
  );
  const sourcesOf = (block: Block): Block[] =>
    block.predecessors().filter((source) => reached.has(source) && !isCut(source, block));
  const returning = reachableFrom(sourcesOf(cycle.header), sourcesOf);
  return returning.size > 0 ? [...reached].filter((block) => !returning.has(block)) : [];
}
