// Notes on where a source variable is. Older IR writes them as calls of `llvm.dbg.*` and newer IR as records.

import { functionAttributes } from './attributes.ts';
import { Builder } from './builder.ts';
import { callArguments, intrinsicName, isDebugCall } from './calls.ts';
import { i64Constant } from './constants.ts';
import type { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import {
  type DebugRecord,
  type Metadata,
  type MetadataField,
  type MetadataNode,
  MetadataValue,
  valueMetadata,
  type ValueMetadata,
} from './metadata.ts';
import { VOID } from './types.ts';
import type { Value } from './value.ts';

export interface VariableNote {
  /** `declare` gives the variable's address for its whole life; `value` gives its value from here on. */
  readonly kind: 'declare' | 'value';
  readonly subject: ValueMetadata;
  readonly variable: MetadataNode;
  readonly expression: MetadataNode;
  readonly location: MetadataNode | undefined;
  /** The call itself, or the instruction that the record stands before. */
  readonly holder: Instruction;
  readonly record?: DebugRecord;
}

export function variableNotes(fn: Func): VariableNote[] {
  return fn.instructions().flatMap((holder) => {
    const notes = holder.debugRecords.flatMap((record) => noteFrom(record, holder, record) ?? []);
    const call = asRecord(holder);
    return notes.concat((call && noteFrom(call, holder)) ?? []);
  });
}

function noteFrom(
  { name, operands }: DebugRecord,
  holder: Instruction,
  record?: DebugRecord,
): VariableNote | undefined {
  const kind = (['declare', 'value'] as const).find((each) => name === `dbg_${each}`);
  const [subject, variable, expression, place] = operands;
  if (!kind || subject?.kind !== 'value' || variable?.kind !== 'node' || expression?.kind !== 'node') return undefined;
  return { kind, subject, variable, expression, location: place?.kind === 'node' ? place : undefined, holder, record };
}

/** The record that says what a call of `llvm.dbg.*` says. */
function asRecord(inst: Instruction): DebugRecord | undefined {
  if (!inst.is('call') || !isDebugCall(inst)) return undefined;
  const operands = callArguments(inst).flatMap((value): Metadata[] =>
    value.kind === 'metadata' ? [value.metadata] : [],
  );
  const name = (intrinsicName(inst) ?? '').replace('llvm.dbg.', 'dbg_');
  return { name, operands: operands.concat(inst.attachment('dbg') ?? []) };
}

/** Says what `like` says, and in its form, of `value`, just before `place`. */
export function noteVariable(like: VariableNote, value: Value, place: Instruction): void {
  const { kind, variable, expression, location, record } = like;
  const subject = valueMetadata(value);
  if (record) {
    const operands = [subject, variable, expression, ...(location ? [location] : [])];
    place.debugRecords = [...place.debugRecords, { name: `dbg_${kind}`, operands }];
    place.touch();
    return;
  }
  const builder = Builder.before(place);
  const args: Value[] = [subject, variable, expression].map((metadata) => new MetadataValue(metadata));
  const hasOffset = builder.module.findFunction('llvm.dbg.value')?.arguments.length === 4;
  if (kind === 'value' && (hasOffset || builder.module.dialect === 'dxc')) args.splice(1, 0, i64Constant(0));
  const call = builder.intrinsic(`llvm.dbg.${kind}`, [], VOID, args, '', functionAttributes('nounwind', 'readnone'));
  call.setAttachment('dbg', location);
}

/** Records move on when their holder is erased, so they are looked for anew. */
export function eraseNotes(fn: Func, notes: readonly VariableNote[]): void {
  const records = new Set(notes.map(({ record }) => record));
  for (const { holder, record } of notes) if (!record) holder.erase();
  for (const inst of fn.instructions()) {
    if (!inst.debugRecords.some((record) => records.has(record))) continue;
    inst.debugRecords = inst.debugRecords.filter((record) => !records.has(record));
    inst.touch();
  }
}

export function fieldOf(node: MetadataNode, name: string): MetadataField['value'] | undefined {
  return node.fields.find((field) => field.name === name)?.value;
}

/** A field that is another node. */
export function nodeOf(node: MetadataNode | undefined, name: string): MetadataNode | undefined {
  const value = node && fieldOf(node, name);
  return value && typeof value === 'object' && 'fields' in value ? value : undefined;
}

/** The bits of its variable that an expression stands for. */
export interface Fragment {
  readonly start: number;
  /** Undefined for all of them. */
  readonly bits?: number;
  /** The operations that name the variable's address space, as clang writes them for AMDGPU. */
  readonly addressSpace: readonly MetadataField[];
}

/** Undefined if the expression computes anything. */
export function fragmentOf({ fields }: MetadataNode): Fragment | undefined {
  const operations = fields.map(({ value }) => value);
  const namesSpace =
    operations[0] === 'DW_OP_constu' && operations[2] === 'DW_OP_swap' && operations[3] === 'DW_OP_xderef';
  const addressSpace = namesSpace ? fields.slice(0, 4) : [];
  const rest = operations.slice(addressSpace.length);
  if (rest.length === 0) return { start: 0, addressSpace };
  const isFragment = rest.length === 3 && (rest[0] === 'DW_OP_LLVM_fragment' || rest[0] === 'DW_OP_bit_piece');
  return isFragment ? { start: Number(rest[1]), bits: Number(rest[2]), addressSpace } : undefined;
}

/** Typedefs and qualifiers nest only a few deep, but bad metadata may form a circle. */
const MAX_TYPE_DEPTH = 32;

export function declaredBits(variable: MetadataNode): number | undefined {
  let type = nodeOf(variable, 'type');
  for (let depth = 0; type && depth < MAX_TYPE_DEPTH; depth++) {
    const size = fieldOf(type, 'size');
    if (typeof size === 'string' && Number(size) > 0) return Number(size);
    type = type.specialisation === 'DIDerivedType' ? nodeOf(type, 'baseType') : undefined;
  }
  return undefined;
}
