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
import { tupleAlignment, type Register } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { rewriteInstructions, type MachineBuilder } from '../mir/builder.ts';
import { layOutInputs, placeValues, RETURN_ADDRESS } from '../mir/convention.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { needsShortForm } from '../mir/legality.ts';
import { bankOf, immediate, isSgpr, slice, vccOf, type Operand, type Tuple } from '../mir/operand.ts';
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
    for (const instr of fn.instructions()) if (!isMove(instr)) for (const def of instr.defs) neighbours.tryToJoin(def);
    rewriteInstructions(fn, (instr, builder) => gatherTuples(instr, builder, neighbours));
    rewriteInstructions(fn, (instr, builder) => isMove(instr) && splitMove(instr, builder, neighbours));
    fn.form = 'virtual';
  },
});

/** Helper lanes have inputs too, and the copies of those must not miss them. */
function wakeHelpersFirst({ blocks: [{ instructions }] }: MachineFunction): void {
  const position = instructions.findIndex(({ name }) => name === 'si_wqm');
  if (position >= 0) instructions.splice(1, 0, ...instructions.splice(position, 1));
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
  const pass = (values: Operand[]): Tuple[] =>
    placeValues(fn, instr, values).map((place, index) => moveInto(place, values[index]));

  if (instr.name === 'inputs') {
    instr.defs = [...layOutInputs(fn).tuples];
  } else if (instr.name === 'si_call') {
    instr.uses = [uses[0], ...pass(uses.slice(1))];
    instr.defs = placeValues(fn, instr, results);
  } else if (instr.name === 'si_return') {
    instr.uses = pass(uses);
    if (returnAddress) instr.uses.push(moveInto(RETURN_ADDRESS, returnAddress));
  } else if (instr.modifiers.asm) {
    const { places } = instr.modifiers.asm;
    instr.defs = results.map((def, index) => (typeof places[index] === 'object' ? places[index] : def));
    instr.uses = uses.map((use, index) => {
      const place = places[results.length + index];
      if (typeof place !== 'number') return place ? moveInto(place, use) : use;
      if (!places[place]) instr.defs[place] = fn.createTuple(bankOf(results[place]), results[place].registers.length);
      return moveInto(instr.defs[place], use);
    });
  } else {
    const isShort = needsShortForm(instr, fn.subtarget);
    const needsVcc = (slot: Slot): boolean => slot.kind === 'mask' && (slot.inVcc || isShort);
    instr.uses = uses.map((use, index) => (needsVcc(opcode.uses[index]) ? moveInto(vccOf(fn.subtarget), use) : use));
    instr.defs = results.map((def, index) => (needsVcc(opcode.defs[index]) ? vccOf(fn.subtarget) : def));
    if (opcode.tied !== undefined)
      instr.defs[0] = instr.uses[opcode.tied] = builder.copy(bankOf(results[0]), uses[opcode.tied]);
  }

  builder.output.push(instr);
  results.forEach((result, index) => {
    if (result !== instr.defs[index]) moveInto(result, instr.defs[index]);
  });
  return true;
}

function hasDemands({ name, opcode }: MachineInstr): boolean {
  const isMask = (slot: Slot): boolean => slot.kind === 'mask';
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
    const [first] = registers;
    if (registers.length === 1) return true;
    const alignment = tupleAlignment(first.bank, registers.length, this.subtarget);
    if (!first.isVirtual) return first.index % alignment === 0;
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
  const gathered = new Map<string, Tuple>();
  instr.uses.forEach((use, index) => {
    if (instr.modifiers.scattered && index === instr.imageAddressAt) return;
    if (use.kind !== 'tuple' || !use.registers[0].isVirtual || neighbours.tryToJoin(use)) return;
    assert(!instr.modifiers.readsParkedLanes || isSgpr(use), 'an operand that parked lanes hold needs no gathering');
    // A scalar that is read twice has to stay one read of the constant bus.
    const identity = use.registers.map((register) => register.index).join();
    const copy = gathered.get(identity) ?? builder.copy(bankOf(use), { kind: 'tuple', registers: use.registers });
    gathered.set(identity, copy);
    neighbours.tryToJoin(copy);
    instr.uses[index] = { ...use, registers: copy.registers };
  });
  return false;
}

function splitMove(move: MachineInstr, builder: MachineBuilder, neighbours: Neighbours): boolean {
  const [destination] = move.defs;
  const source = move.uses.at(0);
  const total = destination.registers.length;
  const movesPair = (start: number): boolean => {
    if (!source || !isSgpr(destination) || start % 2 !== 0 || start + 2 > total) return false;
    const isOneSource =
      source.kind === 'tuple' ? neighbours.tryToJoin(slice(source, start, 2)) : fitsOneMove(source, builder.fn);
    return isOneSource && neighbours.tryToJoin(slice(destination, start, 2));
  };
  if (total === 1 || (total === 2 && movesPair(0))) return false;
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
