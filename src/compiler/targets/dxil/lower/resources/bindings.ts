// The resources of a module in modern IR: what each handle's type says, and where `handlefrombinding` binds it.

import { callArguments, intrinsicName } from '../../../../ir/calls.ts';
import { alignTo, type DataLayout } from '../../../../ir/data-layout.ts';
import type { GlobalVariable } from '../../../../ir/globals.ts';
import { I8, scalarOf, VOID, type TargetType, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { printType } from '../../../../text/print/types.ts';
import { COMPONENT_TYPES, RESOURCE_SHAPES } from '../../enumerations.ts';
import type { ComponentType, ResourceClass, ResourceShape } from '../../enumerations.ts';
import { CBUFFER_ROW_BYTES, UNBOUNDED } from '../../shader.ts';
import { checkSignature, refuse, type Call } from '../intrinsic-calls.ts';
import { flattened } from '../memory/objects.ts';

export const HANDLE_FROM_BINDING = 'llvm.dx.resource.handlefrombinding';
export const HANDLE_FROM_IMPLICIT_BINDING = 'llvm.dx.resource.handlefromimplicitbinding';
export const HANDLE_FROM_HEAP = 'llvm.dx.resource.handlefromheap';
export const GET_BASE_POINTER = 'llvm.dx.resource.getbasepointer';
export const GET_POINTER = 'llvm.dx.resource.getpointer';
export const NON_UNIFORM_INDEX = 'llvm.dx.resource.nonuniformindex';
export const UPDATE_COUNTER = 'llvm.dx.resource.updatecounter';

export interface ResourceType {
  readonly resourceClass: ResourceClass;
  readonly shape: ResourceShape;
  /** Void for a sampler. */
  readonly element: Type;
  /** Of a texture or typed buffer. */
  readonly componentType?: ComponentType;
  readonly isRasterizerOrdered?: boolean;
  /** Of a multisampled texture. */
  readonly samples?: number;
  /** 1 for a comparison sampler. */
  readonly samplerMode?: number;
}

/** Undefined for a type that is no resource handle. */
export function resourceType(handle: Type): ResourceType | undefined {
  if (handle.kind !== 'target') return undefined;
  const [element = VOID] = handle.types;
  const [writes, second, signed, dimension] = handle.integers;
  const view = { resourceClass: writes ? 'UAV' : 'SRV', element, isRasterizerOrdered: second === 1 } as const;
  const componentType = componentTypeOf(element, signed === 1);
  const shape = RESOURCE_SHAPES[dimension] ?? 'Invalid';
  switch (handle.name) {
    case 'dx.RawBuffer':
      return { ...view, shape: element === I8 || element === VOID ? 'RawBuffer' : 'StructuredBuffer' };
    case 'dx.TypedBuffer':
      return { ...view, shape: 'TypedBuffer', componentType };
    case 'dx.Texture':
      return { ...view, shape, componentType };
    case 'dx.MSTexture':
      return { ...view, shape, componentType, isRasterizerOrdered: false, samples: second };
    case 'dx.CBuffer':
      return { resourceClass: 'CBuffer', shape: 'CBuffer', element };
    case 'dx.TBuffer':
      return { resourceClass: 'SRV', shape: 'TBuffer', element, componentType: 'u32' };
    case 'dx.Sampler':
      return { resourceClass: 'Sampler', shape: 'Sampler', element, samplerMode: handle.integers[0] };
    default:
      return undefined;
  }
}

/** The type of the handle that a call makes or takes. */
export function resourceTypeAt(call: Call, handle: Type): ResourceType {
  return resourceType(handle) ?? refuse(call, `${printType(handle)} is no resource type that DXIL has`);
}

function componentTypeOf(element: Type, isSigned: boolean): ComponentType {
  const scalar = scalarOf(element);
  if (scalar.kind !== 'int' && scalar.kind !== 'float') return 'invalid';
  const letter = scalar.kind === 'float' ? 'f' : isSigned || scalar.bits === 1 ? 'i' : 'u';
  return COMPONENT_TYPES.find((name) => name === `${letter}${scalar.bits}`) ?? 'invalid';
}

/** `target("dx.Layout", %struct, size, offsets…)`, by which LLVM 21 places the members of a constant buffer. */
export function isLayoutType(type: Type): type is TargetType {
  return type.kind === 'target' && type.name === 'dx.Layout';
}

/** The bytes that a value takes in a constant buffer, where each element of an array starts a row. */
export function cbufferSize(type: Type, layout: DataLayout): number {
  if (isLayoutType(type)) return type.integers[0];
  if (type.kind === 'struct') return type.fields.reduce((sum, field) => sum + cbufferSize(field, layout), 0);
  if (type.kind !== 'array') return layout.storeSize(type);
  const element = cbufferSize(type.element, layout);
  return Math.max(0, alignTo(element, CBUFFER_ROW_BYTES) * (type.length - 1) + element);
}

export function isBinding(value: Value): value is Call {
  return [HANDLE_FROM_BINDING, HANDLE_FROM_IMPLICIT_BINDING, HANDLE_FROM_HEAP].includes(intrinsicName(value) ?? '');
}

/** The arguments of `handlefrombinding`. In `handlefromimplicitbinding`, an order and the space come first. */
export interface Binding {
  readonly space: number;
  readonly lowerBound: number;
  readonly count: number;
  readonly index: Value;
  /** LLVM 22 has no such argument, and marks the index instead. */
  readonly nonUniform: Value | undefined;
  readonly name: Value | undefined;
}

/** A descriptor heap counts as one unbounded array. A second argument makes its resource globally coherent. */
export function readBinding(call: Call): Binding {
  if (intrinsicName(call) === HANDLE_FROM_HEAP) {
    checkSignature(call, 'handle i32', 'handle i32 i1');
    const [index] = callArguments(call);
    return { space: 0, lowerBound: 0, count: UNBOUNDED, index, nonUniform: undefined, name: undefined };
  }
  const signature = 'handle i32 i32 i32 i32';
  checkSignature(call, `${signature} i1 pointer`, `${signature} pointer`, `${signature} i1`);
  const args = callArguments(call);
  const [space, lowerBound, count] = args
    .slice(0, 3)
    .map((each) => (each.kind === 'int' ? Number(each.value) : refuse(call, "a resource's binding must be constant")));
  const [nonUniform, name] = ['int', 'pointer'].map((kind) => args.slice(4).find(({ type }) => type.kind === kind));
  return { space, lowerBound, count, index: args[3], nonUniform, name };
}

/** How many registers the variable of a declared resource stands for. */
export function registerCount({ valueType }: GlobalVariable): number {
  return flattened(valueType).length || UNBOUNDED;
}

/** `handles`, and the phis and selects that may yield one of them. */
export function copiesOf(handles: readonly Value[]): Set<Value> {
  const copies = new Set(handles);
  for (const copy of copies) {
    for (const user of copy.users()) if (user.opcode === 'phi' || user.opcode === 'select') copies.add(user);
  }
  return copies;
}
