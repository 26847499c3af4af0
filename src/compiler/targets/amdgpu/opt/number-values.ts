/**
 * Value numbering: an instruction that repeats one which dominates it gives way to the earlier result.
 *
 * What depends on EXEC is reused only in its own block and until a kill, and nothing is reused after the loop that
 * computed it, since lanes may have left in different iterations. Upstream counterpart: `machine-cse`.
 */
import type { CycleForest } from '../../../graph/cycle-forest.ts';
import type { Dominance } from '../../../graph/dominators.ts';
import { counted } from '../../../pass/wording.ts';
import { mixHash } from '../../../support/hash.ts';
import { isVirtual } from '../isa/registers.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { dominatorsOf, loopsOf } from '../mir/loops.ts';
import { isVector } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { removeDeadInstructions } from './dead-code.ts';
import { hashOf, sameComputation } from './equality.ts';
import { Renaming } from './renaming.ts';

export const numberValues = machinePass({
  name: 'machine-cse',
  summary: 'Reuse results that have already been computed',
  explanation:
    'Selection works on one IR instruction at a time, so it repeats constants, address arithmetic and the common ' +
    'parts of expansions. Each repeat is replaced by the first result.',
  run(fn, context): void {
    new ValueNumbering(fn).run();
    const removed = removeDeadInstructions(fn);
    if (removed > 0) context.remark(`Removed ${counted(removed, 'repeated instruction')}`);
  },
});

interface Occurrence {
  readonly instr: MachineInstr;
  readonly block: number;
  /** What it depends on besides its operands: the id of the writer of SCC, and the epoch. Each is 0 if it does not. */
  readonly sccSource: number;
  readonly epoch: number;
  /** The one before it with the same hash. */
  readonly older: Occurrence | undefined;
}

class ValueNumbering {
  private readonly fn: MachineFunction;
  private readonly dominators: Dominance;
  private readonly loops: CycleForest;
  private readonly renaming: Renaming;
  /** For each hash, its occurrences on the way down the dominator tree, and perhaps some stale ones on top. */
  private readonly seen = new Map<number, Occurrence>();
  /** Counts blocks and changes of EXEC. */
  private epoch = 0;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.renaming = new Renaming(fn);
    this.dominators = dominatorsOf(fn);
    this.loops = loopsOf(fn);
  }

  run(): void {
    for (const index of this.dominators.preorder()) this.visit(this.fn.blocks[index]);
    this.renaming.applyToPhis();
  }

  /** A repeat stays until dead code is removed, since something may still read the SCC that it sets. */
  private visit(block: MachineBlock): void {
    let sccSource: MachineInstr | undefined;
    this.epoch++;
    block.removeWhere((instr) => {
      this.renaming.applyTo(instr);
      if (instr.changesExec) this.epoch++;
      const sccId = instr.opcode.readsScc && sccSource ? sccSource.id : 0;
      const first = isRepeatable(instr) ? this.firstLike(instr, block.index, sccId) : instr;
      if (first !== instr) instr.defs.forEach((def, at) => this.renaming.add(def, first.defs[at]));
      if (!instr.opcode.writesScc) return false;
      const keepsScc = first === sccSource;
      sccSource = first;
      return keepsScc;
    });
  }

  private firstLike(instr: MachineInstr, block: number, sccSource: number): MachineInstr {
    const epoch = staysInBlock(instr) ? this.epoch : 0;
    const hash = mixHash(mixHash(hashOf(instr), sccSource), epoch);
    let older = this.seen.get(hash);
    while (older && !this.dominators.dominates(older.block, block)) older = older.older;
    for (let each = older; each; each = each.older) {
      if (each.sccSource !== sccSource || each.epoch !== epoch || !sameComputation(each.instr, instr)) continue;
      if (this.loops.innermost(each.block)?.contains(block) ?? true) return each.instr;
      break;
    }
    this.seen.set(hash, { instr, block, sccSource, epoch, older });
    return instr;
  }
}

function isRepeatable(instr: MachineInstr): boolean {
  const { name, opcode, modifiers } = instr;
  if (name === 'phi' || name === 'implicit_def' || name === 's_getpc_b64' || opcode.readsM0) return false;
  return !instr.hasSideEffects && !modifiers.unshared && (opcode.memory === undefined || modifiers.invariant === true);
}

/** Besides what depends on EXEC, copies: they are cheaper to repeat than to keep in a register. */
function staysInBlock({ name, opcode, defs, reads }: MachineInstr): boolean {
  if (opcode.crossLane || opcode.encoding === 'vopc' || (name === 'copy' && isVector(defs[0]))) return true;
  return !reads.every(isVirtual);
}
