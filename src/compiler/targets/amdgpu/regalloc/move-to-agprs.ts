/**
 * A wave that has a SIMD to itself has 256 AGPRs beside its VGPRs, and those are a far cheaper place than memory for
 * what does not fit. Loads, stores and MFMA use them where they are. Other instructions go through short-lived VGPRs.
 *
 * Upstream: the allocator's AV register classes, and `amdgpu-spill-vgpr-to-agpr`.
 */
import { isInlineConstant } from '../isa/constants.ts';
import type { Register } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { rewriteInstructions, type MachineBuilder } from '../mir/builder.ts';
import type { MachineFunction } from '../mir/function.ts';
import { isLegal, type InstrShape } from '../mir/legality.ts';
import { renamed, sameRegisters, slice, tupleOf, withRegisters, type Operand, type Tuple } from '../mir/operand.ts';
import type { Group } from './groups.ts';

/** Adds the VGPRs that it makes to `temporaries`. */
export function moveToAgprs(fn: MachineFunction, groups: readonly Group[], temporaries: Set<Register>): void {
  const homes = new Map<Register, Register>();
  for (const { cells } of groups) {
    fn.createTuple('agpr', cells.length).registers.forEach((home, at) => {
      const [register] = cells[at].members;
      homes.set(register, home);
      const name = fn.valueNames.get(register);
      if (name !== undefined) fn.valueNames.set(home, name);
    });
  }
  const isMoved = (operand: Operand): operand is Tuple => operand.kind === 'tuple' && homes.has(operand.registers[0]);
  const homeOf = (tuple: Tuple): Tuple => renamed(tuple, (each) => homes.get(each) ?? each);

  rewriteInstructions(fn, (instr, builder) => {
    const { opcode, modifiers, defs, uses } = instr;
    if (!defs.some(isMoved) && !uses.some(isMoved)) return false;
    const direct = {
      opcode,
      modifiers,
      defs: defs.map(homeOf),
      uses: uses.map((use) => (isMoved(use) ? homeOf(use) : use)),
    };
    if (worksOnAgprs(direct, fn.subtarget)) {
      instr.become(opcode, direct.defs, direct.uses);
      return false;
    }
    const standIns: { original: Tuple; standIn: Tuple }[] = [];
    const standInFor = (original: Tuple, fill?: Tuple): Tuple => {
      const known = standIns.find((each) => sameRegisters(each.original, original));
      if (known) return known.standIn;
      const standIn = fn.createTuple('vgpr', original.registers.length);
      for (const register of standIn.registers) temporaries.add(register);
      standIns.push({ original, standIn });
      if (fill) copyWords(builder, standIn, fill);
      return standIn;
    };
    instr.setUses(uses.map((use) => (isMoved(use) ? withRegisters(use, standInFor(use, homeOf(use)).registers) : use)));
    instr.setDefs(defs.map((def) => (isMoved(def) ? standInFor(def) : def)));
    builder.output.push(instr);
    defs.forEach((def, at) => isMoved(def) && copyWords(builder, homeOf(def), instr.defs[at]));
    return true;
  });
}

function worksOnAgprs(instr: InstrShape, subtarget: Subtarget): boolean {
  const { name, variadic } = instr.opcode;
  const source = instr.uses.at(0);
  if (name === 'copy') return source?.kind !== 'immediate' || isInlineConstant(source, 'b32', subtarget);
  return name === 'implicit_def' || (!variadic && isLegal(instr, subtarget));
}

function copyWords(builder: MachineBuilder, to: Tuple, from: Tuple): void {
  to.registers.forEach((register, at) => builder.append('copy', [tupleOf([register])], [slice(from, at)]));
}
