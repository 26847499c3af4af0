import { defined } from '../compiler/support/assert.ts';
import { bisect, firstBad } from '../engine/bisect/bisect.ts';
import { CompiledSteps } from '../engine/compiled-steps.ts';
import { openFiles } from '../engine/open-files.ts';
import { readSource } from '../engine/paste/read-source.ts';
import { OptionError, parsePipeline } from '../engine/pipelines/parse.ts';
import { planFor } from '../engine/plan.ts';
import { firstModule, launchForSteps } from '../engine/run/launches.ts';
import type { Steps } from '../engine/steps.ts';
import type { Launch } from '../exec/launch/launch.ts';
import { entryCandidates } from '../exec/simt/entry.ts';
import { isUnavailable, type Verdict } from '../protocol/index.ts';
import type { Arguments, Command } from './arguments.ts';
import { compileFlags, moduleOf } from './compile.ts';
import { readInput, writeOutput } from './files.ts';
import { LAUNCH_FLAGS, launchOptions, readLaunch } from './launch.ts';
import { Exit, Reporter } from './report.ts';

export const command: Command = {
  usage: 'bisect [FILE|-] [--launch L.json] [-passes=…] [-mcpu=CPU]',
  summary: "Name the first pass that changes a kernel's result, in our pipeline or in a pass dump",
  flags: {
    ...LAUNCH_FLAGS,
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
    const opened = await openFiles([file]);
    if (isUnavailable(opened)) return new Reporter(file.name).fail(opened.unavailable);
    if (opened.kind === 'dump' && (args.value('passes') || args.value('mcpu'))) {
      throw new OptionError('a pass dump brings its own passes, so -passes and -mcpu do not apply');
    }
    const reporter = new Reporter(file.name, opened.kind === 'source' ? opened.text : '');
    const steps = opened.kind === 'dump' ? opened.steps : compile(opened.text, reporter, given, args);
    const verdicts = reporter.guard(() => bisectEach(steps, launchesFor(steps, given, args)));
    await writeOutput(formatVerdicts(steps, verdicts), args.value('o'));
    return firstBad(verdicts) ? Exit.badInput : Exit.success;
  },
};

function compile(text: string, reporter: Reporter, launch: Launch | undefined, args: Arguments): Steps {
  const [pipeline, cpu] = [args.value('passes'), args.value('mcpu')];
  const passes = parsePipeline(pipeline ?? (cpu === undefined ? 'default<O2>' : ''));
  const module = moduleOf(text, reporter);
  const plan = planFor(module, {
    ...launchOptions(args, launch),
    passes,
    target: cpu ?? (pipeline === undefined ? undefined : 'none'),
    verifyEach: true,
    verifyMachineCode: true,
  });
  const steps = new CompiledSteps(plan, () => defined(readSource(text).module, 'a source that was read before'));
  Array.from(steps.run(module));
  return steps;
}

/** With nothing to say which kernel is meant, every one is tried. */
function launchesFor(steps: Steps, launch: Launch | undefined, args: Arguments): Launch[] {
  const kernel = args.value('kernel');
  if (launch || kernel !== undefined) return [launchForSteps(steps, { launch, kernel })];
  const names = entryCandidates(firstModule(steps, undefined)).map(({ name }) => name || undefined);
  return names.map((name) => launchForSteps(steps, { kernel: name }));
}

/** For each step, the gravest verdict of any launch. */
function bisectEach(steps: Steps, launches: readonly Launch[]): Verdict[] {
  const runs = launches.map((launch) =>
    Array.from(bisect(steps, launch), (verdict) =>
      launches.length > 1 && verdict.reason
        ? { ...verdict, reason: `in @${launch.kernel}, ${verdict.reason}` }
        : verdict,
    ),
  );
  return runs[0].map((_, step) => {
    const verdicts = runs.map((run) => run[step]);
    return firstBad(verdicts) ?? verdicts.find(({ mark }) => mark === 'unknown') ?? verdicts[0];
  });
}

function formatVerdicts({ summaries }: Steps, verdicts: readonly Verdict[]): string {
  const bad = firstBad(verdicts);
  const lines = bad
    ? [`first bad pass: ${summaries[bad.step].name}`, `  step ${bad.step}: ${bad.reason}`]
    : ['no bad pass', `  ${describeAgreement(verdicts)}`];
  const unknownByReason = new Map<string | undefined, string[]>();
  for (const { step, reason } of verdicts.filter(({ mark }) => mark === 'unknown')) {
    const names = unknownByReason.get(reason) ?? [];
    names.push(`${step} ${summaries[step].name}`);
    unknownByReason.set(reason, names);
  }
  for (const [reason, names] of unknownByReason) lines.push(`unknown: ${reason}`, `  ${names.join(', ')}`);
  return `${lines.join('\n')}\n`;
}

function describeAgreement(verdicts: readonly Verdict[]): string {
  const same = verdicts.filter(({ mark }) => mark === 'same').length;
  return same > 1
    ? `${same} steps gave the same result on these inputs; other inputs may not`
    : 'nothing could be compared';
}
