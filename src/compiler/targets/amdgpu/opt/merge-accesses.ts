/**
 * Merges loads, or stores, that differ only in their offsets. Loads move up to the first of them and stores down to
 * the last, so a group is closed by anything that it may not move across. Upstream counterpart: `si-load-store-opt`.
 */
import { counted } from '../../../pass/wording.ts';
import { pairedOpcode, transferOpcode } from '../isa/memory-opcodes.ts';
import type { MemoryClass, TransferFamily } from '../isa/opcode.ts';
import { hasOpcode } from '../isa/opcodes.ts';
import { MachineBuilder } from '../mir/builder.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { concat, immediate, sameOperand, type Operand, type Tuple } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { sameModifiers } from './equality.ts';

export const mergeAccesses = machinePass({
  name: 'si-load-store-opt',
  summary: 'Merge neighbouring loads and stores into wider ones',
  explanation:
    'One instruction can move up to four adjacent words, or sixteen on the scalar unit, and an LDS instruction can ' +
    'reach two separate places. Fewer, wider accesses use the memory system better and need fewer waits.',
  run(fn, context): void {
    const busy = fn.blocks.filter(({ instructions }) => instructions.filter(({ opcode }) => opcode.memory).length > 1);
    const merged = busy.reduce((count, block) => count + new BlockMerger(fn, block).run(), 0);
    if (merged > 0) context.remark(`Merged ${counted(merged, 'access', 'accesses')} into wider ones`);
  },
});

interface Access {
  readonly instr: MachineInstr;
  readonly position: number;
  readonly offset: number;
  readonly data: Tuple;
}

interface Group {
  readonly stem: string;
  readonly memory: MemoryClass;
  readonly isInvariant: boolean;
  readonly family: TransferFamily;
  /** Where the data stands among the operands of a store. */
  readonly dataIndex: number;
  readonly accesses: Access[];
}

const WIDENING_FAMILIES: readonly TransferFamily[] = ['s', 's_buffer', 'global', 'buffer'];
/** How many instructions apart two accesses may be. Merging keeps their registers busy in between. */
const MAX_DISTANCE = { scalar: 128, vector: 48 };
const MAX_PAIR_OFFSET = 255;

class BlockMerger {
  private readonly fn: MachineFunction;
  private readonly block: MachineBlock;
  private open: Group[] = [];
  private readonly replacements = new Map<MachineInstr, MachineInstr[]>();

  constructor(fn: MachineFunction, block: MachineBlock) {
    this.fn = fn;
    this.block = block;
  }

  run(): number {
    this.block.instructions.forEach((instr, position) => this.visit(instr, position));
    this.closeWhere(() => true);
    if (this.replacements.size > 0)
      this.block.setInstructions(this.block.instructions.flatMap((instr) => this.replacements.get(instr) ?? instr));
    return this.replacements.size;
  }

  private visit(instr: MachineInstr, position: number): void {
    const { opcode, modifiers, uses, defs } = instr;
    const { memory } = opcode;
    if (!memory || modifiers.ordered) {
      if (instr.hasSideEffects) this.closeWhere((group) => !group.isInvariant || instr.name === 'si_call');
      return;
    }
    const stem = stemOf(memory);
    const dataIndex = memory.access !== 'store' ? -1 : opcode.encoding === 'mubuf' ? 0 : 1;
    const data = dataIndex < 0 ? defs.at(0) : uses[dataIndex];
    const { offset = 0 } = modifiers;
    const own = this.open.find((group) => group.stem === stem && sharesAddress(group, instr));
    const isInvariant = modifiers.invariant === true;
    const bytes = data?.kind === 'tuple' ? 4 * data.registers.length : 0;

    this.closeWhere((group) => {
      if (position - group.accesses[0].position > MAX_DISTANCE[group.memory.space === 'scalar' ? 'scalar' : 'vector'])
        return true;
      if (group === own)
        return group.accesses.some((access) => access.offset < offset + bytes && offset < endOf(access));
      return !isInvariant && !group.isInvariant && conflicts(group.memory, memory);
    });
    if (!stem || !memory.transfer || data?.kind !== 'tuple' || modifiers.swizzled) return;
    const access = { instr, position, offset, data };
    if (own && this.open.includes(own)) own.accesses.push(access);
    else this.open.push({ stem, memory, isInvariant, family: memory.transfer.family, dataIndex, accesses: [access] });
  }

  private closeWhere(shouldClose: (group: Group) => boolean): void {
    for (const group of this.open) {
      if (!shouldClose(group)) continue;
      this.open = this.open.filter((other) => other !== group);
      if (group.accesses.length === 1) continue;
      const accesses = group.accesses.sort((a, b) => a.offset - b.offset);
      if (group.memory.space === 'lds') this.pairUp(group, accesses);
      else this.joinRuns(group, accesses);
    }
  }

  private joinRuns(group: Group, accesses: readonly Access[]): void {
    const opcodeFor = (run: readonly Access[]): string =>
      transferOpcode(group.family, accessOf(group), endOf(run[run.length - 1]) - run[0].offset);
    for (let start = 0; start < accesses.length;) {
      let end = start + 1;
      while (end < accesses.length && accesses[end].offset === endOf(accesses[end - 1])) end++;
      while (end > start + 1 && !hasOpcode(opcodeFor(accesses.slice(start, end)), this.fn.subtarget)) end--;
      const run = accesses.slice(start, end);
      start = end;
      if (run.length === 1) continue;
      const { uses, modifiers } = run[0].instr;
      const data = concat(...run.map((access) => access.data));
      const isLoad = group.dataIndex < 0;
      this.replace(group, run, (builder) =>
        builder.append(
          opcodeFor(run),
          isLoad ? [data] : [],
          isLoad ? uses : uses.with(group.dataIndex, data),
          modifiers,
        ),
      );
    }
  }

  /** The two offsets of an LDS instruction count elements and have eight bits, so far ones need a new base. */
  private pairUp(group: Group, accesses: readonly Access[]): void {
    const size = 4 * accesses[0].data.registers.length;
    const window = size * (MAX_PAIR_OFFSET + 1);
    const baseOf = ({ offset }: Access): number => offset - (offset % window);
    const aligned = accesses.filter(({ offset }) => offset % size === 0);
    for (let at = 0; at + 1 < aligned.length; at++) {
      const pair = [aligned[at], aligned[at + 1]];
      const base = baseOf(pair[0]);
      const newBasePays =
        aligned.filter((access) => baseOf(access) === base).length >= 4 && hasOpcode('v_add_u32', this.fn.subtarget);
      if (baseOf(pair[1]) !== base || (base > 0 && !newBasePays)) continue;
      at++;
      const [offset, offset1] = pair.map((access) => (access.offset - base) / size);
      const data = pair.map((access) => access.data);
      this.replace(group, pair, (builder) => {
        const [original] = pair[0].instr.uses;
        const address: Operand = base === 0 ? original : builder.value('v_add_u32', [immediate(base), original]);
        const [defs, uses] = group.dataIndex < 0 ? [[concat(...data)], [address]] : [[], [address, ...data]];
        builder.append(pairedOpcode(accessOf(group), size), defs, uses, { offset, offset1 });
      });
    }
  }

  private replace(group: Group, accesses: readonly Access[], build: (builder: MachineBuilder) => void): void {
    const inOrder = accesses.toSorted((a, b) => a.position - b.position);
    const { instr: survivor } = inOrder[group.dataIndex < 0 ? 0 : inOrder.length - 1];
    const builder = new MachineBuilder(this.fn, [], survivor);
    build(builder);
    for (const { instr } of accesses) this.replacements.set(instr, instr === survivor ? builder.output : []);
  }
}

/** The same for accesses that can merge. LDS pairs up only those of one size. */
function stemOf({ access, transfer }: MemoryClass): string | undefined {
  if (!transfer || transfer.bytes < 4) return undefined;
  if (transfer.family === 'ds') return transfer.bytes <= 8 ? `ds ${access} ${transfer.bytes}` : undefined;
  return WIDENING_FAMILIES.includes(transfer.family) ? `${transfer.family} ${access}` : undefined;
}

/** Whether the instruction differs from the group's only in its offset and its data. */
function sharesAddress({ accesses, dataIndex }: Group, { uses, modifiers }: MachineInstr): boolean {
  const { instr: first } = accesses[0];
  const isSame = (use: Operand, index: number): boolean => index === dataIndex || sameOperand(use, first.uses[index]);
  return uses.every(isSame) && sameModifiers(modifiers, first.modifiers, 'offset');
}

function accessOf({ dataIndex }: Group): 'load' | 'store' {
  return dataIndex < 0 ? 'load' : 'store';
}

function endOf({ offset, data }: Access): number {
  return offset + 4 * data.registers.length;
}

function conflicts(a: MemoryClass, b: MemoryClass): boolean {
  if (a.access === 'load' && b.access === 'load') return false;
  if (a.space === 'flat' || b.space === 'flat') return true;
  const regionOf = ({ space }: MemoryClass): string => (space === 'lds' || space === 'private' ? space : 'device');
  return regionOf(a) === regionOf(b);
}
