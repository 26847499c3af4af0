import type { ScheduledPass } from '../compiler/pass/pass.ts';
import { printModule } from '../compiler/text/printer.ts';
import { parsePipeline } from '../engine/pipelines/parse.ts';
import { planFor } from '../engine/plan.ts';
import { selectablePasses } from '../engine/registry.ts';
import { columns, type Arguments, type Command } from './arguments.ts';
import { compileFlags, compileOptions, runPlan } from './compile.ts';
import { writeOutput } from './files.ts';
import { readModule } from './input.ts';
import { Exit } from './report.ts';

/** The older spelling, where each pass is a flag of its own: what each such flag stands for. */
const PASS_FLAGS = new Map([
  ...selectablePasses()
    .flatMap(({ name, aliases = [] }) => [name, ...aliases])
    .concat('verify')
    .map((name) => [name, name] as const),
  ['O0', 'default<O0>'],
  ['O2', 'default<O2>'],
]);

export const command: Command = {
  usage: 'opt [FILE|-] [-passes=a,b | -a -b] [FLAGS]',
  summary: 'Run passes on IR and print the result',
  flags: {
    passes: { value: 'PIPELINE', summary: "The passes to run, in LLVM's syntax" },
    p: { value: 'PIPELINE' },
    'list-passes': { summary: 'List the passes and stop' },
    S: { summary: 'Print text, which is also what happens without it' },
    'disable-output': { summary: 'Do not print the result' },
    mcpu: { value: 'CPU', summary: "The processor, for the passes that ask about the target's wave size" },
    ...compileFlags(),
    ...Object.fromEntries([...PASS_FLAGS.keys()].map((name) => [name, {}])),
  },

  async run(args) {
    if (args.isSet('list-passes')) {
      await writeOutput(columns(selectablePasses().map(({ name, summary }) => [name, summary])));
      return Exit.success;
    }
    const passes = requestedPasses(args);
    const input = await readModule(args);
    const plan = planFor(input.module, { ...compileOptions(args), target: 'none', passes });
    const { module } = runPlan(input, { ...plan, options: { ...plan.options, cpu: args.value('mcpu') } }, args);
    if (!args.isSet('disable-output')) await writeOutput(printModule(module), args.value('o'));
    return Exit.success;
  },
};

function requestedPasses({ flags }: Arguments): ScheduledPass[] {
  return flags.flatMap(({ name, value }) =>
    parsePipeline(name === 'passes' || name === 'p' ? value : (PASS_FLAGS.get(name) ?? '')),
  );
}
