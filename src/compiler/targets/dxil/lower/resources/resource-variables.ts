/**
 * Replaces each load from a declared resource's variable with a call that binds a handle, as clang would have made.
 * The call names the variable, which leads later passes to the declaration.
 *
 * No upstream counterpart: clang binds resources in their constructors.
 */
import { Builder } from '../../../../ir/builder.ts';
import { i32Constant } from '../../../../ir/constants.ts';
import type { Module } from '../../../../ir/module.ts';
import type { DeclaredResource } from '../../../../ir/shader/interface.ts';
import { declaredResources } from '../../../../ir/shader/metadata.ts';
import type { Use } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { counted } from '../../../../pass/wording.ts';
import { refuse, type Call } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { eraseUnusedPointer, flattened, objectsOf, type MemoryObject } from '../memory/objects.ts';
import { divide, isMultiple, offsetValue, placeOf } from '../memory/offsets.ts';
import { HANDLE_FROM_BINDING, HANDLE_FROM_IMPLICIT_BINDING, registerCount } from './bindings.ts';

export const dxilResourceVariables = loweringPass({
  name: 'dxil-resource-variables',
  summary: 'Make a handle wherever the variable of a resource is loaded',
  explanation:
    'The front end declares a texture or buffer as a variable that holds its handle, and an array of them as an ' +
    'array. There is no such memory: a handle is made from a range of registers and an index into it. This pass ' +
    'turns each address into that index. A resource without a register is numbered by its declaration for now.',
  run: bindVariables,
});

function bindVariables(module: Module, context: PassContext): void {
  const resources = declaredResources(module);
  if (resources.length === 0) return;
  const variables = new Set<MemoryObject>(resources.map(({ variable }) => variable));
  const objects = objectsOf(module, (object) => variables.has(object));
  for (const [order, resource] of resources.entries()) {
    const loads = (objects.get(resource.variable) ?? []).filter(({ user }) => user.opcode === 'load');
    const handles = loads.map((use) => bind(use, resource, order));
    if (handles.length > 0) context.remark(`Made ${counted(handles.length, 'handle')} to ${resource.name}`, ...handles);
  }
}

function bind({ user, value: pointer }: Use, resource: DeclaredResource, order: number): Call {
  const { variable, name, register, space } = resource;
  const builder = Builder.before(user);
  const { layout } = builder.module;
  const { element: type } = flattened(variable.valueType);
  const { base, offset } = placeOf(pointer, layout);
  if (user.type !== type || base !== variable || !isMultiple(offset, layout.allocSize(type))) {
    refuse(user, `this load does not give one of the handles in ${name}`);
  }
  const count = registerCount(variable);
  const index = offsetValue(builder, divide(builder, offset, layout.allocSize(type))[0]);
  if (index.kind === 'int' && index.value >= count) {
    refuse(user, `the index ${index.signed} is out of bounds for ${name}`);
  }
  const [intrinsic, ...range] =
    register === undefined ? [HANDLE_FROM_IMPLICIT_BINDING, order, space] : [HANDLE_FROM_BINDING, space, register];
  const args = [...[...range, count].map((number) => i32Constant(number)), index, variable];
  const handle = builder.intrinsic(intrinsic, [type], type, args, name);
  user.replaceWith(handle);
  eraseUnusedPointer(pointer);
  return handle;
}
