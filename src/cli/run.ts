import { outlineOf, shaderForm } from '../compiler/targets/dxil/description.ts';
import { effortOf } from '../engine/frontends/dxc-flags.ts';
import { loadFrontend } from '../engine/frontends/index.ts';
import { OptionError, parsePipeline } from '../engine/pipelines/parse.ts';
import { planFor, type Plan } from '../engine/plan.ts';
import { asClause } from '../engine/refusals.ts';
import { runProgram } from '../engine/run/executable.ts';
import { completeLaunch, launchForSteps } from '../engine/run/launches.ts';
import { pictureAsPng } from '../engine/run/png.ts';
import { needsSettling, settledShader } from '../engine/run/settled-shader.ts';
import { findTarget } from '../engine/targets.ts';
import { formatLaunch } from '../exec/launch/format-launch.ts';
import type { Launch } from '../exec/launch/launch.ts';
import { formatResult, unmetExpectation, type RunResult } from '../exec/launch/results.ts';
import { MAX_MADE_UP_SIZE, type PictureSize } from '../exec/simt/dxil/seeded/plan.ts';
import { emulate } from '../exec/wave/emulate.ts';
import { isUnavailable, machineLanguageOf } from '../protocol/index.ts';
import type { Arguments, Command } from './arguments.ts';
import { compileFlags, runPlan } from './compile.ts';
import { writeOutput } from './files.ts';
import { inputOf, readSourceFile, type SourceFile } from './input.ts';
import { LAUNCH_FLAGS, launchOptions, readLaunch } from './launch.ts';
import { Exit, type Reporter } from './report.ts';

const PNG_SIZE: PictureSize = [256, 256];

export const command: Command = {
  usage: 'run [FILE|-] [--launch L.json] [-passes=…] [-mcpu=CPU] [--png FILE]',
  summary: 'Interpret IR, or emulate assembly, and print the buffers afterwards',
  flags: {
    ...LAUNCH_FLAGS,
    'print-launch': { summary: 'Print the launch that would be used, as a file to edit, and stop' },
    png: { value: 'FILE', summary: "Save a draw's first target, or the texture that is written, and print nothing" },
    size: { value: 'WxH', summary: `The size of a made-up picture. With -png it is ${PNG_SIZE.join('x')}` },
    passes: { value: 'PIPELINE', summary: 'Passes to run first' },
    mcpu: { value: 'CPU', summary: 'Compile for this processor and emulate the assembly' },
    ...compileFlags(),
  },

  async run(args) {
    const given = await readLaunch(args);
    const file = await readSourceFile(args);
    const { reporter } = file;
    const { launch, run } = await prepare(file, given, args);
    if (args.isSet('print-launch')) {
      await writeOutput(formatLaunch({ ...launch, waveSize: given?.waveSize }), args.value('o'));
      return Exit.success;
    }
    const result = reporter.guard(run);
    const [png, output] = [args.value('png'), args.value('o')];
    if (png !== undefined) await savePicture(launch, result, png, reporter);
    if (png === undefined || output !== undefined) await writeOutput(formatResult(result), output);
    const unmet = unmetExpectation(launch, result);
    return unmet ? reporter.fail(unmet) : Exit.success;
  },
};

async function savePicture(launch: Launch, result: RunResult, path: string, reporter: Reporter): Promise<void> {
  const { png, warning } = reporter.guard(() => pictureAsPng(launch, result));
  if (warning) reporter.report([{ severity: 'warning', message: warning }]);
  await writeOutput(png, path);
}

function pictureSize(args: Arguments, given: Launch | undefined): PictureSize | undefined {
  const size = args.value('size');
  if (size === undefined) return args.value('png') === undefined ? undefined : PNG_SIZE;
  if (given) throw new OptionError('-size is for a made-up picture, and this launch has its own');
  const [width, height] = /^(\d+)[x×](\d+)$/.exec(size)?.slice(1).map(Number) ?? [0, 0];
  if (Math.min(width, height) >= 1 && Math.max(width, height) <= MAX_MADE_UP_SIZE) return [width, height];
  throw new OptionError(
    `-size takes a width and a height from 1 to ${MAX_MADE_UP_SIZE}, such as 640x360, not '${size}'`,
  );
}

interface Prepared {
  readonly launch: Launch;
  readonly run: () => RunResult;
}

async function prepare(file: SourceFile, given: Launch | undefined, args: Arguments): Promise<Prepared> {
  const { name, text } = file.source;
  const language = machineLanguageOf(text);
  const isAssembly =
    language === 'assembly' || name.endsWith('.s') || /^\s*\.(amdhsa_kernel|amdgpu_pal_metadata)\s/m.test(text);
  const hasPasses = Boolean(args.value('passes'));
  if (isAssembly && hasPasses) throw new OptionError('-passes applies to IR, and this is assembly');
  // Passes take the IR at the top of a `.mir` file.
  if (!isAssembly && (language !== 'mir' || hasPasses)) return prepareIr(file, given, args);
  const cpu = args.value('mcpu');
  const processor = cpu === undefined ? undefined : findTarget(cpu).name;
  // The emulator needs nothing more for these, and says best what is wrong with them.
  const isPlain = isAssembly && !/^Disassembly of section /m.test(text);
  if (isPlain && given) return { launch: given, run: () => emulate(text, given, { cpu: processor }) };
  return prepareMachineCode(file, given, processor, args.value('kernel'));
}

/** As the page opens it. */
async function prepareMachineCode(
  { source, reporter }: SourceFile,
  given: Launch | undefined,
  cpu: string | undefined,
  kernel: string | undefined,
): Promise<Prepared> {
  const { openMachineCode } = await import('../engine/frontends/machine-code.ts');
  const { steps, statedCpu, firstFunction, diagnostics } = reporter.guard(() => openMachineCode(source, cpu));
  if (cpu === undefined && statedCpu === undefined)
    throw new OptionError('this code does not name its processor; choose one with -mcpu, such as -mcpu=gfx900');
  if (cpu !== undefined && cpu !== (statedCpu ?? cpu))
    throw new OptionError(`this code is for ${statedCpu}, not ${cpu}`);
  if (kernel !== undefined && !steps.functionNames().includes(kernel))
    return reporter.fail(`there is no function named '${kernel}'; the code has ${steps.functionNames().join(', ')}`);
  reporter.report(diagnostics);
  const executable = steps.executable(steps.summaries.length - 1);
  if (isUnavailable(executable)) return reporter.fail(asClause(executable.unavailable));
  const launch = reporter.guard(() => launchForSteps(steps, { launch: given, kernel: kernel ?? firstFunction }));
  return { launch, run: () => executable.run(launch) };
}

async function prepareIr(file: SourceFile, given: Launch | undefined, args: Arguments): Promise<Prepared> {
  const frontend = await loadFrontend(file.source);
  const { module, reporter } = inputOf(file, frontend);
  const passes = parsePipeline(args.value('passes') ?? '');
  const target = args.value('mcpu') ?? 'none';
  const [options, size] = [launchOptions(args, given), pictureSize(args, given)];
  // A shader is run as the DXIL that it becomes, unless the flags stop at the front end.
  const isShader = shaderForm(module) === 'declared' && outlineOf(module)?.entry !== undefined;
  const needsLowering = isShader && effortOf(args.shaderFlags) !== 'front-end';
  const lowering = needsLowering ? planFor(module, { ...options, target: 'dxil', passes }) : undefined;
  const finalPlan = (): Plan => planFor(module, { ...options, target, passes: lowering ? [] : passes });
  // The launch comes first, since DXIL keeps no names of constants.
  const launch = reporter.guard(() => {
    const plan = finalPlan();
    const copy = needsSettling(module, given) ? frontend.read(file.source).module : undefined;
    const settled = copy && settledShader(copy, lowering ?? plan);
    const { waveSize } = plan.options;
    return completeLaunch(module, { launch: given, kernel: args.value('kernel'), waveSize, settled, size });
  });
  const run = (): RunResult => {
    if (lowering) runPlan({ module, reporter }, lowering, args);
    const plan = finalPlan();
    return runProgram(runPlan({ module, reporter }, plan, args), plan, launch);
  };
  return { launch, run };
}
