/** The ways in which a shader comes by a handle. */
import { members } from '../../../compiler/ir/fold/datum.ts';
import type { GlobalVariable } from '../../../compiler/ir/globals.ts';
import { COMPONENT_TYPES, RESOURCE_CLASSES, RESOURCE_SHAPES } from '../../../compiler/targets/dxil/enumerations.ts';
import type { Resource } from '../../../compiler/targets/dxil/shader.ts';
import { Trap } from '../../launch/run-error.ts';
import { evaluating, type Behaviour } from '../behaviour.ts';
import type { Dispatch } from '../dispatch.ts';
import { definedBits } from '../wave.ts';
import { immediate, malformed, selected, type OperationSite, type OperationTable } from './operation.ts';
import { bindingName, viewInHeap, viewOfElement, type Usage, type View } from './views.ts';
import { flattened } from '../../../compiler/targets/dxil/lower/memory/objects.ts';

/** A view's number must fit the narrowest scalar that a resource's type may start with. */
const VIEW_NUMBER_BYTES = 2;

/** How many elements of an unbounded array a global variable has room for. */
const MAX_ARRAY_ELEMENTS = 1024;

export function checkedRegister(index: bigint, lowerBound: number, count: number): number {
  const register = Number(index);
  if (register >= lowerBound && register < lowerBound + count) return register;
  const element = (register - lowerBound) | 0;
  throw new Trap('out-of-bounds', `out of bounds: element ${element} of an array of ${count} resources`);
}

function createHandle(site: OperationSite): Behaviour {
  const { views, declared } = site.dispatch;
  const [resourceClass, id] = [selected(site, 0, RESOURCE_CLASSES), immediate(site, 1)];
  const resource = declared.find((each) => each.resourceClass === resourceClass && each.id === id);
  if (!resource) throw new Trap('unsupported', `!dx.resources declares no ${resourceClass} with the id ${id}`);
  return evaluating((operands) => {
    const index = definedBits(operands[2], "the resource's index");
    return [views.numberOf(viewOfElement(resource, checkedRegister(index, resource.lowerBound, resource.count)))];
  });
}

function createHandleFromBinding({ dispatch: { views, declared } }: OperationSite): Behaviour {
  return evaluating(([range, index]) => {
    const [lower, upper, space, classCode] = members(range).map((field) => Number(definedBits(field, 'the binding')));
    const resourceClass = RESOURCE_CLASSES.at(classCode);
    if (!resourceClass) throw malformed(`there is no resource class ${classCode}`);
    const register = checkedRegister(definedBits(index, "the resource's index"), lower, upper - lower + 1);
    const listed = declared.find(
      (each) => each.resourceClass === resourceClass && each.space === space && each.lowerBound === lower,
    );
    const binding = bindingName(listed ?? { resourceClass, space, lowerBound: lower }, register);
    return [views.numberOf({ binding, isOptional: upper > lower, usage: undefined })];
  });
}

function createHandleFromHeap(site: OperationSite): Behaviour {
  const [{ views }, isSampler] = [site.dispatch, immediate(site, 1) !== 0];
  return evaluating(([index]) => [
    views.numberOf(viewInHeap(definedBits(index, "the resource's index"), isSampler, undefined)),
  ]);
}

const WRITABLE = 1 << 12;

/** The low byte of the first word is the shape. The second holds a size, or a component type in its low byte. */
function annotatedUsage([kind, detail]: readonly number[]): Usage {
  const shape = RESOURCE_SHAPES.at(kind & 0xff) ?? 'Invalid';
  const isWritable = (kind & WRITABLE) !== 0;
  const hasFormat = shape === 'TypedBuffer' || shape.startsWith('Texture');
  return { shape, isWritable, ...(hasFormat ? { componentType: COMPONENT_TYPES[detail & 0xff] } : { bytes: detail }) };
}

function annotateHandle({ dispatch: { views } }: OperationSite): Behaviour {
  return evaluating(([handle, properties]) => {
    const view = views.find(handle);
    const words = members(properties).map((word) => Number(definedBits(word, "the resource's properties")));
    return view ? [views.numberOf({ ...view, usage: annotatedUsage(words) })] : handle;
  });
}

function createHandleForLib({ dispatch: { views } }: OperationSite): Behaviour {
  return evaluating(([value]) => {
    const view = views.find(value);
    return [view ? views.numberOf(view) : 0n];
  });
}

function variableOf({ symbol, name }: Resource, { module }: Dispatch): GlobalVariable | undefined {
  const named = symbol?.kind === 'expression' ? symbol.operands[0] : symbol;
  // Metadata from a later step has lost the symbol. It has the name, which the symbol holds as C++ mangles it.
  const mangled = `\u0001?${name.split('::').reverse().join('@')}@@`;
  const variable =
    module.find(named?.kind === 'variable' ? named.name : name) ??
    [...module.variables].find((each) => each.name.startsWith(mangled));
  return variable?.kind === 'variable' && !variable.initializer ? variable : undefined;
}

/**
 * In libraries, and in DXC's steps before it assigns registers, a resource is a global variable whose loaded value goes
 * to `createHandleForLib`. Each element of such a variable is made to start with the number of its view.
 */
export function fillResourceVariables(dispatch: Dispatch): void {
  for (const resource of dispatch.declared) {
    const variable = variableOf(resource, dispatch);
    const viewAt = (index: number): View => viewOfElement(resource, resource.lowerBound + index);
    if (variable && flattened(variable.valueType).element.kind !== 'target') {
      fillVariable(dispatch, variable, resource.count, viewAt);
    }
  }
}

export function fillVariable(
  dispatch: Dispatch,
  variable: GlobalVariable,
  length: number,
  viewAt: (index: number) => View,
): void {
  const { layout, views, spaces, globals } = dispatch;
  const stride = Math.max(layout.allocSize(flattened(variable.valueType).element), VIEW_NUMBER_BYTES);
  const count = Math.min(length, MAX_ARRAY_ELEMENTS);
  const region = spaces.global.allocate(`@${variable.name}`, stride * count, { zeroed: true });
  for (let index = 0; index < count; index++) {
    region.writeBits(index * stride, VIEW_NUMBER_BYTES, views.numberOf(viewAt(index)));
  }
  globals.place(variable, region);
}

export const HANDLE_OPERATIONS: OperationTable = {
  CreateHandle: createHandle,
  CreateHandleFromBinding: createHandleFromBinding,
  CreateHandleForLib: createHandleForLib,
  AnnotateHandle: annotateHandle,
  CreateHandleFromHeap: createHandleFromHeap,
};
