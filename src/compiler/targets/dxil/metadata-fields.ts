import type { Metadata } from '../../ir/metadata.ts';
import type { Value } from '../../ir/value.ts';
import { InputError } from '../../support/diagnostics.ts';

/** A metadata tuple, read with complaints. An absent one is empty. */
export class Fields {
  private readonly operands: readonly (Metadata | null)[];
  private readonly owner: string;

  constructor(node: Metadata | null | undefined, owner: string) {
    this.operands = node?.kind === 'node' ? node.operands : [];
    this.owner = owner;
  }

  get length(): number {
    return this.operands.length;
  }

  value(index: number): Value | undefined {
    const operand = this.operands[index];
    return operand?.kind === 'value' ? operand.value : undefined;
  }

  number(index: number): number {
    const value = this.value(index);
    return value?.kind === 'int' ? Number(value.value) : this.refuse(`lacks a number in field ${index} of a tuple`);
  }

  numbers(): number[] {
    return this.operands.map((_, index) => (this.value(index)?.kind === 'int' ? this.number(index) : 0));
  }

  text(index: number): string {
    const operand = this.operands[index];
    return operand?.kind === 'string' ? operand.text : this.refuse(`lacks a string in field ${index} of a tuple`);
  }

  choice<T>(index: number, choices: readonly T[]): T {
    return (
      choices[this.number(index)] ??
      this.refuse(`has the unknown code ${this.number(index)} in field ${index} of a tuple`)
    );
  }

  tuple(index: number): Fields {
    return new Fields(this.operands[index], this.owner);
  }

  tuples(): Fields[] {
    return this.operands.map((_, index) => this.tuple(index));
  }

  /** In a list of keys and values, where the value for `key` is; otherwise -1. */
  indexFor(key: number): number {
    for (let index = 0; index + 1 < this.length; index += 2) if (this.number(index) === key) return index + 1;
    return -1;
  }

  numberFor(key: number): number | undefined {
    const index = this.indexFor(key);
    return index < 0 ? undefined : this.number(index);
  }

  tupleFor(key: number): Fields {
    return this.tuple(this.indexFor(key));
  }

  refuse(problem: string): never {
    throw new InputError(this.length === 0 ? `this DXIL lacks part of ${this.owner}` : `${this.owner} ${problem}`);
  }
}
