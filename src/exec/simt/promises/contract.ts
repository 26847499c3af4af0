/** What a function promises for as long as a call of it lasts: its effects, and those on arguments. */
import { reachableFrom } from '../../../compiler/graph/orders.ts';
import {
  findAttribute,
  hasAttribute,
  NO_ATTRIBUTES,
  type AttributeList,
  type AttributeSet,
} from '../../../compiler/ir/attributes.ts';
import { parseMemoryAttribute, type MemoryEffects } from '../../../compiler/ir/effects.ts';
import { isList, type Datum } from '../../../compiler/ir/fold/datum.ts';
import type { Argument, Func } from '../../../compiler/ir/function.ts';
import { globalsUsedBy } from '../../../compiler/ir/global-references.ts';
import type { Global } from '../../../compiler/ir/globals.ts';
import type { Instruction } from '../../../compiler/ir/instruction.ts';
import { addressSpaceOf, type Type } from '../../../compiler/ir/types.ts';
import type { Region } from '../../launch/memory.ts';
import type { Column } from '../behaviour.ts';
import type { Place, Wave } from '../wave.ts';
import { forbiddenCopies, initializedRanges, withoutRange, type ByteRange } from './pointer-arguments.ts';

/** The part that is the same for every call. */
export interface Terms {
  readonly fn: Func;
  /** Those that the function states, and those that the call does. */
  readonly effects: readonly MemoryEffects[];
  readonly exclusive: readonly Argument[];
  readonly returned: Argument | undefined;
  readonly uncaptured: readonly { readonly argument: Argument; readonly copy: Instruction }[];
  readonly initialized: readonly { readonly argument: Argument; readonly ranges: readonly ByteRange[] }[];
  /** All that it can name. Listed only if it has a `noalias` argument. */
  readonly globals: readonly Global[];
}

/** How a byte has been accessed: through the `noalias` argument, or otherwise. A write is the next bit up. */
const [THROUGH, OTHERWISE] = [1, 4];
/** Set once an access may have been either. */
const UNCERTAIN = 16;

/** An object that a `noalias` argument points into, and that the function can reach in another way too. */
interface Shared {
  readonly argument: Argument;
  readonly region: Region;
  readonly history: Map<number, number>;
}

/** The bytes of an object that an `initializes` argument has yet to write. */
interface Unwritten {
  readonly argument: Argument;
  readonly region: Region;
  ranges: readonly ByteRange[];
}

function statedEffects(attributes: AttributeSet): MemoryEffects | undefined {
  const memory = findAttribute(attributes, 'memory')?.value;
  if (memory !== undefined) return parseMemoryAttribute(memory);
  const [none, read, write, onlyArguments] = ['readnone', 'readonly', 'writeonly', 'argmemonly'].map((name) =>
    hasAttribute(attributes, name),
  );
  return none || read || write || onlyArguments
    ? { reads: !none && !write, writes: !none && !read, onlyArguments }
    : undefined;
}

export function termsOf(fn: Func, ofCall: AttributeList = NO_ATTRIBUTES): Terms | undefined {
  const stated = ({ attributes, index }: Argument): AttributeSet => [
    ...attributes,
    ...(ofCall.parameters[index] ?? []),
  ];
  const effects = [fn.attributes, ofCall].flatMap((list) => statedEffects(list.function) ?? []);
  const exclusive = fn.arguments.filter((argument) => hasAttribute(stated(argument), 'noalias'));
  const returned = fn.arguments.find((argument) => hasAttribute(stated(argument), 'returned'));
  const uncaptured = fn.arguments.flatMap((argument) =>
    forbiddenCopies(argument, stated(argument)).map((copy) => ({ argument, copy })),
  );
  const initialized = fn.arguments
    .map((argument) => ({ argument, ranges: initializedRanges(stated(argument)) }))
    .filter(({ ranges }) => ranges.length > 0);
  if (!returned && [effects, exclusive, uncaptured, initialized].every(({ length }) => length === 0)) return undefined;
  const globals = exclusive.length > 0 ? [...reachableFrom<Global>([fn], (global) => [...globalsUsedBy(global)])] : [];
  return { fn, effects, exclusive, returned, uncaptured, initialized, globals };
}

/** Where a value points in the wave's current lane. */
function objectOf(wave: Wave, type: Type, column: Column): { region: Region; offset: number } | undefined {
  const pointer = column[wave.lane];
  return type.kind === 'pointer' && typeof pointer === 'bigint'
    ? wave.dispatch.spaces.objectAt(pointer, addressSpaceOf(type) ?? 0)
    : undefined;
}

/** Whether every element that was defined is still the same. */
function isKeptIn(given: Datum, result: Datum): boolean {
  if (isList(given)) return given.every((element, at) => isList(result) && isKeptIn(element, result[at]));
  return typeof given !== 'bigint' || given === result;
}

function describe({ index, parent }: Argument): string {
  return `argument ${index} of @${parent.name}`;
}

export class Contract {
  /** That of the nearest caller which has one. */
  readonly outer: Contract | undefined;
  readonly terms: Terms;
  private readonly isEntry: boolean;
  /** By lane: the objects that the arguments point into, the top of the callers' stack, and what needs watching. */
  private readonly pointedTo: (Region | undefined)[][] = [];
  private readonly stackTops: number[] = [];
  private readonly shared: Shared[][] = [];
  private readonly unwritten: Unwritten[][] = [];
  private readonly args: readonly Column[];

  /** To be made before the call has any stack slots. Nothing rests on the effects of the entry function. */
  constructor(terms: Terms, outer: Contract | undefined, wave: Wave, args: readonly Column[], isEntry: boolean) {
    this.terms = terms;
    this.outer = outer;
    this.isEntry = isEntry;
    this.args = args;
    const named = terms.globals.map((global) => wave.dispatch.globals.findRegion(global));
    for (const lane of wave.lanes) {
      wave.lane = lane;
      const objects = terms.fn.arguments.map(({ type, index }) => objectOf(wave, type, args[index]));
      const regions = objects.map((object) => object?.region);
      this.unwritten[lane] = terms.initialized.flatMap(({ argument, ranges }) => {
        const object = objects[argument.index];
        if (!object || hasAttribute(argument.attributes, 'byval')) return [];
        const { region, offset } = object;
        return { argument, region, ranges: ranges.map(([start, end]): ByteRange => [offset + start, offset + end]) };
      });
      this.pointedTo[lane] = regions;
      this.stackTops[lane] = wave.stackOf(lane).regions.at(-1)?.base ?? 0;
      this.shared[lane] = terms.exclusive.flatMap((argument) => {
        const region = regions[argument.index];
        const isShared = region && (named.includes(region) || regions.filter((other) => other === region).length > 1);
        return isShared ? [{ argument, region, history: new Map() }] : [];
      });
    }
  }

  includes(terms: Terms): boolean {
    return this.terms === terms || (this.outer?.includes(terms) ?? false);
  }

  observe(wave: Wave, place: Place, size: number, writes: boolean): void {
    const { effects, fn } = this.terms;
    const { region, shared } = place;
    const isExempt = region.readOnly || wave.access.isInvariant || (!shared && region.base > this.stackTops[wave.lane]);
    for (const allowed of this.isEntry || isExempt ? [] : effects) {
      const mayTouch = !allowed.onlyArguments || this.pointedTo[wave.lane].includes(region);
      if (!mayTouch || !(writes ? allowed.writes : allowed.reads))
        wave.doubt(
          'effects',
          `@${fn.name} ${writes ? 'writes' : 'reads'} ${region.name}, which its attributes rule out`,
        );
    }
    for (const watched of this.shared[wave.lane])
      if (watched.region === region) this.observeShared(wave, watched, place.offset, size, writes);
    for (const left of this.unwritten[wave.lane]) {
      const [from, to] = [place.offset, place.offset + size];
      if (left.region !== region || !left.ranges.some(([start, end]) => start < to && from < end)) continue;
      if (writes) left.ranges = withoutRange(left.ranges, [from, to]);
      else if (wave.access.root === left.argument)
        wave.doubt('initialization', `${describe(left.argument)} is read before it is initialized`);
    }
  }

  /** `inst` is a store or a return, and `column` is its first operand. */
  observeCopy(wave: Wave, inst: Instruction, column: Column): void {
    for (const { argument, copy } of this.terms.uncaptured) {
      for (const lane of copy === inst ? wave.lanes : []) {
        wave.lane = lane;
        const region = objectOf(wave, inst.operand(0).type, column)?.region;
        if (region && region === this.pointedTo[lane][argument.index])
          wave.doubt('capture', `${describe(argument)} is captured, which its attributes rule out`);
      }
    }
    this.outer?.observeCopy(wave, inst, column);
  }

  /** For when the call that it was made for returns. */
  close(wave: Wave, result: Column | undefined): void {
    const { returned } = this.terms;
    for (const lane of wave.lanes) {
      if (returned && result && !isKeptIn(this.args[returned.index][lane], result[lane]))
        wave.doubt('returned', `${describe(returned)} is marked as returned, but another value is`);
      const left = this.unwritten[lane].find(({ ranges }) => ranges.length > 0);
      if (left) wave.doubt('initialization', `${describe(left.argument)} is not initialized, as it promises to be`);
    }
  }

  private observeShared(
    wave: Wave,
    { argument, history }: Shared,
    offset: number,
    size: number,
    writes: boolean,
  ): void {
    const { root } = wave.access;
    const isKnown = root !== undefined && (root.kind !== 'argument' || root.parent === argument.parent);
    const ways = !isKnown ? THROUGH | OTHERWISE : root === argument ? THROUGH : OTHERWISE;
    const otherWays = ways === THROUGH ? OTHERWISE : ways === OTHERWISE ? THROUGH : ways;
    const conflicts = (otherWays << 1) | (writes ? otherWays : 0);
    for (let byte = offset; byte < offset + size; byte++) {
      const before = history.get(byte) ?? 0;
      history.set(byte, before | (writes ? ways << 1 : ways) | (isKnown ? 0 : UNCERTAIN));
      if ((before & conflicts) === 0) continue;
      const isCertain = isKnown && (before & UNCERTAIN) === 0;
      const subject = `the noalias ${describe(argument)}`;
      wave.doubt(
        isCertain ? 'aliasing' : 'possible-aliasing',
        `${subject} ${isCertain ? 'overlaps' : 'may overlap'} another pointer that is used`,
      );
    }
  }
}
