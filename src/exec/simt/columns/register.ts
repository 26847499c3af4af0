/**
 * A value in every lane of a wave. If all its scalars are narrow it lies in typed arrays, and otherwise as a `Datum` a
 * lane.
 */
import type { DataLayout } from '../../../compiler/ir/data-layout.ts';
import {
  hasMembers,
  isList,
  memberTypes,
  poisonDatum,
  type Datum,
  type Scalar,
} from '../../../compiler/ir/fold/datum.ts';
import { memberCount, type Type } from '../../../compiler/ir/types.ts';
import { lanesBelow, type LaneSet } from './lane-set.ts';
import { Words } from './words.ts';

const MAX_TYPED_SCALARS = 64;

/** How a type's scalars, in order, nest in its datum. A scalar is its own position among them. */
type Nesting = number | readonly Nesting[];

interface Form {
  readonly blank: Datum;
  readonly nesting: Nesting;
  /** Undefined unless values of the type lie in typed arrays. */
  readonly scalars: readonly Type[] | undefined;
}

/** Makes the registers of one run. */
export class RegisterMaker {
  readonly laneCount: number;
  private readonly layout: DataLayout;
  private readonly isTyped: boolean;
  private readonly forms = new Map<Type, Form>();

  constructor(layout: DataLayout, laneCount: number, isTyped: boolean) {
    this.layout = layout;
    this.laneCount = laneCount;
    this.isTyped = isTyped;
  }

  /** It starts as poison. */
  blank(type: Type): Register {
    return new Register(this.formOf(type), this.laneCount);
  }

  constant(type: Type, datum: Datum): Register {
    const register = this.blank(type);
    register.makeConstant(datum);
    return register;
  }

  words(): Words {
    return new Words(this.laneCount);
  }

  /** The types of a value's `Words`, if it has any. */
  scalarsOf(type: Type): readonly Type[] | undefined {
    return this.formOf(type).scalars;
  }

  private formOf(type: Type): Form {
    let form = this.forms.get(type);
    if (!form) {
      const scalars: Type[] = [];
      const nesting = this.isTyped && type.kind !== 'void' ? this.nest(type, scalars) : undefined;
      const fits = nesting !== undefined || (this.isTyped && type.kind === 'void');
      form = { blank: poisonDatum(type), nesting: nesting ?? [], scalars: fits ? scalars : undefined };
      this.forms.set(type, form);
    }
    return form;
  }

  private nest(type: Type, scalars: Type[]): Nesting | undefined {
    if (!hasMembers(type))
      return this.isNarrow(type) && scalars.length < MAX_TYPED_SCALARS ? scalars.push(type) - 1 : undefined;
    if (memberCount(type) > MAX_TYPED_SCALARS) return undefined;
    const nested = memberTypes(type).map((member) => this.nest(member, scalars));
    return nested.every((each) => each !== undefined) ? nested : undefined;
  }

  /** Beside 64-bit flat pointers, a short one may still hold a whole address of global memory. */
  private isNarrow(type: Type): boolean {
    const bits = this.layout.sizeInBits(type);
    return bits > 0 && bits <= 32 && (type.kind !== 'pointer' || this.layout.pointerBits(0) <= 32);
  }
}

export class Register {
  /** One for each scalar. */
  readonly words: readonly Words[] | undefined;
  /** It holds the same for every lane of every wave. */
  isConstant = false;
  private readonly form: Form;
  private readonly laneCount: number;
  /** The value itself if there are no `words`, and otherwise what was last exchanged with a behaviour. */
  private data: Datum[] | undefined = undefined;

  constructor(form: Form, laneCount: number) {
    this.form = form;
    this.laneCount = laneCount;
    this.words = form.scalars?.map(() => new Words(laneCount));
  }

  blankLike(): Register {
    return new Register(this.form, this.laneCount);
  }

  /** Where a behaviour leaves its result, which `commit` then takes. */
  get draft(): Datum[] {
    return (this.data ??= Array<Datum>(this.laneCount).fill(this.form.blank));
  }

  /** Right in the given lanes, and of the right shape in the others. */
  column(lanes: readonly number[]): Datum[] {
    const { words, draft } = this;
    if (!words || this.isConstant) return draft;
    let previous = -1;
    for (const lane of lanes) {
      draft[lane] = previous >= 0 && areSame(words, lane, previous) ? draft[previous] : this.get(lane);
      previous = lane;
    }
    return draft;
  }

  commit(lanes: readonly number[]): void {
    const { words, draft } = this;
    if (words?.length) for (const lane of lanes) scatter(words, this.form.nesting, lane, draft[lane]);
  }

  get(lane: number): Datum {
    return this.words ? gather(this.words, this.form.nesting, lane) : this.draft[lane];
  }

  /** The source has the same type. */
  copy(source: Register, lanes: LaneSet): void {
    const { words } = this;
    if (words && source.words) {
      for (let at = 0; at < words.length; at++) words[at].copy(source.words[at], lanes);
    } else {
      const [to, from] = [this.draft, source.draft];
      for (const lane of lanes.list) to[lane] = from[lane];
    }
  }

  clear(): void {
    if (!this.words) this.data?.fill(this.form.blank);
    else for (const words of this.words) words.poison(lanesBelow(this.laneCount));
  }

  makeConstant(datum: Datum): void {
    this.draft.fill(datum);
    this.isConstant = true;
    if (!this.words) return;
    const all = lanesBelow(this.laneCount);
    scatter(this.words, this.form.nesting, 0, datum);
    for (const words of this.words) {
      const [isFlawed, unknown] = [words.isFlawed(0), words.unknownBits(0)];
      words.fill(words.ints[0], all);
      words.isConstant = true;
      if (isFlawed) for (const lane of all.list) words.flaw(lane, unknown);
    }
  }
}

function areSame(scalars: readonly Words[], lane: number, other: number): boolean {
  for (const words of scalars)
    if (words.ints[lane] !== words.ints[other] || words.isFlawed(lane) || words.isFlawed(other)) return false;
  return true;
}

function gather(scalars: readonly Words[], nesting: Nesting, lane: number): Datum {
  return typeof nesting === 'number' ? scalars[nesting].get(lane) : nesting.map((each) => gather(scalars, each, lane));
}

/** A scalar that stands for a list goes to every member. */
function scatter(scalars: readonly Words[], nesting: Nesting, lane: number, datum: Datum): void {
  if (typeof nesting === 'number') return scalars[nesting].set(lane, datum as Scalar);
  for (let at = 0; at < nesting.length; at++) scatter(scalars, nesting[at], lane, isList(datum) ? datum[at] : datum);
}
