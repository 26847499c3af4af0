import type { Span } from '../support/diagnostics.ts';
import { METADATA } from './types.ts';
import { ValueBase, type Value } from './value.ts';

export interface StringMetadata {
  readonly kind: 'string';
  readonly text: string;
}

export interface ValueMetadata {
  readonly kind: 'value';
  /** Follows `replaceAllUsesWith`, and becomes undef when the value is erased. */
  value: Value;
}

/** A field of a specialised node. Anything but a node, a value or a list of them is kept as written. */
export interface MetadataField {
  /** Empty for the positional operands of `!DIExpression` and `!DIArgList`. */
  readonly name: string;
  value: Metadata | null | string | (Metadata | null)[];
}

/** `!{…}`, or a specialised node such as `!DILocation(…)`. Nodes may form cycles and are compared by identity. */
export interface MetadataNode {
  readonly kind: 'node';
  /** `DILocation`, say; undefined for a tuple. */
  specialisation: string | undefined;
  distinct: boolean;
  /** A tuple's operands. */
  operands: (Metadata | null)[];
  /** A specialised node's fields. */
  fields: MetadataField[];
  /** The number that the source defined it under. */
  sourceNumber?: number;
  /** What it describes in a front end's source. It is not printed. */
  span?: Span;
}

export type Metadata = StringMetadata | ValueMetadata | MetadataNode;

/** `!name !node` on an instruction or a global. */
export interface Attachment {
  readonly name: string;
  readonly node: MetadataNode;
}

/** `#dbg_value(…)` and its kin, which stand before an instruction. */
export interface DebugRecord {
  readonly name: string;
  readonly operands: readonly Metadata[];
}

/** Metadata as a call's argument. */
export class MetadataValue extends ValueBase {
  readonly kind = 'metadata';
  metadata: Metadata;

  constructor(metadata: Metadata) {
    super(METADATA, false);
    this.metadata = metadata;
  }
}

export function stringMetadata(text: string): StringMetadata {
  return { kind: 'string', text };
}

export function valueMetadata(value: Value): ValueMetadata {
  const mention: ValueMetadata = { kind: 'value', value };
  if (value.tracksUses) (value.mentions ??= []).push(mention);
  return mention;
}

export function tupleMetadata(operands: (Metadata | null)[], distinct = false): MetadataNode {
  return { kind: 'node', specialisation: undefined, distinct, operands, fields: [] };
}

/** The integer constants among a tuple's operands. */
export function integersOf(node: MetadataNode | undefined): number[] {
  return (node?.operands ?? []).flatMap((operand) =>
    operand?.kind === 'value' && operand.value.kind === 'int' ? [Number(operand.value.value)] : [],
  );
}
