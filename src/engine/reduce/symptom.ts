/**
 * What a compiler does wrong with the input, and the test of whether it still does that with a smaller one. Every
 * candidate is run first, so none with undefined behaviour is ever put down to the compiler.
 */
import type { Module } from '../../compiler/ir/module.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { DEFAULT_STEP_BUDGET, type Launch } from '../../exec/launch/launch.ts';
import { DEFINED } from '../../exec/launch/memory.ts';
import type { RunResult } from '../../exec/launch/results.ts';
import { describeFailure, RunError, type RunErrorKind } from '../../exec/launch/run-error.ts';
import { entryCandidates } from '../../exec/simt/entry.ts';
import { interpret } from '../../exec/simt/interpret.ts';
import type { WaveSize } from '../../protocol/index.ts';
import { withVariables } from '../bisect/observations.ts';
import { Reference, type Judgement } from '../bisect/reference.ts';
import type { Choice } from '../bisect/subjects.ts';
import { completeLaunch } from '../run/launches.ts';
import { needsSettling } from '../run/settled-shader.ts';
import type { Code, CompilerUnderTest, Crash, Output } from './output.ts';
import { readCandidate } from './shrink.ts';
import { widerLaunches } from './wider-launches.ts';

export interface Finding {
  /** A clause that says what goes wrong. */
  readonly evidence: string;
  readonly output: Output;
}

export interface Symptom extends Finding {
  /** The kernel whose result is wrong. A crash has none. */
  readonly kernel?: string;
  /** The inputs that showed it, if the user gave none and the usual made-up ones did not. */
  readonly widened?: Launch;
  /** What the result must be read with. */
  readonly notes: readonly string[];
  /** Undefined unless this source shows the same symptom. */
  readonly findIn: (source: string) => Promise<Finding | undefined>;
}

export interface Subject extends Pick<Choice, 'launch' | 'kernel' | 'stepBudget'> {
  readonly compiler: CompilerUnderTest;
}

/** An edit may make a loop endless, which must be found out quickly. */
function budgetAfter(steps: number): number {
  return 2000 + 4 * steps;
}

/** Throws an `InputError` that says why, if the compiler does nothing wrong with this source that can be shown. */
export async function findSymptom(source: string, subject: Subject): Promise<Symptom> {
  const output = await subject.compiler.compile(source);
  if (output.kind === 'refusal') throw new InputError(`the compiler ${output.reason}`);
  const module = readCandidate(source);
  if (output.kind === 'crash') return crashSymptom(source, module, output, subject);

  const obstacles: string[] = [];
  const kernels = kernelsOf(module, subject);
  for (const kernel of kernels) {
    const about = kernels.length > 1 ? `in @${kernel}, ` : '';
    try {
      const tried = { ...subject, kernel };
      const symptom = wrongResult(source, module, output, tried) ?? onWiderInputs(source, module, output, tried);
      if (symptom) return symptom;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      obstacles.push(about + error.message);
    }
  }
  const inputs = subject.launch ? 'this launch' : 'made-up inputs; try a --launch';
  throw new InputError(
    obstacles.at(0) ?? `nothing to reduce: the compiler's output gives the same result on ${inputs}`,
  );
}

function onWiderInputs(source: string, module: Module, code: Code, subject: Subject): Symptom | undefined {
  if (subject.launch) return undefined;
  const madeUp = { ...launchOf(source, module, subject, code.waveSize), waveSize: undefined, shader: undefined };
  for (const launch of widerLaunches(madeUp)) {
    const symptom = attempt(() => wrongResult(source, module, code, { ...subject, launch }));
    if (symptom && !(symptom instanceof InputError)) return { ...symptom, widened: launch };
  }
  return undefined;
}

function kernelsOf(module: Module, { launch, kernel }: Subject): (string | undefined)[] {
  const named = launch?.kernel ?? kernel;
  return launch || named !== undefined ? [named] : entryCandidates(module).map(({ name }) => name || undefined);
}

/**
 * Each candidate gets the launch that `run` and `bisect` would give it, so the result needs nothing but the user's
 * launch.
 */
function launchOf(source: string, module: Module, subject: Subject, waveSize: WaveSize | undefined): Launch {
  const { compiler, launch, kernel, stepBudget } = subject;
  const settled = needsSettling(module, launch) ? compiler.settle(source) : undefined;
  const whole = completeLaunch(module, { launch, kernel, waveSize, settled });
  return { ...whole, expect: undefined, stepBudget: stepBudget ?? whole.stepBudget };
}

function withBudget(launch: Launch, budget: number): Launch {
  return { ...launch, stepBudget: Math.min(budget, launch.stepBudget ?? DEFAULT_STEP_BUDGET) };
}

/**
 * What a run does that is allowed, but would make a poor report: the promises that it breaks, and results left
 * undefined.
 */
function flawsOf({ doubts, buffers }: RunResult): string[] {
  const undefinedIn = [...buffers].filter(([, { region }]) => region.states.some((state) => state !== DEFINED));
  return [...(doubts?.keys() ?? []), ...undefinedIn.map(([key]) => `undefined ${key}`)];
}

/** An `InputError` comes back as a value. */
function attempt<Result>(action: () => Result): Result | InputError {
  try {
    return action();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

interface Comparison extends Judgement {
  /** Set when the compiled code did not run to its end. */
  readonly fault: RunErrorKind | undefined;
  readonly steps: number;
}

function compare(module: Module, launch: Launch, before: RunResult, code: Code): Comparison {
  let fault: RunErrorKind | undefined;
  let steps = 0;
  const judgement = new Reference(() => module, launch, before).judge((budgeted, options) => {
    try {
      const after = withVariables(code.run(budgeted, options), before);
      ({ steps } = after);
      return after;
    } catch (error) {
      if (error instanceof RunError) fault = error.kind;
      throw error;
    }
  });
  return { ...judgement, fault, steps };
}

function wrongResult(source: string, module: Module, code: Code, subject: Subject): Symptom | undefined {
  const launch = launchOf(source, module, subject, code.waveSize);
  const original = attempt(() => interpret(module, launch));
  if (original instanceof InputError) {
    throw new InputError(`the input itself does not run to its end: ${describeFailure(original)}`);
  }
  const first = compare(module, launch, original, code);
  if (first.mark === 'same') return undefined;
  if (first.mark === 'unknown') throw new InputError(`the compiler's output cannot be judged: ${first.reason}`);

  const known = flawsOf(original);
  const pinned = { ...subject, kernel: launch.kernel };
  const describe = ({ reason }: Comparison): string => `after the compiler, ${reason}`;
  const findIn = async (text: string): Promise<Finding | undefined> => {
    const smaller = readCandidate(text);
    const run = attempt(() => {
      const own = launchOf(text, smaller, pinned, code.waveSize);
      return { own, result: interpret(smaller, withBudget(own, budgetAfter(original.steps))) };
    });
    if (run instanceof InputError || flawsOf(run.result).some((flaw) => !known.includes(flaw))) return undefined;
    const output = await subject.compiler.compile(text);
    if (output.kind !== code.kind || output.waveSize !== code.waveSize) return undefined;
    const allowed = first.fault ? run.own : withBudget(run.own, budgetAfter(Math.max(first.steps, original.steps)));
    const comparison = compare(smaller, allowed, run.result, output);
    const isAlike = comparison.mark === 'differs' && comparison.fault === first.fault;
    return isAlike ? { evidence: describe(comparison), output } : undefined;
  };
  return { evidence: describe(first), output: code, kernel: launch.kernel, notes: [], findIn };
}

/** A crash needs no run. Still, an input that runs cleanly is kept so, since a report is then harder to dismiss. */
function crashSymptom(source: string, module: Module, crash: Crash, subject: Subject): Symptom {
  const runAll = (text: string, of: Module, budget: number): RunResult[] | InputError =>
    attempt(() =>
      kernelsOf(of, subject).map((kernel) =>
        interpret(of, withBudget(launchOf(text, of, { ...subject, kernel }, undefined), budget)),
      ),
    );
  const original = runAll(source, module, Infinity);
  const staysClean = (text: string): boolean => {
    if (original instanceof InputError) return true;
    const known = original.flatMap(flawsOf);
    const runs = runAll(text, readCandidate(text), budgetAfter(Math.max(0, ...original.map(({ steps }) => steps))));
    return !(runs instanceof InputError) && runs.flatMap(flawsOf).every((flaw) => known.includes(flaw));
  };
  const findingOf = (output: Crash): Finding => ({ evidence: `the compiler ${output.reason}`, output });
  return {
    ...findingOf(crash),
    notes:
      original instanceof InputError
        ? [`the result may have undefined behaviour, since the input does not run: ${describeFailure(original)}`]
        : [],
    async findIn(text) {
      const output = staysClean(text) ? await subject.compiler.compile(text) : undefined;
      return output?.kind === 'crash' && output.signature === crash.signature ? findingOf(output) : undefined;
    },
  };
}
