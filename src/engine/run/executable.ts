/** A step as something to run: IR goes to the interpreter, and assembly to the emulator. */
import type { Module } from '../../compiler/ir/module.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import type { RunOptions, RunResult } from '../../exec/launch/results.ts';
import { RunError } from '../../exec/launch/run-error.ts';
import { interpret } from '../../exec/simt/interpret.ts';
import { emulate } from '../../exec/wave/emulate.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { isUnavailable, type Answer } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';

export interface Executable {
  /** Set for IR. Like any live IR from `Steps`, it holds only until the next is asked for. */
  readonly module?: Module;
  readonly run: (launch: Launch, options?: RunOptions) => RunResult;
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
  return isUnavailable(module) ? module : { module, run: (launch, options) => interpret(module, launch, options) };
}

/** Assembly that the user has no file of, so an error quotes its line rather than points at it. */
export function generatedAssembly(assembly: string, cpu?: string): Executable {
  return {
    run(launch, options) {
      try {
        return emulate(assembly, launch, { ...options, cpu });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const quoted = new RunError(error instanceof RunError ? error.kind : 'unsupported', error.message);
        quoted.instruction = error.span && assembly.split('\n')[error.span.line - 1].trim();
        throw quoted;
      }
    },
  };
}
