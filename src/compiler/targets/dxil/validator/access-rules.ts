// How code uses its resources: where handles come from, and what each kind of resource allows.

import { constantMember, isConstant, isUndefOrPoison } from '../../../ir/constants.ts';
import type { Value } from '../../../ir/value.ts';
import { RESOURCE_CLASSES, RESOURCE_SHAPES, type ResourceShape } from '../enumerations.ts';
import { asOperationCall, type OperationCall } from '../operation-calls.ts';
import { bindingOf, CBUFFER_ROW_BYTES, type Resource, type Shader } from '../shader.ts';
import type { Subject } from './problems.ts';

const WRITES = /^((Raw)?Buffer(Vector)?Store|TextureStore|Atomic|BufferUpdateCounter)/;
const FULL_MASK = 0xf;
/** A store writes x, xy, xyz or xyzw. */
const STORE_MASKS = [0x1, 0x3, 0x7, FULL_MASK];

/** The shapes of resource that each family of operations takes. */
const SHAPES: readonly (readonly [operations: RegExp, shapes: RegExp, description: string])[] = [
  [/^RawBuffer/, /^(Raw|Structured)Buffer$/, 'a raw or structured buffer'],
  [/^Buffer(Load|Store)$/, /^(Raw|Structured|Typed|T)Buffer$/, 'a buffer'],
  [/^BufferUpdateCounter$/, /^StructuredBuffer$/, 'a structured buffer'],
  [/^CBufferLoad/, /^CBuffer$/, 'a constant buffer'],
  [/^Texture(Load|Store)/, /^Texture\d/, 'a texture that is not a cube'],
  [/^(Sample|TextureGather)/, /^Texture(\dD|Cube)(Array)?$/, 'a texture that is not multisampled'],
];

export function checkAccesses(calls: readonly OperationCall[], subject: Subject): void {
  const counterSteps = new Map<Resource, number | undefined>();
  for (const call of calls) {
    checkNewHandle(call, subject);
    const handle = call.operand('handle', 'srv', 'uav');
    if (handle) checkHandle(call, handle, subject);
    const resource = resourceOf(handle, subject.shader);
    checkStoredValues(call, resource, subject);
    checkCoordinates(call, resource?.shape ?? annotatedShape(handle), subject);
    if (!resource) continue;
    const problem = accessProblem(call, resource);
    if (problem) subject.report(problem, call.inst);
    if (call.name !== 'BufferUpdateCounter') continue;
    if (counterSteps.has(resource) && counterSteps.get(resource) !== call.number('inc'))
      subject.report(`the counter of ${bindingOf(resource)} may go up or down, but not both`, call.inst);
    counterSteps.set(resource, call.number('inc'));
  }
}

function checkNewHandle(call: OperationCall, { shader, report }: Subject): void {
  if (call.name !== 'CreateHandle' && call.name !== 'CreateHandleFromBinding') return;
  const resource = resourceOf(call.inst, shader);
  const register = call.number('index');
  if (resource && register !== undefined) {
    if (register < resource.lowerBound || register - resource.lowerBound >= resource.count)
      report(`register ${register} is outside the resource at ${bindingOf(resource)}`, call.inst);
  } else if (resource && call.name === 'CreateHandle') {
    const type = resource.symbol?.type;
    if (type?.kind === 'pointer' && type.pointee?.kind !== 'array')
      report(`the resource at ${bindingOf(resource)} is no array, so its register must be a constant`, call.inst);
  } else if (call.name === 'CreateHandle') {
    const wanted = RESOURCE_CLASSES[call.number('resourceClass') ?? -1] ?? 'resource';
    report(`!dx.resources declares no ${wanted} with the id ${call.number('rangeId') ?? 'given here'}`, call.inst);
  }
}

function checkHandle({ name, inst }: OperationCall, handle: Value, { shader, report }: Subject): void {
  const isResource = handle.type.kind === 'struct' && handle.type.name === 'dx.types.Handle';
  if (!isResource || shader.stage === 'library' || asOperationCall(handle)) return;
  report(`the handle of this ${name} must come straight from the operation that makes or annotates it`, inst);
}

/** Undefined unless the handle comes straight from a binding, perhaps annotated. */
function resourceOf(handle: Value | undefined, { resources }: Shader): Resource | undefined {
  const last = asOperationCall(handle);
  const call = last?.name === 'AnnotateHandle' ? asOperationCall(last.operand('res')) : last;
  if (call?.name === 'CreateHandle') {
    const wanted = RESOURCE_CLASSES[call.number('resourceClass') ?? -1];
    return resources.find(({ resourceClass, id }) => resourceClass === wanted && id === call.number('rangeId'));
  }
  const range = call?.name === 'CreateHandleFromBinding' ? call.operand('bind') : undefined;
  if (!range || !isConstant(range)) return undefined;
  const [lowerBound, , space, code] = [0, 1, 2, 3].map((at) => {
    const field = constantMember(range, at);
    return field?.kind === 'int' ? Number(field.value) : -1;
  });
  return resources.find(
    (each) => each.resourceClass === RESOURCE_CLASSES[code] && each.space === space && each.lowerBound === lowerBound,
  );
}

function annotatedShape(handle: Value | undefined): ResourceShape | undefined {
  const properties = asOperationCall(handle)?.operand('props');
  const kind = properties && isConstant(properties) ? constantMember(properties, 0) : undefined;
  return kind?.kind === 'int' ? RESOURCE_SHAPES.at(Number(kind.value & 0xffn)) : undefined;
}

/**
 * A texture takes a coordinate for each axis, and then one for the layer, which does not change the level of detail.
 */
function checkCoordinates(call: OperationCall, shape: ResourceShape | undefined, { report }: Subject): void {
  if (!shape?.startsWith('Texture')) return;
  const prefix = call.name.startsWith('Atomic') ? 'offset' : 'coord';
  const axes = shape.includes('Cube') ? 3 : Number(shape.at('Texture'.length));
  const count = axes + Number(shape.endsWith('Array') && call.name !== 'CalculateLOD');
  for (let axis = 0; axis < count; axis++) {
    const coordinate = call.operand(`${prefix}${axis}`);
    if (coordinate && isUndefOrPoison(coordinate)) {
      return report(`coordinate ${'xyzw'[axis]} of this access to a ${shape} has not been given a value`, call.inst);
    }
  }
}

function checkStoredValues(call: OperationCall, resource: Resource | undefined, { report }: Subject): void {
  const { name, inst } = call;
  if (!call.operand('value0') || !call.operand('mask')) return;
  const mask = call.number('mask') ?? 0;
  const isTyped = name.startsWith('Texture') || resource?.shape === 'TypedBuffer';
  if (isTyped && mask !== FULL_MASK) return report('a store to a typed resource must write all four components', inst);
  if (!STORE_MASKS.includes(mask)) return report('the mask of a store must be a constant 1, 3, 7 or 15', inst);
  const odd = call.storedComponents().find(({ use, isWritten }) => isWritten === isUndefOrPoison(use.value));
  if (odd?.isWritten) report('this stores an undefined value to a UAV', inst);
  else if (odd) report('the components that the mask of a store leaves out must be undef', inst);
}

function accessProblem(call: OperationCall, resource: Resource): string | undefined {
  const { name } = call;
  const { shape, bytes = 0 } = resource;
  const place = bindingOf(resource);
  if (WRITES.test(name) && resource.resourceClass !== 'UAV')
    return 'this writes to a read-only resource; only a UAV can be written';
  const [, shapes, description] = SHAPES.find(([operations]) => operations.test(name)) ?? [];
  if (shapes && !shapes.test(shape)) return `${name} takes ${description}, and ${place} is a ${shape}`;
  if (name === 'BufferUpdateCounter' && !resource.hasCounter) return `${place} is declared without a counter`;

  const row = name === 'CBufferLoadLegacy' ? call.number('regIndex') : undefined;
  if (row !== undefined && bytes > 0 && (row | 0) * CBUFFER_ROW_BYTES >= bytes)
    return `row ${row} is past the end of ${place}, which has ${bytes} bytes`;

  const offset = /^(Raw)?Buffer/.test(name) ? call.operand('wot', 'coord1', 'elementOffset') : undefined;
  if (!offset || isUndefOrPoison(offset) !== (shape === 'StructuredBuffer')) return undefined;
  return shape === 'StructuredBuffer'
    ? 'a structured buffer needs an offset into its element as the second coordinate'
    : `a ${shape} has one coordinate, so the second must be undef`;
}
