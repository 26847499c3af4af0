/** Work that an instruction's operands, or its unread results, make unnecessary. */
import { transferOpcode } from '../../isa/memory-opcodes.ts';
import { isFloatSource, type Opcode, type TransferFamily } from '../../isa/opcode.ts';
import { isVirtual } from '../../isa/registers.ts';
import { countTrailingZeros, lowBits } from '../../isa/word-bits.ts';
import { withModifiers, type MachineInstr } from '../../mir/instruction.ts';
import { concat, halfOf, immediate, isVgpr, slice, tupleOf, type Operand, type Tuple } from '../../mir/operand.ts';
import { operationOf, ruleFor, type Combiner, type CombineRule } from './combiner.ts';

/** The source with one sign operation turned into a modifier, if its top word comes from one. */
function withoutSignOperation(c: Combiner, source: Tuple, signBit: number): Tuple | undefined {
  const top = source.registers.length - 1;
  const operation = operationOf(c.producer(c.original(slice(source, top))));
  if (!operation || operation.a.kind !== 'tuple') return undefined;
  const constant = c.constant(operation.b);
  const flips = operation.kind === 'xor' && constant === signBit;
  const clears = operation.kind === 'and' && constant === ((signBit - 1) | 0);
  const sets = operation.kind === 'or' && constant === signBit;
  if ((!flips && !clears && !sets) || (top > 0 && isVgpr(operation.a) !== isVgpr(source))) return undefined;
  const { registers } = concat(slice(source, 0, top), operation.a);
  if (source.abs) return tupleOf(registers, source.neg, true);
  return tupleOf(registers, clears ? source.neg : !source.neg, !flips);
}

function takesSourceModifiers({ name, unit, uses, packed }: Opcode): boolean {
  return (
    unit === 'valu' && !packed && uses.some(isFloatSource) && name !== 'v_div_scale_f32' && name !== 'v_div_scale_f64'
  );
}

/** Float sources can be negated, or lose their sign, for free. */
const foldSourceModifiers = ruleFor(takesSourceModifiers, (c, instr) => {
  return instr.opcode.uses.some((slot, index) => {
    const use = instr.uses[index];
    if (slot.kind !== 'source' || !isFloatSource(slot) || use.kind !== 'tuple') return false;
    const folded = withoutSignOperation(c, use, slot.type === 'f16' ? 0x8000 : 1 << 31);
    return folded !== undefined && c.rewrite(instr, instr.name, instr.uses.with(index, folded));
  });
});

/** The register that holds an f16 which was widened to this source, with the signs of both. */
function halfBehind(c: Combiner, source: Operand): { readonly holder: Tuple; readonly isHigh: boolean } | undefined {
  if (source.kind !== 'tuple') return undefined;
  const widening = c.localProducer(tupleOf(source.registers));
  const half = widening?.name === 'v_cvt_f32_f16' ? widening.uses[0] : undefined;
  if (half?.kind !== 'tuple') return undefined;
  const shift = operationOf(c.localProducer(tupleOf(half.registers)));
  const pair = shift?.kind === 'lshr' && c.constant(shift.b) === 16 && shift.a.kind === 'tuple' ? shift.a : undefined;
  const isNegated = source.abs ? source.neg : source.neg !== half.neg;
  return { holder: tupleOf((pair ?? half).registers, isNegated, source.abs || half.abs), isHigh: pair !== undefined };
}

const widenWithinFma = ruleFor(['v_fma_f32'], (c, instr) => {
  const halves = instr.uses.map((use) => halfBehind(c, use));
  if (!halves.some(Boolean)) return false;
  const opSel = halves.map((half) => half?.isHigh ?? false);
  const modifiers = { halves: halves.map(Boolean), opSel: opSel.includes(true) ? opSel : undefined };
  const sources = instr.uses.map((use, at) => halves[at]?.holder ?? use);
  return c.rewrite(instr, 'v_fma_mix_f32', sources, instr.defs, withModifiers(instr.modifiers, modifiers));
});

/** How many low bits of a source the instruction reads. */
function bitsRead({ opcode }: MachineInstr, index: number): number {
  const { uses, shift, sourceBits, memory, encoding } = opcode;
  const slot = uses.at(index);
  if (slot?.kind === 'source' && (slot.type === 'b16' || slot.type === 'f16')) return 16;
  if (shift) return index === shift.amount ? countTrailingZeros(shift.bits) : 32;
  const isData = memory?.access === 'store' && index === (encoding === 'mubuf' ? 0 : 1);
  return isData ? Math.min(32, 8 * (memory.transfer?.bytes ?? 4)) : (sourceBits?.at(index) ?? 32);
}

const dropUnneededMasks = ruleFor(
  () => true,
  (c, instr) =>
    instr.uses.some((use, index) => {
      const operation = use.kind === 'tuple' && use.registers.length === 1 ? operationOf(c.producer(use)) : undefined;
      const mask = operation?.kind === 'and' ? c.constant(operation.b) : undefined;
      if (!operation || mask === undefined || (lowBits(bitsRead(instr, index)) & ~mask) !== 0) return false;
      return c.rewrite(instr, instr.name, instr.uses.with(index, operation.a));
    }),
);

const WITHOUT_CARRY: Partial<Record<string, string>> = { v_add_co_u32: 'v_add_u32', v_sub_co_u32: 'v_sub_u32' };

const dropUnreadCarry = ruleFor(Object.keys(WITHOUT_CARRY), (c, instr) => {
  const plain = WITHOUT_CARRY[instr.name];
  return plain !== undefined && !c.isUsed(instr.defs[1]) && c.rewrite(instr, plain, instr.uses);
});

/** The one half of a 64-bit result that is read: 0 for the low one. */
function onlyHalfRead(c: Combiner, { defs }: MachineInstr): number | undefined {
  // EXEC is read by everything, though nothing names it.
  if (defs.at(0)?.registers.length !== 2 || !isVirtual(defs[0].registers[0])) return undefined;
  const isHighRead = c.isUsed(slice(defs[0], 1));
  return c.isUsed(slice(defs[0], 0)) === isHighRead ? undefined : Number(isHighRead);
}

const HIGH_PRODUCTS: Partial<Record<string, string>> = { v_mad_u64_u32: 'v_mul_hi_u32', v_mad_i64_i32: 'v_mul_hi_i32' };

/** The operations that treat each half alike, with their 32-bit forms. */
const WORD_BY_WORD: ReadonlyMap<string, string> = new Map(
  ['and', 'or', 'xor', 'cselect'].map((stem) => [`s_${stem}_b64`, `s_${stem}_b32`]),
);

const isWideOperation = ({ name, shift }: Opcode): boolean =>
  name in HIGH_PRODUCTS || WORD_BY_WORD.has(name) || shift?.bits === 64;

const narrowWideOperation = ruleFor(isWideOperation, (c, instr) => {
  const half = onlyHalfRead(c, instr);
  if (half === undefined) return false;
  const become = (name: string, ...uses: Operand[]): boolean =>
    c.rewrite(instr, name, uses, [slice(instr.defs[0], half)]);
  const [a, b, addend] = instr.uses;
  const [highProduct, onWords] = [HIGH_PRODUCTS[instr.name], WORD_BY_WORD.get(instr.name)];
  if (highProduct && addend.kind === 'immediate' && addend.value === 0 && addend.high === 0) {
    return become(half === 0 ? 'v_mul_lo_u32' : highProduct, a, b);
  }
  if (onWords) return become(onWords, halfOf(a, half), halfOf(b, half));

  const shift = instr.opcode.shift?.kind;
  const operation = shift ? operationOf(instr) : undefined;
  const amount = operation && c.constant(operation.b);
  if (!operation || amount === undefined || amount <= 0 || amount >= 32) return false;
  const [low, high] = [halfOf(operation.a, 0), halfOf(operation.a, 1)];
  const staysInHalf = (shift === 'lshl') === (half === 0);
  if (!staysInHalf) return become('v_alignbit_b32', high, low, immediate(shift === 'lshl' ? 32 - amount : amount));
  const [type, source] = [shift === 'ashr' ? 'i32' : 'b32', half === 0 ? low : high];
  return instr.opcode.unit === 'salu'
    ? become(`s_${shift}_${type}`, source, operation.b)
    : become(`v_${shift}rev_${type}`, operation.b, source);
});

const NARROWING_FAMILIES: readonly TransferFamily[] = ['s', 'global', 'flat', 'private'];

function isWideLoad({ memory }: Opcode): boolean {
  const transfer = memory?.access === 'load' ? memory.transfer : undefined;
  return transfer !== undefined && transfer.bytes > 4 && NARROWING_FAMILIES.includes(transfer.family);
}

/** Leaves out the words at either end of a load that nothing reads. */
const narrowLoad = ruleFor(isWideLoad, (c, instr) => {
  const family = instr.opcode.memory?.transfer?.family;
  if (!family || instr.hasSideEffects) return false;
  const [result] = instr.defs;
  const isRead = result.registers.map((_, at) => c.isUsed(slice(result, at)));
  // Scalar pairs stay aligned.
  const first = isRead.indexOf(true) & (family === 's' && isRead.indexOf(true) < isRead.lastIndexOf(true) ? ~1 : -1);
  const width = isRead.lastIndexOf(true) + 1 - first;
  if (first < 0 || width === isRead.length) return false;
  const modifiers = withModifiers(instr.modifiers, { offset: (instr.modifiers.offset ?? 0) + 4 * first });
  return c.rewrite(
    instr,
    transferOpcode(family, 'load', 4 * width),
    instr.uses,
    [slice(result, first, width)],
    modifiers,
  );
});

export const OPERAND_RULES: readonly CombineRule[] = [
  foldSourceModifiers,
  widenWithinFma,
  dropUnneededMasks,
  dropUnreadCarry,
  narrowWideOperation,
  narrowLoad,
];
