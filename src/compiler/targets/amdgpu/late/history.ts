import type { Cfg } from '../../../graph/cfg.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';

/** How much of a hazard's window an instruction uses up. Infinity ends the hazard. */
export type Cost = (instr: MachineInstr) => number;

/** Counts wait states. Inline assembly may hold none. */
export const cycles: Cost = ({ name, uses }) =>
  name === 's_nop' && uses[0].kind === 'immediate' ? uses[0].value + 1 : Number(name !== 'inline_asm');

/** A search gives up after this many instructions and assumes the worst, which keeps the pass linear. */
const SEARCH_BUDGET = 256;

/** The instructions that may have run just before a point, along every path that leads there. */
export class History {
  private readonly fn: MachineFunction;
  private readonly cfg: Cfg;
  private readonly block: MachineBlock;
  /** The part of the block that comes before the point. The caller goes on appending to it. */
  readonly before: readonly MachineInstr[];

  constructor(fn: MachineFunction, cfg: Cfg, block: MachineBlock, before: readonly MachineInstr[]) {
    this.fn = fn;
    this.cfg = cfg;
    this.block = block;
    this.before = before;
  }

  /** How much of `window` is still to pass since the nearest culprit; 0 if there is none that near. */
  remaining(window: number, cost: Cost, isCulprit: (instr: MachineInstr) => boolean): number {
    let worst = 0;
    let budget = SEARCH_BUDGET;
    let reached: Map<number, number> | undefined;
    const paths = [{ index: this.block.index, instructions: this.before, left: window }];
    for (let path = paths.pop(); path; path = paths.pop()) {
      let { left } = path;
      for (let position = path.instructions.length - 1; position >= 0 && left > worst; position--) {
        const instr = path.instructions[position];
        if (isCulprit(instr) || --budget < 0) worst = left;
        else left -= cost(instr);
      }
      if (left <= worst) continue;
      reached ??= new Map();
      for (const index of this.cfg.predecessors[path.index]) {
        if (left <= (reached.get(index) ?? 0)) continue;
        reached.set(index, left);
        paths.push({ index, instructions: this.fn.blocks[index].instructions, left });
      }
    }
    return worst;
  }
}
