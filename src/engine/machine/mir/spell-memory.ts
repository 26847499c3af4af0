// Spells memory instructions as assembly. An opcode's suffix says which parts its address has.

import { refuse } from '../../../exec/wave/faults.ts';
import { isImmediate, type MirInstruction } from './instruction.ts';
import { misread, statement } from './spell-alu.ts';

const FORMS = /_(SADDR|SVS|ST|RTN|VBUFFER|OFFSET|OFFEN|IDXEN|BOTHEN|ADDR64|IMM|SGPR|ci|ec|exact|t16|gfx9|agpr)(?=_|$)/g;
const BUFFER_FLAGS = { OFFEN: 'offen', IDXEN: 'idxen', BOTHEN: 'idxen offen', ADDR64: 'addr64' };

interface Access {
  readonly name: string;
  readonly forms: ReadonlySet<string>;
  readonly defs: readonly string[];
  readonly uses: readonly string[];
  readonly loads: boolean;
}

export function isMemoryAccess(opcode: string): boolean {
  return /^(?:(?:GLOBAL|FLAT|SCRATCH|BUFFER)_(?:LOAD|STORE|ATOMIC)|S_(?:BUFFER_)?LOAD|DS)_/.test(opcode);
}

/** Until there are frames, nothing has set up the descriptor of private memory, so it is reached without one. */
export function spellMemory(instruction: MirInstruction, hasFrames: boolean): string {
  const access = accessOf(instruction);
  const [space] = access.name.split('_');
  if (access.loads && access.defs.length !== 1) misread(instruction);
  if (space === 's') return spellScalarLoad(access);
  if (space === 'ds') return spellLds(access) ?? misread(instruction);
  if (space === 'scratch') return spellScratch(access);
  if (space !== 'buffer') return spellFlat(access, space === 'global');
  const isPrivate = !hasFrames && (instruction.memory === '' || instruction.memory.includes('addrspace 5'));
  return isPrivate ? spellPrivateBuffer(access) : spellBuffer(access);
}

export function memoryMnemonicOf(instruction: MirInstruction): string {
  return accessOf(instruction).name;
}

function accessOf({ opcode, defs, uses }: MirInstruction): Access {
  const forms = new Set(Array.from(opcode.matchAll(FORMS), ([, form]) => form));
  // Only in LDS does an atomic that returns a value have a name of its own.
  const plain = opcode
    .replace(FORMS, (form) => (form === '_RTN' && opcode.startsWith('DS_') ? form : ''))
    .toLowerCase();
  const loads = /_(?:load|read)/.test(plain);
  // An operand of 16 bits becomes a whole register, and the instruction says which half it means.
  const isHigh = [...defs, ...uses].some((operand) => operand.endsWith('.h'));
  const whole = (operands: readonly string[]): string[] => operands.map((operand) => operand.replace(/\.[lh]$/, ''));
  const name = isHigh ? `${plain.replace(/_d16$/, '')}_d16_hi` : plain;
  return { name, forms, defs: whole(defs), uses: whole(uses), loads };
}

function offsetBy(offset: string | number, name: string = 'offset'): string {
  return Number(offset) === 0 ? '' : `${name}:${offset}`;
}

function spellScalarLoad({ name, forms, defs, uses: [base, first, second] }: Access): string {
  return statement(name, [...defs, base, first], [forms.has('SGPR') && forms.has('IMM') ? offsetBy(second) : '']);
}

function spellLds({ name, defs, uses }: Access): string | undefined {
  const firstNumber = uses.findIndex(isImmediate);
  const isPaired = /^ds_[a-z]+2(?:st64)?_/.test(name);
  const [first, second, third] = uses.slice(firstNumber);
  if (firstNumber < 0) return undefined;
  // The offsets have no sign, though LLVM may print them with one.
  const offsets = isPaired
    ? [offsetBy(Number(first) & 0xff, 'offset0'), offsetBy(Number(second) & 0xff, 'offset1')]
    : [offsetBy(Number(first) & 0xffff)];
  const isGlobal = Math.abs(Number(isPaired ? third : second)) === 1;
  return statement(name, [...defs, ...uses.slice(0, firstNumber)], [...offsets, isGlobal ? 'gds' : '']);
}

function spellFlat({ name, forms, defs, uses, loads }: Access, isGlobal: boolean): string {
  const registers = uses.slice(0, (loads ? 1 : 2) + Number(forms.has('SADDR')));
  // Only a load puts its scalar base first.
  const operands = [...defs, ...(loads ? registers.toReversed() : registers)];
  if (isGlobal && !forms.has('SADDR')) operands.push('off');
  return statement(name, operands, [offsetBy(uses[registers.length]), forms.has('RTN') ? 'glc' : '']);
}

function spellScratch({ name, forms, defs, uses, loads }: Access): string {
  const rest = [...uses];
  const data = loads ? defs[0] : (rest.shift() ?? '');
  const vector = forms.has('SADDR') || forms.has('ST') ? undefined : rest.shift();
  const scalar = forms.has('SADDR') || forms.has('SVS') ? rest.shift() : undefined;
  return scratchAccess(name, data, Number(rest[0]), vector, scalar);
}

/** A part of the address that is a number, as a stack object has become, goes into the offset. */
export function scratchAccess(name: string, data: string, offset: number, vector = '0', scalar = '0'): string {
  const total = [vector, scalar].filter(isImmediate).reduce((sum, part) => sum + Number(part), offset);
  const [lanes, base] = [vector, scalar].map((part) => (isImmediate(part) ? 'off' : part));
  return statement(name, name.includes('_load') ? [data, lanes, base] : [lanes, data, base], [offsetBy(total)]);
}

function bufferParts({ forms, defs, uses, loads }: Access): string[] {
  const parts = loads ? [...defs, ...uses] : [...uses];
  return forms.has('OFFSET') ? parts.toSpliced(1, 0, 'off') : parts;
}

function spellBuffer(access: Access): string {
  const parts = bufferParts(access);
  const flags = Object.entries(BUFFER_FLAGS).flatMap(([form, words]) => (access.forms.has(form) ? words : []));
  const returns = access.forms.has('RTN') ? 'glc' : '';
  return statement(access.name, parts.slice(0, 4), [...flags, offsetBy(parts[4]), returns]);
}

function spellPrivateBuffer(access: Access): string {
  const [data, vector, , scalar, offset] = bufferParts(access);
  if (scalar !== '0' || !/^buffer_(?:load|store)/.test(access.name)) needsFrames('this access');
  return scratchAccess(access.name.replace('buffer', 'scratch'), data, Number(offset), vector === 'off' ? '0' : vector);
}

export function needsFrames(what: string): never {
  return refuse(`${what} can be run only once prologepilog has laid out the stack`);
}
