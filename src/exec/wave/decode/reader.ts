/** Hands out one statement's operands in order, and notes the registers that it reads and writes. */
import { alignUp } from '../assembly/data.ts';
import { statementAddress, type Image } from '../assembly/image.ts';
import { agprCount, type Kernel } from '../assembly/kernel.ts';
import type { Statement } from '../assembly/listing.ts';
import { parseOperand, splitOperands, type Operand, type RegisterOperand } from '../assembly/operands.ts';
import { breakRule, refuse } from '../faults.ts';
import type { GraphicsFeatures } from '../features.ts';
import { INDEX_DESTINATION, type Instruction, type InstructionTraits, type Unit } from '../instruction.ts';
import type { Processor } from '../processors.ts';
import {
  FIRST_AGPR,
  FIRST_VGPR,
  FLAT_SCRATCH,
  NULL,
  VCC,
  cellsOf,
  isVector,
  registerName,
  type Cell,
  type Half,
  type RegisterRange,
} from '../registers.ts';
import type { Wave } from '../wave.ts';

export type Bank = 'scalar' | 'vector';

/** Relative addressing: `offset` is added to the register operands that `operands` selects. */
export interface Displacement {
  readonly operands: number;
  readonly offset: number;
}

export class OperandReader {
  readonly image: Image;
  readonly statement: Statement;
  readonly processor: Processor;
  readonly waveSize: number;
  private readonly kernel: Kernel;
  private readonly displacement: Displacement | undefined;
  private readonly reads: Cell[] = [];
  private readonly writes: Cell[] = [];
  private operands: readonly string[] = [];
  private modifiers = new Map<string, string>();
  private readonly usedModifiers = new Set<string>();
  private position = 0;

  constructor(image: Image, kernel: Kernel, statement: Statement, displacement?: Displacement) {
    this.image = image;
    this.kernel = kernel;
    this.statement = statement;
    this.processor = image.processor;
    this.waveSize = kernel.waveSize;
    this.displacement = displacement;
    this.begin(statement.text);
  }

  /** Starts on other text, such as one half of a dual-issue instruction. */
  begin(text: string): void {
    ({ operands: this.operands, modifiers: this.modifiers } = splitOperands(text));
    this.position = 0;
  }

  get graphics(): GraphicsFeatures {
    return this.processor.graphics ?? refuse(`the emulator has no graphics instructions for ${this.processor.name}`);
  }

  get remaining(): number {
    return this.operands.length - this.position;
  }

  /** How many registers a lane mask takes. */
  get maskSize(): number {
    return this.waveSize / 32;
  }

  /** Refuses a form that this processor lacks. */
  requireThat(available: boolean, what: string = this.statement.mnemonic): void {
    if (!available) refuse(`${this.processor.name} does not have ${what}`);
  }

  /** The next operand as it is written. */
  text(): string {
    return this.operands.at(this.position++) ?? refuse(`too few operands for ${this.statement.mnemonic}`);
  }

  /** Takes the next operand only if it is this word. */
  accept(word: string): boolean {
    if (this.operands[this.position] !== word) return false;
    this.position++;
    return true;
  }

  operand(): Operand {
    const literalAddress = statementAddress(this.statement) + 4;
    const selector = this.position === 0 ? INDEX_DESTINATION : 1 << (this.position - 1);
    const operand = parseOperand(this.text(), (expression) => this.image.evaluate(expression, literalAddress));
    const { displacement } = this;
    if (operand.kind !== 'register' || !displacement || !(displacement.operands & selector)) return operand;
    const first = operand.first + displacement.offset;
    if (!isVector(operand.first) && first >= VCC)
      breakRule(`the index ${displacement.offset} leads past the last SGPR`);
    return { ...operand, first };
  }

  integer(): number {
    const operand = this.operand();
    return operand.kind === 'integer' ? Number(operand.value) : refuse(`expected an integer, not ${operand.text}`);
  }

  register(bank: Bank, count: number): RegisterOperand {
    return asRegister(this.operand(), bank, count);
  }

  source(bank: Bank, count: number, half?: Half): RegisterOperand {
    const operand = this.register(bank, count);
    this.read(operand, half);
    return operand;
  }

  destination(bank: Bank, count: number, half?: Half): RegisterOperand {
    const operand = this.register(bank, count);
    this.write(operand, half);
    return operand;
  }

  /** An SGPR or an integer, whose value must be defined. */
  scalarValue(purpose: string): { readonly cells: Cell[]; readonly get: (wave: Wave) => number } {
    const operand = this.operand();
    if (operand.kind === 'integer') {
      const value = Number(BigInt.asIntN(32, operand.value));
      return { cells: [], get: () => value };
    }
    const register = asRegister(operand, 'scalar', 1);
    return { cells: this.read(register), get: (wave) => wave.require(register.first, 0, purpose) };
  }

  read(range: RegisterRange, half?: Half): Cell[] {
    return this.note(this.reads, range, half);
  }

  write(range: RegisterRange, half?: Half): Cell[] {
    return this.note(this.writes, range, half);
  }

  modifier(name: string): string | undefined {
    this.usedModifiers.add(name);
    return this.modifiers.get(name);
  }

  flag(name: string): boolean {
    return this.modifier(name) !== undefined;
  }

  number(name: string, otherwise: number = 0): number {
    const text = this.modifier(name);
    return text === undefined ? otherwise : Number(this.image.evaluate(text));
  }

  /** A modifier such as `op_sel:[0,1,0]`. */
  list(name: string): number[] | undefined {
    const text = this.modifier(name);
    if (text === undefined) return undefined;
    return /^\[\d+(,\s*\d+)*\]$/.test(text)
      ? text.slice(1, -1).split(',').map(Number)
      : refuse(`cannot read ${name}:${text}`);
  }

  /** Caches are not modelled. */
  skipCachePolicy(): void {
    for (const name of ['glc', 'slc', 'dlc', 'sc0', 'sc1', 'nt', 'th', 'scope']) this.flag(name);
  }

  /** Whether an atomic's cache policy asks for the old value. */
  get returnsOldValue(): boolean {
    return this.flag('glc') || this.flag('sc0') || (this.modifier('th')?.includes('RETURN') ?? false);
  }

  /** How many VGPRs the wave is given, if it has no AGPRs: a whole number of blocks of eight. */
  get allocatedVgprs(): number {
    return alignUp(this.kernel.descriptor.next_free_vgpr, 8);
  }

  checkAlignment({ first, count }: RegisterRange): void {
    if (this.processor.hasAgprs && count > 1 && isVector(first) && first % 2 !== 0)
      breakRule(`a tuple cannot start at ${registerName(first)}, which has an odd number`);
  }

  /** Refuses whatever the decoder has not asked for. */
  end(): void {
    const { mnemonic } = this.statement;
    if (this.remaining > 0) refuse(`too many operands for ${mnemonic}`);
    for (const name of this.modifiers.keys()) {
      if (!this.usedModifiers.has(name)) refuse(`the emulator does not know ${name} on ${mnemonic}`);
    }
  }

  finish(unit: Unit, run: (wave: Wave) => void, traits: InstructionTraits = {}): Instruction {
    this.end();
    return { statement: this.statement, unit, reads: this.reads, writes: this.writes, traits, run };
  }

  private note(list: Cell[], range: RegisterRange, half: Half | undefined): Cell[] {
    this.checkDeclared(range.first + range.count - 1);
    this.checkAlignment(range);
    const cells = cellsOf(range, half);
    for (const cell of cells) list.push(cell);
    return cells;
  }

  private checkDeclared(register: number): void {
    const { descriptor } = this.kernel;
    const exceeds = (directive: string, value: number): never =>
      breakRule(`${registerName(register)} is used, but the kernel declares .amdhsa_${directive} ${value}`);
    if (register >= FIRST_AGPR) {
      this.requireThat(this.processor.hasAgprs, 'AGPRs');
      if (register - FIRST_AGPR >= agprCount(descriptor)) exceeds('next_free_vgpr', descriptor.next_free_vgpr);
    } else if (isVector(register)) {
      if (register - FIRST_VGPR >= descriptor.accum_offset) exceeds('accum_offset', descriptor.accum_offset);
      if (register - FIRST_VGPR >= descriptor.next_free_vgpr) exceeds('next_free_vgpr', descriptor.next_free_vgpr);
    } else if (register < VCC) {
      this.requireThat(register < this.processor.scalarRegisters, registerName(register));
      if (register >= descriptor.next_free_sgpr) exceeds('next_free_sgpr', descriptor.next_free_sgpr);
    } else if (this.processor.carvesSpecialRegisters) {
      if (register < VCC + 2 && !descriptor.reserve_vcc) exceeds('reserve_vcc', 0);
      const isFlatScratch = register === FLAT_SCRATCH || register === FLAT_SCRATCH + 1;
      if (isFlatScratch && !descriptor.reserve_flat_scratch) exceeds('reserve_flat_scratch', 0);
    }
  }
}

/** `null` stands for a scalar operand of any size. */
export function asRegister(operand: Operand, bank: Bank, count: number): RegisterOperand {
  const fits =
    operand.kind === 'register' &&
    isVector(operand.first) === (bank === 'vector') &&
    (operand.count === count || (operand.first === NULL && count <= 2));
  if (fits) return operand;
  const name = bank === 'vector' ? 'VGPR' : 'SGPR';
  return refuse(`expected ${count === 1 ? `one ${name}` : `${count} ${name}s`}, not ${operand.text}`);
}
