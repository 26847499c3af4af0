import { basename } from 'node:path';
import type { Module } from '../compiler/ir/module.ts';
import { printModule } from '../compiler/text/printer.ts';
import { bisect } from '../engine/bisect/bisect.ts';
import { planToBisect, stepsToBisect } from '../engine/bisect/own-pipeline.ts';
import { withAssembly } from '../engine/dump/with-assembly.ts';
import { OptionError, printPipeline } from '../engine/pipelines/parse.ts';
import type { Plan } from '../engine/plan.ts';
import { ownCompiler } from '../engine/reduce/own-compiler.ts';
import { reduce, type Reduced } from '../engine/reduce/reduce.ts';
import { readCandidate } from '../engine/reduce/shrink.ts';
import type { Subject } from '../engine/reduce/symptom.ts';
import type { Launch } from '../exec/launch/launch.ts';
import type { WorkspaceFields } from '../formats/workspace.ts';
import type { Arguments, Command } from './arguments.ts';
import { interruptibly } from './child-process.ts';
import { compileFlags } from './compile.ts';
import { readModule, type Input } from './input.ts';
import { LAUNCH_FLAGS, launchOptions, readLaunch } from './launch.ts';
import { BASE_FLAG, baseOf, linkTo } from './link.ts';
import { commandCompiler } from './reduce-command.ts';
import { Progress } from './reduce-progress.ts';
import { Exit } from './report.ts';

const DEFAULT_TIMEOUT_SECONDS = 30;
const MOST_SECONDS = 86_400;

/** A compiler to test, and how the page is to show what it does to the result. */
interface Trial extends Subject {
  readonly workspaceOf: (reduced: Reduced) => WorkspaceFields;
}

export const command: Command = {
  usage: 'reduce [FILE|-] [--launch L.json] [-o OUT] (-- COMMAND… | -passes=… | -mcpu=CPU)',
  summary: 'Shrink a file for as long as a compiler miscompiles it or crashes on it',
  takesCommand: true,
  flags: {
    ...LAUNCH_FLAGS,
    passes: { value: 'PIPELINE', summary: 'In place of a command: our own passes' },
    mcpu: { value: 'CPU', summary: 'In place of a command: our own backend for this processor' },
    timeout: { value: 'N', summary: `After how many seconds a command hangs (default ${DEFAULT_TIMEOUT_SECONDS})` },
    ...BASE_FLAG,
    ...Object.fromEntries(Object.entries(compileFlags()).filter(([name]) => !/^(print|time|verify)-/.test(name))),
    o: { value: 'FILE', summary: 'Keep the smallest file so far here' },
  },

  async run(args) {
    const isOwn = args.value('passes') !== undefined || args.value('mcpu') !== undefined;
    if (isOwn === args.command.length > 0) {
      throw new OptionError("name one compiler: a command after '--', or our own with -passes or -mcpu");
    }
    const [base, seconds] = [baseOf(args), args.integer('timeout', 1, MOST_SECONDS) ?? DEFAULT_TIMEOUT_SECONDS];
    const launch = await readLaunch(args);
    const input = await readModule(args);
    const source = printModule(input.module);
    const own = isOwn ? await ownTrial(input, launch, args) : undefined;

    return interruptibly(async (signal) => {
      const trial = own ?? commandTrial(args, launch, seconds, signal);
      const progress = new Progress(args.value('o'), launch !== undefined);
      const reduced = await reduce(source, trial, { signal, onProgress: (best) => progress.show(best) }).catch(
        (error: unknown) => input.reporter.rethrow(error),
      );
      await progress.end(reduced, signal.aborted);
      const fields = { ...trial.workspaceOf(reduced), function: reduced.kernel, launch: reduced.launch };
      const link = await linkTo(base, fields, input.reporter);
      (progress.path === undefined ? process.stderr : process.stdout).write(`${link}\n`);
      return Exit.success;
    });
  },
};

function commandTrial(args: Arguments, launch: Launch | undefined, seconds: number, signal: AbortSignal): Trial {
  const name = basename(args.command[0]);
  return {
    compiler: commandCompiler(args.command, seconds, signal),
    launch,
    kernel: args.value('kernel'),
    workspaceOf({ text, output }) {
      if (!('text' in output) || output.text === undefined) return { source: text };
      const start = `*** IR Dump At Start ***\n${text}`;
      const source =
        output.kind === 'ir'
          ? `${start}\n*** IR Dump After ${name} on [module] ***\n${output.text}`
          : withAssembly(start, output.text);
      return { source, excerptOf: `reduced by ${name}`, arrangement: 'side-by-side' };
    },
  };
}

async function ownTrial(
  { module, reading, reporter }: Input,
  launch: Launch | undefined,
  args: Arguments,
): Promise<Trial> {
  const choice = { pipeline: args.value('passes'), target: args.value('mcpu') };
  const options = launchOptions(args, launch);
  const steps = stepsToBisect({ ...reading, module }, choice, options);
  const { firstBadStep, finding, verdicts, outcome } = await bisect(steps, {
    launch,
    kernel: args.value('kernel'),
  }).catch((error: unknown) => reporter.rethrow(error));
  if (firstBadStep === null) {
    return reporter.fail(
      `nothing to reduce: ${outcome === 'inconclusive' ? 'bisect is inconclusive: ' : ''}${finding}`,
    );
  }
  const planOf = (candidate: Module): Plan => planToBisect(candidate, choice, options);
  return {
    compiler: ownCompiler(planOf, steps.summaries, firstBadStep),
    launch,
    kernel: verdicts[firstBadStep].kernels.at(0) || args.value('kernel'),
    workspaceOf({ text }) {
      const { target, passes, backendStart, options: settled } = planOf(readCandidate(text));
      const pipeline = printPipeline(passes.slice(0, backendStart));
      return { source: text, target: target.name, waveSize: settled.waveSize, pipeline, pipelineMode: 'exact' };
    },
  };
}
