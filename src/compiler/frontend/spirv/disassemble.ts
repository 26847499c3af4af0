// Writes a binary module as the text that spirv-as reads. From then on it is a source like any other.

import { corrupt, readBinary, type BinaryInstruction } from './binary.ts';
import { DEBUG_INSTRUCTIONS, ENUMERATIONS, GLSL_INSTRUCTIONS, MASKS, PARAMETERS } from './enumerations.ts';
import { friendlyNames, type Decoded, type DecodedOperand } from './friendly-names.ts';
import { spellFloat } from './numbers.ts';
import { OPCODES } from './opcodes.ts';

/** Results stand to the left of it, so that the opcodes line up. */
const OPCODE_COLUMN = 15;

/** Throws an `InputError` that says whether the module is cut short or corrupt. */
export function disassemble(bytes: Uint8Array): string {
  const { version, bound, instructions } = readBinary(bytes);
  const decoder = new Decoder(bound);
  const decoded = instructions.map((instruction) => decoder.decode(instruction));
  const nameOf = friendlyNames(decoded);
  const spell = (operand: DecodedOperand): string => (typeof operand === 'number' ? `%${nameOf(operand)}` : operand);
  const lines = decoded.map(({ name, result, operands }) => {
    const start = (result === undefined ? '' : `${spell(result)} = `).padStart(OPCODE_COLUMN);
    return `${name === 'OpFunction' ? '\n' : ''}${start}${[name, ...operands.map(spell)].join(' ')}`;
  });
  return ['; SPIR-V', `; Version: ${version}`, ...lines, ''].join('\n');
}

interface NumberType {
  readonly width: number;
  readonly kind: 'float' | 'signed' | 'unsigned';
}

const WORD: NumberType = { width: 32, kind: 'unsigned' };
const UTF8 = new TextDecoder();

class Decoder {
  private readonly bound: number;
  /** Of types, and of the values that have them. A literal is as wide as its type. */
  private readonly numberTypes = new Map<number, NumberType>();
  private readonly sets = new Map<number, string>();
  private instruction: BinaryInstruction = { opcode: 0, words: new Uint32Array(), offset: 0 };
  private at = 0;

  constructor(bound: number) {
    this.bound = bound;
  }

  decode(instruction: BinaryInstruction): Decoded {
    const { opcode, words } = instruction;
    const known = OPCODES.get(opcode);
    if (!known) {
      const first = ((words.length + 1) * 0x10000 + opcode).toString(16).padStart(8, '0');
      return { name: `!0x${first}`, operands: Array.from(words, (word) => `!${word}`) };
    }
    [this.instruction, this.at] = [instruction, 0];
    const operands: DecodedOperand[] = [];
    let [form, result]: [string[], number | undefined] = [[...known.form], undefined];
    for (let last = 'id'; this.at < words.length;) {
      const kind = form.shift() ?? last;
      if (kind === 'result') {
        result = this.id();
      } else if (kind === 'opcode') {
        const inner = OPCODES.get(this.word()) ?? this.refuse('folds an unknown operation');
        operands.push(inner.name);
        form = inner.form.slice(2).filter((each) => each !== 'opcode');
      } else {
        // Other sets of instructions mix ids with numbers in ways of their own.
        if (kind === 'extended' && !/^(GLSL|NonSemantic|SPV_)/.test(this.sets.get(words[2]) ?? '')) form = ['raw'];
        operands.push(...this.operand(kind));
        last = kind;
      }
    }
    if (known.form.includes('result') && result === undefined) this.refuse('is too short');
    if (result !== undefined) this.remember(known.name, result, known.form[0] === 'type', operands);
    return { name: `Op${known.name}`, result, operands };
  }

  private remember(name: string, result: number, hasType: boolean, operands: readonly DecodedOperand[]): void {
    const { words } = this.instruction;
    const type = hasType ? this.numberTypes.get(words[0]) : undefined;
    if (type) this.numberTypes.set(result, type);
    if (name === 'TypeInt') this.numberTypes.set(result, { width: words[1], kind: words[2] ? 'signed' : 'unsigned' });
    if (name === 'TypeFloat') this.numberTypes.set(result, { width: words[1], kind: 'float' });
    if (name === 'ExtInstImport') this.sets.set(result, String(operands[0]).slice(1));
  }

  private operand(kind: string): DecodedOperand[] {
    if (kind === 'id' || kind === 'type') return [this.id()];
    if (kind === 'string') return [this.string()];
    if (kind === 'literal') return [this.literal()];
    if (kind === 'case') return [this.literal(), this.id()];
    if (kind === 'member') return [this.id(), String(this.word())];
    const word = this.word();
    if (kind === 'number') return [String(word)];
    if (kind === 'extended') return [this.extendedName(word) ?? String(word)];
    const names = namesFor(kind, word);
    if (!names) return [`!${word}`];
    const parameters = names.flatMap((name) => PARAMETERS[name] ?? []);
    return [names.join('|') || 'None', ...parameters.flatMap((parameter) => this.operand(parameter))];
  }

  private extendedName(number: number): string | undefined {
    const set = this.sets.get(this.instruction.words[2]) ?? '';
    if (set.startsWith('GLSL.std.450')) return GLSL_INSTRUCTIONS.get(number);
    return set.startsWith('NonSemantic.Shader.DebugInfo') ? DEBUG_INSTRUCTIONS.get(number) : undefined;
  }

  /** The first operand is the constant's type, or the switch's selector. */
  private literal(): string {
    const { width: stated, kind } = this.numberTypes.get(this.instruction.words[0]) ?? WORD;
    const width = Math.min(stated, 64);
    const low = BigInt(this.word());
    const bits = BigInt.asUintN(width, width > 32 ? low | (BigInt(this.word()) << 32n) : low);
    return kind === 'float' ? spellFloat(bits, width) : String(kind === 'signed' ? BigInt.asIntN(width, bits) : bits);
  }

  private string(): string {
    const bytes: number[] = [];
    for (;;) {
      const word = this.word();
      for (let shift = 0; shift < 32; shift += 8) {
        const byte = (word >>> shift) & 0xff;
        if (byte === 0) return `"${UTF8.decode(Uint8Array.from(bytes)).replace(/["\\]/g, '\\$&')}"`;
        bytes.push(byte);
      }
    }
  }

  private id(): number {
    const id = this.word();
    return id > 0 && id < this.bound ? id : this.refuse(`has the id ${id}, and ids run from 1 to ${this.bound - 1}`);
  }

  private word(): number {
    return this.instruction.words.at(this.at++) ?? this.refuse('ends inside an operand');
  }

  private refuse(problem: string): never {
    throw corrupt(this.instruction.offset, problem);
  }
}

/** Undefined if the number, or one of its bits, has no name that we know. */
function namesFor(kind: string, word: number): string[] | undefined {
  const mask = MASKS[kind];
  const bits = mask ? Array.from({ length: 32 }, (_, bit) => bit).filter((bit) => (word >>> bit) & 1) : [];
  const names = mask ? bits.map((bit) => mask.get(bit)) : [ENUMERATIONS[kind]?.get(word)];
  return names.every((name) => name !== undefined) ? names : undefined;
}
