/**
 * Gives the two sides of a copy one name wherever they never hold different values at once, which deletes the copy.
 * Copies in deeper loops choose first.
 *
 * Upstream: RegisterCoalescer. Here each 32-bit piece of a tuple has its own live range.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { opcodeNamed } from '../isa/opcodes.ts';
import { registerIndex, isVirtual, keyOf, type Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { loopsOf } from '../mir/loops.ts';
import { isAgpr, isRun, tupleOf } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { buildLiveRanges, sameBankSource, type LiveRanges } from './build-ranges.ts';
import { findConstants, makesConstant } from './constants.ts';
import { Groups } from './groups.ts';
import { recordVariables } from './held-variables.ts';
import { renameJoins } from './joins.ts';
import { renameRegisters } from './rename.ts';

export const coalesceRegisters: MachinePass = machinePass({
  name: 'register-coalescer',
  summary: 'Remove copies by giving both sides one register',
  explanation:
    'Two values that are never needed with different contents at the same time can share a register, and then the ' +
    'copy between them does nothing. A copy that stays is one whose source is still needed after its result changes.',
  form: 'virtual',
  run(fn, context) {
    recordVariables(fn);
    const cfg = fn.cfg();
    const live = buildLiveRanges(fn, cfg);
    const placeholders = forgetUndefinedInputs(live);
    const groups = new Groups(fn, live);
    const loops = loopsOf(fn);
    const copies: MachineInstr[] = [];
    for (const block of fn.blocks.toSorted((a, b) => loops.depth(b.index) - loops.depth(a.index))) {
      for (const instr of block.instructions) if (isVirtualCopy(instr)) copies.push(instr);
    }
    for (const { writes, reads } of copies) groups.tryToShare(writes[0], reads[0]);
    dropOverlaidPlaceholders(fn, placeholders, groups);
    const names = nameCells(fn, groups);
    const nameOf = (register: Register): Register => names[registerIndex(register)];
    const removed = renameRegisters(fn, nameOf);
    renameJoins(fn, nameOf);
    rematerializeCopies(fn);
    if (removed > 0) context.remark(`Removed ${removed} of ${copies.length} copies`);
  },
});

/**
 * Where a phi's input is undefined, its carrier may hold anything, so it interferes with nothing there. That lets a
 * loop variable that only one arm updates stay in one register. Gives the position of each such `implicit_def`.
 */
function forgetUndefinedInputs(live: LiveRanges): Map<MachineInstr, number> {
  const { ranges, instructions, writePositions, definitionCounts } = live;
  const placeholders = new Map<MachineInstr, number>();
  instructions.forEach((instr, at) => {
    const { name, writes } = instr;
    if (name !== 'implicit_def' || !isVirtual(writes[0]) || definitionCounts[keyOf(writes[0])] === 1) return;
    ranges[keyOf(writes[0])]?.removeSegmentAt(writePositions[at]);
    placeholders.set(instr, writePositions[at]);
  });
  return placeholders;
}

/** An `implicit_def` would end the life of a value that now shares its register. */
function dropOverlaidPlaceholders(
  fn: MachineFunction,
  placeholders: ReadonlyMap<MachineInstr, number>,
  groups: Groups,
): void {
  fn.removeWhere((instr) => {
    const position = instr.name === 'implicit_def' ? placeholders.get(instr) : undefined;
    return position !== undefined && groups.cellOf(instr.writes[0]).range.covers(position);
  });
}

function isVirtualCopy(instr: MachineInstr): boolean {
  return sameBankSource(instr) !== undefined && isVirtual(instr.reads[0]) && isVirtual(instr.writes[0]);
}

/** The new name of each register, by index. A group gets consecutive numbers, so that its tuples print as ranges. */
function nameCells(fn: MachineFunction, groups: Groups): Register[] {
  const names = fn.registers.slice();
  for (const { bank, cells } of groups.all()) {
    if (cells.length === 1 && cells[0].members.length === 1) continue;
    const oldest = tupleOf(cells.map(({ members }) => members.reduce((a, b) => (a <= b ? a : b))));
    const chosen = (isRun(oldest) ? oldest : fn.createTuple(bank, cells.length)).registers;
    cells.forEach(({ members }, offset) => {
      const valueName = fn.valueNames.get(members.find((member) => fn.valueNames.has(member)) ?? chosen[offset]);
      if (valueName !== undefined) fn.valueNames.set(chosen[offset], valueName);
      for (let at = 0; at < members.length; at++) names[registerIndex(members[at])] = chosen[offset];
    });
  }
  return names;
}

/** A surviving copy of a constant makes the constant itself, after which the original may be dead. */
function rematerializeCopies(fn: MachineFunction): void {
  const constants = findConstants(fn);
  const isUsed = new Uint8Array(fn.keyCount);
  fn.forEachInstr((instr) => {
    const constant = instr.name === 'copy' && instr.reads.length === 1 ? constants.get(instr.reads[0]) : undefined;
    if (constant?.kind === 'undef') instr.become(opcodeNamed('implicit_def'), instr.defs, []);
    else if (constant && !isAgpr(instr.defs[0])) instr.setUses([constant]);
    for (let at = 0; at < instr.reads.length; at++) isUsed[keyOf(instr.reads[at])] = 1;
  });
  fn.removeWhere(
    (instr) =>
      (makesConstant(instr) || (instr.name === 'copy' && !instr.hasSideEffects)) &&
      !instr.writes.some((register) => isUsed[keyOf(register)]),
  );
}
