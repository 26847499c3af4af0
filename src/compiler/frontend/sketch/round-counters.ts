/**
 * Counts the rounds of a sketch's cycles, in SSA form.
 *
 * A cycle's count starts from that of the cycle around it and grows on each edge back to its header. So once an outer
 * count is past every limit, the inner ones are too, and lanes leave. No count is read after its cycle, where lanes
 * that left at different times would disagree about it.
 */
import type { Cycle, CycleForest } from '../../graph/cycle-forest.ts';
import { reversePostorder } from '../../graph/orders.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { i32Constant } from '../../ir/constants.ts';
import { addIncoming, onlyIncomingValue, type Phi } from '../../ir/phi.ts';
import { I32 } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';

export class RoundCounters {
  private readonly cycles: CycleForest;
  private readonly blocks: readonly Block[];
  private readonly phis: { phi: Phi; cycle: Cycle; node: number }[] = [];
  private readonly counts = new Map<Cycle, Map<number, Phi>>();

  constructor(cycles: CycleForest, blocks: readonly Block[]) {
    this.cycles = cycles;
    this.blocks = blocks;
    for (const cycle of cycles.all) this.counts.set(cycle, new Map());
    for (const node of reversePostorder(cycles.cfg)) {
      for (let cycle = cycles.innermost(node); cycle; cycle = cycle.parent) this.place(cycle, node);
    }
  }

  /** The count of a cycle in one of its nodes. Outside all cycles it is 0. */
  countIn(node: number, cycle: Cycle | undefined): Value {
    return (cycle && this.counts.get(cycle)?.get(node)) ?? i32Constant(0);
  }

  /** Once every block has its branch. */
  complete(): void {
    const increments = new Map<Value, Value>();
    const incremented = (count: Value, header: Block): Value => {
      const known = increments.get(count);
      if (known || count.kind !== 'instruction') return known ?? count;
      const next = Builder.afterPhis(count.block).binary('add', count, i32Constant(1), `${header.name}.next`);
      increments.set(count, next);
      return next;
    };
    for (const { phi, cycle, node } of this.phis) {
      for (const from of this.cycles.cfg.predecessors[node]) {
        let shared: Cycle | undefined = cycle;
        while (shared && !shared.contains(from)) shared = shared.parent;
        const count = this.countIn(from, shared);
        const isRound = shared === cycle && node === cycle.header;
        addIncoming(phi, isRound ? incremented(count, phi.block) : count, this.blocks[from]);
      }
    }
    this.removeIdlePhis();
  }

  private place(cycle: Cycle, node: number): void {
    const predecessors = this.cycles.cfg.predecessors[node];
    const counts = this.counts.get(cycle);
    const isMerge = cycle.isReducible ? node === cycle.header : predecessors.length > 1;
    let phi = isMerge ? undefined : counts?.get(cycle.isReducible ? cycle.header : predecessors[0]);
    if (!phi) {
      phi = Builder.atStart(this.blocks[node]).phi(I32, [], `${this.blocks[cycle.header].name}.round`);
      this.phis.push({ phi, cycle, node });
    }
    counts?.set(node, phi);
  }

  private removeIdlePhis(): void {
    for (let changed = true; changed;) {
      changed = false;
      for (const { phi } of this.phis) {
        const only = phi.parent && onlyIncomingValue(phi);
        if (!only) continue;
        phi.replaceWith(only);
        changed = true;
      }
    }
  }
}
