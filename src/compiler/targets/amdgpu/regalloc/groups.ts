/** The units that the allocator places: virtual registers that must stand at fixed distances from each other. */
import { assert, defined } from '../../../support/assert.ts';
import { filled } from '../../../support/dense.ts';
import type { Bank } from '../isa/opcode.ts';
import { isVirtual, keyOf, registerBank, tupleAlignment, type Register } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Operand } from '../mir/operand.ts';
import type { LiveRanges } from './build-ranges.ts';
import { LiveRange } from './live-range.ts';

/** Virtual registers that will share one physical register. */
export interface Cell {
  group: Group;
  offset: number;
  readonly members: Register[];
  readonly range: LiveRange;
}

export interface Group {
  /** Its place in a side table: the key of one of its registers. */
  readonly key: number;
  readonly bank: Bank;
  /** In the order of their physical registers. */
  cells: Cell[];
  /** The first cell's register number must leave the remainder `phase` when divided by `alignment`. */
  alignment: number;
  phase: number;
}

export class Groups {
  private readonly cells: (Cell | undefined)[];
  private readonly ranges: LiveRanges['ranges'];
  private readonly subtarget: Subtarget;

  /** Starts with the groups that the function's tuples demand. Joining groups later edits `ranges`. */
  constructor(fn: MachineFunction, { ranges }: LiveRanges) {
    this.ranges = ranges;
    this.subtarget = fn.subtarget;
    this.cells = filled(fn.keyCount, undefined);
    fn.forEachInstr(({ defs, separateUses }) => {
      for (let at = 0; at < defs.length; at++) this.lineUp(defs[at]);
      for (let at = 0; at < separateUses.length; at++) this.lineUp(separateUses[at]);
    });
  }

  /** In the order in which their registers were made. */
  all(): Group[] {
    const groups: Group[] = [];
    const isListed = new Uint8Array(this.cells.length);
    for (let key = 0; key < this.cells.length; key++) {
      const group = this.cells[key]?.group;
      if (!group || isListed[group.key]) continue;
      isListed[group.key] = 1;
      groups.push(group);
    }
    return groups;
  }

  cellOf(register: Register): Cell {
    return defined(this.cells[keyOf(register)], "a register's cell");
  }

  /** Puts two registers in one cell, and their groups in step, unless something then collides. */
  tryToShare(a: Register, b: Register): boolean {
    const first = this.cellOf(a);
    const second = this.cellOf(b);
    if (first.group === second.group) return first === second;
    const left = (first.offset >= second.offset ? first : second).group;
    const right = left === first.group ? second.group : first.group;
    const shift = Math.abs(first.offset - second.offset);
    // Long rows of overlapping tuples are hard to place, so the whole may be no wider than its wider part.
    if (shift + right.cells.length > Math.max(left.cells.length, right.cells.length)) return false;
    for (let at = 0; at < right.cells.length && shift + at < left.cells.length; at++) {
      if (left.cells[shift + at].range.interferesWith(right.cells[at].range)) return false;
    }
    return this.join(left, right, shift);
  }

  private lineUp(operand: Operand): void {
    if (operand.kind !== 'tuple' || !isVirtual(operand.registers[0])) return;
    const { registers } = operand;
    let previous = this.cellFor(registers[0]);
    if (registers.length === 1) return;
    for (let at = 1; at < registers.length; at++) {
      const cell = this.cellFor(registers[at]);
      if (cell.group !== previous.group)
        assert(this.join(previous.group, cell.group, previous.offset + 1), 'tuples agree');
      assert(cell.offset === previous.offset + 1, 'tuples agree on their neighbours');
      previous = cell;
    }
    const { group, offset } = this.cellOf(registers[0]);
    assert(
      align(group, tupleAlignment(group.bank, registers.length, this.subtarget), -offset),
      'tuples agree on their alignment',
    );
  }

  private cellFor(register: Register): Cell {
    const key = keyOf(register);
    const known = this.cells[key];
    if (known) return known;
    const group: Group = { key, bank: registerBank(register), cells: [], alignment: 1, phase: 0 };
    const cell = { group, offset: 0, members: [register], range: this.ranges[key] ?? new LiveRange() };
    group.cells = [cell];
    return (this.cells[key] = cell);
  }

  /** Lays `right` over `left`, starting `shift` cells in. Fails, changing nothing, if their alignments disagree. */
  private join(left: Group, right: Group, shift: number): boolean {
    if (!align(left, right.alignment, right.phase - shift)) return false;
    right.cells.forEach((cell, at) => {
      const resident = left.cells.at(shift + at);
      const merged = resident ? this.merge(resident, cell) : cell;
      merged.group = left;
      merged.offset = shift + at;
      left.cells[shift + at] = merged;
    });
    return true;
  }

  private merge(a: Cell, b: Cell): Cell {
    const large = a.members.length >= b.members.length ? a : b;
    const small = large === a ? b : a;
    large.range.absorb(small.range);
    for (const member of small.members) {
      large.members.push(member);
      this.cells[keyOf(member)] = large;
    }
    return large;
  }
}

/** Adds a demand on where the group starts, if it agrees with those already made. Alignments are powers of two. */
function align(group: Group, alignment: number, phase: number): boolean {
  const common = Math.min(group.alignment, alignment);
  if (((group.phase - phase) & (common - 1)) !== 0) return false;
  if (alignment > group.alignment) {
    group.alignment = alignment;
    group.phase = phase & (alignment - 1);
  }
  return true;
}
