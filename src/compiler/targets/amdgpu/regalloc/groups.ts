/** The units that the allocator places: virtual registers that must stand at fixed distances from each other. */
import { assert, defined } from '../../../support/assert.ts';
import type { Bank } from '../isa/opcode.ts';
import { tupleAlignment, type Register } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Operand } from '../mir/operand.ts';
import type { LiveRanges } from './build-ranges.ts';
import { LiveRange } from './live-range.ts';
import { keyOf } from './liveness.ts';

/** Virtual registers that will share one physical register. */
export interface Cell {
  group: Group;
  offset: number;
  readonly members: Register[];
  readonly range: LiveRange;
}

export interface Group {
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
    this.cells = Array<Cell | undefined>(fn.registers.length).fill(undefined);
    for (const block of fn.blocks) {
      for (const instr of block.instructions) {
        for (const def of instr.defs) this.lineUp(def);
        for (const use of instr.separateUses) this.lineUp(use);
      }
    }
  }

  /** In the order in which their registers were made. */
  all(): Group[] {
    const groups = new Set<Group>();
    for (const cell of this.cells) if (cell) groups.add(cell.group);
    return [...groups];
  }

  cellOf(register: Register): Cell {
    return defined(this.cells[register.index], "a register's cell");
  }

  /** Puts two registers in one cell, and their groups in step, unless something then collides. */
  tryToShare(a: Register, b: Register, maxGrowth: number): boolean {
    const [first, second] = [this.cellOf(a), this.cellOf(b)];
    if (first.group === second.group) return first === second;
    const [left, right] = first.offset >= second.offset ? [first, second] : [second, first];
    const shift = left.offset - right.offset;
    const widths = [left.group.cells.length, right.group.cells.length];
    if (shift + widths[1] > Math.max(widths[0], widths[1]) + maxGrowth) return false;
    const collides = right.group.cells.some((cell, at) =>
      left.group.cells.at(shift + at)?.range.interferesWith(cell.range),
    );
    return !collides && this.join(left.group, right.group, shift);
  }

  private lineUp(operand: Operand): void {
    if (operand.kind !== 'tuple' || !operand.registers[0].isVirtual) return;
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
    const known = this.cells[register.index];
    if (known) return known;
    const group: Group = { bank: register.bank, cells: [], alignment: 1, phase: 0 };
    const cell = { group, offset: 0, members: [register], range: this.ranges[keyOf(register)] ?? new LiveRange() };
    group.cells = [cell];
    return (this.cells[register.index] = cell);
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
    const [large, small] = a.members.length >= b.members.length ? [a, b] : [b, a];
    large.range.absorb(small.range);
    for (const member of small.members) {
      large.members.push(member);
      this.cells[member.index] = large;
    }
    return large;
  }
}

/** Adds a demand on where the group starts, if it agrees with those already made. Alignments are powers of two. */
function align(group: Group, alignment: number, phase: number): boolean {
  const common = Math.min(group.alignment, alignment);
  if (((group.phase - phase) & (common - 1)) !== 0) return false;
  if (alignment > group.alignment) [group.alignment, group.phase] = [alignment, phase & (alignment - 1)];
  return true;
}
