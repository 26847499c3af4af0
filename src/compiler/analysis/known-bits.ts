/**
 * The bits of an integer that are the same on every run in which it is not poison. For a vector, they hold for every
 * element. The search looks a few instructions deep and remembers nothing, so it is safe in the middle of edits.
 * Upstream counterpart: `computeKnownBits`.
 */
import { findAttribute } from '../ir/attributes.ts';
import { intrinsicName } from '../ir/calls.ts';
import { splatValue } from '../ir/constants.ts';
import type { Instruction } from '../ir/instruction.ts';
import { Flag } from '../ir/opcodes.ts';
import type { Phi } from '../ir/phi.ts';
import { scalarOf } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { allOnes, bitLength, signBit } from '../support/integer.ts';
import { maxWorkitemId } from './workgroup-size.ts';

export interface KnownBits {
  /** 0 if the value is no integer. */
  readonly width: number;
  /** A mask of the bits known to be 0. */
  readonly zeros: bigint;
  readonly ones: bigint;
}

const MAX_DEPTH = 6;
const MAX_PHI_ENTRIES = 8;

export function maxUnsigned({ width, zeros }: KnownBits): bigint {
  return allOnes(width) & ~zeros;
}

export function leadingZeros(known: KnownBits): number {
  return known.width - bitLength(maxUnsigned(known));
}

export function trailingZeros({ zeros }: KnownBits): number {
  return bitLength(~zeros & (zeros + 1n)) - 1;
}

/** The least and the greatest value that the bits allow. */
export function knownRange(known: KnownBits, signed: boolean): [bigint, bigint] {
  const [least, greatest] = [known.ones, maxUnsigned(known)];
  if (!signed) return [least, greatest];
  const unknownSign = signBit(known.width) & (greatest ^ least);
  return [BigInt.asIntN(known.width, least | unknownSign), BigInt.asIntN(known.width, greatest & ~unknownSign)];
}

export function isKnownNonNegative(value: Value): boolean {
  return leadingZeros(knownBits(value)) > 0;
}

/** If so, their sum, `or` and `xor` are all the same. */
export function haveNoCommonBits(left: Value, right: Value): boolean {
  return (maxUnsigned(knownBits(left)) & maxUnsigned(knownBits(right))) === 0n;
}

export function knownBits(value: Value, depth = 0): KnownBits {
  const type = scalarOf(value.type);
  if (type.kind !== 'int') return unknown(0);
  if (value.kind === 'int') return exactly(type.bits, value.value);
  if (value.kind === 'zero') return exactly(type.bits, 0n);
  if (value.kind === 'aggregate') return value.elements.map((element) => knownBits(element)).reduce(eitherOf);
  if (value.kind !== 'instruction' || depth >= MAX_DEPTH) return unknown(type.bits);
  const known = ofInstruction(value, type.bits, depth + 1);
  // Contradictions arise only where the value is always poison.
  return known && (known.zeros & known.ones) === 0n ? known : unknown(type.bits);
}

/** How many of the top bits are copies of the sign bit, itself included. */
export function signBits(value: Value, depth = 0): number {
  const known = knownBits(value, depth);
  const fromBits = Math.max(1, leadingZeros(known), leadingZeros(inverted(known)));
  if (value.kind !== 'instruction' || depth >= MAX_DEPTH) return fromBits;
  return Math.max(fromBits, signBitsOfInstruction(value, known.width, depth + 1));
}

function signBitsOfInstruction(inst: Instruction, width: number, depth: number): number {
  const of = (index: number): number => signBits(inst.operand(index), depth);
  switch (inst.opcode) {
    case 'sext':
    case 'trunc':
      return of(0) + width - knownBits(inst.operand(0), MAX_DEPTH).width;
    case 'ashr':
      return Math.min(width, of(0) + (shiftAmount(inst, width) ?? 0));
    case 'shl':
      return of(0) - (shiftAmount(inst, width) ?? width);
    case 'add':
    case 'sub':
      return Math.min(of(0), of(1)) - 1;
    case 'and':
    case 'or':
    case 'xor':
      return Math.min(of(0), of(1));
    case 'select':
      return Math.min(of(1), of(2));
    default:
      return 1;
  }
}

function unknown(width: number): KnownBits {
  return { width, zeros: 0n, ones: 0n };
}

function bits(width: number, zeros: bigint, ones: bigint): KnownBits {
  return { width, zeros: BigInt.asUintN(width, zeros), ones: BigInt.asUintN(width, ones) };
}

function exactly(width: number, value: bigint): KnownBits {
  return bits(width, ~value, value);
}

function atMost(width: number, greatest: bigint): KnownBits {
  return bits(width, ~allOnes(bitLength(greatest)), 0n);
}

function inverted({ width, zeros, ones }: KnownBits): KnownBits {
  return { width, zeros: ones, ones: zeros };
}

function eitherOf(a: KnownBits, b: KnownBits): KnownBits {
  return { width: a.width, zeros: a.zeros & b.zeros, ones: a.ones & b.ones };
}

function withZeros(known: KnownBits, zeros: bigint): KnownBits {
  return bits(known.width, known.zeros | zeros, known.ones);
}

function shiftAmount(shift: Instruction, width: number): number | undefined {
  const amount = splatValue(shift.operand(1));
  return amount?.kind === 'int' && amount.value < width ? Number(amount.value) : undefined;
}

function ofInstruction(inst: Instruction, width: number, depth: number): KnownBits | undefined {
  const of = (index: number): KnownBits => knownBits(inst.operand(index), depth);
  switch (inst.opcode) {
    case 'and':
    case 'or':
    case 'xor':
    case 'add':
    case 'sub':
    case 'mul':
    case 'udiv':
    case 'urem':
      return ofArithmetic(inst, of(0), of(1));
    case 'shl':
    case 'lshr':
    case 'ashr':
      return ofShift(inst, of(0));
    case 'trunc':
    case 'zext':
    case 'sext':
      return ofCast(inst, of(0), width);
    case 'select':
      return eitherOf(of(1), of(2));
    case 'extractelement':
      return of(0);
    case 'load':
      return ofDeclaredRange(inst, width);
    case 'call':
      return ofIntrinsic(inst, width, of) ?? ofDeclaredRange(inst, width);
    default:
      return inst.is('phi') ? ofPhi(inst, width, depth) : undefined;
  }
}

function ofArithmetic(inst: Instruction, a: KnownBits, b: KnownBits): KnownBits {
  const { width } = a;
  const staysNonNegative = inst.hasFlag(Flag.nsw) && leadingZeros(a) > 0 && leadingZeros(b) > 0;
  const sign = staysNonNegative ? signBit(width) : 0n;
  switch (inst.opcode) {
    case 'and':
      return bits(width, a.zeros | b.zeros, a.ones & b.ones);
    case 'or':
      return bits(width, a.zeros & b.zeros, a.ones | b.ones);
    case 'xor':
      return bits(width, (a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros));
    case 'add':
      return withZeros(ofSum(a, b, 0n), sign);
    case 'sub':
      return ofSum(a, inverted(b), 1n);
    case 'mul': {
      const lowZeros = allOnes(Math.min(width, trailingZeros(a) + trailingZeros(b)));
      return withZeros(atMost(width, maxUnsigned(a) * maxUnsigned(b)), lowZeros | sign);
    }
    case 'udiv':
      return atMost(width, maxUnsigned(a) / (b.ones || 1n));
    default:
      return atMost(width, maxUnsigned(a) < maxUnsigned(b) ? maxUnsigned(a) : (maxUnsigned(b) || 1n) - 1n);
  }
}

/** Carries only grow with the operands, so a carry is known where the least and the greatest sum agree on it. */
function ofSum(a: KnownBits, b: KnownBits, carryIn: bigint): KnownBits {
  const carriesOf = (left: bigint, right: bigint): bigint => (left + right + carryIn) ^ left ^ right;
  const knownCarries = ~(carriesOf(a.ones, b.ones) ^ carriesOf(maxUnsigned(a), maxUnsigned(b)));
  const known = (a.zeros | a.ones) & (b.zeros | b.ones) & knownCarries;
  const sum = a.ones + b.ones + carryIn;
  return bits(a.width, ~sum & known, sum & known);
}

function ofShift(inst: Instruction, source: KnownBits): KnownBits {
  const { width, zeros, ones } = source;
  const amount = shiftAmount(inst, width);
  if (amount === undefined) {
    if (inst.opcode === 'shl') return bits(width, allOnes(trailingZeros(source)), 0n);
    return atMost(width, maxUnsigned(source));
  }
  const by = BigInt(amount);
  if (inst.opcode === 'shl') return bits(width, (zeros << by) | allOnes(amount), ones << by);
  if (inst.opcode === 'lshr') return bits(width, ~(maxUnsigned(source) >> by), ones >> by);
  return bits(width, BigInt.asIntN(width, zeros) >> by, BigInt.asIntN(width, ones) >> by);
}

function ofCast(inst: Instruction, source: KnownBits, width: number): KnownBits {
  if (inst.opcode === 'sext') {
    return bits(width, BigInt.asIntN(source.width, source.zeros), BigInt.asIntN(source.width, source.ones));
  }
  const kept = inst.hasFlag(Flag.nneg) ? source.width - 1 : source.width;
  return bits(width, source.zeros | ~allOnes(kept), source.ones);
}

function ofPhi(phi: Phi, width: number, depth: number): KnownBits | undefined {
  if (phi.operandCount === 0 || phi.operandCount > MAX_PHI_ENTRIES) return undefined;
  // Entries get a short look only, or loops would make the search exponential.
  const shallow = Math.max(depth, MAX_DEPTH - 2);
  const entries = phi.operands().map((entry) => ofStep(phi, entry, width, shallow) ?? knownBits(entry, shallow));
  return entries.reduce(eitherOf);
}

/** The bits that `next` keeps at zero, given that they are zero in the induction variable `phi`. */
function ofStep(phi: Phi, next: Value, width: number, depth: number): KnownBits | undefined {
  if (next.kind !== 'instruction' || next.opcode !== 'add' || next.operand(0) !== phi) return undefined;
  const step = knownBits(next.operand(1), depth);
  const sign = next.hasFlag(Flag.nsw) && leadingZeros(step) > 0 ? signBit(width) : 0n;
  return bits(width, allOnes(trailingZeros(step)) | sign, 0n);
}

function ofIntrinsic(call: Instruction, width: number, of: (index: number) => KnownBits): KnownBits | undefined {
  const name = intrinsicName(call);
  switch (name) {
    case 'llvm.ctpop':
    case 'llvm.ctlz':
    case 'llvm.cttz':
      return atMost(width, BigInt(width));
    case 'llvm.umin':
      return withZeros(atMost(width, maxUnsigned(of(1))), atMost(width, maxUnsigned(of(2))).zeros);
    case 'llvm.smax': {
      const [a, b] = [of(1), of(2)];
      const sign = signBit(width);
      return withZeros(eitherOf(a, b), (a.zeros | b.zeros) & sign);
    }
    case 'llvm.umax':
    case 'llvm.smin':
      return eitherOf(of(1), of(2));
    case 'llvm.amdgcn.workitem.id.x':
    case 'llvm.amdgcn.workitem.id.y':
    case 'llvm.amdgcn.workitem.id.z':
      return atMost(width, BigInt(maxWorkitemId(call.function, 'xyz'.indexOf(name.slice(-1)))));
    default:
      return undefined;
  }
}

/** From `!range` metadata or a `range` attribute, when it is one interval that does not wrap. */
function ofDeclaredRange(inst: Instruction, width: number): KnownBits | undefined {
  const written = inst.is('call') ? findAttribute(inst.data.attributes.result, 'range')?.value : undefined;
  const bounds =
    written?.match(/-?\d+/g)?.slice(-2).map(BigInt) ??
    inst
      .attachment('range')
      ?.operands.map((bound) => (bound?.kind === 'value' && bound.value.kind === 'int' ? bound.value.value : 0n));
  if (bounds?.length !== 2) return undefined;
  const [low, end] = bounds.map((bound) => BigInt.asUintN(width, bound));
  return low < end ? atMost(width, end - 1n) : undefined;
}
