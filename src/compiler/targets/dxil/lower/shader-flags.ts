// The flags by which a shader tells the runtime what it needs of the hardware, worked out from modern IR.

import { hasAttribute } from '../../../ir/attributes.ts';
import { callArgument, intrinsicName } from '../../../ir/calls.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { arithmeticFlags, type FlagConditions } from '../arithmetic-flags.ts';
import type { ShaderFlag } from '../enumerations.ts';
import { hasNative16BitTypes, isModuleFlagSet, readTriple, requiredStage } from '../../../ir/shader/triple.ts';
import { validatorMinor } from '../versions.ts';
import { readersOf } from './intrinsic-calls.ts';
import { resourceType, type BoundResource } from './resources/bindings.ts';

/** More than this many UAVs need a flag. */
const BASIC_UAV_SLOTS = 8;

export function shaderFlags(
  module: Module,
  entries: readonly Func[],
  resources: readonly BoundResource[],
): ShaderFlag[] {
  const flags = new Set<ShaderFlag>();
  const raise = (conditions: FlagConditions): void => {
    for (const flag of Object.keys(conditions) as ShaderFlag[]) if (conditions[flag]) flags.add(flag);
  };
  for (const fn of module.definitions()) for (const inst of fn.instructions()) raise(instructionFlags(inst));
  raise(resourceFlags(module, resources));
  raise({
    disableOptimizations: areUnoptimised(entries),
    nativeLowPrecision: hasNative16BitTypes(module),
  });
  return [...flags];
}

function instructionFlags(inst: Instruction): FlagConditions {
  const intrinsic = intrinsicName(inst) ?? '';
  if (intrinsic.startsWith('llvm.lifetime.')) return {};
  const isBufferLoad = /^llvm\.dx\.resource\.load\.(typed|raw)buffer$/.test(intrinsic);
  return {
    ...arithmeticFlags(inst, intrinsic === 'llvm.fma'),
    waveOps: intrinsic.startsWith('llvm.dx.wave.'),
    typedUavLoadFormats: isBufferLoad && needsMoreLoadFormats(inst),
    tiledResources: isBufferLoad && readersOf(inst, 1).length > 0,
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
  return {
    rawAndStructuredBuffers: resources.some(({ shape }) => shape === 'RawBuffer' || shape === 'StructuredBuffer'),
    rasterizerOrderedViews: uavs.some(({ isRasterizerOrdered }) => isRasterizerOrdered),
    manyUavs: slots > BASIC_UAV_SLOTS,
    uavsAtEveryStage: uavs.length > 0 && isUnusualStageForUavs,
    resourcesMayNotAlias:
      uavs.length > 0 && readTriple(module).minor >= 7 && !isModuleFlagSet(module, 'dx.resmayalias'),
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
