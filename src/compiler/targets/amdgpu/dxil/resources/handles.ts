/**
 * Where descriptors are. A handle becomes the address of one, and each access loads what it needs from there.
 *
 * A kernel has an argument for each resource, and a graphics shader has the same entries one after another in a table.
 * The module's driver interface lists them. An entry is the descriptor itself or, for an array or a heap, a pointer to
 * them.
 */
import { constantMember, isConstant, poisonConstant } from '../../../../ir/constants.ts';
import type { Term } from '../../../../ir/formula.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { tupleMetadata } from '../../../../ir/metadata.ts';
import { recordInterface, type Binding } from '../../../../ir/shader/driver-interface.ts';
import { arrayType, I32, I8, pointerType, vectorType, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { defined } from '../../../../support/assert.ts';
import * as dxil from '../../../dxil/enumerations.ts';
import { UNBOUNDED, type Resource } from '../../../dxil/shader.ts';
import { AddressSpace } from '../../address-spaces.ts';
import { prependArguments, scalarParameter, type Parameter } from '../entry-arguments.ts';
import type { GcnSite, Job, Lowerings, OperationCall } from '../lowering.ts';

/** What an access must know about its resource. */
export type View = Pick<Resource, 'resourceClass' | 'shape' | 'componentType' | 'isGloballyCoherent'>;

export const TABLE_POINTER = pointerType(AddressSpace.constant);
export const BUFFER_DESCRIPTOR = vectorType(I32, 4);
export const IMAGE_DESCRIPTOR = vectorType(I32, 8);
/** A buffer's counter has a descriptor of its own, straight after the buffer's. */
export const COUNTER_OFFSET = 16;

/** An entry of a table, or an argument of a kernel. */
export interface Entry {
  readonly name: string;
  /** Of each descriptor, with that of its counter. */
  readonly bytes: number;
  readonly isArray: boolean;
}

const RESOURCE_HEAP: Entry = { name: 'resource.heap', bytes: 32, isArray: true };
const SAMPLER_HEAP: Entry = { name: 'sampler.heap', bytes: 16, isArray: true };
const ENTRY_ALIGNMENT = 16;
const INVARIANT = tupleMetadata([]);

/** Bits of the first word of `AnnotateHandle`'s properties. */
const WRITABLE = 1 << 12;
const GLOBALLY_COHERENT = 1 << 14;
const HAS_COUNTER = 1 << 15;

export function isTexture({ shape }: Pick<View, 'shape'>): boolean {
  return shape.includes('Texture');
}

const KINDS: Partial<Record<dxil.ResourceShape, Binding['kind']>> = {
  StructuredBuffer: 'structured',
  TypedBuffer: 'typed',
  TBuffer: 'tbuffer',
  Sampler: 'sampler',
};

type Described = Pick<Resource, 'resourceClass' | 'shape' | 'componentType' | 'bytes' | 'hasCounter'>;

function bindingOf(resource: Described & Pick<Resource, 'lowerBound' | 'space' | 'count' | 'descriptor'>): Binding {
  const { shape, count } = resource;
  const kind = isTexture(resource) ? 'texture' : (KINDS[shape] ?? 'raw');
  return {
    class: dxil.REGISTER_LETTERS[resource.resourceClass],
    register: resource.lowerBound,
    space: resource.space || undefined,
    count: count === 1 ? undefined : count === UNBOUNDED ? 0 : count,
    kind,
    stride: kind === 'structured' ? resource.bytes : undefined,
    component: kind === 'typed' || kind === 'texture' ? resource.componentType : undefined,
    counter: resource.hasCounter ? 1 : undefined,
    descriptor: resource.descriptor,
  };
}

/** Names read like `t0.raw`, `u1.space2.structured` and `t4.texture`. */
function entryFor(resource: Resource): Entry {
  const binding = bindingOf(resource);
  const { register, space, kind, counter, count } = binding;
  const name = [`${binding.class}${register}`, space && `space${space}`, kind].filter(Boolean).join('.');
  return { name, bytes: kind === 'texture' || counter ? 32 : 16, isArray: count !== undefined };
}

/** A driver needs them for the strides and formats of the heap's descriptors. */
function heapViews(calls: readonly OperationCall[]): Binding[] {
  const annotations = calls.filter(({ operation }) => operation.name === 'AnnotateHandle');
  const views = calls
    .filter(({ operation }) => operation.name === 'CreateHandleFromHeap')
    .flatMap((call) => {
      const { value: index } = call.operand('index');
      const place =
        index.kind === 'int' ? { lowerBound: Number(index.value), count: 1 } : { lowerBound: 0, count: UNBOUNDED };
      const handles = new Set<Value>([call.inst]);
      for (const handle of handles) for (const user of handle.users()) if (mergesHandles(user)) handles.add(user);
      const uses = annotations.filter((annotation) => handles.has(annotation.operand('res').value)).map(annotatedView);
      const shape = heapOf(call) === SAMPLER_HEAP ? 'Sampler' : 'RawBuffer';
      const unused: Described = { resourceClass: 'SRV', shape, hasCounter: false };
      return (uses.length > 0 ? uses : [unused]).map((view) => bindingOf({ ...view, ...place, space: 0 }));
    });
  return [...new Map(views.map((view) => [JSON.stringify(view), view])).values()];
}

/** Descriptors do not change while a shader runs. */
export function loadFromTable(site: GcnSite, type: Type, table: Term, offset: Term | number = 0): Term {
  return markInvariant(site.term(site.builder.load(type, offsetBy(site, table, offset).value, '', 4)));
}

export function markInvariant(load: Term): Term {
  if (load.value.kind === 'instruction') load.value.setAttachment('invariant.load', INVARIANT);
  return load;
}

function offsetBy(site: GcnSite, pointer: Term, bytes: Term | number): Term {
  const { value } = typeof bytes === 'number' ? site.i32(bytes) : bytes;
  return value === site.i32(0).value ? pointer : site.term(site.builder.gep(I8, pointer.value, [value]));
}

/** The entry point's arguments for its resources. */
export class Bindings {
  private readonly places = new Map<string, { readonly base: Value; readonly offset: number }>();
  private readonly isKernel: boolean;

  constructor({ shader, entry, context }: Job, calls: readonly OperationCall[]) {
    const heaps = calls.filter(({ operation }) => operation.name === 'CreateHandleFromHeap').map(heapOf);
    const entries = [
      ...shader.resources.map(entryFor),
      ...[RESOURCE_HEAP, SAMPLER_HEAP].filter((heap) => heaps.includes(heap)),
    ];
    recordInterface(entry.module, { bindings: shader.resources.map(bindingOf), heap: heapViews(calls) });
    this.isKernel = shader.stage === 'compute';
    if (this.isKernel) {
      const args = prependArguments(entry, entries.map(kernelParameter));
      entries.forEach(({ name }, at) => this.places.set(name, { base: args[at], offset: 0 }));
      for (const argument of args) context.remark(`Added the argument %${argument.name}`, argument);
    } else if (entries.length > 0) {
      const [base] = prependArguments(entry, [scalarParameter('descriptors', TABLE_POINTER)]);
      let offset = 0;
      for (const { name, bytes, isArray } of entries) {
        this.places.set(name, { base, offset });
        context.remark(`Put ${name} at byte ${offset} of %descriptors`, base);
        offset += isArray ? ENTRY_ALIGNMENT : bytes;
      }
    }
  }

  /** `index` counts from `first`, and matters only in an array. */
  addressOf(site: GcnSite, { name, bytes, isArray }: Entry, index: Term, first = 0): Term {
    const { base, offset } = defined(this.places.get(name), 'an entry for each resource');
    if (!isArray) return offsetBy(site, site.term(base), offset);
    const array = this.isKernel ? site.term(base) : loadFromTable(site, TABLE_POINTER, site.term(base), offset);
    return offsetBy(site, array, index.sub(first).mul(bytes).resize(64));
  }
}

function kernelParameter({ name, bytes, isArray }: Entry): Parameter {
  const inPlace = [
    { name: 'byref', type: arrayType(I32, bytes / 4) },
    { name: 'align', value: String(ENTRY_ALIGNMENT) },
  ];
  return { name, type: TABLE_POINTER, attributes: isArray ? [] : inPlace };
}

function heapOf(call: OperationCall): Entry {
  return call.choice('samplerHeap', [RESOURCE_HEAP, SAMPLER_HEAP]);
}

function constantFields(call: OperationCall, operand: string, count: number): number[] {
  const { value } = call.operand(operand);
  return Array.from({ length: count }, (_, at) => {
    const field = isConstant(value) ? constantMember(value, at) : undefined;
    return field?.kind === 'int' ? Number(field.value) : call.refuse(`needs a constant for ${operand}`);
  });
}

function resourceOf(call: OperationCall): Resource {
  const { resources } = call.job.shader;
  let found: Resource | undefined;
  if (call.operation.name === 'CreateHandle') {
    const [wanted, rangeId] = [call.choice('resourceClass', dxil.RESOURCE_CLASSES), call.number('rangeId')];
    found = resources.find(({ resourceClass, id }) => resourceClass === wanted && id === rangeId);
  } else {
    const [first, , inSpace, classCode] = constantFields(call, 'bind', 4);
    found = resources.find(
      ({ resourceClass, lowerBound, space }) =>
        resourceClass === dxil.RESOURCE_CLASSES[classCode] && lowerBound === first && space === inSpace,
    );
  }
  return found ?? call.refuse('names a resource that !dx.resources does not list');
}

function annotatedView(call: OperationCall): View & Described {
  const [basic, details] = constantFields(call, 'props', 2);
  const shape = dxil.RESOURCE_SHAPES[basic & 0xff] ?? call.refuse(`has no kind of resource ${basic & 0xff}`);
  const isTyped = shape === 'TypedBuffer' || isTexture({ shape });
  const componentType = isTyped ? dxil.COMPONENT_TYPES[details & 0xff] : undefined;
  const resourceClass =
    basic & WRITABLE ? 'UAV' : shape === 'CBuffer' ? 'CBuffer' : shape === 'Sampler' ? shape : 'SRV';
  const hasCounter = shape === 'StructuredBuffer' && (basic & HAS_COUNTER) !== 0;
  const isGloballyCoherent = (basic & GLOBALLY_COHERENT) !== 0;
  return { resourceClass, shape, componentType, bytes: details, hasCounter, isGloballyCoherent };
}

function mergesHandles(inst: Instruction): boolean {
  return inst.opcode === 'phi' || inst.opcode === 'select';
}

/** What each handle is a view of. Handles that meet in a phi or a select have one HLSL type, so any of them tells. */
export function findViews(calls: readonly OperationCall[]): Map<Value, View> {
  const views = new Map<Value, View>();
  for (const call of calls) {
    const { name } = call.operation;
    if (name === 'AnnotateHandle') views.set(call.inst, annotatedView(call));
    else if (name === 'CreateHandle' || name === 'CreateHandleFromBinding') views.set(call.inst, resourceOf(call));
  }
  for (const [handle, view] of views) {
    for (const user of handle.users()) if (mergesHandles(user) && !views.has(user)) views.set(user, view);
  }
  return views;
}

/** Makes pointers of the calls that create handles, and of the phis and selects that they pass through. */
export function retypeHandles(calls: readonly OperationCall[]): void {
  const handles = new Set(calls.filter(({ operation }) => operation.name in HANDLE_LOWERINGS).map(({ inst }) => inst));
  for (const handle of handles) {
    const old = handle.type;
    handle.type = TABLE_POINTER;
    for (const user of handle.users()) if (mergesHandles(user)) handles.add(user);
    for (const use of mergesHandles(handle) ? handle.operandUses : [])
      if (use.value.type === old && isConstant(use.value)) use.set(poisonConstant(TABLE_POINTER));
  }
}

/** The index counts registers, not elements of the array. */
function boundHandle(call: OperationCall, bindings: Bindings): Term {
  const resource = resourceOf(call);
  return bindings.addressOf(call, entryFor(resource), call.operand('index'), resource.lowerBound);
}

export const HANDLE_LOWERINGS: Lowerings<Bindings> = {
  CreateHandle: boundHandle,
  CreateHandleFromBinding: boundHandle,
  CreateHandleFromHeap: (call, bindings) => bindings.addressOf(call, heapOf(call), call.operand('index')),
  AnnotateHandle: (call) => call.operand('res'),
};
