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
import { emulate, emulating, startEmulating, type EmulateOptions } from '../../exec/wave/emulate.ts';
import { isUnavailable, type Answer } from '../../protocol/index.ts';
import type { Plan } from '../plan.ts';
import type { Steps } from '../steps.ts';

export interface Executable {
  /** Set for IR. Like any live IR from `Steps`, it holds only until the next is asked for. */
  readonly module?: Module;
  /** Set for machine IR whose frames and calls are only modelled: the first later step at which they are real. */
  readonly settledAt?: number;
  /** Of machine IR, most of whose passes leave what is run as it was. Equal fingerprints mean equal runs. */
  readonly fingerprint?: (launch: Launch) => string | undefined;
  readonly run: (launch: Launch, options?: RunOptions) => RunResult;
  /** The same, a little at a time. */
  readonly running: (launch: Launch, options?: RunOptions) => Work<RunResult>;
  /** A run whose workgroups the caller picks. */
  readonly start: (launch: Launch, options?: RunOptions) => Run;
}

export function interpreted(module: Answer<Module>): Answer<Executable> {
  if (isUnavailable(module)) return module;
  return {
    module,
    run: (launch, options) => interpret(module, launch, options),
    running: (launch, options) => interpreting(module, launch, options),
    start: (launch, options) => startInterpreting(module, launch, options),
  };
}

export function emulated(assembly: string, settings: EmulateOptions): Executable {
  return {
    run: (launch, options) => emulate(assembly, launch, { ...options, ...settings }),
    running: (launch, options) => emulating(assembly, launch, { ...options, ...settings }),
    start: (launch, options) => startEmulating(assembly, launch, { ...options, ...settings }),
  };
}

/** One that holds whatever other steps are asked for meanwhile. */
export function lastingExecutableAt(steps: Steps, step: number): Answer<Executable> {
  const executable = steps.executable(step);
  steps.compilation?.keepModule();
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

export function generatedAssembly(assembly: string, cpu?: string): Executable {
  return quotingLines(emulated(assembly, { cpu }), (line) => assembly.split('\n')[line - 1]);
}

/** For code that the user has no file of, so that an error quotes its line rather than points at it. */
export function quotingLines(
  { run, running, start, fingerprint }: Executable,
  textOf: (line: number) => string,
): Executable {
  function quoted(error: unknown): unknown {
    if (!(error instanceof InputError)) return error;
    const quote = new RunError(error instanceof RunError ? error.kind : 'unsupported', error.message);
    quote.instruction = error.span && textOf(error.span.line).trim();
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
    fingerprint,
    running: (launch, options) => quotingWork(running(launch, options)),
    run: (launch, options) => quoting(() => run(launch, options)),
    start(launch, options) {
      const started = quoting(() => start(launch, options));
      return {
        raster: started.raster,
        workgroupCount: started.workgroupCount,
        workgroup: (index) => quotingWork(started.workgroup(index)),
        result: () => started.result(),
      };
    },
  };
}
