/** Appends legal instructions, and remembers what is known about the bits of their results. */
import { InputError } from '../../../../support/diagnostics.ts';
import type { Bank } from '../../isa/opcode.ts';
import { hasOpcode, isKnownOpcode } from '../../isa/opcodes.ts';
import type { Register } from '../../isa/registers.ts';
import type { Subtarget } from '../../isa/subtarget.ts';
import { MachineBuilder } from '../../mir/builder.ts';
import type { MachineInstr, Modifiers } from '../../mir/instruction.ts';
import { whyIllegal } from '../../mir/legality.ts';
import { bankOf, concat, execOf, immediate, type Operand, type Tuple } from '../../mir/operand.ts';
import { copyTo, legalize } from './legalize.ts';
import { areScalar, isConstantWord, UNDEFINED, type Word, type Words } from './words.ts';

export interface Facts {
  /** The bits that may be 1. */
  readonly possible?: number;
  /** How many leading bits are equal to the sign. */
  readonly signBits?: number;
  /** The word is `source` shifted right by `amount`. A signed shift by 31 makes it the sign of `source`. */
  readonly shifted?: { readonly source: Word; readonly amount: number; readonly signed: boolean };
}

const NOTHING_KNOWN: Facts = {};

export class Emitter extends MachineBuilder {
  private readonly facts = new Map<Register, Facts>();

  get subtarget(): Subtarget {
    return this.fn.subtarget;
  }

  get exec(): Tuple {
    return execOf(this.subtarget);
  }

  has(name: string): boolean {
    return hasOpcode(name, this.subtarget);
  }

  refuse(message: string): never {
    throw new InputError(message, this.from.origin.span ?? this.fn.source.origin.span);
  }

  /** The processor may well have another way to do the same, so the refusal says only what is sure. */
  require(name: string): void {
    if (this.has(name)) return;
    if (!isKnownOpcode(name))
      this.refuse(`Reconverge cannot compile this, because it does not know the instruction ${name}`);
    this.refuse(`Reconverge compiles this only to ${name}, which ${this.subtarget.cpu} lacks`);
  }

  /** Appends an instruction, after whatever copies its operands need. A VGPR given for an SGPR must be uniform. */
  instr(name: string, uses: readonly Operand[] = [], modifiers?: Modifiers): MachineInstr {
    this.require(name);
    const instr = this.emit(name, uses, modifiers);
    this.output.pop();
    if (uses.length !== instr.opcode.uses.length || !legalize(this, instr)) {
      this.refuse(`Reconverge cannot fit these operands to ${name}: ${whyIllegal(instr, this.subtarget)}`);
    }
    this.output.push(instr);
    return instr;
  }

  /** As `instr`, but gives the first result. */
  op(name: string, uses: readonly Operand[] = [], modifiers?: Modifiers): Tuple {
    return this.instr(name, uses, modifiers).defs[0];
  }

  /** The words side by side in `bank`. A VGPR that is to go in an SGPR must be uniform. */
  tuple(words: Words, bank: Bank): Tuple {
    if (words.length === 2 && bank !== 'agpr' && words.every(isConstantWord))
      return this.copy(bank, this.source(words), 2);
    const place = (word: Word): Tuple =>
      word.kind === 'tuple' && bankOf(word) === bank ? word : copyTo(this, bank, word, 1);
    return concat(...words.map(place));
  }

  /** As `tuple`, but a word that is undefined costs no instruction. */
  sparseTuple(words: Words, bank: Bank): Tuple {
    if (!words.includes(UNDEFINED)) return this.tuple(words, bank);
    return concat(...words.map((word) => (word === UNDEFINED ? this.implicitDef(bank) : this.tuple([word], bank))));
  }

  /** One or two words as a source operand. */
  source(words: Words): Word {
    if (words.length === 1) return words[0];
    if (words.every(isConstantWord)) return immediate(words[0].value, words[1].value);
    return this.tuple(words, areScalar(...words) ? 'sgpr' : 'vgpr');
  }

  /** The same value where the scalar unit can read it. It must be uniform. */
  toScalar(word: Word): Word {
    return areScalar(word) ? word : this.knowing(this.tuple([word], 'sgpr'), this.bitFactsOf(word));
  }

  /** Records facts about a register that has just been defined. */
  knowing(word: Tuple, facts: Facts): Tuple {
    this.facts.set(word.registers[0], facts);
    return word;
  }

  factsOf(word: Word): Facts {
    if (word.kind === 'tuple') return this.facts.get(word.registers[0]) ?? NOTHING_KNOWN;
    return { possible: word.value, signBits: Math.clz32(word.value ^ (word.value >> 31)) };
  }

  /** The facts that name no other register, and so also hold for a copy. */
  bitFactsOf(word: Word): Facts {
    return { possible: this.possibleBits(word), signBits: this.signBits(word) };
  }

  possibleBits(word: Word): number {
    return word.kind === 'immediate' ? word.value : (this.factsOf(word).possible ?? -1);
  }

  /** An unsigned upper bound. */
  largest(word: Word): number {
    return this.possibleBits(word) >>> 0;
  }

  signBits(word: Word): number {
    return Math.max(1, this.factsOf(word).signBits ?? 1, Math.clz32(this.possibleBits(word)));
  }

  fitsUnsigned(word: Word, bits: number): boolean {
    return Math.clz32(this.possibleBits(word)) >= 32 - bits;
  }

  fitsSigned(word: Word, bits: number): boolean {
    return this.signBits(word) > 32 - bits;
  }
}
