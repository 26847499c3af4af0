// The package's exports. Text goes in and plain data comes out, so none of the compiler's classes is part of the
// promise.

import { scheduledName } from '../compiler/pass/driver.ts';
import { InputError } from '../compiler/support/diagnostics.ts';
import { printModule } from '../compiler/text/printer.ts';
import { chooseTarget } from '../engine/choose-target.ts';
import { missingBackend, outputText } from '../engine/output.ts';
import { OptionError, parsePipeline } from '../engine/pipelines/parse.ts';
import { planFor } from '../engine/plan.ts';
import { runProgram } from '../engine/run/executable.ts';
import { completeLaunch } from '../engine/run/launches.ts';
import { needsSettling, settledShader } from '../engine/run/settled-shader.ts';
import { checkedLaunch } from '../exec/launch/parse-launch.ts';
import { resultElements, unmetExpectation } from '../exec/launch/results.ts';
import { Job } from './job.ts';
import type {
  CompileOptions,
  CompileResult,
  Launch,
  ParseResult,
  PipelineResult,
  RunOptions,
  RunResult,
  Source,
  Target,
} from './types.ts';

export { bisect } from './bisect.ts';
export { ReconvergeError } from './error.ts';
export type * from './types.ts';

/** Reads and verifies a module. */
export function parse(source: Source): ParseResult {
  return Job.perform(source, (module) => {
    const { target, obstacle } = chooseTarget(module);
    return {
      ir: printModule(module),
      functions: module.definitions().map(({ name }) => name),
      target: obstacle || target.name === 'none' ? undefined : (target.name as Target),
    };
  });
}

/** Runs passes on IR. `pipeline` has the syntax of LLVM's `-passes=`, as in `mem2reg,gvn` or `default<O2>`. */
export function runPipeline(source: Source, pipeline: string): PipelineResult {
  return Job.perform(source, (module, job) => {
    const { reports } = job.runPlan(module, planFor(module, { target: 'none', passes: parsePipeline(pipeline) }));
    return {
      ir: printModule(module),
      remarks: reports.flatMap(({ scheduled, remarks }) =>
        remarks.map(({ message, span }) => ({
          pass: scheduledName(scheduled),
          message,
          line: span?.line,
          ...(span?.file && { file: span.file }),
        })),
      ),
      printed: reports.map(({ printed }) => printed).join(''),
    };
  });
}

/** Compiles IR to GCN assembly or to DXIL. */
export function compile(source: Source, options: CompileOptions = {}): CompileResult {
  return Job.perform(source, (module, job) => {
    const { target, pipeline = '', waveSize, optLevel } = options;
    if (optLevel !== undefined && optLevel !== 0 && optLevel !== 2) throw new OptionError('optLevel must be 0 or 2');
    const plan = planFor(module, { target, waveSize, optLevel, passes: parsePipeline(pipeline) });
    const missing = missingBackend(module, plan);
    if (missing) throw new OptionError(`${missing}; choose one with the option 'target', such as 'gfx900'`);
    return { target: plan.target.name as Target, assembly: outputText(job.runPlan(module, plan).program) };
  });
}

/** Runs a kernel, and gives its buffers afterwards. */
export function run(source: Source, launch: Launch, options: RunOptions = {}): RunResult {
  return Job.perform(source, (module, job) => {
    const { target = 'none', pipeline = '' } = options;
    const given = checkedLaunch(launch);
    const plan = planFor(module, { target, waveSize: given.waveSize, passes: parsePipeline(pipeline) });
    const { settled } = needsSettling(module, given)
      ? Job.perform(source, (copy) => ({ settled: settledShader(copy, plan) }))
      : {};
    const complete = completeLaunch(module, { launch: given, waveSize: plan.options.waveSize, settled });
    const result = runProgram(job.runPlan(module, plan).program, plan, complete);
    const unmet = unmetExpectation(complete, result);
    if (unmet) throw new InputError(unmet);
    return { buffers: resultElements(result) };
  });
}
