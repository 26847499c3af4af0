// The resources that a module in modern IR uses, each with the registers that it has or is due.

import { callArguments, intrinsicName } from '../../../../ir/calls.ts';
import { TRUE } from '../../../../ir/constants.ts';
import type { DataLayout } from '../../../../ir/data-layout.ts';
import { globalsUsedBy } from '../../../../ir/global-references.ts';
import type { Module } from '../../../../ir/module.ts';
import type { DeclaredResource } from '../../../../ir/shader/interface.ts';
import { declaredResources } from '../../../../ir/shader/metadata.ts';
import { I64 } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { InputError } from '../../../../support/diagnostics.ts';
import { COMPONENT_TYPES, RESOURCE_CLASSES, type ComponentType } from '../../enumerations.ts';
import { UNBOUNDED, withDescriptor, type Resource } from '../../shader.ts';
import { callsOfIntrinsic, refuse, type Call } from '../intrinsic-calls.ts';
import { flattened } from '../memory/objects.ts';
import { cbufferSize, copiesOf, HANDLE_FROM_BINDING, HANDLE_FROM_IMPLICIT_BINDING } from './bindings.ts';
import { readBinding, registerCount, resourceType, resourceTypeAt, UPDATE_COUNTER } from './bindings.ts';
import type { ResourceType } from './bindings.ts';

/** All that is known of a resource but where it is. */
export type ResourceTraits = ResourceType &
  Pick<Resource, 'bytes' | 'hasCounter' | 'usesAtomic64' | 'isGloballyCoherent'>;

export interface BoundResource extends ResourceType, Omit<Resource, 'element'> {
  /** The calls that make handles to it. */
  readonly calls: readonly Call[];
  /** Clang's resources have none. */
  readonly declaration: DeclaredResource | undefined;
  /** Its `lowerBound`, if the module states that. */
  readonly register: number | undefined;
}

/** A resource that may still lack its register. Those that do are served in `order`. */
interface Request extends Omit<BoundResource, 'id' | 'lowerBound'> {
  readonly order: number;
}

type Range = Pick<Resource, 'resourceClass' | 'space' | 'lowerBound' | 'count'>;

/** In the order that gives them their ids: by class, space and register. */
export function boundResources(module: Module): BoundResource[] {
  const requests = requestsOf(module);
  const resources = requests.flatMap((request) =>
    request.register === undefined ? [] : [{ ...request, lowerBound: request.register }],
  );
  // DXC takes a texture buffer for a constant buffer until all other resources are listed.
  const isLate = ({ shape }: Request): number => Number(shape === 'TBuffer');
  const open = requests.filter(({ register }) => register === undefined);
  for (const request of open.sort((a, b) => isLate(a) - isLate(b) || a.order - b.order)) {
    resources.push({ ...request, lowerBound: firstGap(resources, request) ?? refuseUnplaced(request) });
  }
  resources.sort((a, b) => a.space - b.space || a.lowerBound - b.lowerBound || a.count - b.count);
  return RESOURCE_CLASSES.flatMap((wanted) =>
    resources
      .filter(({ resourceClass }) => resourceClass === wanted)
      .map((resource, id) => withDescriptor(module, { ...resource, id })),
  );
}

function requestsOf(module: Module): Request[] {
  const declarations = declaredResources(module);
  const declared = new Map(declarations.map(({ variable }): [Value | undefined, Call[]] => [variable, []]));
  const others = new Map<string, Call[]>();
  for (const intrinsic of [HANDLE_FROM_BINDING, HANDLE_FROM_IMPLICIT_BINDING]) {
    for (const call of callsOfIntrinsic(module, intrinsic)) {
      const { space, lowerBound, count, name } = readBinding(call);
      const key = intrinsic === HANDLE_FROM_BINDING ? [call.type.key, space, lowerBound, count].join() : `${space}`;
      if (!declared.has(name) && !others.has(key)) others.set(key, []);
      (declared.get(name) ?? others.get(key))?.push(call);
    }
  }
  // A constant address is no use of its variable.
  const mayHide = declarations.some(({ variable }) => !variable.hasUses && variable.valueType.kind === 'array');
  const mentioned = new Set(mayHide ? module.definitions().flatMap((fn) => [...globalsUsedBy(fn)]) : []);
  return [
    ...declarations.flatMap((declaration, order) => {
      const { variable } = declaration;
      const isUsed = variable.hasUses || mentioned.has(variable);
      return isUsed ? [{ ...declaredRequest(declaration, declared.get(variable) ?? []), order }] : [];
    }),
    ...[...others.values()].map(clangRequest),
  ];
}

function declaredRequest(declaration: DeclaredResource, calls: readonly Call[]): Omit<Request, 'order'> {
  const { variable, name, register, space, normalisation, isGloballyCoherent } = declaration;
  const type = resourceType(flattened(variable.valueType).element);
  if (!type)
    throw new InputError(`@${variable.name} is declared as a resource but holds no handle`, variable.origin.span);
  const traits = traitsOf(type, calls, variable.module.layout);
  return {
    ...traits,
    componentType: storedComponent(type.componentType, normalisation),
    hasCounter: traits.hasCounter || declaration.hasCounter === true,
    isGloballyCoherent,
    name,
    space,
    register,
    calls,
    declaration,
    symbol: variable,
    count: registerCount(variable),
  };
}

function clangRequest(calls: readonly Call[]): Request {
  const [call] = calls;
  const { space: first, lowerBound: second, count, name } = readBinding(call);
  const place =
    intrinsicName(call) === HANDLE_FROM_BINDING
      ? { order: 0, space: first, register: second }
      : { order: first, space: second, register: undefined };
  const traits = traitsOf(resourceTypeAt(call, call.type), calls, call.function.module.layout);
  return { ...traits, ...place, name: stringAt(name), count, calls, symbol: undefined, declaration: undefined };
}

/** Of the resource that a call of `handlefromheap` leads to. */
export function heapResource(call: Call): ResourceTraits {
  const type = resourceTypeAt(call, call.type);
  return {
    ...traitsOf(type, [call], call.function.module.layout),
    componentType: storedComponent(type.componentType, undefined),
    isGloballyCoherent: callArguments(call).at(1) === TRUE,
  };
}

function traitsOf(type: ResourceType, calls: readonly Call[], layout: DataLayout): ResourceTraits {
  const { shape, element } = type;
  const users = [...copiesOf(calls)].flatMap((handle) => handle.users());
  const isInRows = shape === 'CBuffer' || shape === 'TBuffer';
  return {
    ...type,
    bytes:
      shape === 'StructuredBuffer' ? layout.allocSize(element) : isInRows ? cbufferSize(element, layout) : undefined,
    hasCounter: users.some((user) => intrinsicName(user) === UPDATE_COUNTER),
    usesAtomic64: users.some((user) => user.type === I64 && intrinsicName(user)?.includes('.atomic.')),
  };
}

/** No format has 64-bit channels, so such values lie in pairs of words. */
function storedComponent(
  type: ComponentType | undefined,
  normalisation: DeclaredResource['normalisation'],
): ComponentType | undefined {
  if (type?.endsWith('64')) return 'u32';
  return COMPONENT_TYPES.find((name) => name === `${normalisation}_${type}`) ?? type;
}

function firstGap(taken: readonly Range[], { resourceClass, space, count }: Request): number | undefined {
  const rivals = taken.filter((each) => each.resourceClass === resourceClass && each.space === space);
  let start = 0;
  for (const rival of rivals.toSorted((a, b) => a.lowerBound - b.lowerBound)) {
    if (count !== UNBOUNDED && start + count <= rival.lowerBound) return start;
    start = Math.max(start, rival.count === UNBOUNDED ? Infinity : rival.lowerBound + rival.count);
  }
  return start + (count === UNBOUNDED ? 0 : count - 1) <= UNBOUNDED ? start : undefined;
}

function refuseUnplaced({ declaration, calls, name, space }: Request): never {
  if (!declaration) refuse(calls[0], 'resource cannot be allocated: its space has no gap so large');
  const problem = `${name} could not be allocated: space ${space} has no gap so large; give it another space`;
  throw new InputError(problem, declaration.variable.origin.span);
}

function stringAt(pointer: Value | undefined): string {
  if (pointer?.kind !== 'variable' || pointer.initializer?.kind !== 'aggregate') return '';
  const codes = pointer.initializer.elements.map((byte) => (byte.kind === 'int' ? Number(byte.value) : 0));
  return codes.map((code) => (code === 0 ? '' : String.fromCharCode(code))).join('');
}
