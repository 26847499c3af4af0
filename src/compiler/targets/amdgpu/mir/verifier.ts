/** `-verify-machineinstrs`: the contract in function.ts, and the hardware's rules once registers are assigned. */
import type { Cfg } from '../../../graph/cfg.ts';
import { filled } from '../../../support/dense.ts';
import type { Diagnostic } from '../../../support/diagnostics.ts';
import { registerIndex, isVirtual, keyOf, registerBank, tupleAlignment, VCC_INDEX } from '../isa/registers.ts';
import { formatMachineInstr, formatRegister, machineStyle } from './format.ts';
import type { MachineBlock } from './block.ts';
import type { MachineFunction } from './function.ts';
import type { MachineInstr } from './instruction.ts';
import { shortForm, whyIllegal } from './legality.ts';
import { dominatorsOf } from './loops.ts';
import { bankOf, isRun, isVector, sameRegisters, startsAtSgpr, type Operand, type Tuple } from './operand.ts';

type Report = (instr: MachineInstr, problem: string | undefined) => void;

export function verifyMachineFunction(fn: MachineFunction): Diagnostic[] {
  const cfg = fn.cfg();
  const diagnostics: Diagnostic[] = [];
  const report: Report = (instr, problem) => {
    if (problem === undefined) return;
    const message = `bad machine code in @${fn.name}: ${problem}: ${formatMachineInstr(instr, machineStyle(fn))}`;
    diagnostics.push({ severity: 'error', message, span: instr.origin.span });
  };
  for (const block of fn.blocks) {
    for (const instr of block.instructions) {
      report(instr, whyIllegal(instr, fn.subtarget) ?? whyBadCopy(instr));
      if (instr.target && fn.blocks[instr.target.index] !== instr.target)
        report(instr, 'the target is not in the function');
      if (fn.form === 'physical') report(instr, whyBadRegisters(fn, instr));
    }
    if (fn.form !== 'physical') checkShape(fn, block, report);
  }
  if (fn.form === 'ssa') checkSsa(fn, cfg, report);
  return diagnostics;
}

function tuplesOf(instr: MachineInstr): Tuple[] {
  return [...instr.defs, ...instr.separateUses.filter((use) => use.kind === 'tuple')];
}

function whyBadCopy(instr: MachineInstr): string | undefined {
  const isMixed = (tuple: Tuple): boolean =>
    tuple.registers.some((register) => registerBank(register) !== bankOf(tuple));
  if (tuplesOf(instr).some(isMixed)) return 'a tuple mixes banks';
  if (instr.name !== 'copy' && instr.name !== 'phi') return undefined;
  const [result] = instr.defs;
  const width = result.registers.length;
  const hasWrongWidth = (use: Operand): boolean =>
    use.kind === 'tuple' ? use.registers.length !== width : use.kind === 'immediate' && width > 2;
  if (instr.uses.some(hasWrongWidth)) return 'the widths differ';
  return !isVector(result) && instr.uses.some(isVector) ? 'a VGPR flows into an SGPR' : undefined;
}

function whyBadRegisters({ subtarget }: MachineFunction, instr: MachineInstr): string | undefined {
  const { opcode, defs, uses } = instr;
  if (opcode.variadic) return undefined;
  for (const tuple of tuplesOf(instr)) {
    const { registers } = tuple;
    if (registers.some(isVirtual)) return 'a virtual register is left';
    if (!isRun(tuple)) return 'a tuple is not contiguous';
    if (registerIndex(registers[0]) % tupleAlignment(bankOf(tuple), registers.length, subtarget) !== 0)
      return 'a tuple is not aligned';
  }
  if (opcode.tied !== undefined && !sameRegisters(defs[0], uses[opcode.tied])) return 'tied operands differ';
  if (instr.isShort && shortForm(instr, subtarget) !== instr) return 'there is no such 32-bit form';
  const slots = [...opcode.defs, ...opcode.uses];
  const missesVcc = [...defs, ...uses].some((operand, index) => {
    const slot = slots[index];
    return slot.kind === 'mask' && (slot.inVcc || instr.isShort) && !startsAtSgpr(operand, VCC_INDEX);
  });
  return missesVcc ? 'a lane mask must be in VCC' : undefined;
}

function checkShape(fn: MachineFunction, block: MachineBlock, report: Report): void {
  const { instructions, phiEnd, bodyStart, bodyEnd, branchStart } = block;
  if (block.fallsThrough) report(instructions.at(-1) ?? fn.inputs, `block ${block.index} does not end in a jump`);
  let hasScc = false;
  instructions.forEach((instr, position) => {
    const { opcode } = instr;
    if (instr.name === 'phi' && position >= phiEnd) report(instr, 'a phi follows other code');
    if (instr.isTerminator && position < branchStart) report(instr, 'code follows a branch');
    const ignoresExec = instr.name === 'phi' || instr.name === 'implicit_def';
    const hasLanes = !ignoresExec && position >= phiEnd && tuplesOf(instr).some(isVector);
    if (hasLanes && position < bodyStart) report(instr, 'vector code precedes an EXEC restore');
    if (hasLanes && position > bodyEnd && !instr.isTerminator) report(instr, 'vector code is in the tail');
    if (opcode.writesExec === 'narrow' && position !== bodyEnd) report(instr, 'EXEC narrows before the tail');
    if (opcode.readsScc && !hasScc) report(instr, 'SCC is not set in this block');
    // The pseudo-instructions leave nothing useful in SCC.
    if (opcode.writesScc) hasScc = opcode.unit !== 'pseudo';
  });
}

function checkSsa(fn: MachineFunction, cfg: Cfg, report: Report): void {
  const dominators = dominatorsOf(fn);
  const definitions = filled<{ block: number; position: number } | undefined>(fn.keyCount, undefined);
  for (const block of fn.blocks) {
    if (!dominators.contains(block.index)) report(block.instructions[0], 'the block is unreachable');
    block.instructions.forEach((instr, position) => {
      for (const register of instr.writes) {
        if (!isVirtual(register)) continue;
        if (definitions[keyOf(register)]) report(instr, `${formatRegister(register)} is defined twice`);
        definitions[keyOf(register)] = { block: block.index, position };
      }
    });
  }

  const checkUse = (instr: MachineInstr, use: Operand, block: number, position: number): void => {
    for (const register of use.kind === 'tuple' ? use.registers : []) {
      if (!isVirtual(register)) continue;
      const at = definitions[keyOf(register)];
      const reaches = at && (at.block === block ? at.position < position : dominators.dominates(at.block, block));
      if (!reaches) report(instr, `no definition of ${formatRegister(register)} dominates its use`);
    }
  };
  for (const block of fn.blocks) {
    block.instructions.forEach((instr, position) => {
      if (instr.name !== 'phi') return instr.uses.forEach((use) => checkUse(instr, use, block.index, position));
      const sources = new Set(instr.incoming.map(({ index }) => index));
      const predecessors = cfg.predecessors[block.index];
      const matches = instr.uses.length === predecessors.length && predecessors.every((index) => sources.has(index));
      if (!matches) return report(instr, 'the inputs do not match the predecessors');
      instr.uses.forEach((use, index) => checkUse(instr, use, instr.incoming[index].index, Infinity));
    });
  }
}
