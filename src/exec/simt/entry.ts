/** Which function a launch runs, and what the launch leaves to that function to say. */
import { requiredWorkgroupSize, flatWorkgroupSizes } from '../../compiler/analysis/workgroup-size.ts';
import { findAttribute } from '../../compiler/ir/attributes.ts';
import { listedFunctions, loaderKernelKind } from '../../compiler/ir/constructors.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { statedProcessor, statedWaveSizes } from '../../compiler/targets/amdgpu/target-attributes.ts';
import type { Dimensions } from '../launch/launch.ts';
import { groupSizeOf, outlineAt, usualWaveSize } from './dxil/shader-launch.ts';

export function isKernel(fn: Func): boolean {
  return ['amdgpu_kernel', 'spir_kernel', 'ptx_kernel'].includes(fn.callingConvention ?? '');
}

function isShader(fn: Func): boolean {
  return (outlineAt(fn) ?? findAttribute(fn.attributes.function, 'hlsl.shader')) !== undefined;
}

export function isEntryPoint(fn: Func): boolean {
  return isKernel(fn) || isShader(fn);
}

/** The functions that could be run without being named: the kernels, the shaders, or else those that nothing calls. */
export function entryCandidates(module: Module): Func[] {
  const functions = module.definitions().filter((fn) => !loaderKernelKind(fn));
  const constructors = listedFunctions(module, 'llvm.global_ctors');
  const choices = [
    functions.filter(isKernel),
    functions.filter(isShader),
    functions.filter((fn) => !fn.hasUses && !constructors.includes(fn)),
  ];
  return choices.find((choice) => choice.length > 0) ?? functions;
}

export function findEntry(module: Module, name: string | undefined): Func {
  const candidates = entryCandidates(module);
  const fn = name === undefined && candidates.length === 1 ? candidates[0] : module.findFunction(name ?? '');
  if (fn && !fn.isDeclaration) return fn;
  if (candidates.length === 0) throw new InputError('the module has no function with a body to run');
  const names = candidates.slice(0, 8).map((candidate) => `@${candidate.name}`);
  const problem =
    name === undefined ? 'the launch must name its "kernel"' : `the launch's kernel @${name} is not defined`;
  throw new InputError(
    `${problem}; the module has ${names.join(', ')}${candidates.length > names.length ? ' and more' : ''}`,
  );
}

/** One wave for GPU code, and one lane for a plain function. */
export function defaultWorkgroupSize(fn: Func): Dimensions {
  const required = requiredWorkgroupSize(fn);
  if (required) return [required[0], required[1], required[2]];
  const declared = groupSizeOf(outlineAt(fn));
  if (declared) return declared;
  const usesLanes = [...fn.module.functions].some(({ name }) => /^(llvm\.amdgcn|dx\.op)\./.test(name));
  const isGpuCode = isKernel(fn) || usesLanes || fn.callingConvention?.startsWith('amdgpu_');
  const [least, most] = flatWorkgroupSizes(fn);
  return [Math.max(least, Math.min(isGpuCode ? 64 : 1, most)), 1, 1];
}

/** The width of the masks that the module's intrinsics of these names give. */
function maskWidth({ functions }: Module, names: RegExp): 32 | 64 | undefined {
  const masks = [...functions].filter(({ name }) => names.test(name));
  if (masks.length === 0) return undefined;
  return masks.some(({ name }) => /^llvm\.amdgcn\.\w+\.i32/.test(name)) ? 32 : 64;
}

/** A shader's is 32 unless it requires another. A ballot is the weakest hint, since either width suits either size. */
export function defaultWaveSize(fn: Func): 32 | 64 {
  const shader = outlineAt(fn);
  if (shader) return usualWaveSize(shader);
  const stated = maskWidth(fn.module, /^llvm\.amdgcn\.(if|loop)\.i/) ?? statedWaveSizes(fn).at(0);
  if (stated) return stated;
  const processor = statedProcessor(fn);
  if (processor) return /^gfx1\d/.test(processor) ? 32 : 64;
  return maskWidth(fn.module, /^llvm\.amdgcn\.(ballot|[if]cmp)\.i/) ?? 64;
}
