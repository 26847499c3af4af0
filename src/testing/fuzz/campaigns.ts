/** The trials that one seed stands for, in each of the two kinds of campaign. */
import { schedule, type Pass, type ScheduledPass } from '../../compiler/pass/pass.ts';
import { evaluateFreeze } from '../../compiler/passes/igc/evaluate-freeze.ts';
import { Random } from '../../compiler/support/random.ts';
import { dxilToGcnPasses } from '../../compiler/targets/amdgpu/dxil/pipeline.ts';
import { PROCESSORS, type Processor } from '../../compiler/targets/amdgpu/isa/processors.ts';
import { dxilOutputPasses } from '../../compiler/targets/dxil/backend.ts';
import { dxilLoweringPasses } from '../../compiler/targets/dxil/pipeline.ts';
import { parsePipeline } from '../../engine/pipelines/parse.ts';
import { selectablePasses } from '../../engine/registry.ts';
import { generateKernel, type GeneratorOptions } from '../generator/kernel.ts';
import type { Trial } from './trial.ts';

/** Each pass that needs something of the CFG comes after the passes that provide it. */
const STRUCTURIZE = 'lower-switch,fix-irreducible,unify-loop-exits,structurizecfg';

const DXIL_PASSES = new Set([...dxilLoweringPasses, ...dxilOutputPasses, ...dxilToGcnPasses]);

/** The passes that take any kernel. Those that make or lower DXIL need a shader. */
const FREE_PASSES = selectablePasses().filter(
  (pass) => !pass.requires?.length && !pass.name.startsWith('print') && !DXIL_PASSES.has(pass),
);

function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, rank: random.word() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** With a random choice of the parameters that take no value. */
function scheduleAtRandom(pass: Pass, random: Random): ScheduledPass {
  const switches = (pass.parameters ?? []).filter((parameter) => !parameter.endsWith('='));
  return schedule(pass, ...switches.filter(() => random.chance(0.3)));
}

/**
 * Every pass that needs nothing of its input, in a random order; the passes that structurize; and for some seeds O2.
 * The results are compared after each pass.
 */
export function passTrials(seed: number, options: GeneratorOptions = {}): Trial[] {
  const random = new Random(~seed);
  const kernel = generateKernel(seed, { lanes: 8, ...options });
  const unify = random.pick(['mergereturn', 'amdgpu-unify-divergent-exit-nodes']);
  const pipelines = [
    // It drops freezes by design, so it must not follow a pass that adds one to stop poison.
    [evaluateFreeze, ...shuffled(FREE_PASSES, random).filter((pass) => pass !== evaluateFreeze)].map((pass) =>
      scheduleAtRandom(pass, random),
    ),
    parsePipeline(`lower-switch,${unify},${STRUCTURIZE}${unify === 'mergereturn' ? '' : ',si-annotate-control-flow'}`),
    ...(random.chance(0.25) ? [parsePipeline('default<O2>')] : []),
  ];
  return pipelines.map((passes) => ({ ...kernel, request: { target: 'none', passes }, runsEachStep: true }));
}

/** The backend for one target and wave size, half the time with very few registers. Its assembly is emulated. */
export function backendTrials(
  seed: number,
  options: GeneratorOptions = {},
  processors: readonly Processor[] = PROCESSORS,
): Trial[] {
  const families = [...new Set(processors.map(({ family }) => family))];
  const random = new Random(~seed);
  const target = random.pick(processors.filter(({ family }) => family === families[seed % families.length]));
  const waveSize = random.pick(target.waveSizes);
  // A full wave and part of another, or only some lanes of one, which is quicker.
  const lanes = random.chance(0.25) ? waveSize + 6 : random.between(5, 16);
  const without = [...(options.without ?? []), ...(target.features.hasFlatMemory ? [] : (['flat'] as const))];
  const kernel = generateKernel(seed, { lanes, waveSize, ...options, without });
  const limits = {
    'amdgpu-max-vgprs': String(random.between(12, 20)),
    'amdgpu-max-sgprs': String(random.between(26, 36)),
  };
  const request = {
    target: target.name,
    waveSize,
    optLevel: random.chance(0.15) ? 0 : 2,
    flags: random.chance(0.5) ? limits : {},
  } as const;
  return [{ ...kernel, request, runsEachStep: false }];
}
