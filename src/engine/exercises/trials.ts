/** The inputs on which an answer is run: one launch, with its values replaced by edge cases and seeded ones. */
import type { Module } from '../../compiler/ir/module.ts';
import { floatToNumber } from '../../compiler/support/float.ts';
import { wrap } from '../../compiler/support/integer.ts';
import { Random } from '../../compiler/support/random.ts';
import {
  bitsToElement,
  elementFormat,
  elementSize,
  elementToBits,
  type Element,
  type ElementType,
} from '../../exec/launch/elements.ts';
import type { Launch } from '../../exec/launch/launch.ts';

const MAX_CONSTANTS = 32;
const MIXED_TRIALS = 120;
/** A list tries many values at once, so a few shifts of them are enough. */
const SHIFTS = 6;

const PLAIN_FLOATS = [0, 1, -1, 0.5, -2.75, 3];
const EXTREME_FLOATS = [-0, 'inf', '-inf', 'nan', 3e38, -3e38, 1e-30];

/** Gives one argument, resource or input its elements. `slot` counts them all. */
type Filler = (type: ElementType, elements: readonly Element[], slot: number) => readonly Element[];

/** The numbers that programs mention. A wrong comparison or a special case shows only near one. */
export interface Constants {
  readonly integers: readonly bigint[];
  readonly floats: readonly number[];
}

export function constantsIn(modules: readonly Module[]): Constants {
  const perModule = modules.map((module) => {
    const operands = module.definitions().flatMap((fn) => fn.instructions().flatMap((inst) => inst.operands()));
    const [integers, floats] = [new Set<bigint>(), new Set<number>()];
    for (const value of operands) {
      if (value.kind === 'int') integers.add(value.signed);
      if (value.kind === 'float' && value.type.format === 'float') floats.add(floatToNumber('float', value.bits));
    }
    return { integers: [...integers].slice(0, MAX_CONSTANTS), floats: [...floats].slice(0, MAX_CONSTANTS) };
  });
  return {
    integers: perModule.flatMap(({ integers }) => integers),
    floats: perModule.flatMap(({ floats }) => floats.filter(Number.isFinite)),
  };
}

/** The simplest come first, since the first that fails is the one that the student is shown. */
export function* trialsFrom(base: Launch, constants: Constants): Generator<Launch> {
  const random = new Random(1);
  const isExact = !base.tolerance;
  const pools = new Map<ElementType, Element[]>();
  const slots: { readonly pool: readonly Element[]; readonly length: number }[] = [];
  refilled(base, (type, elements) => {
    const pool = pools.get(type) ?? edgeValues(type, constants, isExact);
    pools.set(type, pool);
    slots.push({ pool, length: elements.length });
    return elements;
  });
  const edgesFrom = (start: number, slot: number): Element[] => {
    const { pool, length } = slots[slot];
    return Array.from({ length }, (_, at) => pool[(start + at) % pool.length]);
  };
  const mixed: Filler = (type, elements, slot) => {
    const mode = random.below(4);
    if (mode === 0) return elements;
    return elements.map(() =>
      mode === 1 ? random.pick(slots[slot].pool) : anyValue(type, random, mode === 2 && isExact),
    );
  };

  yield base;
  if (slots.length === 0) return;
  // One at a time, because an edge case in a size or an index would make every run fault.
  for (const [varied, { pool, length }] of slots.entries()) {
    for (let start = 0; start < (length > pool.length ? SHIFTS : pool.length); start++) {
      yield refilled(base, (_, elements, slot) => (slot === varied ? edgesFrom(start, slot) : elements));
    }
  }
  for (let start = 0; start < Math.max(...slots.map(({ pool }) => pool.length)); start++) {
    yield refilled(base, (_, elements, slot) => elements.map(() => slots[slot].pool[start % slots[slot].pool.length]));
  }
  const hasLongList = slots.some(({ pool, length }) => length > pool.length);
  for (let trial = 0; trial < (hasLongList ? MIXED_TRIALS / 4 : MIXED_TRIALS); trial++) yield refilled(base, mixed);
}

/** Where floats may differ by a tolerance, so may the order of operations, and with it what overflows. */
function edgeValues(type: ElementType, { integers, floats }: Constants, isExact: boolean): Element[] {
  if (elementFormat(type)) {
    const values = [...PLAIN_FLOATS, ...floats, ...(isExact ? EXTREME_FLOATS : [])];
    return [...new Set(values.map((value) => elementToBits(type, value)))].map((bits) => bitsToElement(type, bits));
  }
  const width = 8 * elementSize(type);
  const least = 1n << BigInt(width - 1);
  const near = integers.flatMap((value) => [value, value - 1n, value + 1n]);
  const values = [0n, 1n, -1n, 2n, -2n, least - 1n, least, least + 1n, ...near];
  return [...new Set(values.map((value) => wrap(width, value)))].map((bits) => bitsToElement(type, bits));
}

function anyValue(type: ElementType, random: Random, isWide: boolean): Element {
  if (isWide) return bitsToElement(type, random.bits(8 * elementSize(type)));
  const small = random.between(-100, 100);
  return bitsToElement(type, elementToBits(type, elementFormat(type) ? small / 16 : small));
}

function refilled(launch: Launch, fill: Filler): Launch {
  let slot = 0;
  const refill = <T extends object>(part: T): T => {
    const { type, buffer, value } = part as { type: ElementType; buffer?: Element[]; value?: Element | Element[] };
    if (buffer) return { ...part, buffer: fill(type, buffer, slot++) };
    if (value === undefined) return part;
    const elements = fill(type, [value].flat(), slot++);
    return { ...part, value: Array.isArray(value) ? elements : elements[0] };
  };
  const refillAll = <T extends object>(parts: Readonly<Record<string, T>>): Record<string, T> =>
    Object.fromEntries(Object.entries(parts).map(([key, part]) => [key, refill(part)]));
  return {
    ...launch,
    args: launch.args.map(refill),
    resources: refillAll(launch.resources),
    inputs: launch.inputs && refillAll(launch.inputs),
  };
}
