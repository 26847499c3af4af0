// Where the data that pointers lead to lies in constant buffers, whose rows differ from the IR's own layout.

import type { Builder } from '../../../../ir/builder.ts';
import { alignTo, isPadding, type DataLayout } from '../../../../ir/data-layout.ts';
import type { GlobalVariable } from '../../../../ir/globals.ts';
import type { Metadata } from '../../../../ir/metadata.ts';
import type { Module } from '../../../../ir/module.ts';
import type { Type } from '../../../../ir/types.ts';
import { InputError } from '../../../../support/diagnostics.ts';
import { flattened } from '../memory/objects.ts';
import { constantOffset, divide, divideByTerms, scaled, sum, type Offset } from '../memory/offsets.ts';
import { withoutLayouts } from './resource-metadata.ts';
import { CBUFFER_ROW_BYTES } from '../../shader.ts';
import { cbufferSize, isLayoutType, resourceType } from './bindings.ts';

/** A part of a constant buffer that code sees through a pointer. */
export interface ConstantData {
  /** With the layouts that place its members. */
  readonly type: Type;
  /** In bytes. */
  readonly start: number;
  /** The type by which the code computes offsets into it. */
  readonly contents: Type;
  /** Whether those offsets count the padding between rows, as they do from LLVM 22 on. */
  readonly isPadded: boolean;
}

/** One that `!hlsl.cbs` lists. */
export interface CBufferMember extends ConstantData {
  readonly variable: GlobalVariable;
  /** The variable that holds the buffer's handle. */
  readonly buffer: GlobalVariable;
}

/** What `getbasepointer` points to, given the type that the handle holds. */
export function wholeBuffer(type: Type): ConstantData {
  const isPadded = !isLayoutType(type);
  return { type, start: 0, contents: isPadded ? type : naturalType(type), isPadded };
}

export function cbufferMembers(module: Module): CBufferMember[] {
  return (module.namedMetadata.get('hlsl.cbs') ?? []).flatMap(({ operands }) => {
    const [buffer, ...variables] = operands.map(variableIn);
    const resource = buffer && resourceType(buffer.valueType);
    if (!buffer || resource?.shape !== 'CBuffer') {
      throw new InputError("each list in !hlsl.cbs must start with the variable of a constant buffer's handle");
    }
    const starts = memberStarts(resource.element, module.layout);
    const isPadded = !isLayoutType(resource.element);
    // An optimiser leaves null in place of a member that nothing reads.
    return variables.flatMap((variable, at) => {
      if (!variable) return [];
      if (at >= starts.length) {
        throw new InputError(`the type of @${buffer.name} has no place for @${variable.name}`, variable.origin.span);
      }
      const contents = isPadded ? variable.valueType : withoutLayouts(variable.valueType);
      return [{ variable, buffer, type: variable.valueType, start: starts[at], contents, isPadded }];
    });
  });
}

function variableIn(operand: Metadata | null): GlobalVariable | undefined {
  return operand?.kind === 'value' && operand.value.kind === 'variable' ? operand.value : undefined;
}

function memberStarts(type: Type, layout: DataLayout): readonly number[] {
  if (isLayoutType(type)) return type.integers.slice(1);
  if (type.kind !== 'struct') return [];
  return layout.structLayout(type).offsets.filter((_, at) => !isPadding(type.fields[at]));
}

const naturalTypes = new WeakMap<Type, Type>();

function naturalType(type: Type): Type {
  const natural = naturalTypes.get(type) ?? withoutLayouts(type);
  naturalTypes.set(type, natural);
  return natural;
}

/** Turns an offset into the data into one into its buffer. A variable offset may need a `builder`. */
export function offsetInBuffer(data: ConstantData, offset: Offset, layout: DataLayout, builder?: Builder): Offset {
  let passed = constantOffset(data.start);
  let [type, inside] = [data.type, offset];
  while (!data.isPadded) {
    const plain = naturalType(type);
    if (type.kind === 'array') {
      type = flattened(type).element;
      const [stride, rowStride] = [
        layout.allocSize(naturalType(type)),
        alignTo(cbufferSize(type, layout), CBUFFER_ROW_BYTES),
      ];
      if (stride === rowStride && !isLayoutType(type)) break;
      const [index, rest] =
        builder && !isLayoutType(type) ? divide(builder, inside, stride || 1) : divideByTerms(inside, stride || 1);
      passed = sum(passed, scaled(index, rowStride));
      inside = rest;
    } else if (isLayoutType(type) && type.types[0]?.kind === 'struct' && plain.kind === 'struct') {
      const { offsets } = layout.structLayout(plain);
      const field = offsets.findLastIndex((each) => each <= inside.constant);
      if (field < 0) break;
      passed = sum(passed, constantOffset(type.integers[field + 1]));
      inside = sum(inside, constantOffset(-offsets[field]));
      type = type.types[0].fields[field];
    } else {
      break;
    }
  }
  return sum(passed, inside);
}
