// An instruction as the text has it. Operands are checked as they are asked for, since anyone may have edited them.

import { InputError, type Span } from '../../support/diagnostics.ts';
import { readInteger } from './numbers.ts';
import { withoutVendor } from './opcodes.ts';

export interface Token {
  /** As written: an id has its `%`, and a string its quotes and escapes. */
  readonly text: string;
  readonly line: number;
  readonly column: number;
}

export function spanOf({ text, line, column }: Token): Span {
  return { line, column, endColumn: column + text.search(/[\r\n]|$/) };
}

export class SpirvInstruction {
  /** Without its `Op` or a vendor's suffix. Empty if the text gives only an unknown number. */
  readonly op: string;
  readonly opcode: Token;
  readonly result: Token | undefined;
  readonly resultType: Token | undefined;
  /** Those after the result's type. */
  readonly operands: readonly Token[];

  constructor(
    op: string,
    opcode: Token,
    result: Token | undefined,
    resultType: Token | undefined,
    operands: readonly Token[],
  ) {
    this.op = op;
    this.opcode = opcode;
    this.result = result;
    this.resultType = resultType;
    this.operands = operands;
  }

  /** Of its result. Empty if it has none. */
  get id(): string {
    return this.result?.text ?? '';
  }

  /** As far as its first line goes. */
  get span(): Span {
    const { line, column } = this.result ?? this.opcode;
    const last = this.operands.findLast((token) => token.line === line) ?? this.resultType ?? this.opcode;
    return { line, column, endColumn: last.line === line ? spanOf(last).endColumn : undefined };
  }

  refuse(problem: string, at?: Token): never {
    throw new InputError(problem, at ? spanOf(at) : this.span);
  }

  token(index: number, wanted = 'another operand'): Token {
    return this.operands.at(index) ?? this.refuse(`${this.opcode.text} needs ${wanted}`);
  }

  idAt(index: number): Token {
    const token = this.token(index, 'another id');
    return token.text.startsWith('%') ? token : this.refuse('expected an id, which starts with %', token);
  }

  number(index: number): number {
    const token = this.token(index, 'another number');
    const value = readInteger(token.text, 32) ?? this.refuse('expected a whole number of 32 bits', token);
    return Number(BigInt.asUintN(32, value));
  }

  numbersFrom(index: number): number[] {
    return this.operands.slice(index).map((_, at) => this.number(index + at));
  }

  /** A name from an enumeration, without a vendor's suffix. */
  word(index: number): string {
    return withoutVendor(this.token(index).text);
  }

  /** The names in a mask, which may be left out. */
  flags(index: number): string[] {
    const names = this.operands.at(index)?.text.split('|') ?? [];
    return names.map(withoutVendor).filter((name) => name !== 'None');
  }

  string(index: number): string {
    const token = this.token(index, 'a string');
    if (!token.text.startsWith('"')) this.refuse('expected a string in quotes', token);
    return token.text.slice(1, -1).replace(/\\(.)/gs, '$1');
  }
}
