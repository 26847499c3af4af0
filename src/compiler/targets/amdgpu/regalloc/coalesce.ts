/**
 * Gives the two sides of a copy one name wherever they never hold different values at once, which deletes the copy.
 * Copies in deeper loops choose first.
 *
 * Upstream: RegisterCoalescer. Here each 32-bit piece of a tuple has its own live range.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { defined } from '../../../support/assert.ts';
import { opcodeNamed } from '../isa/opcodes.ts';
import type { Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { loopsOf } from '../mir/loops.ts';
import { isAgpr } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { buildLiveRanges, sameBankSource, type LiveRanges } from './build-ranges.ts';
import { findConstants, makesConstant } from './constants.ts';
import { Groups } from './groups.ts';
import { recordVariables } from './held-variables.ts';
import { renameJoins } from './joins.ts';
import { keyCount, keyOf, trackedRegisters } from './liveness.ts';
import { renameRegisters } from './rename.ts';

/** How much wider than both its parts a joined group may be. Long rows of overlapping tuples are hard to place. */
const MAX_GROWTH = 0;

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
    const placeholders = forgetUndefinedInputs(fn, live);
    const groups = new Groups(fn, live);
    const loops = loopsOf(cfg);
    const copies = fn.blocks
      .toSorted((a, b) => loops.depth(b.index) - loops.depth(a.index))
      .flatMap((block) => block.instructions.filter(isVirtualCopy));
    for (const copy of copies) {
      const [destination, source] = [copy.defs[0].registers[0], trackedRegisters(copy.uses[0])[0]];
      groups.tryToShare(destination, source, MAX_GROWTH);
    }
    dropOverlaidPlaceholders(fn, placeholders, groups);
    const names = nameCells(fn, groups);
    const removed = renameRegisters(fn, (register) => names[register.index]);
    renameJoins(fn, (register) => names[register.index]);
    rematerializeCopies(fn);
    if (removed > 0) context.remark(`Removed ${removed} of ${copies.length} copies`);
  },
});

/**
 * Where a phi's input is undefined, its carrier may hold anything, so it interferes with nothing there. That lets a loop
 * variable that only one arm updates stay in one register. Gives the position of each such `implicit_def`.
 */
function forgetUndefinedInputs(
  fn: MachineFunction,
  { ranges, writePositions, definitionCounts }: LiveRanges,
): Map<MachineInstr, number> {
  const placeholders = new Map<MachineInstr, number>();
  for (const instr of fn.instructions()) {
    const register = instr.name === 'implicit_def' ? instr.defs[0].registers[0] : undefined;
    if (!register?.isVirtual || definitionCounts[keyOf(register)] === 1) continue;
    const position = defined(writePositions.get(instr.id), "an instruction's position");
    ranges[keyOf(register)]?.removeSegmentAt(position);
    placeholders.set(instr, position);
  }
  return placeholders;
}

/** An `implicit_def` would end the life of a value that now shares its register. */
function dropOverlaidPlaceholders(
  fn: MachineFunction,
  placeholders: ReadonlyMap<MachineInstr, number>,
  groups: Groups,
): void {
  const isOverlaid = (instr: MachineInstr): boolean => {
    const position = placeholders.get(instr);
    return position !== undefined && groups.cellOf(instr.defs[0].registers[0]).range.covers(position);
  };
  for (const block of fn.blocks) block.instructions = block.instructions.filter((instr) => !isOverlaid(instr));
}

function isVirtualCopy(instr: MachineInstr): boolean {
  return sameBankSource(instr)?.[0].isVirtual === true && instr.defs[0].registers[0].isVirtual;
}

/** The new name of each register, by index. A group gets consecutive numbers, so that its tuples print as ranges. */
function nameCells(fn: MachineFunction, groups: Groups): Register[] {
  const names = fn.registers.slice();
  for (const { bank, cells } of groups.all()) {
    if (cells.length === 1 && cells[0].members.length === 1) continue;
    const oldest = cells.map(({ members }) => members.reduce((a, b) => (a.index <= b.index ? a : b)));
    const isRun = oldest.every(({ index }, offset) => index === oldest[0].index + offset);
    const chosen = isRun ? oldest : fn.createTuple(bank, cells.length).registers;
    cells.forEach(({ members }, offset) => {
      const valueName = fn.valueNames.get(members.find((member) => fn.valueNames.has(member)) ?? chosen[offset]);
      if (valueName !== undefined) fn.valueNames.set(chosen[offset], valueName);
      for (const member of members) names[member.index] = chosen[offset];
    });
  }
  return names;
}

/** A surviving copy of a constant makes the constant itself, after which the original may be dead. */
function rematerializeCopies(fn: MachineFunction): void {
  const constants = findConstants(fn);
  const isUsed = new Uint8Array(keyCount(fn));
  for (const instr of fn.instructions()) {
    const source = instr.name === 'copy' ? trackedRegisters(instr.uses[0]) : [];
    const constant = source.length === 1 ? constants.get(source[0]) : undefined;
    if (constant?.kind === 'undef') [instr.opcode, instr.uses] = [opcodeNamed('implicit_def'), []];
    else if (constant && !isAgpr(instr.defs[0])) instr.uses = [constant];
    for (const use of instr.uses) for (const register of trackedRegisters(use)) isUsed[keyOf(register)] = 1;
  }
  const isDead = (instr: MachineInstr): boolean =>
    (makesConstant(instr) || (instr.name === 'copy' && !instr.hasSideEffects)) &&
    !instr.defs[0].registers.some((register) => isUsed[keyOf(register)]);
  for (const block of fn.blocks) block.instructions = block.instructions.filter((instr) => !isDead(instr));
}
