// The targets that a module can be compiled for.

import type { Module } from '../compiler/ir/module.ts';
import type { Options, ScheduledPass } from '../compiler/pass/pass.ts';
import { builtinPipeline } from '../compiler/targets/amdgpu/builtins/lower-builtins.ts';
import { dxilToGcnPipeline } from '../compiler/targets/amdgpu/dxil/pipeline.ts';
import { gcnTripleFor } from '../compiler/targets/amdgpu/dxil/retarget.ts';
import { PROCESSORS, type Processor } from '../compiler/targets/amdgpu/isa/processors.ts';
import { lacksProcessor } from '../compiler/targets/amdgpu/isa/subtarget.ts';
import { amdgpuPipeline } from '../compiler/targets/amdgpu/pipeline.ts';
import { dxilPipeline } from '../compiler/targets/dxil/backend.ts';
import type { TargetInfo } from '../protocol/index.ts';
import { OptionError } from './pipelines/parse.ts';
import { isDescribed, shaderForm } from '../compiler/targets/dxil/description.ts';

export interface Target extends TargetInfo {
  readonly aliases?: readonly string[];
  /** The triple to compile under, given the one that the user or the module named. */
  triple(named: string | undefined, module: Module): string | undefined;
  backend(options: Options, module: Module): ScheduledPass[];
}

export const NO_TARGET: Target = {
  name: 'none',
  summary: 'Run the pipeline and stop at IR',
  waveSizes: [],
  triple: (named) => named,
  backend: () => [],
};

export const DXIL_TARGET: Target = {
  name: 'dxil',
  summary: 'DXIL for Direct3D 12, shader models 6.0 to 6.8',
  waveSizes: [],
  triple: (named) => named,
  backend: dxilPipeline,
};

function amdgpuTarget({ name, aliases, family, product, waveSizes }: Processor): Target {
  return {
    name,
    aliases,
    family,
    product,
    summary: product ? `${family}, as in the ${product}` : family,
    waveSizes,
    triple: amdgpuTriple,
    backend: (options, module) => [
      ...dxilToGcnPipeline(options, module),
      ...builtinPipeline(options, module),
      ...amdgpuPipeline(options),
    ],
  };
}

export const TARGETS: readonly Target[] = [...PROCESSORS.map(amdgpuTarget), DXIL_TARGET, NO_TARGET];

export function findTarget(name: string): Target {
  const target = TARGETS.find((known) => known.name === name || known.aliases?.includes(name));
  if (target) return target;
  const problem = /^gfx\w{3}/.test(name) ? lacksProcessor(name) : `unknown target '${name}'`;
  throw new OptionError(`${problem}; the targets are ${TARGETS.map((known) => known.name).join(', ')}`);
}

function amdgpuTriple(named: string | undefined, module: Module): string {
  if (named?.startsWith('amdgcn')) return named;
  if (isDescribed(shaderForm(module))) return gcnTripleFor(module);
  const isGraphics = module.definitions().some((fn) => /^amdgpu_(?!kernel)/.test(fn.callingConvention ?? ''));
  return isGraphics ? 'amdgcn-amd-amdpal' : 'amdgcn-amd-amdhsa';
}
