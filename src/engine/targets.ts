// The targets that a module can be compiled for, and which of them a module asks for.

import { findAttribute } from '../compiler/ir/attributes.ts';
import type { Module } from '../compiler/ir/module.ts';
import type { Options, ScheduledPass } from '../compiler/pass/pass.ts';
import { dxilToGcnPipeline, gcnShaderOf, goesThroughDxil } from '../compiler/targets/amdgpu/dxil/pipeline.ts';
import { gcnTripleFor } from '../compiler/targets/amdgpu/dxil/retarget.ts';
import { amdgpuPipeline } from '../compiler/targets/amdgpu/pipeline.ts';
import { dxilPipeline, isForDxil } from '../compiler/targets/dxil/backend.ts';
import type { TargetInfo, WaveSize } from '../protocol/index.ts';
import { OptionError } from './pipelines/parse.ts';

export interface Target extends TargetInfo {
  readonly aliases?: readonly string[];
  /** The triple to compile under, given the one that the user or the module named. */
  triple(named: string | undefined, module: Module): string | undefined;
  backend(options: Options, module: Module): ScheduledPass[];
}

const NO_TARGET: Target = {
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

function amdgpuTarget(info: Omit<Target, 'triple' | 'backend'>): Target {
  return {
    ...info,
    triple: amdgpuTriple,
    backend: (options, module) => [...dxilToGcnPipeline(options, module), ...amdgpuPipeline(options)],
  };
}

export const TARGETS: readonly Target[] = [
  amdgpuTarget({ name: 'gfx600', aliases: ['tahiti'], summary: 'GCN 1, as in the Radeon HD 7970', waveSizes: [64] }),
  amdgpuTarget({ name: 'gfx900', summary: 'GCN 5, as in the Radeon RX Vega', waveSizes: [64] }),
  amdgpuTarget({ name: 'gfx1030', summary: 'RDNA 2, as in the Radeon RX 6800', waveSizes: [32, 64] }),
  amdgpuTarget({ name: 'gfx1100', summary: 'RDNA 3, as in the Radeon RX 7900', waveSizes: [32, 64] }),
  DXIL_TARGET,
  NO_TARGET,
];

export function findTarget(name: string): Target {
  const target = TARGETS.find((known) => known.name === name || known.aliases?.includes(name));
  if (target) return target;
  const names = TARGETS.map((known) => known.name);
  throw new OptionError(`unknown target '${name}'; the targets are ${names.join(', ')}`);
}

/** The target's wave sizes that the module allows, its default first. A DXIL shader may insist on some. */
export function waveSizesFor(target: Target, module: Module): readonly WaveSize[] {
  const wanted = gcnShaderOf(module)?.waveSizes;
  return target.waveSizes.filter((size) => !wanted || (wanted.least <= size && size <= wanted.most));
}

/**
 * The target that a module was written for. A processor that we lack gives way to gfx900, and so does DXC's output
 * where it can be compiled that far.
 */
export function targetOf(module: Module): Target {
  if (gcnShaderOf(module)) {
    const candidates = ['gfx900', 'gfx1030'].map(findTarget);
    return candidates.find((target) => waveSizesFor(target, module).length > 0) ?? DXIL_TARGET;
  }
  if (!isForAmdgpu(module)) return isForDxil(module) ? DXIL_TARGET : NO_TARGET;
  const cpus = module.definitions().map((fn) => findAttribute(fn.attributes.function, 'target-cpu')?.value);
  return TARGETS.find(({ name }) => cpus.includes(name)) ?? findTarget('gfx900');
}

function isForAmdgpu(module: Module): boolean {
  if (module.triple) return module.triple.startsWith('amdgcn');
  return [...module.functions].some(
    (fn) => fn.callingConvention?.startsWith('amdgpu_') || fn.name.startsWith('llvm.amdgcn.'),
  );
}

function amdgpuTriple(named: string | undefined, module: Module): string {
  if (named?.startsWith('amdgcn')) return named;
  if (goesThroughDxil(module)) return gcnTripleFor(module);
  const isGraphics = module.definitions().some((fn) => /^amdgpu_(?!kernel)/.test(fn.callingConvention ?? ''));
  return isGraphics ? 'amdgcn-amd-amdpal' : 'amdgcn-amd-amdhsa';
}
