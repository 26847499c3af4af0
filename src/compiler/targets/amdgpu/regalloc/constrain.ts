/**
 * Turns every demand that an instruction makes of its registers into copies, so that the allocator has one kind of
 * problem left. Afterwards:
 *
 *   - inputs, arguments, results and masks that must be in VCC are physical registers, live for a few instructions;
 *   - a tied operand and its result are the same registers;
 *   - no two tuples disagree about who is whose neighbour;
 *   - a copy moves one register, or one aligned pair of SGPRs.
 *
 * Upstream: call lowering, TwoAddressInstruction and the expansion of REG_SEQUENCE.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { assert } from '../../../support/assert.ts';
import { isInlineConstant, literalFor } from '../isa/constants.ts';
import type { Slot } from '../isa/opcode.ts';
import { registerIndex, isVirtual, registerBank, tupleAlignment, type Register } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { rewriteInstructions, type MachineBuilder } from '../mir/builder.ts';
import { layOutInputs, placeValues, RETURN_ADDRESS } from '../mir/convention.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { needsShortForm } from '../mir/legality.ts';
import {
  bankOf,
  immediate,
  isSgpr,
  sameRegisters,
  slice,
  tupleOf,
  vccOf,
  withRegisters,
  type Operand,
  type Tuple,
} from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';

export const constrainOperands: MachinePass = machinePass({
  name: 'amdgpu-constrain-operands',
  summary: 'Copy values into the registers that instructions insist on',
  explanation:
    'Arguments arrive in fixed registers, some instructions read only VCC or overwrite an operand, and wide operands ' +
    'need neighbouring registers. Each such demand becomes a copy here, and coalescing removes the needless ones.',
  form: 'phi-free',
  run(fn) {
    if (fn.kind === 'function') fn.input('returnAddress');
    const returnAddress = fn.inputs.defs[fn.inputRoles.indexOf('returnAddress')] as Tuple | undefined;
    rewriteInstructions(fn, (instr, builder) => pinOperands(instr, builder, returnAddress));
    wakeHelpersFirst(fn);

    const neighbours = new Neighbours(fn.subtarget);
    fn.forEachInstr((instr) => {
      if (instr.writes.length > 1 && !isMove(instr)) for (const def of instr.defs) neighbours.tryToJoin(def);
    });
    rewriteInstructions(fn, (instr, builder) => gatherTuples(instr, builder, neighbours));
    rewriteInstructions(fn, (instr, builder) => isMove(instr) && splitMove(instr, builder, neighbours));
    fn.form = 'virtual';
  },
});

/** Helper lanes have inputs too, and the copies of those must not miss them. */
function wakeHelpersFirst({ blocks: [entry] }: MachineFunction): void {
  const position = entry.instructions.findIndex(({ name }) => name === 'si_wqm');
  if (position >= 0) entry.edit().splice(1, 0, ...entry.edit().splice(position, 1));
}

/** These work register by register, so they ask for no neighbours. */
function isMove({ name }: MachineInstr): boolean {
  return name === 'copy' || name === 'implicit_def';
}

function pinOperands(instr: MachineInstr, builder: MachineBuilder, returnAddress: Tuple | undefined): boolean {
  const { fn } = builder;
  const { opcode, defs: results, uses } = instr;
  if (!hasDemands(instr)) return false;
  const moveInto = (place: Tuple, value: Operand): Tuple => {
    if (value.kind === 'undef') builder.append('implicit_def', [place], []);
    else builder.append('copy', [place], [value]);
    return place;
  };
  const pass = (values: readonly Operand[]): Tuple[] =>
    placeValues(fn, instr, values).map((place, index) => moveInto(place, values[index]));

  if (instr.name === 'inputs') {
    instr.setDefs(layOutInputs(fn).tuples);
  } else if (instr.name === 'si_call') {
    instr.setUses([uses[0], ...pass(uses.slice(1))]);
    instr.setDefs(placeValues(fn, instr, results));
  } else if (instr.name === 'si_return') {
    instr.setUses([...pass(uses), ...(returnAddress ? [moveInto(RETURN_ADDRESS, returnAddress)] : [])]);
  } else if (instr.modifiers.asm) {
    const { places } = instr.modifiers.asm;
    const defs = results.map((def, index) => (typeof places[index] === 'object' ? places[index] : def));
    const placed = uses.map((use, index) => {
      const place = places[results.length + index];
      if (typeof place !== 'number') return place ? moveInto(place, use) : use;
      if (!places[place]) defs[place] = fn.createTuple(bankOf(results[place]), results[place].registers.length);
      return moveInto(defs[place], use);
    });
    instr.become(opcode, defs, placed);
  } else {
    const isShort = needsShortForm(instr, fn.subtarget);
    const needsVcc = (slot: Slot): boolean => slot.kind === 'mask' && (slot.inVcc || isShort);
    const vcc = vccOf(fn.subtarget);
    opcode.uses.forEach((slot, index) => needsVcc(slot) && instr.setUse(index, moveInto(vcc, uses[index])));
    opcode.defs.forEach((slot, index) => needsVcc(slot) && instr.setDefs(instr.defs.with(index, vcc)));
    if (opcode.tied !== undefined) {
      const shared = builder.copy(bankOf(results[0]), uses[opcode.tied]);
      instr.become(opcode, instr.defs.with(0, shared), instr.uses.with(opcode.tied, shared));
    }
  }

  builder.output.push(instr);
  results.forEach((result, index) => {
    if (result !== instr.defs[index]) moveInto(result, instr.defs[index]);
  });
  return true;
}

const isMask = (slot: Slot): boolean => slot.kind === 'mask';

function hasDemands({ name, opcode }: MachineInstr): boolean {
  if (opcode.unit === 'pseudo')
    return name === 'inputs' || name === 'si_call' || name === 'si_return' || name === 'inline_asm';
  return opcode.tied !== undefined || opcode.defs.some(isMask) || opcode.uses.some(isMask);
}

/** Which virtual registers have been promised to stand side by side. */
class Neighbours {
  private readonly homes = new Map<Register, { row: readonly Register[]; offset: number }>();
  private readonly subtarget: Subtarget;

  constructor(subtarget: Subtarget) {
    this.subtarget = subtarget;
  }

  /** Whether the tuple can be used as it is: it is an aligned part of a row, or its registers are free to start one. */
  tryToJoin(tuple: Tuple): boolean {
    const { registers } = tuple;
    const first = registers[0];
    if (registers.length === 1) return true;
    const alignment = tupleAlignment(registerBank(first), registers.length, this.subtarget);
    if (!isVirtual(first)) return registerIndex(first) % alignment === 0;
    const home = this.homes.get(first);
    if (home)
      return (
        home.offset % alignment === 0 && registers.every((register, at) => home.row[home.offset + at] === register)
      );
    if (registers.some((register, at) => this.homes.has(register) || registers.indexOf(register) !== at)) return false;
    registers.forEach((register, offset) => this.homes.set(register, { row: registers, offset }));
    return true;
  }
}

function gatherTuples(instr: MachineInstr, builder: MachineBuilder, neighbours: Neighbours): boolean {
  if (isMove(instr) || instr.name === 'si_return') return false;
  if (instr.uses.every((use) => use.kind !== 'tuple' || use.registers.length === 1)) return false;
  const gathered: { readonly original: Tuple; readonly copy: Tuple }[] = [];
  instr.uses.forEach((use, index) => {
    if (instr.modifiers.scattered && index === instr.imageAddressAt) return;
    if (use.kind !== 'tuple' || !isVirtual(use.registers[0]) || neighbours.tryToJoin(use)) return;
    assert(!instr.modifiers.readsParkedLanes || isSgpr(use), 'an operand that parked lanes hold needs no gathering');
    // A scalar that is read twice has to stay one read of the constant bus.
    const earlier = gathered.find(({ original }) => sameRegisters(original, use));
    const copy = earlier?.copy ?? builder.copy(bankOf(use), tupleOf(use.registers));
    gathered.push({ original: use, copy });
    neighbours.tryToJoin(copy);
    instr.setUse(index, withRegisters(use, copy.registers));
  });
  return false;
}

function splitMove(move: MachineInstr, builder: MachineBuilder, neighbours: Neighbours): boolean {
  const total = move.writes.length;
  if (total === 1) return false;
  const destination = move.defs[0];
  const source = move.uses.at(0);
  const movesPair = (start: number): boolean => {
    if (!source || !isSgpr(destination) || start % 2 !== 0 || start + 2 > total) return false;
    const isOneSource =
      source.kind === 'tuple' ? neighbours.tryToJoin(slice(source, start, 2)) : fitsOneMove(source, builder.fn);
    return isOneSource && neighbours.tryToJoin(slice(destination, start, 2));
  };
  if (total === 2 && movesPair(0)) return false;
  for (let start = 0; start < total;) {
    const width = movesPair(start) ? 2 : 1;
    builder.append(move.name, [slice(destination, start, width)], source ? [partOf(source, start, width)] : []);
    start += width;
  }
  return true;
}

function fitsOneMove(source: Operand, { subtarget }: MachineFunction): boolean {
  return (
    source.kind === 'immediate' &&
    (isInlineConstant(source, 'b64', subtarget) || literalFor(source, 'b64') !== undefined)
  );
}

function partOf(source: Operand, start: number, width: number): Operand {
  if (source.kind === 'immediate') return immediate(start === 0 ? source.value : source.high);
  return source.kind === 'tuple' ? slice(source, start, width) : source;
}
