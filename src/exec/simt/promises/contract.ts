/** What a function promises about memory for as long as a call of it lasts: its effects, and `noalias` arguments. */
import { reachableFrom } from '../../../compiler/graph/orders.ts';
import { findAttribute, hasAttribute, type AttributeSet } from '../../../compiler/ir/attributes.ts';
import { parseMemoryAttribute, type MemoryEffects } from '../../../compiler/ir/effects.ts';
import type { Argument, Func } from '../../../compiler/ir/function.ts';
import { globalsUsedBy } from '../../../compiler/ir/global-references.ts';
import type { Global } from '../../../compiler/ir/globals.ts';
import { addressSpaceOf } from '../../../compiler/ir/types.ts';
import type { Region } from '../../launch/memory.ts';
import type { Column } from '../behaviour.ts';
import type { Place, Wave } from '../wave.ts';

/** The part that is the same for every call. */
export interface Terms {
  readonly fn: Func;
  readonly effects: MemoryEffects | undefined;
  readonly exclusive: readonly Argument[];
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

export function termsOf(fn: Func): Terms | undefined {
  const effects = statedEffects(fn.attributes.function);
  const exclusive = fn.arguments.filter(({ attributes }) => hasAttribute(attributes, 'noalias'));
  if (!effects && exclusive.length === 0) return undefined;
  const globals = exclusive.length > 0 ? [...reachableFrom<Global>([fn], (global) => [...globalsUsedBy(global)])] : [];
  return { fn, effects, exclusive, globals };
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

  /** To be made before the call has any stack slots. Nothing rests on the effects of the entry function. */
  constructor(terms: Terms, outer: Contract | undefined, wave: Wave, args: readonly Column[], isEntry: boolean) {
    this.terms = terms;
    this.outer = outer;
    this.isEntry = isEntry;
    const named = terms.globals.map((global) => wave.dispatch.globals.findRegion(global));
    for (const lane of wave.lanes) {
      wave.lane = lane;
      const regions = terms.fn.arguments.map(({ type, index }) => {
        const pointer = args[index][lane];
        return type.kind === 'pointer' && typeof pointer === 'bigint'
          ? wave.dispatch.spaces.objectAt(pointer, addressSpaceOf(type) ?? 0)?.region
          : undefined;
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
    if (effects && !this.isEntry && !isExempt) {
      const mayTouch = !effects.onlyArguments || this.pointedTo[wave.lane].includes(region);
      if (!mayTouch || !(writes ? effects.writes : effects.reads))
        wave.doubt(
          'effects',
          `@${fn.name} ${writes ? 'writes' : 'reads'} ${region.name}, which its attributes rule out`,
        );
    }
    for (const watched of this.shared[wave.lane])
      if (watched.region === region) this.observeShared(wave, watched, place.offset, size, writes);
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
      const subject = `the noalias argument ${argument.index} of @${argument.parent.name}`;
      wave.doubt(
        isCertain ? 'aliasing' : 'possible-aliasing',
        `${subject} ${isCertain ? 'overlaps' : 'may overlap'} another pointer that is used`,
      );
    }
  }
}
