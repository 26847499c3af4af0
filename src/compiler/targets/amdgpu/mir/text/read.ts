/** Reads what print.ts describes. The target comes from the options, as it does for instruction selection. */
import type { Module } from '../../../../ir/module.ts';
import type { Options } from '../../../../pass/pass.ts';
import { InputError } from '../../../../support/diagnostics.ts';
import { didYouMean } from '../../../../support/nearest.ts';
import { parseModule } from '../../../../text/parser.ts';
import type { Bank } from '../../isa/opcode.ts';
import { allOpcodes, isKnownOpcode } from '../../isa/opcodes.ts';
import {
  physicalName,
  physicalRegister,
  SGPR_COUNT,
  VCC_INDEX,
  VGPR_COUNT,
  virtualRegister,
  type Register,
} from '../../isa/registers.ts';
import { createSubtarget } from '../../isa/subtarget.ts';
import { sharedSwitches, subtargetOf } from '../../target-attributes.ts';
import type { MachineBlock } from '../block.ts';
import type { MachineFunction } from '../function.ts';
import { NO_MODIFIERS, type MachineInstr, type Modifiers } from '../instruction.ts';
import { MachineModule } from '../module.ts';
import { immediate, label, OFF, tupleOf, UNDEF, type Operand, type Tuple } from '../operand.ts';
import { symbolName } from '../symbols.ts';
import { Line } from './line.ts';
import { setProperties } from './properties.ts';

const HEADER = /machine @/y;
const BLOCK = /(bb\.\d+(?:\.([\w.$-]+))?):/y;
const BANKS: Record<string, Bank> = { s: 'sgpr', v: 'vgpr', a: 'agpr' };

// prettier-ignore
const MODIFIERS: Record<keyof Modifiers | 'short', 'flag' | 'value'> = {
  glc: 'flag', slc: 'flag', dlc: 'flag', sc0: 'flag', sc1: 'flag', nt: 'flag', hint: 'value', scope: 'value',
  offset: 'value', offset1: 'value', idxen: 'flag', offen: 'flag', addr64: 'flag', format: 'value', swizzled: 'flag',
  ordered: 'flag', invariant: 'flag', perLane: 'flag', ofLanes: 'flag', unshared: 'flag', readsParkedLanes: 'flag',
  clamp: 'flag', opSel: 'value', negated: 'value', dpp: 'value', image: 'value', done: 'flag', compressed: 'flag',
  validMask: 'flag', waitVdst: 'value', waitExp: 'value', wait: 'value', callee: 'value', short: 'flag',
  scattered: 'flag', dual: 'flag', signed: 'value', halves: 'value', broadcast: 'value', asm: 'value',
};

/** Throws an `InputError` at the line that cannot be read. The result is not verified. */
export function readMachineModule(text: string, options: Options): MachineModule {
  const texts = text.split(/\r?\n/);
  const lines = texts.map((line, at) => new Line(line, at + 1));
  const starts = lines.flatMap((line, at) => (line.sees(HEADER) ? [at] : []));
  const module = readIr(texts.slice(0, starts.at(0)).join('\n'));
  module.triple = options.triple ?? module.triple;
  const switches = sharedSwitches(module, options);
  const machine = new MachineModule(module, createSubtarget({ ...options, triple: module.triple, switches }));
  starts.forEach((start, at) => {
    const header = lines[start];
    header.take(HEADER);
    const name = header.takeName();
    const source =
      module.definitions().find((fn) => symbolName(fn) === name) ?? header.fail(`the IR does not define @${name}`);
    const fn = machine.createFunction(source, subtargetOf(source, options, switches));
    if (!header.isAtEnd) setProperties(fn, Object(header.takeValue()) as object, header.span);
    new FunctionReader(fn).read(lines.slice(start + 1, starts.at(at + 1)).filter((line) => !line.isAtEnd));
  });
  return machine;
}

function readIr(text: string): Module {
  const { module, diagnostics } = parseModule(text, { missing: 'assume-in-fragment' });
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw new InputError(error.message, error.span);
  return module;
}

class FunctionReader {
  private readonly fn: MachineFunction;
  private readonly blocks = new Map<string, MachineBlock>();
  private readonly virtuals = new Map<number, Register>();
  private readonly specials = specialRegisters();

  constructor(fn: MachineFunction) {
    this.fn = fn;
  }

  read(lines: readonly Line[]): void {
    const { fn } = this;
    // Branches go forwards too, so the blocks come first.
    const starts = new Map(lines.flatMap((line) => (line.sees(BLOCK) ? [[line, this.readLabel(line)] as const] : [])));
    let block: MachineBlock | undefined;
    for (const line of lines) {
      block = starts.get(line) ?? block ?? line.fail('expected a block, such as bb.0:');
      if (!starts.has(line)) block.edit().push(this.readInstruction(line));
      if (!line.isAtEnd) line.fail('expected the end of the line');
    }
    for (const index of this.virtuals.keys()) {
      for (let next = fn.registers.length; next <= index; next++)
        fn.registers.push(this.virtuals.get(next) ?? virtualRegister('sgpr', next));
    }
  }

  private readLabel(line: Line): MachineBlock {
    const { source } = this.fn;
    const [, spelling, name = ''] = line.expect(BLOCK, 'a block');
    if (this.blocks.has(spelling)) line.fail(`${spelling} is defined twice`);
    const block = this.fn.createBlock(name, [...source.blocks].find((each) => name && each.name === name) ?? source);
    block.setInstructions([]);
    this.blocks.set(spelling, block);
    return block;
  }

  private readInstruction(line: Line): MachineInstr {
    const { fn } = this;
    const { span } = line;
    const defs = line.sees(/[^=;"]*=/y) ? this.readList(line, () => this.readTuple(line)) : [];
    if (defs.length > 0) line.expect(/=/y, "'='");
    const [name] = line.expect(/\w+/y, 'an opcode');
    if (!isKnownOpcode(name)) line.fail(`unknown opcode '${name}'${didYouMean(name, [...allOpcodes().keys()])}`);
    if (name === 'inputs') {
      fn.inputs.setDefs(defs);
      return fn.inputs;
    }

    const incoming: MachineBlock[] = [];
    const readInput = (): Operand => {
      line.expect(/\[/y, "'['");
      const value = this.readOperand(line);
      line.expect(/,/y, "','");
      incoming.push(this.readBlock(line));
      line.expect(/]/y, "']'");
      return value;
    };
    const hasOperands = !line.isAtEnd && !this.seesModifier(line);
    const uses = hasOperands ? this.readList(line, name === 'phi' ? readInput : () => this.readOperand(line)) : [];
    const { short, ...modifiers } = this.readModifiers(line);
    const from = { id: fn.source.id, origin: { ...fn.source.origin, span } };
    const instr = fn.createInstr(name, defs, uses, from, Object.keys(modifiers).length > 0 ? modifiers : NO_MODIFIERS);
    instr.setIncoming(uses, incoming);
    instr.setShort(short === true);
    return instr;
  }

  private readList<Item>(line: Line, readItem: () => Item): Item[] {
    const items = [readItem()];
    while (line.take(/,/y)) items.push(readItem());
    return items;
  }

  private seesModifier(line: Line): boolean {
    return line.sees(new RegExp(`(?:${Object.keys(MODIFIERS).join('|')})\\b`, 'y'));
  }

  private readModifiers(line: Line): Modifiers & { readonly short?: boolean } {
    const fields: Record<string, unknown> = {};
    while (!line.isAtEnd) {
      const [name] = line.expect(/\w+/y, 'a modifier');
      if (!Object.hasOwn(MODIFIERS, name))
        line.fail(`unknown modifier '${name}'${didYouMean(name, Object.keys(MODIFIERS))}`);
      const isFlag = MODIFIERS[name as keyof Modifiers] === 'flag';
      if (!isFlag) line.expect(/:/y, `':' and the value of ${name}`);
      fields[name] = isFlag || line.takeValue();
    }
    return fields;
  }

  private readOperand(line: Line): Operand {
    if (line.sees(/%bb\./y)) return label(this.readBlock(line));
    if (line.take(/off\b/y)) return OFF;
    if (line.take(/undef\b/y)) return UNDEF;
    const number = line.take(/0x[\da-f]{1,16}\b|-?\d+\b/iy)?.[0];
    if (number !== undefined) {
      const bits = BigInt(number);
      const isWide = number.startsWith('0x') ? number.length > '0xffffffff'.length : bits !== BigInt.asIntN(32, bits);
      return immediate(Number(BigInt.asIntN(32, bits)), isWide ? Number(BigInt.asIntN(32, bits >> 32n)) : undefined);
    }
    if (line.take(/@/y)) {
      const name = line.takeName();
      const relocation = line.take(/@([\w@]+)/y)?.[1];
      return {
        kind: 'symbol',
        name,
        offset: Number(line.take(/[+-]\d+/y)?.[0] ?? 0),
        ...(relocation && { relocation }),
      };
    }
    const [neg, abs] = [/-/y, /\|/y].map((mark) => line.take(mark) !== undefined);
    const tuple = this.readTuple(line);
    if (abs) line.expect(/\|/y, "'|'");
    return tupleOf(tuple.registers, neg, abs);
  }

  private readBlock(line: Line): MachineBlock {
    const [, name] = line.expect(/%(bb\.[\w.$-]+)/y, 'a block');
    return this.blocks.get(name) ?? line.fail(`there is no block ${name}`);
  }

  private readTuple(line: Line): Tuple {
    if (!line.take(/\{/y)) return tupleOf(this.readRegisters(line));
    const registers = this.readList(line, () => this.readRegisters(line)).flat();
    line.expect(/\}/y, "'}'");
    return tupleOf(registers);
  }

  private readRegisters(line: Line): readonly Register[] {
    const numbered = line.take(/(%?)([sva])(?:(\d{1,7})\b|\[(\d{1,7}):(\d{1,7})])/y);
    if (!numbered) {
      const [name] = line.expect(/\w+/y, 'a register');
      return this.specials.get(name) ?? line.fail(`'${name}' is no register`);
    }
    const [, percent, letter, only, first = only, last = only] = numbered;
    if (Number(last) < Number(first)) line.fail('this range of registers is empty');
    return Array.from({ length: Number(last) - Number(first) + 1 }, (_, offset) => {
      const [bank, index] = [BANKS[letter], Number(first) + offset];
      if (!percent && index >= (bank === 'sgpr' ? SGPR_COUNT : VGPR_COUNT)) line.fail(`there is no ${letter}${index}`);
      if (!percent) return physicalRegister(bank, index);
      const register = virtualRegister(bank, index);
      if ((this.virtuals.get(index) ?? register) !== register) line.fail(`the number ${index} is used in two banks`);
      this.virtuals.set(index, register);
      return register;
    });
  }
}

function specialRegisters(): Map<string, Register[]> {
  const byName = new Map<string, Register[]>();
  for (let index = VCC_INDEX; index < SGPR_COUNT; index++) {
    const [low, high] = [physicalRegister('sgpr', index), physicalRegister('sgpr', index + 1)];
    if (index % 2 === 0) byName.set(physicalName(low, 2), [low, high]);
    byName.set(physicalName(low, 1), [low]);
  }
  return byName;
}
