// What `opt` and `llc` share: their flags, reading the input, and running a plan with its reports.

import { failureAsError, runPipeline, scheduledName, type StepReport } from '../compiler/pass/driver.ts';
import type { Options, Program } from '../compiler/pass/pass.ts';
import { Snapshotter, type Snapshot } from '../compiler/pass/snapshot.ts';
import { printModule } from '../compiler/text/printer.ts';
import { effortOf } from '../engine/frontends/dxc-flags.ts';
import { startProgram, type Plan } from '../engine/plan.ts';
import { passFlags } from '../engine/registry.ts';
import { columns, type Arguments, type FlagTable } from './arguments.ts';
import type { Input } from './input.ts';
import type { Reporter } from './report.ts';

/** Flags that RUN lines carry and that have nothing to act on here. docs/command-line.md says why. */
const WITHOUT_EFFECT = [
  'asm-verbose',
  'enable-new-pm',
  'hlsl-passes-resume',
  'opaque-pointers',
  'verify-dom-info',
  'verify-loop-info',
];

export function compileFlags(): FlagTable {
  return {
    o: { value: 'FILE', summary: 'Write the output here' },
    mtriple: { value: 'TRIPLE', summary: "Override the module's target triple" },
    'verify-each': { summary: 'Verify the IR after every pass' },
    'verify-machineinstrs': { summary: 'Verify the machine code after every machine pass' },
    'print-changed': { summary: 'Print the input, and the program after each pass that changes it' },
    'print-after-all': { summary: 'Print the whole program after every pass' },
    'print-remarks': { summary: 'Print what each pass did, and what it declined to do' },
    'time-passes': { summary: 'Print the time that each pass took' },
    ...Object.fromEntries(passFlags().map(({ name, ...spec }) => [name, spec])),
    ...Object.fromEntries(WITHOUT_EFFECT.map((name) => [name, {}])),
  };
}

export function compileOptions(args: Arguments): Options {
  return {
    triple: args.value('mtriple'),
    optLevel: optLevelOf(args),
    verifyEach: args.isSet('verify-each'),
    verifyMachineCode: args.isSet('verify-machineinstrs'),
    flags: Object.fromEntries(args.flags.map(({ name, value }) => [name, value])),
  };
}

function optLevelOf({ flags, shaderFlags }: Arguments): Options['optLevel'] {
  const level = flags.findLast(({ name }) => name === 'O0' || name === 'O2')?.name;
  return level === 'O0' || effortOf(shaderFlags) === 'required' ? 0 : 2;
}

/** Reports go to standard error, as LLVM's do. Ends the command if a pass fails. */
export function runPlan(
  { module, reporter }: Pick<Input, 'module' | 'reporter'>,
  plan: Plan,
  args: Arguments,
): Program {
  const program = startProgram(module, plan);
  const dump = createDumper(program, args);
  const times = new Map<string, number>();
  for (const report of runPipeline(program, plan.passes, plan.options)) {
    const name = scheduledName(report.scheduled);
    if (report.printed) process.stderr.write(report.printed);
    if (args.isSet('print-remarks')) process.stderr.write(formatRemarks(report, reporter));
    reporter.report(report.warnings);
    if (report.failure?.bug) throw failureAsError(report.failure);
    if (report.failure) reporter.report([report.failure.diagnostic]);
    dump?.(name);
    times.set(name, (times.get(name) ?? 0) + report.milliseconds);
  }
  if (args.isSet('time-passes')) process.stderr.write(formatTimes(times));
  return program;
}

/** Prints in LLVM's dump format, so the output opens in the playground like any other dump. */
function createDumper(program: Program, args: Arguments): ((passName: string) => void) | undefined {
  const printsAll = args.isSet('print-after-all');
  if (!printsAll && !args.isSet('print-changed')) return undefined;
  const snapshotter = new Snapshotter();
  let previous = snapshotter.take(program);
  const print = (title: string, text: string): boolean => process.stderr.write(`; *** IR Dump ${title} ***\n${text}`);
  if (!printsAll) print('At Start', printModule(program.module));

  return (passName) => {
    const snapshot = snapshotter.take(program);
    if (!printsAll && isUnchanged(previous, snapshot))
      print(`After ${passName} on [module] omitted because no change`, '');
    else print(`After ${passName} on [module]`, program.machine ? machineText(snapshot) : printModule(program.module));
    previous = snapshot;
  };
}

function isUnchanged(before: Snapshot, after: Snapshot): boolean {
  return (
    before.globalsVersion === after.globalsVersion &&
    [...after.functions].every(([name, snapshot]) => before.functions.get(name) === snapshot)
  );
}

function machineText({ functions }: Snapshot): string {
  const framed = [...functions].map(
    ([name, snapshot]) =>
      `# Machine code for function ${name}:\n${snapshot.listing().lines.join('\n')}\n# End machine code for function ${name}.\n`,
  );
  return framed.join('\n');
}

function formatRemarks({ remarks, scheduled }: StepReport, reporter: Reporter): string {
  const notes = remarks.map(({ message, span }) =>
    reporter.heading({ severity: 'note', message: `${scheduled.pass.name}: ${message}`, span }),
  );
  return notes.join('');
}

function formatTimes(times: ReadonlyMap<string, number>): string {
  const total = [...times.values()].reduce((sum, time) => sum + time, 0);
  const rows = [...times, ['total', total] as const].sort((a, b) => b[1] - a[1]);
  return `Pass timing\n${columns(rows.map(([name, time]) => [name, `${time.toFixed(2).padStart(9)} ms`]))}`;
}
