/** Read-modify-write operations, which the lanes of a wave perform in order. */
import { FLOAT_LAYOUTS, floatToNumber, numberToFloat } from '../../../compiler/support/float.ts';
import { maximumNumber, minimumNumber } from '../../../compiler/support/float-arithmetic.ts';
import {
  KEEP_DENORMAL_INPUTS_16_64,
  KEEP_DENORMAL_INPUTS_32,
  KEEP_DENORMAL_RESULTS_16_64,
  KEEP_DENORMAL_RESULTS_32,
} from '../alu/mode.ts';
import { FIRST_VGPR, MODE } from '../registers.ts';
import { slotOf, type Wave } from '../wave.ts';
import { forEachActiveLane, requireAlignment, type Locate } from './transfers.ts';
import type { Word } from './wave-memory.ts';

/** On unsigned bits. `other` is the value that a compare-and-swap expects, or the bits that `mskor` sets. */
type Update = (old: bigint, data: bigint, other: bigint) => bigint;

export interface Atomic {
  /** Of the value in memory. */
  readonly words: number;
  readonly isFloat: boolean;
  readonly takesOther: boolean;
  readonly name: string;
  readonly update: Update;
}

export interface AtomicRegisters {
  readonly data: number;
  readonly other: number | undefined;
  readonly result: number | undefined;
}

const UNSIGNED_UPDATES: ReadonlyMap<string, Update> = new Map<string, Update>([
  ['swap', (_old, data) => data],
  ['cmpswap', (old, data, expected) => (old === expected ? data : old)],
  ['add', (old, data) => old + data],
  ['sub', (old, data) => old - data],
  ['rsub', (old, data) => data - old],
  ['csub', (old, data) => (old < data ? 0n : old - data)],
  ['sub_clamp', (old, data) => (old < data ? 0n : old - data)],
  ['cond_sub', (old, data) => (old < data ? old : old - data)],
  ['min', (old, data) => (data < old ? data : old)],
  ['max', (old, data) => (data > old ? data : old)],
  ['and', (old, data) => old & data],
  ['or', (old, data) => old | data],
  ['xor', (old, data) => old ^ data],
  ['mskor', (old, mask, bits) => (old & ~mask) | bits],
  ['inc', (old, limit) => (old >= limit ? 0n : old + 1n)],
  ['dec', (old, limit) => (old === 0n || old > limit ? limit : old - 1n)],
]);

type FloatUpdate = (old: number, data: number, other: number) => number;

const FLOAT_UPDATES: ReadonlyMap<string, FloatUpdate> = new Map<string, FloatUpdate>([
  ['add', (old, data) => old + data],
  ['min', minimumNumber],
  ['max', maximumNumber],
  ['cmpswap', (old, data, expected) => (old === expected ? data : old)],
]);

/** `kind` is the type's letter: `b`, `u`, `i` or `f`. */
export function findAtomic(name: string, kind: string, width: number): Atomic | undefined {
  const update = kind === 'f' ? floatUpdate(name, width) : integerUpdate(name, kind === 'i', width);
  const takesOther = name === 'cmpswap' || name === 'mskor';
  return update && { words: width / 32, isFloat: kind === 'f', takesOther, name, update };
}

export const PACKED_ATOMIC = /^pk_add_(b?f16)$/;

/** Adds both halves of a word, and keeps denormals in every mode. */
export function packedAddition(type: string): Atomic {
  const format = type === 'f16' ? 'half' : 'bfloat';
  const half = (old: bigint, data: bigint, shift: bigint): bigint => {
    const [a, b] = [old, data].map((bits) => floatToNumber(format, (bits >> shift) & 0xffffn));
    return numberToFloat(format, a + b) << shift;
  };
  return {
    words: 1,
    isFloat: false,
    takesOther: false,
    name: 'add',
    update: (old, data) => half(old, data, 0n) | half(old, data, 16n),
  };
}

function integerUpdate(name: string, signed: boolean, width: number): Update | undefined {
  const update = UNSIGNED_UPDATES.get(name);
  if (!update || !signed) return update;
  return (old, data, other) => update(BigInt.asIntN(width, old), BigInt.asIntN(width, data), other);
}

function floatUpdate(name: string, width: number): Update | undefined {
  const format = width === 32 ? 'float' : 'double';
  const update = FLOAT_UPDATES.get(name);
  const read = (bits: bigint): number => floatToNumber(format, bits);
  return update && ((old, data, other) => numberToFloat(format, update(read(old), read(data), read(other))));
}

function join(words: readonly Word[]): bigint {
  return words.reduceRight((bits, { value }) => (bits << 32n) | BigInt(value >>> 0), 0n);
}

const BITWISE = /^(and|or|xor|mskor)$/;

/** Of each word of the new value. */
function undefinedBits(
  { name, words, update }: Atomic,
  old: readonly Word[],
  data: readonly Word[],
  other: readonly Word[],
): number {
  const inputs = name === 'swap' ? data : [...old, ...data, ...other];
  if (inputs.every((word) => word.unknown === 0)) return 0;
  if (words > 1 || !BITWISE.test(name) || [...data, ...other].some((word) => word.unknown !== 0)) return -1;
  const [{ value, unknown }] = old;
  const [cleared, set] = [value & ~unknown, value | unknown].map((bits) =>
    update(BigInt(bits >>> 0), join(data), join(other)),
  );
  return Number(BigInt.asIntN(32, cleared ^ set));
}

/** Otherwise all is defined, or one side is wholly undefined while the other is not, which is a mistake. */
function isOnPartOfWord(old: Word, expected: Word): boolean {
  const either = old.unknown | expected.unknown;
  return either !== 0 && (either !== -1 || (old.unknown !== 0 && expected.unknown !== 0));
}

function swappedUnknown(old: Word, data: Word, expected: Word): number {
  return old.value === expected.value ? data.unknown & (old.unknown | ~expected.unknown) : old.unknown;
}

/**
 * A loop that works on part of a word expects what it last read, undefined bits included, and then compares the two.
 * Those bits do not change by themselves, so once a compare-and-swap has seen them they count as defined.
 */
function defineCopies(wave: Wave, lane: number, { value, unknown }: Word): void {
  for (let slot = slotOf(FIRST_VGPR, lane); slot < wave.values.length; slot += 64) {
    if (wave.values[slot] === value && wave.unknown[slot] === unknown) wave.unknown[slot] = 0;
  }
}

function flushed({ isFloat, words }: Atomic, bits: bigint, isKept: number): bigint {
  const { exponentMask, signMask } = FLOAT_LAYOUTS[words === 1 ? 'float' : 'double'];
  return isFloat && !isKept && (bits & exponentMask) === 0n ? bits & signMask : bits;
}

export function runAtomic(wave: Wave, atomic: Atomic, locate: Locate, registers: AtomicRegisters, line: number): void {
  const positions = atomic.words === 1 ? [0] : [0, 1];
  const keepsInputs =
    wave.values[slotOf(MODE, 0)] & (atomic.words === 1 ? KEEP_DENORMAL_INPUTS_32 : KEEP_DENORMAL_INPUTS_16_64);
  const keepsResult =
    wave.values[slotOf(MODE, 0)] & (atomic.words === 1 ? KEEP_DENORMAL_RESULTS_32 : KEEP_DENORMAL_RESULTS_16_64);
  forEachActiveLane(wave, (lane) => {
    function read(register: number | undefined): Word[] {
      if (register === undefined) return [];
      const slots = positions.map((word) => slotOf(register + word, lane));
      return slots.map((slot) => ({ value: wave.values[slot], unknown: wave.unknown[slot] }));
    }
    const place = locate(wave, lane, 4 * atomic.words, 'atomic');
    requireAlignment(place.region.base + place.offset, 4 * atomic.words);
    const old = positions.map((word) => wave.memory.load(place, 4 * word, 4));
    const [data, other] = [read(registers.data), read(registers.other)];
    const [a, b, c] = [old, data, other].map((words) => flushed(atomic, join(words), keepsInputs));
    const updated = flushed(atomic, atomic.update(a, b, c), keepsResult);
    const observes = atomic.name === 'cmpswap' && atomic.words === 1 && isOnPartOfWord(old[0], other[0]);
    const unknown = observes ? swappedUnknown(old[0], data[0], other[0]) : undefinedBits(atomic, old, data, other);
    if (observes) {
      defineCopies(wave, lane, other[0]);
      old[0] = { value: old[0].value, unknown: 0 };
    }
    for (const word of positions) {
      const value = Number(BigInt.asIntN(32, updated >> BigInt(32 * word)));
      wave.memory.store(place, 4 * word, 4, { value, unknown }, lane, line);
      if (registers.result !== undefined) wave.write(registers.result + word, lane, old[word].value, old[word].unknown);
    }
  });
}
