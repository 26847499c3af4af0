/** How modern IR comes by a handle: from the variable of a declared resource, or from a call that binds it. */
import { declaredResources } from '../../../../compiler/ir/shader/metadata.ts';
import type { Value } from '../../../../compiler/ir/value.ts';
import { HANDLE_FROM_BINDING, HANDLE_FROM_HEAP } from '../../../../compiler/targets/dxil/lower/resources/bindings.ts';
import {
  HANDLE_FROM_IMPLICIT_BINDING,
  NON_UNIFORM_INDEX,
} from '../../../../compiler/targets/dxil/lower/resources/bindings.ts';
import {
  boundResources,
  heapResource,
  type BoundResource,
} from '../../../../compiler/targets/dxil/lower/resources/bound-resources.ts';
import type { Resource } from '../../../../compiler/targets/dxil/shader.ts';
import { defined } from '../../../../compiler/support/assert.ts';
import { evaluating, firstArgument, type Behaviour, type CallTable, type Site } from '../../behaviour.ts';
import type { Dispatch } from '../../dispatch.ts';
import { definedBits } from '../../wave.ts';
import { checkedRegister, fillVariable } from '../handles.ts';
import { callAt } from '../operation.ts';
import { viewInHeap, viewOfElement, type View } from '../views.ts';

const known = new WeakMap<Dispatch, readonly BoundResource[]>();

function resourcesHere(dispatch: Dispatch): readonly BoundResource[] {
  const resources = known.get(dispatch) ?? boundResources(dispatch.module);
  known.set(dispatch, resources);
  return resources;
}

/** A declared variable hands on its name to the symbol in DXIL's metadata. */
function isSame(here: BoundResource, settled: Resource): boolean {
  if (here.resourceClass !== settled.resourceClass || here.space !== settled.space) return false;
  if (here.register !== undefined || here.name === '') return here.lowerBound === settled.lowerBound;
  const { declaration } = here;
  const { symbol } = settled;
  return declaration && symbol?.kind === 'variable'
    ? declaration.variable.name === symbol.name
    : here.name === settled.name;
}

/**
 * The launch goes by the registers of the finished shader. A resource that is optimised away on the way there cannot
 * change the results, so the launch need not have it.
 */
function viewOf(dispatch: Dispatch, resource: BoundResource, index: number): View {
  const settled = dispatch.declared.find((each) => isSame(resource, each));
  const view = viewOfElement(resource, (settled ?? resource).lowerBound + index);
  if (settled) return view;
  return { ...view, binding: resource.register === undefined ? resource.name : view.binding, isOptional: true };
}

export function fillDeclaredVariables(dispatch: Dispatch): void {
  if (declaredResources(dispatch.module).length === 0) return;
  for (const resource of resourcesHere(dispatch)) {
    const variable = resource.declaration?.variable;
    if (variable) fillVariable(dispatch, variable, resource.count, (index) => viewOf(dispatch, resource, index));
  }
}

/** The handle that a binding call gives for an index. */
export function boundHandle(dispatch: Dispatch, call: Value, index: bigint): bigint {
  const resource = defined(
    resourcesHere(dispatch).find(({ calls }) => calls.some((each) => each === call)),
    "a binding's resource",
  );
  // A resource that is no array has no use for an index, as in the backend.
  const element = resource.count === 1 ? 0 : checkedRegister(index, 0, resource.count);
  return dispatch.views.numberOf(viewOf(dispatch, resource, element));
}

function bind({ inst, dispatch }: Site): Behaviour {
  return evaluating((args) => boundHandle(dispatch, inst, definedBits(args[3], "the resource's index")));
}

function bindInHeap(site: Site): Behaviour {
  const { shape, componentType, bytes, element, resourceClass } = heapResource(callAt(site));
  const usage = { shape, componentType, bytes, element, isWritable: resourceClass === 'UAV' };
  return evaluating(([index]) =>
    site.dispatch.views.numberOf(viewInHeap(definedBits(index, "the resource's index"), shape === 'Sampler', usage)),
  );
}

export const BINDING_CALLS: CallTable = {
  [HANDLE_FROM_BINDING]: bind,
  [HANDLE_FROM_IMPLICIT_BINDING]: bind,
  [NON_UNIFORM_INDEX]: firstArgument,
  [HANDLE_FROM_HEAP]: bindInHeap,
};
