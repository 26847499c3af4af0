/**
 * Places the values that pass from a vertex shader to a pixel shader in registers of four columns.
 *
 * Both shaders must arrive at the same places, so these are the rules of DXC's prefix-stable packing: each value takes
 * the first place that fits, and no later value moves an earlier one.
 */
import type { Role } from './semantics.ts';

export const REGISTER_ROWS = 32;
const COLUMNS = 4;
/** All clip and cull distances share this many rows. */
const DISTANCE_ROWS = 2;

export interface Packable {
  readonly role: Role;
  readonly rows: number;
  readonly columns: number;
  readonly interpolation: number;
  readonly isNarrow: boolean;
}

export interface Position {
  readonly row: number;
  readonly column: number;
}

/** Within a row, ranks never fall from left to right. */
const RANKS: Partial<Record<Role, number>> = { plain: 0, system: 1, distance: 1, generated: 2 };

interface Tenant {
  readonly value: Packable;
  readonly column: number;
}

/** The hardware finds a system value at a fixed place, which a row that is indexed with a variable does not have. */
function excludes(value: Packable, other: Packable): boolean {
  return (value.role === 'system' || value.role === 'generated') && other.rows > 1;
}

function mayShareRow({ value: old, column: oldColumn }: Tenant, { value, column }: Tenant): boolean {
  if (old.interpolation !== value.interpolation || old.isNarrow !== value.isNarrow) return false;
  if (excludes(old, value) || excludes(value, old)) return false;
  const order = (RANKS[value.role] ?? 0) - (RANKS[old.role] ?? 0);
  return (oldColumn + old.columns <= column && order >= 0) || (column + value.columns <= oldColumn && order <= 0);
}

class Grid {
  private readonly rows: Tenant[][];

  constructor(count: number) {
    this.rows = Array.from({ length: count }, () => []);
  }

  /** In the first place that fits, from `firstRow` on. */
  place(value: Packable, firstRow = 0): Position | undefined {
    for (let row = firstRow; row + value.rows <= this.rows.length; row++) {
      const rows = this.rows.slice(row, row + value.rows);
      for (let column = 0; column + value.columns <= COLUMNS; column++) {
        const tenant = { value, column };
        if (!rows.every((tenants) => tenants.every((old) => mayShareRow(old, tenant)))) continue;
        for (const tenants of rows) tenants.push(tenant);
        return { row, column };
      }
    }
    return undefined;
  }
}

export class Packer {
  private readonly registers = new Grid(REGISTER_ROWS);
  /** Distances are packed among themselves, and each of their rows takes a whole register when it is first used. */
  private readonly distances = new Grid(DISTANCE_ROWS);
  private readonly distanceRegisters: number[] = [];

  /** Undefined if there is no room. */
  place(value: Packable): Position | undefined {
    return value.role === 'distance' ? this.placeDistance(value) : this.registers.place(value);
  }

  private placeDistance(value: Packable): Position | undefined {
    const { distanceRegisters: taken } = this;
    const inner = this.distances.place(value);
    if (!inner) return undefined;
    const rows = inner.row + value.rows - taken.length;
    if (rows > 0) {
      const firstRow = value.rows > 1 && taken.length > 0 ? taken[0] + 1 : 0;
      const whole = this.registers.place({ ...value, rows, columns: COLUMNS }, firstRow);
      if (!whole) return undefined;
      for (let at = 0; at < rows; at++) taken.push(whole.row + at);
    }
    const isUnbroken = value.rows === 1 || taken[1] === taken[0] + 1;
    return isUnbroken ? { row: taken[inner.row], column: inner.column } : undefined;
  }
}
