// Accesses to resources: elements, sampling and atomics.

import { i32Constant, poisonConstant } from '../../ir/constants.ts';
import type { AtomicOperation as IrAtomic } from '../../ir/opcodes.ts';
import { addressSpaceOf, F32, I1, I32, structType, withScalar } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { assert } from '../../support/assert.ts';
import type { Atomic, AtomicOperation, Element, Expression, Sample } from '../tree/expressions.ts';
import { isSigned, type NumericType, type ResourceType } from '../tree/types.ts';
import { converted } from './compose.ts';
import { hasFloats } from './emitter.ts';
import { basePointer, resourceAtomic } from './handles.ts';
import { registerType, texelOf } from './ir-types.ts';
import { lane, vectorOf } from './lanes.ts';
import { BlockPlace } from './places/blocks.ts';
import { BufferPlace, loadWithStatus } from './places/buffers.ts';
import { GROUP_SHARED_SPACE, MemoryPlace, newLocal } from './places/memory.ts';
import { addressedScalar, numeric } from './places/parts.ts';
import { copy, type Place } from './places/place.ts';
import { asElement, offsetType, TexelPlace, texelType } from './places/texels.ts';
import { ValuePlace } from './places/values.ts';
import type { Scope } from './scope.ts';
import { byteOffset } from './vulkan/blocks.ts';

export function resourceTypeOf({ type }: Expression): ResourceType {
  assert(type.kind === 'resource', 'a resource');
  return type;
}

/** A load that reports its status happens even if nothing uses its value. */
export function lowerElement(scope: Scope, element: Element): Place {
  const place = elementPlace(scope, element);
  if (!element.status) return place;
  const loaded = newLocal(scope.out, element.type, 'loaded');
  copy(loaded, converted(place, element.type));
  return loaded;
}

function elementPlace(scope: Scope, element: Element): Place {
  const { out } = scope;
  const { resource: named, type } = element;
  const { block } = resourceTypeOf(named);
  if (block) return new BlockPlace(out, type, block.layout, scope.value(named));
  if (!element.index) {
    const isDeclared = named.kind === 'variable' && named.variable.storage === 'uniform';
    if (isDeclared) return scope.program.bufferContents(out, named.variable);
    const handle = scope.value(named);
    return new MemoryPlace(out, type, basePointer(out.builder, handle, 'contents'));
  }
  const resource = resourceTypeOf(named);
  const handle = scope.value(named);
  const index = scope.value(element.index);
  const [level, offset] = [element.level, element.offset].map((operand) => operand && scope.value(operand));
  const status = element.status && scope.place(element.status);
  // In DXC, a matrix that is loaded or stored by itself lies by rows, whatever its type says.
  const inBytes = type.kind === 'matrix' ? { ...type, isRowMajor: true } : type;
  if (resource.shape === 'RawBuffer')
    return new BufferPlace(out, inBytes, { handle, index: undefined, offset: index, status });
  if (resource.shape === 'StructuredBuffer')
    return new BufferPlace(out, type, { handle, index, offset: i32Constant(0), status });
  const hasLevel = resource.shape.includes('MS') || (!resource.isWritable && resource.shape !== 'TypedBuffer');
  const at = {
    resource,
    handle,
    coordinates: index,
    level: hasLevel ? (level ?? i32Constant(0)) : undefined,
    offset,
    status,
  };
  return asElement(new TexelPlace(out, at), type);
}

export function lowerSample(scope: Scope, sample: Sample): Place {
  if (sample.channel !== undefined) return lowerGather(scope, sample, sample.channel);
  const { out } = scope;
  const { compare, level, bias, gradients } = sample;
  const common = samplingOperands(scope, sample);
  const extra = [compare, level === 'zero' ? undefined : level, bias, ...(gradients ?? [])].flatMap((operand) =>
    operand ? scope.value(operand) : [],
  );
  const [offset] = offsetsOf(scope, sample);
  const clamp = sample.clamp ? scope.value(sample.clamp) : poisonConstant(F32);
  const detail = level === 'zero' ? 'levelzero' : level ? 'level' : bias ? 'bias' : gradients ? 'grad' : '';
  const name = `sample${compare ? 'cmp' : ''}${detail}`;
  const { element } = resourceTypeOf(sample.resource);
  const type = texelType(compare ? sample.type : element);
  const status = sample.status && scope.place(sample.status);
  const texel = loadWithStatus(out, name, registerType(type), [...common, offset, clamp, ...extra], status);
  return asElement(new ValuePlace(out, type, texel), sample.type);
}

/** With four offsets, each texel comes from a gather of its own. */
function lowerGather(scope: Scope, sample: Sample, channel: NonNullable<Sample['channel']>): Place {
  const { out } = scope;
  const common = samplingOperands(scope, sample);
  const extra =
    channel === 'raw' ? [] : [i32Constant(channel), ...(sample.compare ? [scope.value(sample.compare)] : [])];
  const offsets = offsetsOf(scope, sample);
  const status = sample.status && scope.place(sample.status);
  const name = channel === 'raw' ? 'gatherraw' : sample.compare ? 'gathercmp' : 'gather';
  const type: NumericType = { kind: 'vector', scalar: texelOf(sample.type).scalar, length: 4 };
  const gathers = offsets.map((offset) =>
    loadWithStatus(out, name, registerType(type), [...common, offset, ...extra], status),
  );
  const texels =
    gathers.length === 1
      ? gathers[0]
      : vectorOf(
          out,
          gathers.map((gather, at) => lane(out, gather, at)),
        );
  return converted(new ValuePlace(out, type, texels), sample.type);
}

function samplingOperands(scope: Scope, { resource, sampler, coordinates }: Sample): Value[] {
  return [resource, sampler, coordinates].map((operand) => scope.value(operand));
}

function offsetsOf(scope: Scope, { offsets, resource }: Sample): Value[] {
  if (offsets.length > 0) return offsets.map((offset) => scope.value(offset));
  return [poisonConstant(offsetType(resourceTypeOf(resource)))];
}

type Combining = Exclude<AtomicOperation, 'compareExchange'>;

function irAtomic(operation: Combining, signed: boolean): IrAtomic {
  if (operation === 'min' || operation === 'max') return signed ? operation : `u${operation}`;
  return operation === 'exchange' ? 'xchg' : operation;
}

/** A float is exchanged as its bits. */
export function lowerAtomic(scope: Scope, atomic: Atomic): Value {
  const { out } = scope;
  const { scalar } = numeric(atomic.type);
  const target = addressedScalar(scope.place(atomic.target));
  const asBits = (value: Value): Value =>
    hasFloats(value) ? out.cast('bitcast', value, withScalar(value.type, I32)) : value;
  const operands = [atomic.compare, atomic.value].flatMap((operand) => (operand ? asBits(scope.value(operand)) : []));
  const operation = atomic.operation === 'compareExchange' ? undefined : irAtomic(atomic.operation, isSigned(scalar));
  const old =
    target instanceof MemoryPlace
      ? atomicInMemory(target, operation, operands)
      : atomicOnResource(target, operation, operands);
  return out.cast('bitcast', old, registerType(numeric(atomic.type)));
}

export function atomicInMemory(
  { out, pointer }: Pick<MemoryPlace, 'out' | 'pointer'>,
  operation: IrAtomic | undefined,
  operands: readonly Value[],
): Value {
  if (addressSpaceOf(pointer.type) !== GROUP_SHARED_SPACE) out.refuse(NOT_ATOMIC);
  const [{ type }] = operands;
  const access = { align: out.fn.module.layout.storeSize(type), ordering: 'monotonic' } as const;
  if (operation) return out.builder.create('atomicrmw', type, [pointer, ...operands], { ...access, operation }, 'old');
  const details = { ...access, failureOrdering: access.ordering };
  const pair = out.builder.create('cmpxchg', structType([type, I1]), [pointer, ...operands], details);
  return out.builder.extractValue(pair, [0], 'old');
}

const NOT_ATOMIC = 'an atomic operation needs a scalar in a writable resource or in groupshared memory';

function atomicOnResource(target: Place, operation: IrAtomic | undefined, operands: readonly Value[]): Value {
  const { out } = target;
  if (target instanceof BlockPlace)
    return resourceAtomic(out, target.at.handle, byteOffset(out, target.at), operation, operands);
  if (!(target instanceof BufferPlace) && !(target instanceof TexelPlace)) return out.refuse(NOT_ATOMIC);
  const { at } = target;
  const coordinates =
    'coordinates' in at ? at.coordinates : vectorOf(out, at.index ? [at.index, at.offset] : [at.offset]);
  return resourceAtomic(out, at.handle, coordinates, operation, operands);
}
