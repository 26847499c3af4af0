// Lowers `handlefrombinding` to the operations that make a `%dx.types.Handle`.

import { reachableFrom } from '../../../../graph/orders.ts';
import { underlyingObject } from '../../../../ir/addressing.ts';
import { intrinsicName } from '../../../../ir/calls.ts';
import { aggregateConstant, boolConstant, i32Constant, intConstant, type Constant } from '../../../../ir/constants.ts';
import type { DataLayout } from '../../../../ir/data-layout.ts';
import { globalsUsedBy } from '../../../../ir/global-references.ts';
import type { Global } from '../../../../ir/globals.ts';
import type { Module } from '../../../../ir/module.ts';
import { I8, memberCount } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { COMPONENT_TYPES, REGISTER_LETTERS, RESOURCE_CLASSES, RESOURCE_SHAPES } from '../../enumerations.ts';
import { UNBOUNDED } from '../../shader.ts';
import { callsOfIntrinsic, folded, refuse, type Call } from '../intrinsic-calls.ts';
import { dxilStruct, handleType, OperationBuilder } from '../intrinsics/operation-builder.ts';
import { copiesOf, HANDLE_FROM_HEAP, NON_UNIFORM_INDEX, readBinding } from './bindings.ts';
import { boundResources, heapResource, type BoundResource, type ResourceTraits } from './bound-resources.ts';

/** From shader model 6.6 on, a handle carries its own description instead of pointing into `!dx.resources`. */
const ANNOTATED_HANDLES_MINOR = 6;

export function lowerHandles(module: Module, context: PassContext): void {
  const helpers = new Set<Global>();
  const handles: Value[] = [];
  for (const resource of boundResources(module)) {
    for (const call of resource.calls) {
      const { name } = readBinding(call);
      if (name?.kind === 'variable') helpers.add(name);
      for (const home of removeStoresToGlobals(call)) helpers.add(home);
      const handle = createHandle(new OperationBuilder(call), resource);
      call.replaceWith(handle);
      handles.push(handle);
      const register = `${REGISTER_LETTERS[resource.resourceClass]}${resource.lowerBound}`;
      context.remark(`Made a handle to the ${resource.shape} at ${register}, space ${resource.space}`, handle);
    }
  }
  for (const call of callsOfIntrinsic(module, HANDLE_FROM_HEAP)) {
    const handle = createHeapHandle(new OperationBuilder(call), heapResource(call));
    call.replaceWith(handle);
    handles.push(handle);
    context.remark('Made a handle to an entry of a descriptor heap', handle);
  }
  const copies = copiesOf(handles);
  for (const handle of copies) handle.type = handleType(module);
  for (const handle of copies) checkUsers(handle);
  for (const global of module.globals()) for (const used of globalsUsedBy(global)) helpers.delete(used);
  for (const helper of helpers) module.remove(helper);
}

/** Clang keeps each handle in a global. Returns those globals. */
function removeStoresToGlobals(call: Call): Global[] {
  return call.users().flatMap((user) => {
    const home = user.opcode === 'store' ? underlyingObject(user.operand(1)) : undefined;
    if (home?.kind !== 'variable') return [];
    user.erase();
    return [home];
  });
}

function checkUsers(handle: Value): void {
  for (const user of handle.users()) {
    const isChoice =
      ['phi', 'select'].includes(user.opcode) && user.operands().every(({ type }) => type.kind !== 'target');
    const isHandleOperation = user.is('call') && /^(llvm\.dx\.(resource|barrier)|dx\.op)\./.test(calleeName(user));
    if (!isChoice && !isHandleOperation) {
      refuse(user, `DXIL cannot pass a resource handle to this ${user.opcode}: inline calls and run sroa first`);
    }
  }
}

function calleeName(call: Call): string {
  const callee = call.operand(0);
  return callee.kind === 'function' ? callee.name : '';
}

function createHandle(out: OperationBuilder, resource: BoundResource): Call {
  const { call, module } = out;
  const { lowerBound, count, space } = resource;
  const { index, nonUniform = boolConstant(count > 1 && isMarkedNonUniform(index)) } = readBinding(call);
  const element = count === 1 && index.kind !== 'int' ? i32Constant(0) : index;
  const register = lowerBound === 0 ? element : folded(out.builder.binary('add', element, i32Constant(lowerBound)));
  const resourceClass = intConstant(I8, RESOURCE_CLASSES.indexOf(resource.resourceClass));
  const type = handleType(module);
  if (out.minor < ANNOTATED_HANDLES_MINOR) {
    const operands = [resourceClass, i32Constant(resource.id), register, nonUniform];
    return out.emit('CreateHandle', undefined, type, operands, call.name);
  }
  const upperBound = count === UNBOUNDED ? UNBOUNDED : lowerBound + count - 1;
  const range = structConstant(module, 'ResBind', [...[lowerBound, upperBound, space].map(i32Constant), resourceClass]);
  const bound = out.emit('CreateHandleFromBinding', undefined, type, [range, register, nonUniform], call.name);
  return annotate(out, bound, resource);
}

function createHeapHandle(out: OperationBuilder, resource: ResourceTraits): Call {
  const { index } = readBinding(out.call);
  const operands = [index, ...[resource.shape === 'Sampler', isMarkedNonUniform(index)].map(boolConstant)];
  const bare = out.emit('CreateHandleFromHeap', undefined, handleType(out.module), operands, out.call.name);
  return annotate(out, bare, resource);
}

function annotate(out: OperationBuilder, handle: Call, resource: ResourceTraits): Call {
  const { call, module } = out;
  const words = [kindWord(resource, module.layout), detailWord(resource)];
  const properties = structConstant(module, 'ResourceProperties', words.map(i32Constant));
  return out.emit('AnnotateHandle', undefined, handle.type, [handle, properties], call.name && `${call.name}_annot`);
}

function isMarkedNonUniform(index: Value): boolean {
  const inputs = reachableFrom([index], (value) =>
    value.kind === 'instruction' ? value.operands().filter(({ type }) => type.kind === 'int') : [],
  );
  return [...inputs].some((input) => intrinsicName(input) === NON_UNIFORM_INDEX);
}

function structConstant(module: Module, name: string, members: readonly Constant[]): Constant {
  const fields = members.map(({ type }) => type);
  return aggregateConstant(dxilStruct(module, name, fields), members);
}

/** The first word of a handle's properties: the shape, an alignment from bit 8, and flags from bit 12. */
function kindWord(resource: ResourceTraits, layout: DataLayout): number {
  const { shape, element } = resource;
  const align = shape === 'StructuredBuffer' && element.kind === 'struct' ? layout.abiAlign(element) : 1;
  return (
    RESOURCE_SHAPES.indexOf(shape) |
    (Math.log2(align) << 8) |
    (Number(resource.resourceClass === 'UAV') << 12) |
    (Number(resource.isRasterizerOrdered ?? false) << 13) |
    (Number(resource.isGloballyCoherent ?? false) << 14) |
    (Number(resource.hasCounter || resource.samplerMode === 1) << 15)
  );
}

/** The second word: a size, or a byte each for the type of the components, their number and the samples. */
function detailWord({ bytes, element, componentType, samples = 0 }: ResourceTraits): number {
  if (bytes !== undefined) return bytes;
  if (!componentType) return 0;
  return COMPONENT_TYPES.indexOf(componentType) | ((memberCount(element) || 1) << 8) | (samples << 16);
}
