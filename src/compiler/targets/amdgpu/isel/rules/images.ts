/** Image intrinsics: loads, stores, samples, gathers, queries and atomics, with 32-bit coordinates. */
import { isZero } from '../../../../ir/constants.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import type { Value } from '../../../../ir/value.ts';
import { asImageCall, type ImageCall } from '../../graphics-intrinsics.ts';
import type { AccessKind } from '../../isa/caches.ts';
import { lowBits } from '../../isa/word-bits.ts';
import type { ImageDimension, Modifiers } from '../../mir/instruction.ts';
import { immediate } from '../../mir/operand.ts';
import { shiftRight } from '../emit/word-ops.ts';
import { UNDEFINED, wordsOf, type Words } from '../emit/words.ts';
import { packWords, unpackWords, type Leaf } from '../leaves.ts';
import type { Selector } from '../selector.ts';
import { channelCount, descriptor } from './buffers.ts';
import { intrinsicCachePolicy, waitIfVolatile } from './memory-model.ts';

const OPCODE_STEMS: Partial<Record<string, string>> = { getlod: 'get_lod', getresinfo: 'get_resinfo' };
/** The assembler has VGPR tuples of up to 12 registers, and of 16. */
const MAX_EXACT_ADDRESS = 12;

export function accessImage(s: Selector, inst: Instruction): Leaf[] | undefined {
  const call = asImageCall(inst) ?? s.refuse('Reconverge cannot compile this image operation');
  if (!isZero(call.failureControl)) s.refuse('Reconverge cannot compile accesses that report their status');
  if (call.operation.startsWith('atomic')) return atomic(s, inst, call);
  const value = call.data.at(0);
  const count = channelCount(s, (value ?? inst).type);
  const channels = [0, 1, 2, 3].filter((channel) => (s.immediateArgument(call.channelMask) >> channel) & 1);
  const isNarrow = s.bitsOf(value ?? inst) === 16;
  const wordsFor = (channelCount: number): number => (isNarrow ? Math.ceil(channelCount / 2) : channelCount);
  if (call.operation.startsWith('gather')) {
    if (channels.length !== 1) s.refuse('a gather must select one channel');
    return unpackWords(s, emit(s, inst, call, maskOf(channels), wordsFor(4)), inst.type);
  }
  if (value) {
    const words = packWords(s, s.leaves(value), value.type);
    if (channels.length > 0)
      emit(
        s,
        inst,
        call,
        maskOf(channels),
        0,
        Array.from({ length: wordsFor(channels.length) }, (_, at) => words[at] ?? UNDEFINED),
      );
    return undefined;
  }
  // Results are packed, one for each channel in the mask, so leaving out the unused ones saves registers.
  const isRead = elementsRead(inst);
  const wanted = channels.filter((_, at) => at < count && isRead(at));
  const words = wanted.length > 0 ? emit(s, inst, call, maskOf(wanted), wordsFor(wanted.length)) : [];
  const results = isNarrow ? words.flatMap((word) => [word, shiftRight(s, word, immediate(16))]) : words;
  return Array.from({ length: count }, (_, at) => [results[wanted.indexOf(channels[at])] ?? UNDEFINED]);
}

function maskOf(channels: readonly number[]): number {
  return channels.reduce((mask, channel) => mask | (1 << channel), 0);
}

/** Looks through phis, which a result passes on its way out of a waterfall loop. */
function elementsRead(inst: Instruction): (element: number) => boolean {
  const carriers = new Set([inst]);
  const indices: (Value | undefined)[] = [];
  for (const carrier of carriers) {
    for (const user of carrier.users()) {
      if (user.opcode === 'phi') carriers.add(user);
      else indices.push(user.is('extractelement') ? user.operand(1) : undefined);
    }
  }
  return (element) => indices.some((index) => index?.kind !== 'int' || Number(index.value) === element);
}

function atomic(s: Selector, inst: Instruction, call: ImageCall): Leaf[] {
  const bits = s.layout.sizeInBits(inst.type);
  if (bits !== 32 && bits !== 64) s.refuse(`Reconverge cannot compile atomics of ${bits} bits`);
  const data = call.data.flatMap((value) => packWords(s, s.leaves(value), value.type));
  return unpackWords(s, emit(s, inst, call, lowBits(data.length), data.length, data), inst.type);
}

function addressOf(s: Selector, { address }: ImageCall): Words {
  if (address.some((value) => s.bitsOf(value) !== 32)) s.refuse('Reconverge cannot compile 16-bit image coordinates');
  const words = address.map((value) => s.word(value));
  while (words.length > MAX_EXACT_ADDRESS && words.length < 16) words.push(UNDEFINED);
  return words;
}

function emit(s: Selector, inst: Instruction, call: ImageCall, mask: number, resultWidth: number, data?: Words): Words {
  const name = `image_${OPCODE_STEMS[call.operation] ?? call.operation.replaceAll('.', '_')}`;
  s.require(name);
  const words = addressOf(s, call);
  const pinned = s.quadOperands.addressOf(inst, s, words);
  const uses = [
    ...(data ? [s.tuple(data, 'vgpr')] : []),
    s.tuple(pinned ?? words, 'vgpr'),
    descriptor(s, call.resource, 8),
  ];
  if (call.sampler) uses.push(descriptor(s, call.sampler, 4));
  const defs = resultWidth > 0 ? [s.fn.createTuple('vgpr', resultWidth)] : [];
  const scattered = words.length > 1 && words.length <= s.subtarget.imageAddressFields[call.sampler ? 0 : 1];
  s.append(name, defs, uses, {
    ...modifiersOf(s, inst, call, mask),
    scattered,
    readsParkedLanes: pinned !== undefined,
  });
  waitIfVolatile(s, call.cachePolicy, kindOf(call));
  return defs.flatMap(wordsOf);
}

function kindOf({ operation }: ImageCall): AccessKind {
  if (operation.startsWith('atomic')) return 'atomic';
  return operation.startsWith('store') ? 'store' : 'load';
}

function modifiersOf(s: Selector, inst: Instruction, call: ImageCall, mask: number): Modifiers {
  const unnormalized = !(call.isUnnormalized && isZero(call.isUnnormalized));
  const d16 = s.bitsOf(call.data.at(0) ?? inst) === 16 || undefined;
  const image = { channelMask: mask, dimension: call.dimension as ImageDimension, unnormalized, d16 };
  return { image, ...intrinsicCachePolicy(s, inst, call.cachePolicy, kindOf(call)) };
}
