/**
 * Value numbering: an instruction that repeats one which dominates it gives way to the earlier result.
 *
 * What depends on EXEC is reused only in its own block and until a kill, and nothing is reused after the loop that computed it, since
 * lanes may have left in different iterations. Upstream counterpart: `machine-cse`.
 */
import type { CycleForest } from '../../../graph/cycle-forest.ts';
import type { Dominance } from '../../../graph/dominators.ts';
import { counted } from '../../../pass/wording.ts';
import type { MachineBlock, MachineFunction } from '../mir/function.ts';
import { NO_MODIFIERS, type MachineInstr } from '../mir/instruction.ts';
import { dominatorsOf, loopsOf } from '../mir/loops.ts';
import { isVector } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { removeDeadInstructions } from './dead-code.ts';
import { operandKey, Renaming } from './renaming.ts';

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
}

const NEVER_EQUAL = new Set(['phi', 'implicit_def']);

class ValueNumbering {
  private readonly fn: MachineFunction;
  private readonly dominators: Dominance;
  private readonly loops: CycleForest;
  private readonly renaming: Renaming;
  /** For each key, its occurrences on the way down the dominator tree, and perhaps some stale ones on top. */
  private readonly seen = new Map<string, Occurrence[]>();
  /** Counts blocks and changes of EXEC. */
  private epoch = 0;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.renaming = new Renaming(fn);
    const cfg = fn.cfg();
    this.dominators = dominatorsOf(cfg);
    this.loops = loopsOf(cfg);
  }

  run(): void {
    for (const index of this.dominators.preorder()) this.visit(this.fn.blocks[index]);
    this.renaming.applyToPhis(this.fn);
  }

  /** A repeat stays until dead code is removed, since something may still read the SCC that it sets. */
  private visit(block: MachineBlock): void {
    let sccSource: MachineInstr | undefined;
    this.epoch++;
    block.instructions = block.instructions.filter((instr) => {
      this.renaming.applyTo(instr);
      if (instr.changesExec) this.epoch++;
      const first = isRepeatable(instr)
        ? this.firstLike(instr, block, instr.opcode.readsScc ? sccSource : undefined)
        : instr;
      if (first !== instr) instr.defs.forEach((def, at) => this.renaming.add(def, first.defs[at]));
      if (!instr.opcode.writesScc) return true;
      const changesScc = first !== sccSource;
      sccSource = first;
      return changesScc;
    });
  }

  private firstLike(instr: MachineInstr, block: MachineBlock, sccSource: MachineInstr | undefined): MachineInstr {
    const key = `${keyOf(instr)} ${sccSource?.id ?? ''} ${staysInBlock(instr) ? this.epoch : ''}`;
    const occurrences = this.seen.get(key) ?? [];
    while (occurrences.length > 0 && !this.dominators.dominates(occurrences[occurrences.length - 1].block, block.index))
      occurrences.pop();
    const earlier = occurrences.at(-1);
    if (earlier && (this.loops.innermost(earlier.block)?.contains(block.index) ?? true)) return earlier.instr;
    occurrences.push({ instr, block: block.index });
    this.seen.set(key, occurrences);
    return instr;
  }
}

function isRepeatable(instr: MachineInstr): boolean {
  const { opcode, modifiers } = instr;
  if (instr.hasSideEffects || NEVER_EQUAL.has(instr.name) || opcode.readsM0 || instr.name === 's_getpc_b64')
    return false;
  if (modifiers.unshared) return false;
  return opcode.memory === undefined || modifiers.invariant === true;
}

/** Besides what depends on EXEC, copies: they are cheaper to repeat than to keep in a register. */
function staysInBlock({ name, opcode, defs, uses }: MachineInstr): boolean {
  if (opcode.crossLane || opcode.encoding === 'vopc' || (name === 'copy' && isVector(defs[0]))) return true;
  return uses.some((use) => use.kind === 'tuple' && !use.registers[0].isVirtual);
}

function keyOf({ name, opcode, defs, uses, modifiers }: MachineInstr): string {
  const operands = uses.map(operandKey);
  if (opcode.swapped === name && operands[0] > operands[1]) [operands[0], operands[1]] = [operands[1], operands[0]];
  const shape = name === 'copy' ? `${defs[0].registers[0].bank}${defs[0].registers.length}` : '';
  return `${name}${shape} ${operands.join(' ')}${modifiers === NO_MODIFIERS ? '' : JSON.stringify(modifiers)}`;
}
