// Lowers the intrinsics that take a handle. DXIL moves up to four scalars at once, in a struct or as separate operands.

import { callArgument, callArguments, mangleType } from '../../../../ir/calls.ts';
import { i32Constant, intConstant, isUndefOrPoison, isZero, undefConstant } from '../../../../ir/constants.ts';
import { eraseIfDead } from '../../../../ir/effects.ts';
import { I1, I32, I8, memberCount, scalarOf, typeAtPath, VOID, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { defined } from '../../../../support/assert.ts';
import { replaceCall, type LoweringTable } from '../intrinsics/direct-operations.ts';
import { buildVector, checkSignature, componentOf, onceEach, readersOf, refuse } from '../intrinsic-calls.ts';
import { replaceMembers, timesOf, type Call } from '../intrinsic-calls.ts';
import { dxilStruct, type OperationBuilder } from '../intrinsics/operation-builder.ts';
import { CBUFFER_ROW_BYTES } from '../../shader.ts';
import { resourceType, UPDATE_COUNTER } from './bindings.ts';
import { VectorCopy } from '../memory/vector-copy.ts';

const COMPONENTS = 4;
/** Before shader model 6.2, raw buffers use the operations of typed ones. */
const RAW_OPERATIONS_MINOR = 2;
const UNUSED = undefConstant(I32);

export const ACCESS_SIGNATURES = {
  'llvm.dx.resource.load.typedbuffer': 'loaded handle i32',
  'llvm.dx.resource.load.rawbuffer': 'loaded handle i32 i32',
  'llvm.dx.resource.store.typedbuffer': 'void handle i32 number',
  'llvm.dx.resource.store.rawbuffer': 'void handle i32 i32 number',
} as const;
export type AccessIntrinsic = keyof typeof ACCESS_SIGNATURES;

/** With `dropsByteOffsets`, a byte address buffer gets its whole address in the first coordinate, as DXC demands. */
export function bufferLowerings(dropsByteOffsets: boolean): LoweringTable {
  const access = (name: AccessIntrinsic, lower: typeof lowerLoad): LoweringTable => ({
    [name]: (out: OperationBuilder) => {
      checkSignature(out.call, ACCESS_SIGNATURES[name]);
      const isRaw = name.endsWith('rawbuffer');
      lower(out, isRaw, [handleOf(out.call), ...coordinatesOf(out, isRaw, dropsByteOffsets)]);
    },
  });
  return {
    ...access('llvm.dx.resource.load.typedbuffer', lowerLoad),
    ...access('llvm.dx.resource.load.rawbuffer', lowerLoad),
    ...access('llvm.dx.resource.store.typedbuffer', lowerStore),
    ...access('llvm.dx.resource.store.rawbuffer', lowerStore),
    'llvm.dx.resource.load.cbufferrow.2': lowerRowLoad,
    'llvm.dx.resource.load.cbufferrow.4': lowerRowLoad,
    'llvm.dx.resource.load.cbufferrow.8': lowerRowLoad,
    'llvm.dx.resource.getdimensions.x': lowerLength,
    [UPDATE_COUNTER]: lowerCounterUpdate,
  };
}

export function checkHandle(call: Call, handle: Value): Value {
  if (handle.type.kind !== 'target') return handle;
  if (isUndefOrPoison(handle) || isZero(handle)) refuse(call, 'this resource variable has not been given a resource');
  refuse(call, 'this handle does not come from a binding: inline calls and run dxil-forward-handle-accesses first');
}

function handleOf(call: Call): Value {
  return checkHandle(call, callArgument(call, 0));
}

function coordinatesOf({ call, builder }: OperationBuilder, isRaw: boolean, dropsByteOffsets: boolean): Value[] {
  const [, index, offset] = callArguments(call);
  if (!isRaw) return [index, UNUSED];
  const isByteAddressed = resourceType(call.data.functionType.parameters[0])?.shape === 'RawBuffer';
  if (!dropsByteOffsets) return [index, offset];
  const addsNothing = isZero(offset) || offset.kind === 'poison' || offset.kind === 'undef';
  if (!isByteAddressed) return [index, addsNothing ? i32Constant(0) : offset];
  return [addsNothing ? index : builder.binary('add', index, offset), UNUSED];
}

function componentCount(call: Call, type: Type): number {
  const count = memberCount(type) || 1;
  const access = call.type === VOID ? 'store' : 'load';
  return count <= COMPONENTS ? count : refuse(call, `Buffer ${access} data must have at most ${COMPONENTS} elements`);
}

function componentMask(count: number): Value {
  return intConstant(I8, (1 << count) - 1);
}

function loadedType(call: Call): Type {
  return defined(typeAtPath(call.type, [0]), 'the loaded type');
}

export function loadedScalar(call: Call): Type {
  return scalarOf(loadedType(call));
}

/** Four components and a status. */
export function loadResult({ call, module }: OperationBuilder): Type {
  const scalar = loadedScalar(call);
  return dxilStruct(module, `ResRet.${mangleType(scalar)}`, [...timesOf(COMPONENTS, () => scalar), I32]);
}

function lowerLoad(out: OperationBuilder, isRaw: boolean, address: readonly Value[]): void {
  const { call, module } = out;
  const [scalar, result] = [loadedScalar(call), loadResult(out)];
  const mask = componentMask(componentCount(call, loadedType(call)));
  const details = [mask, i32Constant(module.layout.preferredAlign(scalar))];
  const loaded =
    isRaw && out.minor >= RAW_OPERATIONS_MINOR
      ? out.emit('RawBufferLoad', scalar, result, [...address, ...details], call.name)
      : out.emit('BufferLoad', scalar, result, address, call.name);
  replaceLoad(out, loaded);
}

/** Replaces an intrinsic's value and its word on whether that was mapped. `loaded` gives a `loadResult`. */
export function replaceLoad(out: OperationBuilder, loaded: Call): void {
  const { call, builder } = out;
  const type = loadedType(call);
  const count = componentCount(call, type);
  const component = onceEach((index) => builder.extractValue(loaded, [index]));
  if (type.kind === 'vector') forwardComponents(out, type, component);
  replaceMembers(call, (member) =>
    member === 0
      ? buildVector(builder, type, timesOf(count, component))
      : out.emit('CheckAccessFullyMapped', I32, I1, [component(COMPONENTS)]),
  );
}

/** Lets whatever picks one lane of the loaded vector take the scalar, so that no vector need be built. */
function forwardComponents({ call, builder }: OperationBuilder, type: Type, component: (index: number) => Value): void {
  let copy: VectorCopy | undefined;
  for (const vector of readersOf(call, 0)) {
    for (const pick of vector.users().toReversed()) {
      if (pick.opcode !== 'extractelement') continue;
      const index = pick.operand(1);
      if (index.kind === 'int') {
        pick.replaceWith(index.value < memberCount(type) ? component(Number(index.value)) : undefConstant(pick.type));
      } else {
        copy ??= new VectorCopy(type, builder, component, call.block === call.function.entry ? builder : undefined);
        copy.replaceExtraction(pick);
      }
    }
    if (!vector.hasUses) vector.erase();
  }
}

function lowerStore(out: OperationBuilder, isRaw: boolean, address: readonly Value[]): void {
  const { call, module } = out;
  const data = callArgument(call, isRaw ? 3 : 2);
  const scalar = scalarOf(data.type);
  const count = componentCount(call, data.type);
  const components = timesOf(count, (index) => componentOf(out.builder, data, index));
  // A typed store must write all four components; the format ignores those that it lacks.
  const filler = isRaw ? undefConstant(scalar) : components[0];
  const values = timesOf(COMPONENTS, (index) => components[index] ?? filler);
  const operands = [...address, ...values, componentMask(isRaw ? count : COMPONENTS)];
  if (isRaw && out.minor >= RAW_OPERATIONS_MINOR) {
    out.emit('RawBufferStore', scalar, VOID, [...operands, i32Constant(module.layout.preferredAlign(scalar))]);
  } else {
    out.emit('BufferStore', scalar, VOID, operands);
  }
  call.erase();
  if (data.type.kind === 'vector') eraseIfDead(data);
}

function lowerRowLoad(out: OperationBuilder): void {
  const { call, module } = out;
  checkSignature(call, 'struct handle i32');
  const fields = call.type.kind === 'struct' ? call.type.fields : [];
  const [scalar] = fields;
  const isRow = fields.every((field) => field === scalar) && module.layout.storeSize(call.type) === CBUFFER_ROW_BYTES;
  if (!isRow) refuse(call, 'Type mismatch between intrinsic and DXIL op: a row is 16 bytes of one type');
  const row = dxilStruct(module, `CBufRet.${mangleType(scalar)}${fields.length === 8 ? '.8' : ''}`, fields);
  replaceCall(out, out.emit('CBufferLoadLegacy', scalar, row, [handleOf(call), callArgument(call, 1)], call.name));
}

function lowerLength(out: OperationBuilder): void {
  const { call } = out;
  checkSignature(call, 'i32 handle');
  const result = dxilStruct(out.module, 'Dimensions', [I32, I32, I32, I32]);
  const dimensions = out.emit('GetDimensions', undefined, result, [handleOf(call), UNUSED], call.name);
  call.replaceWith(out.builder.extractValue(dimensions, [0]));
}

function lowerCounterUpdate(out: OperationBuilder): void {
  const { call } = out;
  checkSignature(call, 'i32 handle i8');
  call.replaceWith(out.emit('BufferUpdateCounter', undefined, I32, [handleOf(call), callArgument(call, 1)], call.name));
}
