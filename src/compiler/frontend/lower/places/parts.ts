// Parts of a number: chosen components of a vector or matrix, and a bit-field.

import { i32Constant } from '../../../ir/constants.ts';
import type { Value } from '../../../ir/value.ts';
import { assert } from '../../../support/assert.ts';
import { slotsOf } from '../../tree/layout.ts';
import { componentCount, isNumeric, isSigned, storedBytes } from '../../tree/types.ts';
import type { NumericType, ScalarType, ShaderType } from '../../tree/types.ts';
import { convert } from '../arithmetic.ts';
import { numberIn } from '../emitter.ts';
import { inLaneOrder, lane, laneOfComponent, pickLanes, upTo, vectorOf, withLane } from '../lanes.ts';
import { Place, type Cell } from './place.ts';

export function numeric(type: ShaderType): NumericType {
  assert(isNumeric(type), 'a numeric type');
  return type;
}

function shapeOf(type: NumericType): { rows: number; columns: number } {
  return type.kind === 'matrix' ? type : { rows: 1, columns: componentCount(type) };
}

/** In the order of the components of `type`, `cells` says which of the whole's each is. */
class ComponentsPlace extends Place {
  declare readonly type: NumericType;
  readonly whole: Place;
  readonly cells: readonly Cell[];

  constructor(type: NumericType, whole: Place, cells: readonly Cell[]) {
    super(whole.out, type);
    this.whole = whole;
    this.cells = cells;
  }

  load(): Value {
    const { out } = this;
    const cells = inLaneOrder(this.type, this.cells);
    const picks = cells.map((cell) => this.knownLane(cell));
    if (picks.every((pick) => pick !== undefined)) return pickLanes(out, this.whole.load(), picks);
    const apart = this.whole.isCheapToIndex ? cells.flatMap((cell) => this.whole.cell(cell)?.load() ?? []) : [];
    if (apart.length > 0) return vectorOf(out, apart);
    const whole = this.whole.load();
    return vectorOf(
      out,
      cells.map((cell) => this.extract(whole, cell)),
    );
  }

  /** Where other lanes may write the neighbours, each component is stored by itself. */
  override store(value: Value): void {
    const { out } = this;
    let whole: Value | undefined;
    for (const [component, cell] of this.cells.entries()) {
      const scalar = lane(out, value, laneOfComponent(this.type, component));
      const own = this.whole.cell(cell);
      if (own) own.store(scalar);
      else whole = withLane(out, whole ?? this.whole.load(), this.laneOf(cell), scalar);
    }
    if (whole) this.whole.store(whole);
  }

  private knownLane({ row, column }: Cell): number | undefined {
    if (row.kind !== 'int' || column.kind !== 'int') return undefined;
    const { rows, columns } = shapeOf(numeric(this.whole.type));
    if (row.value >= rows || column.value >= columns) this.out.refuse('this index is out of bounds');
    return Number(column.value) * rows + Number(row.value);
  }

  private laneOf(cell: Cell): Value | number {
    const { out } = this;
    const { rows } = shapeOf(numeric(this.whole.type));
    const known = this.knownLane(cell);
    if (known !== undefined || rows === 1) return known ?? cell.column;
    return out.binary('add', out.binary('mul', cell.column, rows), cell.row);
  }

  /** A variable index chooses among one row or column if it can, and not among the whole matrix. */
  private extract(whole: Value, cell: Cell): Value {
    const { out } = this;
    const { rows, columns } = shapeOf(numeric(this.whole.type));
    const { row, column } = cell;
    const among = (count: number, at: (index: number) => Cell): Value =>
      pickLanes(
        out,
        whole,
        upTo(count).flatMap((index) => this.knownLane(at(index)) ?? []),
      );
    if (column.kind === 'int')
      return lane(
        out,
        among(rows, (index) => ({ row: i32Constant(index), column })),
        row,
      );
    if (row.kind === 'int')
      return lane(
        out,
        among(columns, (index) => ({ row, column: i32Constant(index) })),
        column,
      );
    return lane(out, whole, this.laneOf(cell));
  }
}

function cellsOf(place: Place): { whole: Place; cells: readonly Cell[] } {
  if (place instanceof ComponentsPlace) return place;
  const { rows, columns } = shapeOf(numeric(place.type));
  const cell = (at: number): Cell => ({
    row: i32Constant(Math.floor(at / columns)),
    column: i32Constant(at % columns),
  });
  return { whole: place, cells: upTo(rows * columns).map(cell) };
}

export function swizzled(place: Place, type: NumericType, components: readonly number[]): Place {
  const { whole, cells } = cellsOf(place);
  return new ComponentsPlace(
    type,
    whole,
    components.map((component) => cells[component]),
  );
}

/** A component of a vector, or a row of a matrix. */
export function indexed(place: Place, type: NumericType, index: Value): Place {
  const { out } = place;
  const { whole, cells } = cellsOf(place);
  const width = componentCount(type);
  const choices = upTo(cells.length / width);
  if (index.kind === 'int' && index.value >= choices.length) out.refuse('this index is out of bounds');
  const chosen = (values: readonly Value[]): Value => {
    if (values.every((value) => value === values[0])) return values[0];
    const isIdentity = values.every((value, at) => value === i32Constant(at));
    return isIdentity ? index : lane(out, vectorOf(out, values), index);
  };
  const picked = upTo(width).map((at) => {
    const candidates = choices.map((choice) => cells[choice * width + at]);
    return { row: chosen(candidates.map(({ row }) => row)), column: chosen(candidates.map(({ column }) => column)) };
  });
  return new ComponentsPlace(type, whole, picked);
}

/** The scalar that a place of one component stands for, where it can be addressed by itself. */
export function addressedScalar(place: Place): Place {
  if (!(place instanceof ComponentsPlace)) return place;
  if (componentCount(numeric(place.whole.type)) === 1) return place.whole;
  return place.whole.cell(place.cells[0]) ?? place;
}

class BitsPlace extends Place {
  declare readonly type: ScalarType;
  private readonly word: Place;
  private readonly firstBit: number;
  private readonly bits: number;

  constructor(type: ScalarType, word: Place, firstBit: number, bits: number) {
    super(word.out, type);
    this.word = word;
    this.firstBit = firstBit;
    this.bits = bits;
  }

  load(): Value {
    const { out, type, bits } = this;
    const width = 8 * storedBytes(type.scalar);
    const atTop = out.binary('shl', this.word.load(), width - bits - this.firstBit, 'bits');
    const value = out.binary(isSigned(type.scalar) ? 'ashr' : 'lshr', atTop, width - bits, 'bits');
    return convert(out, value, numeric(this.word.type).scalar, type.scalar);
  }

  override store(value: Value): void {
    const { out, firstBit } = this;
    const word = this.word.load();
    const mask = ((1n << BigInt(this.bits)) - 1n) << BigInt(firstBit);
    const wide = convert(out, value, this.type.scalar, numeric(this.word.type).scalar);
    const placed = out.binary('and', out.binary('shl', wide, firstBit), numberIn(word.type, mask));
    this.word.store(out.binary('or', out.binary('and', word, numberIn(word.type, ~mask)), placed, 'bits'));
  }
}

export function fieldOf(place: Place, index: number): Place {
  assert(place.type.kind === 'struct', 'only a struct has fields');
  const { type, bits } = place.type.fields[index];
  const { slot, firstBit } = slotsOf(place.type).fields[index];
  return bits === undefined || type.kind !== 'scalar'
    ? place.slot(slot)
    : new BitsPlace(type, place.slot(slot), firstBit, bits);
}

/** The fields or elements that an initialiser list goes through. */
export function membersOf(place: Place): Place[] {
  const { type } = place;
  if (type.kind === 'array') return upTo(type.length).map((index) => place.element(i32Constant(index)));
  assert(type.kind === 'struct', 'only an aggregate has members');
  return upTo(type.fields.length).flatMap((index) => (type.fields[index].bits === 0 ? [] : fieldOf(place, index)));
}
