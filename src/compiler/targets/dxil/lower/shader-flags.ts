// The flags by which a shader tells the runtime what it needs of the hardware, worked out from modern IR.

import { hasAttribute } from '../../../ir/attributes.ts';
import { callArgument, callArguments, intrinsicName } from '../../../ir/calls.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { arithmeticFlags, type FlagConditions } from '../arithmetic-flags.ts';
import type { Semantic, ShaderFlag } from '../enumerations.ts';
import { hasNative16BitTypes, isModuleFlagSet, readTriple, requiredStage } from '../../../ir/shader/triple.ts';
import { validatorMinor } from '../versions.ts';
import { callsOfIntrinsic, readersOf, type Call } from './intrinsic-calls.ts';
import { DIRECT_OPERATIONS } from './intrinsics/direct-operations.ts';
import { INPUT_READS, varyingAccess } from './intrinsics/signature-operations.ts';
import { HANDLE_FROM_HEAP, resourceType } from './resources/bindings.ts';
import { heapResource, type BoundResource } from './resources/bound-resources.ts';
import { TEXTURE_INTRINSICS } from './resources/texture-operations.ts';
import { isConstant, isUndefOrPoison, isZero } from '../../../ir/constants.ts';
import type { ShaderInterface } from '../../../ir/shader/interface.ts';
import { I64 } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { Signatures } from '../signatures/signatures.ts';

/** More than this many UAVs need a flag. */
const BASIC_UAV_SLOTS = 8;

export interface ShaderParts {
  readonly entries: readonly Func[];
  readonly shader: ShaderInterface;
  readonly signatures: Signatures;
  readonly resources: readonly BoundResource[];
}

/** The operations that need a flag whatever their operands are. */
// prettier-ignore
const OPERATION_FLAGS: Readonly<Record<string, ShaderFlag | undefined>> = {
  AttributeAtVertex: 'barycentrics', Msad: 'msad', ViewID: 'viewId', InnerCoverage: 'innerCoverage', StartVertexLocation: 'extendedCommandInfo',
  StartInstanceLocation: 'extendedCommandInfo', SampleCmpLevel: 'advancedTextureOps',
  TextureGatherRaw: 'advancedTextureOps',
};

export function shaderFlags(module: Module, { entries, shader, signatures, resources }: ShaderParts): ShaderFlag[] {
  const flags = new Set<ShaderFlag>();
  const raise = (conditions: FlagConditions): void => {
    for (const flag of Object.keys(conditions) as ShaderFlag[]) if (conditions[flag]) flags.add(flag);
  };
  const instructions = module.definitions().flatMap((fn) => fn.instructions());
  for (const inst of instructions) {
    const intrinsic = intrinsicName(inst);
    if (!intrinsic?.startsWith('llvm.lifetime.')) raise(arithmeticFlags(inst, intrinsic === 'llvm.fma'));
    if (intrinsic?.startsWith('llvm.dx.') && inst.is('call')) raise(callFlags(inst, intrinsic, signatures));
  }
  raise(resourceFlags(module, resources));
  raise(signatureFlags(shader, signatures));
  raise({
    sampleCmpGradientOrBias: comparesWithGradientOrBias(instructions),
    forceEarlyDepthStencil: shader.hasEarlyDepth,
    disableOptimizations: areUnoptimised(entries),
    nativeLowPrecision: hasNative16BitTypes(module),
  });
  return [...flags];
}

function callFlags(call: Call, intrinsic: string, signatures: Signatures): FlagConditions {
  const texture = TEXTURE_INTRINSICS.get(intrinsic);
  const operation = INPUT_READS.has(intrinsic)
    ? varyingAccess(call, signatures).operation
    : (texture ?? DIRECT_OPERATIONS[intrinsic])?.operation;
  const own = OPERATION_FLAGS[operation ?? ''];
  const isLoad = /^llvm\.dx\.resource\.load\.(typedbuffer|rawbuffer|texture)$/.test(intrinsic);
  const argument = (name: string): Value | undefined => callArguments(call)[texture?.parameters.indexOf(name) ?? -1];
  const isGiven = (value: Value | undefined): boolean =>
    value !== undefined && !isUndefOrPoison(value) && !isZero(value);
  const offset = /^(Sample|TextureLoad)/.test(operation ?? '') ? argument('offset') : undefined;
  const hasStatus = (isLoad || texture?.result === 'loaded') && readersOf(call, 1).length > 0;
  const isWideAtomic = operation?.startsWith('Atomic') === true && call.type === I64;
  return {
    waveOps: /^llvm\.dx\.(wave|quad)\./.test(intrinsic),
    typedUavLoadFormats: isLoad && needsMoreLoadFormats(call),
    tiledResources: hasStatus || (!operation?.includes('Level') && isGiven(argument('clamp'))),
    advancedTextureOps:
      (offset !== undefined && !isConstant(offset)) ||
      (operation === 'TextureStore' && resourceType(callArgument(call, 0).type)?.samples !== undefined),
    atomic64OnTypedResource: isWideAtomic && resourceType(callArgument(call, 0).type)?.componentType !== undefined,
    ...(own && { [own]: true }),
  };
}

/**
 * The validator demands this flag exactly when the last sample that could have a gradient or a bias compares with one.
 */
function comparesWithGradientOrBias(instructions: readonly Instruction[]): boolean {
  const samples = /^llvm\.dx\.resource\.sample(cmp)?(grad|bias)?$/;
  const last = instructions.findLast((inst) => samples.test(intrinsicName(inst) ?? ''));
  return last !== undefined && /cmp(grad|bias)$/.test(intrinsicName(last) ?? '');
}

function signatureFlags({ stage }: ShaderInterface, { inputs, outputs }: Signatures): FlagConditions {
  const has = (wanted: Semantic): boolean => [...inputs, ...outputs].some(({ semantic }) => semantic === wanted);
  return {
    viewportAndTargetIndex: stage === 'vertex' && (has('ViewportArrayIndex') || has('RenderTargetArrayIndex')),
    shadingRate: has('ShadingRate'),
    barycentrics: has('Barycentrics'),
    stencilRef: has('StencilRef'),
  };
}

/** A typed UAV of several components does. The first validator took every UAV to be one. */
function needsMoreLoadFormats(load: Instruction): boolean {
  const type = load.is('call') && load.data.argumentCount > 0 ? resourceType(callArgument(load, 0).type) : undefined;
  if (type?.resourceClass !== 'UAV') return false;
  if (validatorMinor(load.function.module) === 0) return true;
  return type.componentType !== undefined && type.element.kind === 'vector' && type.element.length > 1;
}

/** What some flags mean changed with the validator's version. */
function resourceFlags(module: Module, resources: readonly BoundResource[]): FlagConditions {
  const stage = requiredStage(module);
  const validator = validatorMinor(module);
  const uavs = resources.filter(({ resourceClass }) => resourceClass === 'UAV');
  const slots = uavs.reduce((sum, { count }) => sum + (validator >= 6 ? count : 1), 0);
  const isUnusualStageForUavs =
    validator >= 8
      ? ['vertex', 'hull', 'domain', 'geometry'].includes(stage)
      : stage !== 'compute' && stage !== 'pixel';
  const inHeaps = callsOfIntrinsic(module, HANDLE_FROM_HEAP).map(heapResource);
  const allUavs = [...uavs, ...inHeaps.filter(({ resourceClass }) => resourceClass === 'UAV')];
  return {
    resourceHeapIndexing: inHeaps.some(({ shape }) => shape !== 'Sampler'),
    samplerHeapIndexing: inHeaps.some(({ shape }) => shape === 'Sampler'),
    atomic64OnHeapResource: inHeaps.some(({ usesAtomic64 }) => usesAtomic64),
    writableMsaaTextures: allUavs.some(({ samples }) => samples !== undefined),
    rawAndStructuredBuffers: resources.some(({ shape }) => shape === 'RawBuffer' || shape === 'StructuredBuffer'),
    rasterizerOrderedViews: uavs.some(({ isRasterizerOrdered }) => isRasterizerOrdered),
    manyUavs: slots > BASIC_UAV_SLOTS,
    uavsAtEveryStage: uavs.length > 0 && isUnusualStageForUavs,
    resourcesMayNotAlias:
      allUavs.length > 0 && readTriple(module).minor >= 7 && !isModuleFlagSet(module, 'dx.resmayalias'),
  };
}

function areUnoptimised(entries: readonly Func[]): boolean {
  const marks = entries.map((fn) => hasAttribute(fn.attributes.function, 'optnone'));
  const odd = entries.find((_, at) => marks[at] !== marks[0]);
  if (odd)
    throw new InputError(
      `in function ${odd.name}: Inconsistent optnone attribute among the entry points`,
      odd.origin.span,
    );
  return marks.includes(true);
}
