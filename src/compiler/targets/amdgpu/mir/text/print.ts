/**
 * Machine IR as a file that read.ts reads back. A listing is for people, so it spells things as the assembler does and
 * leaves out what only passes look at. This has everything that can change the code, under the names that passes use:
 *
 *     define amdgpu_kernel void @k() { … }          the IR module, for its globals and attributes
 *
 *     machine @k {form: physical, frame: {size: 16, align: 4}}
 *     bb.0.entry:
 *       v2 = global_load_dword v[0:1], off offset:16 glc ordered
 *       v3 = v_add_f32 0x3f800000, v2 short
 *       s_waitcnt wait:{vm: 0}
 *
 * An opcode has its name in the table, on every processor. A modifier is a field of `Modifiers`, with its value in
 * YAML. A constant of up to eight hex digits is sign-extended. What only the views need, such as origins, is not kept.
 */
import { dump } from 'js-yaml';
import { printModule } from '../../../../text/printer.ts';
import { isInlineInteger } from '../../isa/constants.ts';
import { registerIndex, registerBank } from '../../isa/registers.ts';
import { formatRegister, formatTuple, machineStyle } from '../format.ts';
import { hex, joinWords } from '../format-modifiers.ts';
import type { MachineFunction } from '../function.ts';
import type { MachineInstr } from '../instruction.ts';
import type { MachineModule } from '../module.ts';
import type { Immediate, Operand, Tuple } from '../operand.ts';
import { statedProperties } from './properties.ts';

export function printMachineModule({ source, machineFunctions }: MachineModule): string {
  return [printModule(source), ...machineFunctions.map(printMachineFunction)].join('\n');
}

export function printMachineFunction(fn: MachineFunction): string {
  fn.blocks.forEach((block, index) => (block.index = index));
  const { blockLabel } = machineStyle(fn);
  const lines = fn.blocks.flatMap((block) => [
    `${blockLabel(block).slice(1)}:`,
    ...block.instructions.map((instr) => `  ${printInstruction(instr, fn)}`),
  ]);
  return `machine @${printName(fn.name)} ${flow(statedProperties(fn))}\n${lines.join('\n')}\n`;
}

function printInstruction(instr: MachineInstr, fn: MachineFunction): string {
  const { blockLabel } = machineStyle(fn);
  const operands = instr.uses.map((use, at) => {
    const text = use.kind === 'label' ? blockLabel(use.block) : printOperand(use);
    return instr.name === 'phi' ? `[ ${text}, ${blockLabel(instr.incoming[at])} ]` : text;
  });
  const modifiers = Object.entries<unknown>({ ...instr.modifiers, short: instr.isShort || undefined })
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([name, value]) => (value === true ? name : `${name}:${flow(value)}`));
  const results = instr.defs.length > 0 && `${instr.defs.map(printTuple).join(', ')} =`;
  return joinWords([results, instr.name, operands.join(', '), ...modifiers]);
}

function printOperand(operand: Exclude<Operand, { kind: 'label' }>): string {
  switch (operand.kind) {
    case 'tuple':
      return (operand.neg ? '-' : '') + (operand.abs ? `|${printTuple(operand)}|` : printTuple(operand));
    case 'immediate':
      return printImmediate(operand);
    case 'symbol': {
      const { name, relocation, offset } = operand;
      const addend = offset === 0 ? '' : `${offset > 0 ? '+' : ''}${offset}`;
      return `@${printName(name)}${relocation ? `@${relocation}` : ''}${addend}`;
    }
    default:
      return operand.kind;
  }
}

/** A run of registers that crosses banks, or goes on into the special ones, has no short name. */
function printTuple(tuple: Tuple): string {
  const short = formatTuple(tuple);
  const { registers } = tuple;
  const isNamed = /^[a-z_]+\d?$/.test(short) && !/_(lo|hi)$|\d$/.test(short) && registerIndex(registers[0]) % 2 === 0;
  const isRange = short.endsWith(']') && registers.every((each) => registerBank(each) === registerBank(registers[0]));
  return registers.length === 1 || isNamed || isRange ? short : `{${registers.map(formatRegister).join(', ')}}`;
}

function printImmediate({ value, high }: Immediate): string {
  if (high !== value >> 31) return `0x${[high, value].map((half) => hex(half).slice(2).padStart(8, '0')).join('')}`;
  return isInlineInteger(value) ? String(value) : hex(value);
}

function printName(name: string): string {
  return /^[\w.$]+$/.test(name) ? name : JSON.stringify(name);
}

function flow(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  return dump(value, { flowLevel: 0, lineWidth: -1, skipInvalid: true, noRefs: true }).trim();
}
