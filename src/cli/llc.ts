import { SWITCH_NAMES } from '../compiler/targets/amdgpu/isa/subtarget.ts';
import { writeContainer } from '../compiler/targets/dxil/container/write.ts';
import { missingBackend, outputText } from '../engine/output.ts';
import { OptionError, parsePipeline } from '../engine/pipelines/parse.ts';
import { planFor } from '../engine/plan.ts';
import { DXIL_TARGET } from '../engine/targets.ts';
import type { WaveSize } from '../protocol/index.ts';
import type { Arguments, Command } from './arguments.ts';
import { compileFlags, compileOptions, runPlan } from './compile.ts';
import { writeOutput } from './files.ts';
import { readModule } from './input.ts';
import { Exit } from './report.ts';

export const command: Command = {
  usage: 'llc [FILE|-] [FLAGS]',
  summary: "Compile IR with a target's backend",
  flags: {
    march: { value: 'amdgcn', summary: 'The architecture. Alone, it means gfx600 without HSA' },
    mcpu: { value: 'CPU', summary: "The processor, such as gfx900 or gfx1100 (default: the module's own)" },
    mattr: { value: 'FEATURES', summary: `+wavefrontsize32 or +wavefrontsize64; + or - ${SWITCH_NAMES.join(', ')}` },
    O0: { summary: 'Optimise nothing' },
    O2: { summary: 'Optimise (the default)' },
    passes: { value: 'PIPELINE', summary: 'Passes to run before the backend' },
    'exact-passes': { summary: 'Add no passes to those, even if variables are still in allocas' },
    filetype: { value: 'asm|obj', summary: 'Text, or for DXIL a container' },
    ...compileFlags(),
  },

  async run(args) {
    const filetype = args.value('filetype') ?? 'asm';
    if (filetype !== 'asm' && filetype !== 'obj')
      throw new OptionError(`-filetype takes asm or obj, not '${filetype}'`);
    const passes = parsePipeline(args.value('passes') ?? '');
    const triple = requestedTriple(args);
    const waveSize = requestedWaveSize(args);
    const input = await readModule(args);
    const isForDxil = (triple ?? (input.reading.shader ? undefined : input.module.triple))?.startsWith('dxil');
    const plan = planFor(input.module, {
      ...compileOptions(args),
      triple,
      waveSize,
      features: args.value('mattr'),
      passes,
      exact: args.isSet('exact-passes'),
      target: args.value('mcpu') ?? (isForDxil ? DXIL_TARGET.name : undefined),
    });
    const missing = missingBackend(input.module, plan);
    if (missing) input.reporter.fail(`${missing}; choose one with -mcpu, such as -mcpu=gfx900`);
    if (filetype === 'obj' && plan.target !== DXIL_TARGET) {
      throw new OptionError('-filetype=obj is for DXIL; assemble GCN output with llvm-mc');
    }
    const program = runPlan(input, plan, args);
    const output =
      filetype === 'obj' ? input.reporter.guard(() => writeContainer(program.module)) : outputText(program);
    await writeOutput(output, args.value('o'));
    return Exit.success;
  },
};

function requestedTriple(args: Arguments): string | undefined {
  const architecture = args.value('march');
  const triple = args.value('mtriple') ?? (architecture && `${architecture}--`);
  if (triple && !/^(amdgcn|dxil)/.test(triple))
    throw new OptionError(`there is no backend for '${architecture ?? triple}'`);
  return triple;
}

function requestedWaveSize(args: Arguments): WaveSize | undefined {
  let waveSize: WaveSize | undefined;
  for (const feature of args.value('mattr')?.split(',') ?? []) {
    if (feature === '+wavefrontsize32') waveSize = 32;
    else if (feature === '+wavefrontsize64') waveSize = 64;
    else if (!isKnownFeature(feature)) throw new OptionError(`-mattr has no feature '${feature}'`);
  }
  return waveSize;
}

function isKnownFeature(feature: string): boolean {
  return /^-wavefrontsize(32|64)$/.test(feature) || (/^[+-]/.test(feature) && SWITCH_NAMES.includes(feature.slice(1)));
}
