// Where the members that `!hlsl.cbs` lists lie in their constant buffers.

import type { Builder } from '../../../../ir/builder.ts';
import { alignTo, isPadding, type DataLayout } from '../../../../ir/data-layout.ts';
import type { GlobalVariable } from '../../../../ir/globals.ts';
import type { Metadata } from '../../../../ir/metadata.ts';
import type { Module } from '../../../../ir/module.ts';
import type { Type } from '../../../../ir/types.ts';
import { InputError } from '../../../../support/diagnostics.ts';
import { flattened } from '../memory/objects.ts';
import { constantOffset, divide, scaled, sum, type Offset } from '../memory/offsets.ts';
import { withoutLayouts } from './resource-metadata.ts';
import { CBUFFER_ROW_BYTES } from '../../shader.ts';
import { cbufferSize, isLayoutType, resourceType } from './bindings.ts';

export interface CBufferMember {
  readonly variable: GlobalVariable;
  /** The variable that holds the buffer's handle. */
  readonly buffer: GlobalVariable;
  /** In bytes. */
  readonly start: number;
  /** The type by which the code computes offsets into the variable. */
  readonly contents: Type;
  /** Whether those offsets count the padding between rows, as they do from LLVM 22 on. */
  readonly isPadded: boolean;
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
      return [{ variable, buffer, start: starts[at], contents, isPadded }];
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

/** Turns an offset into a member's variable into one into its buffer. */
export function offsetInBuffer(builder: Builder, { variable, start, isPadded }: CBufferMember, offset: Offset): Offset {
  const { layout } = builder.module;
  let passed = constantOffset(start);
  let [type, inside] = [variable.valueType, offset];
  while (!isPadded) {
    const plain = withoutLayouts(type);
    if (type.kind === 'array') {
      type = flattened(type).element;
      const [index, rest] = divide(builder, inside, layout.allocSize(withoutLayouts(type)) || 1);
      passed = sum(passed, scaled(index, alignTo(cbufferSize(type, layout), CBUFFER_ROW_BYTES)));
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
