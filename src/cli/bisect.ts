import { bisect } from '../engine/bisect/bisect.ts';
import { stepsToBisect } from '../engine/bisect/own-pipeline.ts';
import { openFiles, openWithAssembly } from '../engine/open-files.ts';
import { OptionError } from '../engine/pipelines/parse.ts';
import type { Steps } from '../engine/steps.ts';
import type { Launch } from '../exec/launch/launch.ts';
import { isUnavailable, otherSuspects, type BisectResult } from '../protocol/index.ts';
import type { Arguments, Command } from './arguments.ts';
import { compileFlags } from './compile.ts';
import { readInput, writeOutput } from './files.ts';
import { loadInput, sourceFile, type Input } from './input.ts';
import { LAUNCH_FLAGS, launchOptions, readLaunch } from './launch.ts';
import { Exit, Reporter } from './report.ts';

const EXIT_CODES = { 'bad-pass': Exit.badInput, 'no-bad-pass': Exit.success, inconclusive: Exit.inconclusive };

export const command: Command = {
  usage: 'bisect [FILE|-] [--launch L.json] [-passes=…] [-mcpu=CPU]',
  summary: "Name the first pass that changes a kernel's result, in our pipeline or in a pass dump",
  flags: {
    ...LAUNCH_FLAGS,
    assembly: { value: 'FILE', summary: "The assembly that a dump's compiler wrote, to run as its last step" },
    passes: {
      value: 'PIPELINE',
      summary: "The passes to try. With neither this nor -mcpu: O2 and the module's backend",
    },
    mcpu: { value: 'CPU', summary: "Also try this processor's backend, and its assembly" },
    ...Object.fromEntries(Object.entries(compileFlags()).filter(([name]) => !/^(print|time)-/.test(name))),
  },

  async run(args) {
    const given = await readLaunch(args);
    const file = await readInput(args.file);
    const assembly = args.value('assembly');
    const opened = await (assembly === undefined
      ? openFiles([file])
      : openWithAssembly(file, await readInput(assembly)));
    if (isUnavailable(opened)) return new Reporter(file.name).fail(opened.unavailable);
    if (opened.kind === 'dump' && (args.value('passes') || args.value('mcpu'))) {
      throw new OptionError('a pass dump brings its own passes, so -passes and -mcpu do not apply');
    }
    const source = sourceFile(file.name, opened.kind === 'source' ? opened.text : '', args);
    const steps = opened.kind === 'dump' ? opened.steps : compile(await loadInput(source), given, args);
    const result = await bisect(steps, { launch: given, kernel: args.value('kernel') }).catch((error: unknown) =>
      source.reporter.rethrow(error),
    );
    await writeOutput(formatResult(steps, result), args.value('o'));
    // These follow the verdict, which scripts take from the first line.
    if (opened.kind === 'dump')
      source.reporter.report(opened.steps.diagnostics.filter(({ severity }) => severity === 'note'));
    return EXIT_CODES[result.outcome];
  },
};

function compile({ module, reading }: Input, launch: Launch | undefined, args: Arguments): Steps {
  const [pipeline, target] = [args.value('passes'), args.value('mcpu')];
  return stepsToBisect({ ...reading, module }, { pipeline, target }, launchOptions(args, launch));
}

function formatResult(
  { summaries }: Steps,
  { outcome, firstBadStep, finding, notes, verdicts, unknown }: BisectResult,
): string {
  const lines =
    firstBadStep !== null
      ? [
          `first bad pass: ${summaries[firstBadStep].name}${otherSuspects(verdicts[firstBadStep])}`,
          `  step ${firstBadStep}: ${finding}`,
        ]
      : outcome === 'inconclusive'
        ? [`inconclusive: ${finding}`]
        : ['no bad pass', `  ${finding}`];
  lines.push(...notes.map((note) => `  ${note}`));
  for (const { reason, steps } of unknown) {
    lines.push(`unknown: ${reason}`, `  ${steps.map((step) => `${step} ${summaries[step].name}`).join(', ')}`);
  }
  return `${lines.join('\n')}\n`;
}
