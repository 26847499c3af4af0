/**
 * Address arithmetic. Besides its value, a pointer keeps apart its scalar base, its vector index and its constant
 * offset, since memory instructions add those themselves. Whichever form goes unused is removed as dead code.
 */
import { isKnownNonNegative } from '../../../../analysis/known-bits.ts';
import { cycleInfo } from '../../../../analysis/loops.ts';
import { asGep, gepOffset, type Gep } from '../../../../ir/addressing.ts';
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import { Flag } from '../../../../ir/opcodes.ts';
import type { Value } from '../../../../ir/value.ts';
import { AddressSpace, isGlobalSpace, spaceOf } from '../../address-spaces.ts';
import { immediate } from '../../mir/operand.ts';
import { addWords, extendWords, multiplyAddPairs } from '../emit/wide-ops.ts';
import { add, multiply } from '../emit/word-ops.ts';
import { areScalar, constantWords, isConstantWord, isZeroWord, wordsOf, ZERO, type Words } from '../emit/words.ts';
import { elementwise, type Address, type Rules, type Selector } from '../selector.ts';
import { splitIndex, type Term } from './indices.ts';

const MAX_OFFSET = 2n ** 30n;
const MAX_FRAME_BYTES = 131056;

export function wholeAddress(words: Words, offset = 0): Address {
  return { base: words, index: undefined, offset, sum: words };
}

export function addressOf(s: Selector, pointer: Value): Address {
  const known = s.addresses.get(pointer);
  if (known) return known;
  const words = s.words(pointer);
  const [low] = words;
  return words.length === 1 && isConstantWord(low) ? wholeAddress([ZERO], low.value) : wholeAddress(words);
}

export function addOffset(s: Selector, words: Words, offset: number): Words {
  return addWords(s, words, constantWords(BigInt(offset), words.length));
}

function termWords(s: Selector, { value, signed }: Term, count: number): Words {
  const bits = Math.min(s.bitsOf(value), 32 * count);
  const isPositive = count > 1 && bits === 32 && isKnownNonNegative(value);
  return extendWords(s, s.words(value), bits, signed && !isPositive, count);
}

function addTerm(s: Selector, address: Address, space: number, term: Words, scale: number): Address {
  const { base, index, offset, sum } = address;
  const whole = (words: Words): Address => wholeAddress(words, offset);
  if (sum.length === 1) return whole([add(s, multiply(s, term[0], immediate(scale)), sum[0])]);

  const factor = constantWords(BigInt(scale), 2);
  if (!areScalar(...base) || !isGlobalSpace(space)) return whole(multiplyAddPairs(s, term, factor, sum));
  if (areScalar(...term)) {
    const moved = multiplyAddPairs(s, term, factor, base);
    return index ? { base: moved, index, offset, sum: addWords(s, moved, index) } : whole(moved);
  }
  const grown = multiplyAddPairs(s, term, factor, index);
  const total = multiplyAddPairs(s, term, factor, sum);
  // Global instructions add a 32-bit index to a scalar base, and buffer instructions a 64-bit one.
  return isZeroWord(grown[1]) || !s.subtarget.hasFlatMemory ? { base, index: grown, offset, sum: total } : whole(total);
}

function isNonNegative(s: Selector, { value, signed }: Term, pointerBits: number): boolean {
  return (!signed && s.bitsOf(value) < pointerBits) || isKnownNonNegative(value);
}

/**
 * Whether the address without its constant offset still points into the same object. Hardware tells LDS, private and
 * global memory apart by a flat instruction's register alone, and the offset of a 32-bit pointer is added without
 * wrapping. `inbounds` promises it for each partial sum, so the constants have to come last.
 */
function keepsSumInObject({ flags, indices }: Gep): boolean {
  const lastVariable = indices.findLastIndex((index) => index.kind !== 'int');
  const leading = indices.slice(0, Math.max(0, lastVariable));
  return (flags & Flag.inbounds) !== 0 && leading.every((index) => index.kind !== 'int' || index.value === 0n);
}

function elementPointer(s: Selector, inst: Instruction): Words {
  const gep = asGep(inst);
  const distance = gep && gepOffset(gep, s.layout);
  const bits = s.bitsOf(inst);
  if (!distance || bits > 64) s.refuse('Reconverge cannot compile arithmetic on this kind of pointer');
  const isVector = inst.type.kind === 'vector';
  const needsValidSum = spaceOf(inst) === AddressSpace.flat || spaceOf(inst) === AddressSpace.constant32;
  const hasParts = !isVector && (!needsValidSum || keepsSumInObject(gep));
  const startsAfresh = isVector || (needsValidSum && (distance.terms.length > 0 || !hasParts));
  let address = startsAfresh ? wholeAddress(s.words(gep.base)) : addressOf(s, gep.base);
  let offset = BigInt(address.offset) + distance.constant;
  for (const { index, scale } of distance.terms) {
    const split = splitIndex(s, index, bits);
    const maySplit = !needsValidSum || (split.constant >= 0n && isNonNegative(s, split, bits));
    const term = maySplit ? split : { value: index, signed: true, factor: 1n, constant: 0n };
    offset += term.constant * BigInt(scale);
    address = addTerm(s, address, spaceOf(inst), termWords(s, term, bits / 32), scale * Number(term.factor));
  }
  offset = BigInt.asIntN(bits, offset);
  if (hasParts && offset < MAX_OFFSET && offset > -MAX_OFFSET)
    s.addresses.set(inst, { ...address, offset: Number(offset) });
  return addWords(s, address.sum, constantWords(offset, bits / 32));
}

function allocate(s: Selector, inst: Instruction): Words {
  const count = inst.operand(0);
  if (!isOp(inst, 'alloca') || count.kind !== 'int')
    s.refuse('Reconverge cannot compile an alloca without a constant size');
  if (spaceOf(inst) !== AddressSpace.private) s.refuse('an alloca must be in address space 5');
  if (inst.block !== inst.function.entry && cycleInfo(inst.function).loopOf(inst.block))
    s.refuse('Reconverge cannot compile an alloca in a loop');
  const { allocatedType, align = s.layout.abiAlign(allocatedType) } = inst.data;
  const size = s.layout.allocSize(allocatedType) * Number(count.value);
  const offset = s.fn.frame.allocate(size, Math.max(align, 4));
  if (offset + size > MAX_FRAME_BYTES)
    s.refuse(`Reconverge gives a work-item at most ${MAX_FRAME_BYTES} bytes of private memory`);
  const frame = s.fn.kind === 'function' ? wordsOf(s.knowing(s.value('frame_base'), { possible: 0x3fffc })) : [ZERO];
  s.addresses.set(inst, { ...wholeAddress(frame), offset });
  return addOffset(s, frame, offset);
}

export const POINTER_RULES: Rules = {
  getelementptr: elementwise(elementPointer),
  alloca: elementwise(allocate),
};
