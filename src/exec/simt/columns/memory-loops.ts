/**
 * Lane loops for addresses and for accesses of whole words, in shaders. Those have no promises about memory to check.
 */
import { gepOffset, type Gep } from '../../../compiler/ir/addressing.ts';
import { hasMembers, memberTypes } from '../../../compiler/ir/fold/datum.ts';
import { I32, addressSpaceOf, type Type } from '../../../compiler/ir/types.ts';
import { DEFINED, POISONED, UNDEFINED, type Region } from '../../launch/memory.ts';
import { FLAT, LOCAL, PRIVATE } from '../address-spaces.ts';
import type { Site } from '../behaviour.ts';
import { memberOffset } from '../stored-values.ts';
import type { Wave } from '../wave.ts';
import { deferFlawed, type LoopMaker, type Scalars } from './loop.ts';
import { Slot } from './shared-stack.ts';
import type { Words } from './words.ts';

const UNDEFINED_PAIR = UNDEFINED * 0x10001;

/** An operand of a GEP that must stay below a length. */
export interface IndexBound {
  readonly operand: number;
  readonly length: bigint;
}

export function gepLoop(gep: Gep, site: Site, bounds: readonly IndexBound[]): LoopMaker | undefined {
  const { layout, type, dispatch } = site;
  const offset = gepOffset(gep, layout);
  const isPlain = type.kind === 'pointer' && layout.indexBits(type.addressSpace) === 32 && !dispatch.watch;
  if (!offset || !isPlain || offset.terms.some(({ index }) => index.type !== I32)) return undefined;
  const constant = Number(offset.constant);
  return (operands, [result]) => {
    const [[base]] = operands;
    const terms = offset.terms.map(({ index, scale }) => ({
      words: operands[1 + gep.indices.indexOf(index)][0],
      scale,
    }));
    const limits = bounds.map(({ operand, length }) => ({ ints: operands[operand][0].ints, limit: Number(length) }));
    return (wave) => {
      const { list } = wave.active;
      const [r, a] = [result.ints, base.ints];
      deferFlawed(wave, base);
      for (const at of list) r[at] = a[at] + constant;
      for (const { words, scale } of terms) {
        deferFlawed(wave, words);
        for (const at of list) r[at] += Math.imul(words.ints[at], scale);
      }
      for (const { ints, limit } of limits)
        for (const at of list) if (limit > 0 && ints[at] >>> 0 >= limit) wave.deferLane(at);
      result.define(wave.active);
    };
  };
}

/** The offsets of a type's scalars in words, if each is a whole word. */
function wordOffsets(type: Type, site: Site, start: number = 0): number[] | undefined {
  const { layout } = site;
  if (!hasMembers(type)) return layout.sizeInBits(type) === 32 && start % 4 === 0 ? [start / 4] : undefined;
  if (type.kind === 'vector' && layout.allocSize(type.element) !== 4) return undefined;
  const offsets = memberTypes(type).map((member, at) =>
    wordOffsets(member, site, start + memberOffset(type, at, layout)),
  );
  return offsets.every((each) => each !== undefined) ? offsets.flat() : undefined;
}

/** Finds where the active lanes' pointers lead. It succeeds only if all are in bounds of one object and aligned. */
class Locator {
  /** Each lane's place, in words from the start of the slot's storage or the region. */
  readonly places: Int32Array;
  slot: Slot | undefined = undefined;
  region: Region | undefined = undefined;
  private readonly pointer: Words;
  private readonly addressSpace: number;
  private readonly align: number;

  constructor(pointer: Words, type: Type, align: number = 1) {
    this.pointer = pointer;
    this.addressSpace = addressSpaceOf(type) ?? FLAT;
    this.align = Math.max(4, align);
    this.places = new Int32Array(pointer.ints.length);
  }

  locate(wave: Wave, size: number): boolean {
    const { pointer, places } = this;
    const { active, sharedStack, dispatch } = wave;
    const { spaces } = dispatch;
    if (!pointer.isDefinedIn(active)) return false;
    const { ints } = pointer;
    const first = ints[active.list[0]] >>> 0;
    const segment = spaces.segmentOf(first, this.addressSpace);
    const address = spaces.addressOf(first, this.addressSpace, segment);
    const slot = (this.slot = segment === PRIVATE ? sharedStack?.slotAt(address) : undefined);
    this.region = segment === PRIVATE ? undefined : (segment === LOCAL ? spaces.local : spaces.global).nearest(address);
    const object = slot ?? this.region;
    if (!object || this.region?.isExternal) return false;
    const origin = (first - address + object.base) | 0;
    const last = object.size - size;
    const stride = slot ? slot.stride >> 2 : 0;
    let stray = slot ? 0 : object.base;
    for (const at of active.list) {
      const offset = (ints[at] - origin) | 0;
      if (offset < 0 || offset > last) return false;
      stray |= offset;
      places[at] = at * stride + (offset >> 2);
    }
    return (stray & (slot ? 3 : this.align - 1)) === 0;
  }
}

function loadFromSlot(
  wave: Wave,
  { words, statePairs }: Slot,
  places: Int32Array,
  offset: number,
  result: Words,
): void {
  const r = result.ints;
  result.define(wave.active);
  for (const at of wave.active.list) {
    const place = places[at] + offset;
    r[at] = words[place];
    const [low, high] = [statePairs[2 * place], statePairs[2 * place + 1]];
    if ((low | high) === DEFINED) continue;
    if (low === UNDEFINED_PAIR && high === UNDEFINED_PAIR) result.flaw(at, -1);
    else wave.deferAll();
  }
}

function loadFromRegion(wave: Wave, region: Region, places: Int32Array, offset: number, result: Words): void {
  const r = result.ints;
  let known = -1;
  let word = 0;
  for (const at of wave.active.list) {
    if (places[at] !== known) {
      known = places[at];
      if (region.state(4 * (known + offset), 4) !== DEFINED) return wave.deferAll();
      word = region.read(4 * (known + offset), 4) | 0;
    }
    r[at] = word;
  }
  result.define(wave.active);
}

export function loadLoop(site: Site, align: number | undefined): LoopMaker | undefined {
  const { type, layout, operandTypes, dispatch } = site;
  const offsets = dispatch.registers.scalarsOf(type) && !dispatch.watch ? wordOffsets(type, site) : undefined;
  if (!offsets) return undefined;
  const size = layout.storeSize(type);
  return ([[pointer]], result) => {
    const locator = new Locator(pointer, operandTypes[0], align);
    return (wave) => {
      if (!locator.locate(wave, size)) return wave.deferAll();
      const { slot, region, places } = locator;
      for (let at = 0; at < offsets.length; at++) {
        if (slot) loadFromSlot(wave, slot, places, offsets[at], result[at]);
        else if (region) loadFromRegion(wave, region, places, offsets[at], result[at]);
      }
    };
  };
}

function storeToSlot({ active }: Wave, slot: Slot, places: Int32Array, offset: number, value: Words): void {
  const { words, statePairs, states } = slot;
  const { ints } = value;
  for (const at of active.list) {
    const place = places[at] + offset;
    words[place] = ints[at];
    statePairs[2 * place] = statePairs[2 * place + 1] = DEFINED;
  }
  if (value.isDefinedIn(active)) return;
  for (const at of active.list) {
    if (!value.isFlawed(at)) continue;
    const [place, unknown] = [places[at] + offset, value.unknownBits(at)];
    if (unknown === 0) words[place] = 0;
    for (let byte = 0; byte < 4; byte++)
      states[4 * place + byte] = unknown === 0 ? POISONED : (unknown >>> (8 * byte)) & UNDEFINED;
  }
}

function storeToRegion(wave: Wave, region: Region, places: Int32Array, offsets: number[], value: Scalars): void {
  const { active } = wave;
  const isWatched = region.writers !== undefined || wave.dispatch.trace !== undefined;
  if (region.readOnly || isWatched || !value.every((words) => words.isDefinedIn(active))) return wave.deferAll();
  for (const lane of active.list) {
    for (let at = 0; at < offsets.length; at++) region.write(4 * (places[lane] + offsets[at]), 4, value[at].ints[lane]);
  }
}

export function storeLoop(site: Site, align: number | undefined): LoopMaker | undefined {
  const { layout, operandTypes, dispatch } = site;
  const [type, pointerType] = operandTypes;
  const offsets = dispatch.registers.scalarsOf(type) && !dispatch.watch ? wordOffsets(type, site) : undefined;
  if (!offsets) return undefined;
  const size = layout.storeSize(type);
  return ([value, [pointer]]) => {
    const locator = new Locator(pointer, pointerType, align);
    return (wave) => {
      if (!locator.locate(wave, size)) return wave.deferAll();
      const { slot, region, places } = locator;
      if (region) storeToRegion(wave, region, places, offsets, value);
      else if (slot)
        for (let at = 0; at < offsets.length; at++) storeToSlot(wave, slot, places, offsets[at], value[at]);
    };
  };
}

/** A copy from one stack slot to another. */
export function copyLoop({ operandTypes }: Site): LoopMaker {
  return ([[destination], [source], [length]]) => {
    const [to, from] = [new Locator(destination, operandTypes[0]), new Locator(source, operandTypes[1])];
    return (wave) => {
      const { active } = wave;
      const size = length.ints[active.list[0]] >>> 0;
      const isFound = size % 4 === 0 && length.isUniformIn(active) && to.locate(wave, size) && from.locate(wave, size);
      const [target, origin] = [to.slot, from.slot];
      if (!isFound || !target || !origin || target === origin) return wave.deferAll();
      for (const lane of active.list) {
        for (let at = 0; at < size >> 2; at++) {
          const [place, other] = [to.places[lane] + at, from.places[lane] + at];
          target.words[place] = origin.words[other];
          target.statePairs[2 * place] = origin.statePairs[2 * other];
          target.statePairs[2 * place + 1] = origin.statePairs[2 * other + 1];
        }
      }
    };
  };
}

/** Prepares to push a slot on a wave's shared stack, and gives the pointer to it. */
export function slotMaker(site: Site, name: string, size: number): (wave: Wave) => number {
  const { spaces, registers } = site.dispatch;
  const aperture = Number(spaces.cast(0n, PRIVATE, addressSpaceOf(site.type) ?? FLAT));
  const nameIn = (lane: number): string => `${name} of lane ${lane}`;
  const slots: Slot[] = [];
  let next = 0;
  return ({ sharedStack, lane }) => {
    // Slots are freed in the reverse order of their making, or a whole wave's at once, so a free one is near.
    while (next > 0 && !slots[next - 1].isInUse) next--;
    while (slots[next]?.isInUse) next++;
    if (next === slots.length) {
      sharedStack?.checkRoom(nameIn(lane), size);
      slots.push(new Slot(nameIn, size, registers.laneCount));
    }
    const slot = slots[next];
    sharedStack?.push(slot);
    slot.forget();
    return aperture + slot.base;
  };
}
