/** The intrinsics that read and write through a handle. */
import { i32Constant, isUndefOrPoison, undefConstant } from '../../../../compiler/ir/constants.ts';
import { members, pack, unpack, type Datum } from '../../../../compiler/ir/fold/datum.ts';
import {
  I1,
  I32,
  scalarCount,
  scalarOf,
  structType,
  vectorType,
  VOID,
  type Type,
} from '../../../../compiler/ir/types.ts';
import { checkSignature } from '../../../../compiler/targets/dxil/lower/intrinsic-calls.ts';
import { resourceType, UPDATE_COUNTER } from '../../../../compiler/targets/dxil/lower/resources/bindings.ts';
import { ACCESS_SIGNATURES } from '../../../../compiler/targets/dxil/lower/resources/buffer-operations.ts';
import {
  signatureOf,
  TEXTURE_INTRINSICS,
  type TextureIntrinsic,
} from '../../../../compiler/targets/dxil/lower/resources/texture-operations.ts';
import { operationNamed } from '../../../../compiler/targets/dxil/operations.ts';
import { wrap } from '../../../../compiler/support/integer.ts';
import { withLoop, type Behaviour, type BehaviourMaker, type CallTable, type Site } from '../../behaviour.ts';
import { callAt, resultFields } from '../operation.ts';
import { argumentsOf, asOperation, constantOperand, lanesOf, type Operand } from './adapter.ts';

const TYPED_COMPONENTS = 4;

/** Passes each active lane's result through `convert`. */
function converting(behaviour: Behaviour, convert: (datum: Datum) => Datum): Behaviour {
  return (wave, args, result) => {
    behaviour(wave, args, result);
    for (const lane of wave.lanes) result[lane] = convert(result[lane]);
  };
}

/** The handle, the index and the offset. A byte address buffer has one coordinate, their sum. */
function addressOf(site: Site, isRaw: boolean): Operand[] {
  const [handle, index, offset] = argumentsOf(site);
  const zero = constantOperand(site, i32Constant(0));
  if (!isRaw || isUndefOrPoison(offset.value)) return [handle, index, zero];
  if (resourceType(handle.value.type)?.shape !== 'RawBuffer') return [handle, index, offset];
  const add = (a: Datum, b: Datum): Datum => (typeof a !== 'bigint' ? a : typeof b !== 'bigint' ? b : wrap(32, a + b));
  const sum: Operand = {
    value: undefConstant(I32),
    column: (args) => index.column(args).map((each, lane) => add(each, offset.column(args)[lane])),
  };
  return [handle, sum, zero];
}

/** A typed buffer has no 64-bit channels, so such values move as pairs of words. */
function channelsOf({ layout }: Site, type: Type): Type {
  return layout.sizeInBits(scalarOf(type)) === 64 ? vectorType(I32, 2 * scalarCount(type)) : type;
}

function recast({ layout }: Site, datum: Datum, from: Type, to: Type): Datum {
  return from === to ? datum : unpack(pack(datum, from, layout), to, layout);
}

function load(site: Site, isRaw: boolean): Behaviour {
  const [type] = resultFields(site);
  const moved = isRaw ? type : channelsOf(site, type);
  const operands = [...addressOf(site, isRaw), constantOperand(site, i32Constant(0))];
  const behaviour = asOperation(site, 'RawBufferVectorLoad', structType([moved, I1]), operands);
  return converting(behaviour, (loaded) => members(loaded).with(0, recast(site, members(loaded)[0], moved, type)));
}

/** A typed store fills the channels that it has no value for with its first, as the backend's does. */
function typedValue(site: Site, { value, column }: Operand): Operand {
  const moved = channelsOf(site, value.type);
  const filled = (datum: Datum): Datum => {
    const channels = moved.kind === 'vector' ? members(recast(site, datum, value.type, moved)) : [datum];
    return Array.from({ length: TYPED_COMPONENTS }, (_, at) => channels[at] ?? channels[0]);
  };
  return {
    value: undefConstant(vectorType(scalarOf(moved), TYPED_COMPONENTS)),
    column: (args) => column(args).map(filled),
  };
}

function store(site: Site, isRaw: boolean): Behaviour {
  const data = argumentsOf(site)[isRaw ? 3 : 2];
  const operands = [
    ...addressOf(site, isRaw),
    isRaw ? data : typedValue(site, data),
    constantOperand(site, i32Constant(0)),
  ];
  return asOperation(site, 'RawBufferVectorStore', VOID, operands);
}

function bufferCall(name: string, signature: string): BehaviourMaker {
  return (site) => {
    checkSignature(callAt(site), signature);
    return (name.includes('.load.') ? load : store)(site, name.endsWith('rawbuffer'));
  };
}

/** Atomics and sizes are for buffers too. */
function textureCall(intrinsic: TextureIntrinsic): BehaviourMaker {
  return (site) => {
    const { parameters, result, struct } = intrinsic;
    checkSignature(callAt(site), signatureOf(intrinsic));
    const args = new Map(argumentsOf(site).map((operand, at) => [parameters[at], operand]));
    const value = args.get('value');
    if (value) args.set('value', typedValue(site, value)).set('mask', constantOperand(site, i32Constant(0xf)));
    const operation = value ? 'TextureStoreSample' : intrinsic.operation;
    const operands = operationNamed(operation).operands.map((name) => {
      const group = name.replace(/\d$/, '');
      const argument = args.get(group);
      return (
        (argument && lanesOf(argument).at(Number(name.slice(group.length)))) ??
        constantOperand(site, undefConstant(I32))
      );
    });
    if (result === 'loaded') return loadingTexel(site, operation, operands);
    return asOperation(site, operation, struct === 'Dimensions' ? DIMENSIONS : site.type, operands);
  };
}

/** The operation gives four scalars and a status, of which the intrinsic takes those that its type has. */
function loadingTexel(site: Site, operation: string, operands: readonly Operand[]): Behaviour {
  const [type] = resultFields(site);
  const moved = operation === 'TextureGatherRaw' ? type : channelsOf(site, type);
  const scalars = Array.from({ length: TYPED_COMPONENTS }, () => scalarOf(moved));
  const asTexel = asOperation(site, operation, structType([...scalars, I1]), operands);
  const behaviour = converting(asTexel, (loaded) => {
    const values = members(loaded);
    const value = moved.kind === 'vector' ? values.slice(0, moved.length) : values[0];
    return [recast(site, value, moved, type), values[TYPED_COMPONENTS]];
  });
  return withLoop(behaviour, (args, result) => {
    const channels = scalars.map((_, at) => (at < result.length - 1 ? result[at] : site.dispatch.registers.words()));
    return moved === type ? asTexel.loop?.(args, [...channels, result[result.length - 1]]) : undefined;
  });
}

const DIMENSIONS = structType([I32, I32, I32, I32]);

function plain(operation: string, signature: string): BehaviourMaker {
  return (site) => {
    checkSignature(callAt(site), signature);
    return asOperation(site, operation, site.type, argumentsOf(site));
  };
}

function length(site: Site): Behaviour {
  checkSignature(callAt(site), 'i32 handle');
  const operands = [...argumentsOf(site), constantOperand(site, undefConstant(I32))];
  return converting(asOperation(site, 'GetDimensions', DIMENSIONS, operands), (sizes) => members(sizes)[0]);
}

const loadRow = plain('CBufferLoadLegacy', 'struct handle i32');

export const ACCESS_CALLS: CallTable = {
  ...Object.fromEntries(Object.entries(ACCESS_SIGNATURES).map(([name, types]) => [name, bufferCall(name, types)])),
  ...Object.fromEntries([...TEXTURE_INTRINSICS].map(([name, intrinsic]) => [name, textureCall(intrinsic)])),
  'llvm.dx.resource.load.cbufferrow.2': loadRow,
  'llvm.dx.resource.load.cbufferrow.4': loadRow,
  'llvm.dx.resource.load.cbufferrow.8': loadRow,
  'llvm.dx.resource.getdimensions.x': length,
  [UPDATE_COUNTER]: plain('BufferUpdateCounter', 'i32 handle i8'),
};
