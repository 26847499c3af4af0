// Writes and reads metadata tuples whose operands are plain numbers, strings and values.

import { InputError, type Span } from '../support/diagnostics.ts';
import { boolConstant, i32Constant } from './constants.ts';
import { stringMetadata, tupleMetadata, valueMetadata, type Metadata, type MetadataNode } from './metadata.ts';
import type { Value } from './value.ts';

/** A number is an `i32` and a boolean an `i1`. */
export type Field = number | boolean | string | Value | MetadataNode | null;

export function tupleOf(fields: readonly Field[]): MetadataNode {
  return tupleMetadata(
    fields.map((field) => {
      if (typeof field === 'string') return stringMetadata(field);
      if (typeof field === 'number') return valueMetadata(i32Constant(field));
      if (typeof field === 'boolean') return valueMetadata(boolConstant(field));
      return field === null || field.kind === 'node' ? field : valueMetadata(field);
    }),
  );
}

/** An empty list is written as null. */
export function listOf(fields: readonly Field[]): MetadataNode | null {
  return fields.length === 0 ? null : tupleOf(fields);
}

/** A metadata tuple, read with complaints. An absent one is empty. */
export class Fields {
  readonly span: Span | undefined;
  private readonly operands: readonly (Metadata | null)[];
  private readonly owner: string;

  constructor(node: Metadata | null | undefined, owner: string) {
    this.operands = node?.kind === 'node' ? node.operands : [];
    this.span = node?.kind === 'node' ? node.span : undefined;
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

  /** A string that must be one of `words`. */
  word<T extends string>(index: number, words: readonly T[]): T {
    const text = this.text(index);
    return words.find((word) => word === text) ?? this.refuse(`has the unknown word '${text}'`);
  }

  /** Those of `words` that are among its strings, from `start` on. */
  words<T extends string>(start: number, words: readonly T[]): T[] {
    const texts = this.operands.slice(start).map((operand) => (operand?.kind === 'string' ? operand.text : ''));
    return words.filter((word) => texts.includes(word));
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
    throw new InputError(
      this.length === 0 ? `this shader lacks part of ${this.owner}` : `${this.owner} ${problem}`,
      this.span,
    );
  }
}
