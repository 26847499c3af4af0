/**
 * Buffer intrinsics. The hardware checks their bounds against a descriptor, which `amdgpu-waterfall` has made uniform.
 */
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import { Flag } from '../../../../ir/opcodes.ts';
import { scalarCount, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { AddressSpace } from '../../address-spaces.ts';
import { asBufferCall, type BufferCall } from '../../graphics-intrinsics.ts';
import type { AccessKind } from '../../isa/caches.ts';
import { transferOpcode } from '../../isa/memory-opcodes.ts';
import { withModifiers } from '../../mir/instruction.ts';
import { immediate, OFF, type Tuple } from '../../mir/operand.ts';
import { add, multiply, extend, or, shiftLeft } from '../emit/word-ops.ts';
import { areScalar, isConstantWord, isZeroWord, wordsOf, ZERO, type Word } from '../emit/words.ts';
import { asWords, leavesFrom, packWords, piecesOf, unpackWords, type Leaf } from '../leaves.ts';
import { inputsOf, type Rules, type Selector } from '../selector.ts';
import { foldableOffset, operandsOf, TWELVE_BITS, type AddressingMode } from './addressing-modes.ts';
import { splitIndex } from './indices.ts';
import { vectorAtomicOpcode } from './atomics.ts';
import { intrinsicCacheBits, intrinsicCachePolicy, waitIfVolatile } from './memory-model.ts';
import { loadedPieces, planTransfers, storedData, type Transfer } from './memory.ts';

/** Where in a buffer: an offset in a register, and a constant on top. */
interface Position {
  readonly variable: Word;
  readonly constant: number;
}

export function descriptor(s: Selector, value: Value, width: number): Tuple {
  const words = packWords(s, s.leaves(value), value.type);
  if (words.length !== width) s.refuse(`Reconverge needs a descriptor of ${32 * width} bits here`);
  return s.tuple(words, 'sgpr');
}

/** The bounds check does not wrap, so a constant is taken out of a sum only if the sum cannot wrap either. */
function positionOf(s: Selector, offset: Value): Position {
  const whole = s.word(offset);
  if (isConstantWord(whole) && whole.value >= 0) return { variable: ZERO, constant: whole.value };
  const term = splitIndex(s, offset, 32);
  if (term.constant > 0n && term.constant < (term.factor & -term.factor))
    return {
      variable: multiply(s, s.word(term.value), immediate(Number(term.factor))),
      constant: Number(term.constant),
    };
  if (isOp(offset, 'add') || (isOp(offset, 'or') && offset.hasFlag(Flag.disjoint))) {
    const [variable, constant] = offset.operands().map((operand) => s.word(operand));
    const cannotWrap = offset.opcode === 'or' || offset.hasFlag(Flag.nuw) || s.fitsUnsigned(variable, 31);
    if (isConstantWord(constant) && constant.value >= 0 && cannotWrap) return { variable, constant: constant.value };
  }
  return { variable: whole, constant: 0 };
}

function modeAt(
  s: Selector,
  resource: Tuple,
  { variable, constant }: Position,
  scalarOffset: Word,
  index?: Word,
): AddressingMode {
  const offset = foldableOffset(constant, TWELVE_BITS);
  const rest = add(s, variable, immediate(constant - offset));
  const parts = [...(index ? [index] : []), ...(isZeroWord(rest) ? [] : [rest])];
  const address = parts.length > 0 ? s.tuple(parts, 'vgpr') : OFF;
  const modifiers = { offset, idxen: index !== undefined, offen: !isZeroWord(rest) };
  return { family: 'buffer', address, rest: [resource, scalarOffset], modifiers };
}

function kindOf({ operation }: BufferCall): AccessKind {
  return operation === 'load' || operation === 'store' ? operation : 'atomic';
}

function modeOf(s: Selector, inst: Instruction, call: BufferCall, displacement = 0): AddressingMode {
  const { variable, constant } = positionOf(s, call.offset);
  const position = { variable, constant: constant + displacement };
  const mode = modeAt(
    s,
    descriptor(s, call.resource, 4),
    position,
    s.word(call.scalarOffset),
    call.index && s.word(call.index),
  );
  return {
    ...mode,
    modifiers: withModifiers(mode.modifiers, intrinsicCachePolicy(s, inst, call.cachePolicy, kindOf(call))),
  };
}

function transfersOf(s: Selector, type: Type): Transfer[] {
  return planTransfers(s, AddressSpace.global, s.layout.storeSize(type), 4);
}

function loadThrough(s: Selector, type: Type, modeFor: (start: number) => AddressingMode): Leaf[] {
  const pieces = transfersOf(s, type).flatMap((transfer) => {
    const mode = modeFor(transfer.start);
    return loadedPieces(
      s,
      s.op(transferOpcode('buffer', 'load', transfer.bytes), operandsOf(mode), mode.modifiers),
      transfer,
    );
  });
  return leavesFrom(s, pieces, type);
}

function store(s: Selector, inst: Instruction, call: BufferCall): undefined {
  const [value] = call.data;
  const pieces = piecesOf(s, s.leaves(value), value.type);
  for (const transfer of transfersOf(s, value.type)) {
    const data = storedData(s, pieces, transfer);
    const mode = modeOf(s, inst, call, transfer.start);
    if (data) s.instr(transferOpcode('buffer', 'store', transfer.bytes), operandsOf(mode, data), mode.modifiers);
  }
}

/** Up to four channels, of 32 bits or of 16. */
export function channelCount(s: Selector, type: Type): number {
  const count = scalarCount(type);
  if (type.kind === 'struct') s.refuse('Reconverge cannot compile accesses that report their status');
  const bits = s.bitsOf({ type });
  if (count > 4 || (bits !== 32 && bits !== 16))
    s.refuse('Reconverge converts only up to four channels of 16 or 32 bits');
  if (bits === 16 && !s.subtarget.has16BitInstructions) s.refuse(`${s.subtarget.cpu} has no 16-bit channels`);
  return count;
}

function convertingAccess(s: Selector, inst: Instruction, call: BufferCall): Leaf[] | undefined {
  const value = call.data.at(0);
  const channels = 'xyzw'.slice(0, channelCount(s, (value ?? inst).type));
  const mode = modeOf(s, inst, call);
  const format = call.format && s.immediateArgument(call.format) & 0x7f;
  const name = `${format === undefined ? '' : 't'}buffer_${call.operation}_format_${s.bitsOf(value ?? inst) === 16 ? 'd16_' : ''}${channels}`;
  const data = value ? [s.tuple(packWords(s, s.leaves(value), value.type), 'vgpr')] : [];
  const { defs } = s.instr(name, operandsOf(mode, ...data), withModifiers(mode.modifiers, { format }));
  return value ? undefined : unpackWords(s, wordsOf(defs[0]), inst.type);
}

function atomic(s: Selector, inst: Instruction, call: BufferCall): Leaf[] | undefined {
  const bits = s.layout.sizeInBits(inst.type);
  if (bits !== 32 && bits !== 64) s.refuse(`Reconverge cannot compile atomics of ${bits} bits`);
  const mode = modeOf(s, inst, call);
  const data = s.tuple(
    call.data.flatMap((value) => packWords(s, s.leaves(value), value.type)),
    'vgpr',
  );
  const name = vectorAtomicOpcode('buffer', call.operation, bits, inst.hasUses);
  const { defs } = s.instr(name, operandsOf(mode, data), mode.modifiers);
  return inst.hasUses ? unpackWords(s, wordsOf(defs[0]), inst.type) : undefined;
}

export function accessBuffer(s: Selector, inst: Instruction): Leaf[] | undefined {
  const call = asBufferCall(inst) ?? s.refuse('Reconverge cannot compile this buffer operation');
  const result = perform(s, inst, call);
  waitIfVolatile(s, call.cachePolicy, kindOf(call));
  return result;
}

function perform(s: Selector, inst: Instruction, call: BufferCall): Leaf[] | undefined {
  if (call.conversion !== 'none') return convertingAccess(s, inst, call);
  if (call.operation === 'load') return loadThrough(s, inst.type, (start) => modeOf(s, inst, call, start));
  return call.operation === 'store' ? store(s, inst, call) : atomic(s, inst, call);
}

/** The buffer is constant, so the vector unit may stand in when lanes read different places. */
function loadConstantBuffer(s: Selector, inst: Instruction): Leaf[] {
  const [resourceValue, offset, policy] = inputsOf(inst);
  const resource = descriptor(s, resourceValue, 4);
  const position = positionOf(s, offset);
  const bits = intrinsicCacheBits(s, inst, policy, 'load');
  const size = s.layout.storeSize(inst.type);
  if (!areScalar(position.variable) || size % 4 !== 0 || size > 64) {
    return loadThrough(s, inst.type, (start) => {
      const mode = modeAt(s, resource, { ...position, constant: position.constant + start }, ZERO);
      return { ...mode, modifiers: withModifiers(mode.modifiers, withModifiers(bits, { invariant: true })) };
    });
  }
  const { scalarOffsets, scalarOffsetUnit } = s.subtarget;
  const hasRegister = !isZeroWord(position.variable);
  const folds =
    position.constant % 4 === 0 && position.constant <= scalarOffsets.max && !(hasRegister && scalarOffsetUnit > 1);
  const register = folds ? (hasRegister ? position.variable : OFF) : s.word(offset);
  const modifiers = {
    offset: folds ? position.constant : 0,
    invariant: true,
    glc: (bits.glc ?? bits.sc0) && scalarOffsetUnit === 1,
    dlc: bits.dlc,
    scope: bits.scope,
  };
  const name = transferOpcode('s_buffer', 'load', 2 ** Math.ceil(Math.log2(size)));
  return unpackWords(s, wordsOf(s.op(name, [resource, register], modifiers)), inst.type);
}

function makeDescriptor(s: Selector, inst: Instruction): Leaf[] {
  if (s.bitsOf(inst) !== 128) s.refuse('Reconverge cannot compile buffer fat pointers');
  const [[low, high], [stride], [records], [flags]] = inputsOf(inst).map((input) => asWords(s, s.leaf(input)));
  return [[low, or(s, extend(s, high ?? ZERO, 16, false), shiftLeft(s, stride, immediate(16))), records, flags]];
}

export const BUFFER_RULES: Rules = {
  'llvm.amdgcn.s.buffer.load': loadConstantBuffer,
  'llvm.amdgcn.make.buffer.rsrc': makeDescriptor,
};
