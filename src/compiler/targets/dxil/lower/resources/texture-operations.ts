// Lowers the intrinsics that take coordinates: those of textures, and atomics. DXIL wants each coordinate by itself.

import { callArguments } from '../../../../ir/calls.ts';
import {
  floatConstant,
  i32Constant,
  intConstant,
  isUndefOrPoison,
  undefConstant,
  zeroConstant,
} from '../../../../ir/constants.ts';
import { F32, I32, I8, scalarCount, scalarOf, vectorType, VOID } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { checkSignature, componentOf, refuse, type Call } from '../intrinsic-calls.ts';
import { replaceCall, type Lowering, type LoweringTable } from '../intrinsics/direct-operations.ts';
import { resultType, type OperationBuilder } from '../intrinsics/operation-builder.ts';
import { resourceTypeAt } from './bindings.ts';
import { checkHandle, loadedScalar, loadResult, replaceLoad } from './buffer-operations.ts';
import { operationNamed } from '../../operations.ts';
import type { ResourceShape } from '../../enumerations.ts';
import { floatToNumber, numberToFloat } from '../../../../support/float.ts';

/** An intrinsic's arguments, under the names of the operation's operands less their final digits. */
type Arguments = Record<string, Value | undefined>;

export interface TextureIntrinsic {
  readonly operation: string;
  /** As `checkSignature` takes it. */
  readonly result: string;
  readonly parameters: readonly string[];
  /** The DXIL name of the struct that stands for a vector result. */
  readonly struct?: string;
}

// prettier-ignore
const PARAMETER_TYPES: Readonly<Record<string, string | undefined>> = {
  srv: 'handle', handle: 'handle', sampler: 'handle', coord: 'number', value: 'number', newValue: 'int', clamped: 'i1',
  compareValue: 'number', clamp: 'f32', bias: 'f32', LOD: 'f32', lod: 'f32', ddx: 'f32', ddy: 'f32',
};

function row(operation: string, result: string, parameters: string, struct?: string): TextureIntrinsic {
  return { operation, result, parameters: parameters.split(' '), struct };
}

const SAMPLED = 'srv sampler coord offset';

/** By the name after `llvm.dx.resource.`. */
const INTRINSICS: Readonly<Record<string, TextureIntrinsic>> = {
  sample: row('Sample', 'loaded', `${SAMPLED} clamp`),
  samplebias: row('SampleBias', 'loaded', `${SAMPLED} clamp bias`),
  samplelevel: row('SampleLevel', 'loaded', `${SAMPLED} clamp LOD`),
  samplegrad: row('SampleGrad', 'loaded', `${SAMPLED} clamp ddx ddy`),
  samplecmp: row('SampleCmp', 'loaded', `${SAMPLED} clamp compareValue`),
  samplecmplevelzero: row('SampleCmpLevelZero', 'loaded', `${SAMPLED} clamp compareValue`),
  samplecmplevel: row('SampleCmpLevel', 'loaded', `${SAMPLED} clamp compareValue lod`),
  samplecmpbias: row('SampleCmpBias', 'loaded', `${SAMPLED} clamp compareValue bias`),
  samplecmpgrad: row('SampleCmpGrad', 'loaded', `${SAMPLED} clamp compareValue ddx ddy`),
  gather: row('TextureGather', 'loaded', `${SAMPLED} channel`),
  gathercmp: row('TextureGatherCmp', 'loaded', `${SAMPLED} channel compareValue`),
  gatherraw: row('TextureGatherRaw', 'loaded', SAMPLED),
  'load.texture': row('TextureLoad', 'loaded', 'srv coord mipLevelOrSampleCount offset'),
  'store.texture': row('TextureStore', 'void', 'srv coord sampleIdx value'),
  calculatelod: row('CalculateLOD', 'f32', 'handle sampler coord clamped'),
  getdimensions: row('GetDimensions', 'i32', 'handle mipLevel', 'Dimensions'),
  sampleposition: row('Texture2DMSGetSamplePosition', 'f32', 'srv index', 'SamplePos'),
  'atomic.binop': row('AtomicBinOp', 'int', 'handle atomicOp offset newValue'),
  'atomic.compare.exchange': row('AtomicCompareExchange', 'int', 'handle offset compareValue newValue'),
};

export const TEXTURE_INTRINSICS: ReadonlyMap<string, TextureIntrinsic> = new Map(
  Object.entries(INTRINSICS).map(([name, intrinsic]) => [`llvm.dx.resource.${name}`, intrinsic]),
);

export const TEXTURE_LOWERINGS: LoweringTable = Object.fromEntries(
  [...TEXTURE_INTRINSICS].map(([name, intrinsic]): [string, Lowering] => [name, (out) => lower(out, intrinsic)]),
);

export function signatureOf({ result, parameters }: TextureIntrinsic): string {
  return [result, ...parameters.map((name) => PARAMETER_TYPES[name] ?? 'i32')].join(' ');
}

/** Before shader model 6.7, only a gather's offsets may vary. */
const VARIABLE_OFFSETS_MINOR = 7;
const OFFSET_RANGE = [-8, 7];
const BIAS_RANGE = [-16, 15.99];
const ALL_COMPONENTS = 0xf;

function lower(out: OperationBuilder, intrinsic: TextureIntrinsic): void {
  const { call, module } = out;
  checkSignature(call, signatureOf(intrinsic));
  const values = callArguments(call);
  const args: Arguments = Object.fromEntries(intrinsic.parameters.map((name, at) => [name, values[at]]));
  for (const handle of [values[0], args.sampler]) if (handle) checkHandle(call, handle);
  const { operation, struct } = intrinsic;
  if (args.value) return lowerStore(out, args, args.value);
  if (intrinsic.result === 'loaded') {
    const operands = operandsOf(out, operation, {
      ...args,
      offset: offsetOf(out, operation, args),
      bias: limited(args.bias),
    });
    replaceLoad(out, out.emit(operation, loadedScalar(call), loadResult(out), operands, call.name));
    return;
  }
  // Validators want no level for a buffer, whatever the front end passed.
  if (args.mipLevel && shapeAt(call).endsWith('Buffer')) args.mipLevel = undefConstant(I32);
  const result = resultType(module, call.type, struct);
  replaceCall(
    out,
    out.emit(operation, struct ? undefined : result, result, operandsOf(out, operation, args), call.name),
  );
}

/** The handle has lost its type by now, but the callee has not. */
function shapeAt(call: Call): ResourceShape {
  return resourceTypeAt(call, call.data.functionType.parameters[0]).shape;
}

/** Those that the arguments have no lane for are undef, or what `filler` gives. */
function operandsOf(
  { builder }: OperationBuilder,
  operation: string,
  args: Arguments,
  filler?: (group: string) => Value | undefined,
): Value[] {
  return operationNamed(operation).operands.map((name) => {
    const group = name.replace(/\d$/, '');
    const lane = Number(name.slice(group.length));
    const value = args[group] ?? undefConstant(F32);
    if (lane < scalarCount(value.type)) return componentOf(builder, value, lane);
    return filler?.(group) ?? undefConstant(scalarOf(value.type));
  });
}

/** A sample needs an offset along each axis of its texture, even if that is zero. A cube has none. */
function offsetOf({ call, builder, minor }: OperationBuilder, operation: string, { offset }: Arguments): Value {
  if (!offset || isUndefOrPoison(offset)) {
    const shape = shapeAt(call);
    const axes = operation === 'TextureLoad' ? 0 : Number(/(\d)D/.exec(shape)?.[1] ?? 0);
    return axes > 1 ? zeroConstant(vectorType(I32, axes)) : axes === 1 ? i32Constant(0) : undefConstant(I32);
  }
  for (let lane = 0; !operation.includes('Gather') && lane < scalarCount(offset.type); lane++) {
    const step = componentOf(builder, offset, lane);
    const [least, most] = OFFSET_RANGE;
    if (step.kind === 'int' ? step.signed < least || step.signed > most : minor < VARIABLE_OFFSETS_MINOR) {
      const hint = step.kind === 'int' ? '' : `; unroll the loop, or use shader model 6.${VARIABLE_OFFSETS_MINOR}`;
      refuse(call, `the offsets of a texture access must be constants from ${least} to ${most}${hint}`);
    }
  }
  return offset;
}

/** The hardware clamps a bias, and validators want a constant one clamped already. */
function limited(bias: Value | undefined): Value | undefined {
  if (bias?.kind !== 'float') return bias;
  const [least, most] = BIAS_RANGE;
  return floatConstant(F32, numberToFloat('float', Math.min(Math.max(floatToNumber('float', bias.bits), least), most)));
}

/** A store must write all four components; the format ignores those that it lacks. */
function lowerStore(out: OperationBuilder, args: Arguments, value: Value): void {
  const { call, builder } = out;
  const operation = shapeAt(call).includes('MS') ? 'TextureStoreSample' : 'TextureStore';
  const filler = (group: string): Value | undefined => (group === 'value' ? componentOf(builder, value, 0) : undefined);
  const operands = operandsOf(out, operation, { ...args, mask: intConstant(I8, ALL_COMPONENTS) }, filler);
  out.emit(operation, scalarOf(value.type), VOID, operands);
  call.erase();
}
