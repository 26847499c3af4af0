/** A step as something to run: IR goes to the interpreter, and assembly to the emulator. */
import type { Module } from '../../compiler/ir/module.ts';
import type { Program } from '../../compiler/pass/pass.ts';
import { defined } from '../../compiler/support/assert.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import type { RunOptions, RunResult } from '../../exec/launch/results.ts';
import { describeFailure, RunError } from '../../exec/launch/run-error.ts';
import type { Run, Work } from '../../exec/launch/run.ts';
import { interpret, interpreting, startInterpreting } from '../../exec/simt/interpret.ts';
import { emulate, emulating, startEmulating } from '../../exec/wave/emulate.ts';
import { isUnavailable, type Answer } from '../../protocol/index.ts';
import { CompiledSteps } from '../compiled-steps.ts';
import type { Plan } from '../plan.ts';
import type { Steps } from '../steps.ts';

export interface Executable {
  /** Set for IR. Like any live IR from `Steps`, it holds only until the next is asked for. */
  readonly module?: Module;
  readonly run: (launch: Launch, options?: RunOptions) => RunResult;
  /** The same, a little at a time. */
  readonly running: (launch: Launch, options?: RunOptions) => Work<RunResult>;
  /** A run whose workgroups the caller picks. */
  readonly start: (launch: Launch, options?: RunOptions) => Run;
}

export function executableAt(steps: Steps, step: number): Answer<Executable> {
  const summary = steps.summaries.at(step);
  if (summary?.kind === 'machine' && !summary.failure) {
    return { unavailable: 'Machine IR cannot be run; the IR before it and the assembly after it can.' };
  }
  if (summary?.kind === 'assembly') {
    const whole = steps.wholeText(step);
    return isUnavailable(whole) ? whole : generatedAssembly(whole.text);
  }
  const module = steps.module(step);
  if (isUnavailable(module)) return module;
  return {
    module,
    run: (launch, options) => interpret(module, launch, options),
    running: (launch, options) => interpreting(module, launch, options),
    start: (launch, options) => startInterpreting(module, launch, options),
  };
}

/** One that holds whatever other steps are asked for meanwhile. */
export function lastingExecutableAt(steps: Steps, step: number): Answer<Executable> {
  const executable = executableAt(steps, step);
  if (steps instanceof CompiledSteps) steps.keepModule();
  return executable;
}

/** Runs what a plan made: the assembly if it had a machine backend, and otherwise the IR. */
export function runProgram({ module, machine }: Program, plan: Plan, launch: Launch): RunResult {
  try {
    if (!machine) return interpret(module, launch);
    return generatedAssembly(defined(machine.assembly, "the backend's output"), plan.options.cpu).run(launch);
  } catch (error) {
    // After passes, the line shown is only where the instruction came from.
    if (error instanceof InputError && plan.passes.length > 0) throw new InputError(describeFailure(error), error.span);
    throw error;
  }
}

/** Assembly that the user has no file of, so an error quotes its line rather than points at it. */
export function generatedAssembly(assembly: string, cpu?: string): Executable {
  function quoted(error: unknown): unknown {
    if (!(error instanceof InputError)) return error;
    const quote = new RunError(error instanceof RunError ? error.kind : 'unsupported', error.message);
    quote.instruction = error.span && assembly.split('\n')[error.span.line - 1].trim();
    return quote;
  }
  function quoting<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw quoted(error);
    }
  }
  function* quotingWork<Result>(work: Work<Result>): Work<Result> {
    try {
      return yield* work;
    } catch (error) {
      throw quoted(error);
    }
  }
  return {
    running: (launch, options) => quotingWork(emulating(assembly, launch, { ...options, cpu })),
    run: (launch, options) => quoting(() => emulate(assembly, launch, { ...options, cpu })),
    start(launch, options) {
      const run = quoting(() => startEmulating(assembly, launch, { ...options, cpu }));
      return {
        raster: run.raster,
        workgroupCount: run.workgroupCount,
        workgroup: (index) => quotingWork(run.workgroup(index)),
        result: () => run.result(),
      };
    },
  };
}
