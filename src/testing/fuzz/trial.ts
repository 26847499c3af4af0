/** One trial: a kernel goes through a pipeline, and its results are compared with what it gave before. */
import { runPipeline, scheduledName } from '../../compiler/pass/driver.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { Reference, type Judgement } from '../../engine/bisect/reference.ts';
import { planFor, startProgram, type PlanRequest } from '../../engine/plan.ts';
import { generatedAssembly } from '../../engine/run/executable.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { interpret } from '../../exec/simt/interpret.ts';
import { parseIr } from '../ir/text.ts';

export interface Trial {
  readonly source: string;
  readonly launch: Launch;
  readonly request: PlanRequest;
  /** Run after every pass that changes the IR, and not just at the end. */
  readonly runsEachStep: boolean;
}

/** `unknown` means that a pass refused the kernel, or that its output could not be run. */
export interface Outcome extends Judgement {
  /** The step that the mark is about. */
  readonly pass: string;
  /** How many steps were run and compared. */
  readonly compared: number;
}

export function referenceFor({ source, launch }: Pick<Trial, 'source' | 'launch'>): Reference {
  const module = parseIr(source);
  return new Reference(() => module, launch);
}

export function runTrial(trial: Trial, reference: Reference = referenceFor(trial)): Outcome {
  const module = parseIr(trial.source);
  const plan = planFor(module, { verifyEach: true, verifyMachineCode: true, ...trial.request });
  const program = startProgram(module, plan);
  let [version, compared, pass] = [versionOf(module), 0, 'input'];
  for (const { index, scheduled, failure } of runPipeline(program, plan.passes, plan.options)) {
    pass = scheduledName(scheduled);
    if (failure)
      return { mark: failure.bug ? 'differs' : 'unknown', reason: failure.diagnostic.message, pass, compared };
    if (!trial.runsEachStep && index < plan.passes.length) continue;
    const assembly = program.machine?.assembly;
    if (program.machine ? assembly === undefined : versionOf(module) === version) continue;
    version = versionOf(module);
    const judgement = reference.judge(
      assembly ? generatedAssembly(assembly).run : (launch) => interpret(module, launch),
    );
    compared++;
    if (judgement.mark !== 'same') return { ...judgement, pass, compared };
  }
  return { mark: 'same', pass, compared };
}

function versionOf(module: Module): string {
  return [module.version, ...module.definitions().map((fn) => fn.version)].join();
}
