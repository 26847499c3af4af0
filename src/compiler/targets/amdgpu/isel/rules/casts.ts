/** Conversions. Those between floats and integers wider than 32 bits are expanded earlier, on IR. */
import type { Instruction } from '../../../../ir/instruction.ts';
import { Flag } from '../../../../ir/opcodes.ts';
import type { Value } from '../../../../ir/value.ts';
import { numberToFloat } from '../../../../support/float.ts';
import { AddressSpace, isGlobalSpace, spaceOf } from '../../address-spaces.ts';
import { immediate, symbol } from '../../mir/operand.ts';
import { boolToWord, selectWords, type Bool } from '../emit/booleans.ts';
import { compare } from '../emit/compares.ts';
import { extendWords } from '../emit/wide-ops.ts';
import { extend } from '../emit/word-ops.ts';
import { ALL_ONES, constantWords, UNDEFINED, wordCount, wordsOf, ZERO, type Word, type Words } from '../emit/words.ts';
import { isBool, leavesFrom, piecesOf, type Leaf } from '../leaves.ts';
import { elementwise, type Rules, type Selector } from '../selector.ts';
import { operate, suffixOf } from './floats.ts';

const FLOAT_FORMATS = { f16: 'half', f32: 'float', f64: 'double' } as const;

function resize(s: Selector, inst: Instruction, signed: boolean): Words {
  const source = inst.operand(0);
  const [from, to] = [s.bitsOf(source), s.bitsOf(inst)];
  const leaf = s.leaf(source);
  if (isBool(leaf)) return extendWords(s, [boolToWord(s, leaf, signed ? -1 : 1)], 32, signed, wordCount(to));
  if (to <= from) return leaf.slice(0, wordCount(to));
  const prefersSign = inst.hasFlag(Flag.nneg) && from < 32 && s.fitsSigned(leaf[0], from);
  return extendWords(s, leaf, from, signed || prefersSign, wordCount(to));
}

function bitcast(s: Selector, inst: Instruction): readonly Leaf[] {
  const source = inst.operand(0);
  const address = s.addresses.get(source);
  if (address) s.addresses.set(inst, address);
  if (s.bitsOf(source) === s.bitsOf(inst)) return s.leaves(source);
  return leavesFrom(s, piecesOf(s, s.leaves(source), source.type), inst.type);
}

function convertFloat(s: Selector, inst: Instruction): Words {
  const [from, to] = [suffixOf(s, inst.operand(0)), suffixOf(s, inst)];
  const words = s.words(inst.operand(0));
  if (from === 'f16' && to === 'f64') return operate(s, 'v_cvt_f64_f32', operate(s, 'v_cvt_f32_f16', words));
  return operate(s, `v_cvt_${to}_${from}`, words);
}

function integerToFloat(s: Selector, inst: Instruction, signed: boolean): Words {
  const [source, suffix] = [inst.operand(0), suffixOf(s, inst)];
  const [leaf, bits] = [s.leaf(source), s.bitsOf(source)];
  if (isBool(leaf)) return floatOfBool(s, leaf, numberToFloat(FLOAT_FORMATS[suffix], signed ? -1 : 1), s.bitsOf(inst));
  if (bits > 32) s.refuse('this conversion must first be expanded by amdgpu-expand-float');
  const type = signed ? 'i' : 'u';
  if (suffix === 'f16' && bits === 16 && s.subtarget.has16BitInstructions)
    return operate(s, `v_cvt_f16_${type}16`, leaf);
  if (suffix === 'f64') return operate(s, `v_cvt_f64_${type}32`, [extend(s, leaf[0], bits, signed)]);
  const single =
    bits === 8 && !signed
      ? byteToFloat(s, leaf[0])
      : operate(s, `v_cvt_f32_${type}32`, [extend(s, leaf[0], bits, signed)]);
  // Any integer that f32 rounds is beyond the range of f16, so rounding twice does no harm.
  return suffix === 'f16' ? operate(s, 'v_cvt_f16_f32', single) : single;
}

function floatOfBool(s: Selector, value: Bool, whenTrue: bigint, bits: number): Words {
  return selectWords(s, value, constantWords(whenTrue, wordCount(bits)), constantWords(0n, wordCount(bits)));
}

function byteToFloat(s: Selector, word: Word): Words {
  const { shifted } = s.factsOf(word);
  if (!shifted || shifted.amount % 8 !== 0) return operate(s, 'v_cvt_f32_ubyte0', [word]);
  return operate(s, `v_cvt_f32_ubyte${shifted.amount / 8}`, [shifted.source]);
}

/** The hardware saturates at 32 bits and gives 0 for NaN. */
function floatToInteger(s: Selector, inst: Instruction, source: Value, signed: boolean): Words {
  if (s.bitsOf(inst) > 32) s.refuse('this conversion must first be expanded by amdgpu-expand-float');
  const suffix = suffixOf(s, source);
  const words = suffix === 'f16' ? operate(s, 'v_cvt_f32_f16', s.words(source)) : s.words(source);
  const [result] = operate(s, `v_cvt_${signed ? 'i' : 'u'}32_${suffix === 'f64' ? 'f64' : 'f32'}`, words);
  // What follows is integer work, which a uniform value can do on the scalar unit.
  const isOnlyStored = inst.users().every((user) => user.is('store') || user.is('ret'));
  return [s.uniformity.isUniform(inst) && !isOnlyStored ? s.toScalar(result) : result];
}

/** The high half of the flat addresses at which LDS or private memory appears. */
export function aperture(s: Selector, space: number): Word {
  if (!s.subtarget.hasFlatMemory) s.refuse(`${s.subtarget.cpu} has no flat addresses`);
  return wordsOf(s.op('s_mov_b64', [symbol(space === AddressSpace.local ? 'src_shared_base' : 'src_private_base')]))[1];
}

/** In LDS and private memory, the null pointer of the flat address space is -1. */
function castAddressSpace(s: Selector, inst: Instruction, source: Value, mayBeNull: boolean): Words {
  const [from, to] = [spaceOf(source), spaceOf(inst)];
  const words = s.words(source);
  const isSegment = (space: number): boolean => space === AddressSpace.local || space === AddressSpace.private;
  const isWide = (space: number): boolean => space === AddressSpace.flat || isGlobalSpace(space);
  if (isWide(from) && isWide(to)) return [words[0], words[1] ?? ZERO].slice(0, wordCount(s.bitsOf(inst)));

  const unlessNull = (result: Words, nullResult: Words, nullSource: Words): Words =>
    mayBeNull ? selectWords(s, compare(s, 'ne', words, nullSource, s.bitsOf(source)), result, nullResult) : result;
  if (isSegment(from) && to === AddressSpace.flat)
    return unlessNull([words[0], aperture(s, from)], [ZERO, ZERO], [ALL_ONES]);
  if (from === AddressSpace.flat && isSegment(to)) return unlessNull([words[0]], [ALL_ONES], [ZERO, ZERO]);
  return s.refuse(`Reconverge cannot cast a pointer from address space ${from} to ${to}`);
}

function mayBeNull(pointer: Value): boolean {
  return pointer.kind !== 'variable' && !(pointer.kind === 'instruction' && pointer.is('alloca'));
}

/** What was undefined becomes zero, so that every use sees the same value. */
function freeze(s: Selector, inst: Instruction): Leaf[] {
  const pin = (word: Word): Word => (word === UNDEFINED ? immediate(0) : word);
  return s.leaves(inst.operand(0)).map((leaf) => (isBool(leaf) ? { ...leaf, mask: pin(leaf.mask) } : leaf.map(pin)));
}

const zeroExtend = elementwise((s, inst) => resize(s, inst, false));

export const CAST_RULES: Rules = {
  trunc: zeroExtend,
  zext: zeroExtend,
  sext: elementwise((s, inst) => resize(s, inst, true)),
  ptrtoint: zeroExtend,
  ptrtoaddr: zeroExtend,
  inttoptr: zeroExtend,
  bitcast,
  freeze,
  fpext: elementwise(convertFloat),
  fptrunc: elementwise(convertFloat),
  uitofp: elementwise((s, inst) => integerToFloat(s, inst, false)),
  sitofp: elementwise((s, inst) => integerToFloat(s, inst, true)),
  fptoui: elementwise((s, inst) => floatToInteger(s, inst, inst.operand(0), false)),
  fptosi: elementwise((s, inst) => floatToInteger(s, inst, inst.operand(0), true)),
  'llvm.fptoui.sat': elementwise((s, inst) => floatToInteger(s, inst, inst.operand(1), false)),
  'llvm.fptosi.sat': elementwise((s, inst) => floatToInteger(s, inst, inst.operand(1), true)),
  addrspacecast: elementwise((s, inst) => castAddressSpace(s, inst, inst.operand(0), mayBeNull(inst.operand(0)))),
  'llvm.amdgcn.addrspacecast.nonnull': elementwise((s, inst) => castAddressSpace(s, inst, inst.operand(1), false)),
};
