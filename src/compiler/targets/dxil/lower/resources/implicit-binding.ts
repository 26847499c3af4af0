/**
 * Gives each resource that has no `register` the first free registers of its class and space, in declaration order.
 *
 * Only resources that the code still uses count, as in DXC, so this runs once dead code is gone.
 *
 * Upstream counterpart: `DXILResourceImplicitBinding`.
 */
import { Builder } from '../../../../ir/builder.ts';
import { callArguments, intrinsicName } from '../../../../ir/calls.ts';
import { i32Constant } from '../../../../ir/constants.ts';
import type { Module } from '../../../../ir/module.ts';
import { declaredResources, redeclareResources } from '../../../../ir/shader/metadata.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { InputError } from '../../../../support/diagnostics.ts';
import { REGISTER_LETTERS } from '../../enumerations.ts';
import { bindingOf, overlap } from '../../shader.ts';
import { refuse, removeUnusedIntrinsics } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { HANDLE_FROM_BINDING, HANDLE_FROM_IMPLICIT_BINDING, isBinding } from './bindings.ts';
import { boundResources, type BoundResource } from './bound-resources.ts';

export const dxilResourceImplicitBinding = loweringPass({
  name: 'dxil-resource-implicit-binding',
  summary: 'Choose registers for the resources that name none',
  explanation:
    'HLSL lets a resource leave out its `register(u0)`, but DXIL must say where each one is bound. This pass goes ' +
    'through such resources in the order of their declarations, and gives each the first gap that is large enough. ' +
    'A resource that nothing uses takes no register, so an edit to the code can move the others.',
  run: assignBindings,
});

function assignBindings(module: Module, context: PassContext): void {
  const resources = boundResources(module);
  for (const resource of resources) bindCalls(resource, context);
  removeUnusedIntrinsics(module, (name) => name === HANDLE_FROM_IMPLICIT_BINDING);

  const declarations = declaredResources(module);
  const kept = declarations.flatMap((declaration) => {
    const resource = resources.find((each) => each.declaration === declaration);
    if (resource) checkDeclared(resource, resources);
    else context.remark(`Removed ${declaration.name}, which nothing uses`, declaration.variable);
    return resource ? [{ ...declaration, register: resource.lowerBound }] : [];
  });
  const changes = kept.length < declarations.length || declarations.some(({ register }) => register === undefined);
  if (changes) redeclareResources(module, kept);
  for (const { variable } of declarations)
    if (!kept.some((each) => each.variable === variable)) module.remove(variable);
}

function bindCalls({ calls, name, resourceClass, lowerBound, space }: BoundResource, context: PassContext): void {
  const implicit = calls.filter((call) => intrinsicName(call) === HANDLE_FROM_IMPLICIT_BINDING);
  if (implicit.length === 0) return;
  const register = `${REGISTER_LETTERS[resourceClass]}${lowerBound}`;
  context.remark(`Bound ${name || 'a resource'} to ${register}, space ${space}`, implicit[0]);
  for (const call of implicit) {
    const args = [i32Constant(space), i32Constant(lowerBound), ...callArguments(call).slice(2)];
    const bound = Builder.before(call).intrinsic(HANDLE_FROM_BINDING, [call.type], call.type, args);
    bound.takeName(call);
    call.replaceWith(bound);
  }
}

function checkDeclared(resource: BoundResource, all: readonly BoundResource[]): void {
  const { name, declaration } = resource;
  const other = all.slice(0, all.indexOf(resource)).find((each) => overlap(each, resource));
  if (other) {
    const problem = `${name} at ${bindingOf(resource)} overlaps with ${other.name} at ${bindingOf(other)}`;
    throw new InputError(problem, declaration?.variable.origin.span);
  }
  for (const user of declaration?.variable.users() ?? []) {
    const problem = `${name} is a resource, so it can be read but not given to this ${user.opcode}`;
    if (!isBinding(user)) refuse(user, problem);
  }
}
