// The one driver: it checks each pass's requirements, times it, gathers its remarks, verifies its output and names it
// when it fails.

import { verifyFunction } from '../analysis/verifier.ts';
import { hasAttribute } from '../ir/attributes.ts';
import type { Func } from '../ir/function.ts';
import type { Identified } from '../ir/origin.ts';
import { InputError, type Diagnostic } from '../support/diagnostics.ts';
import type { Options, PassContext, Program, Remark, ScheduledPass } from './pass.ts';
import { checkRequirements } from './properties.ts';

export interface PassFailure {
  readonly diagnostic: Diagnostic;
  /** Set when the fault is ours and not the input's. */
  readonly bug?: Error;
}

export interface StepReport {
  /** From 1, since step 0 is the input. */
  readonly index: number;
  readonly scheduled: ScheduledPass;
  readonly remarks: Remark[];
  readonly warnings: Diagnostic[];
  /** What a `print<…>` pass wrote. */
  printed: string;
  milliseconds: number;
  /** After a failure the program is in no defined state. */
  failure?: PassFailure;
}

/** Runs a pass each time it is resumed, so that the caller can look at the program in between. Ends at a failure. */
export function* runPipeline(
  program: Program,
  pipeline: readonly ScheduledPass[],
  options: Options,
): Generator<StepReport, void> {
  for (const [position, scheduled] of pipeline.entries()) {
    const report: StepReport = {
      index: position + 1,
      scheduled,
      remarks: [],
      warnings: [],
      printed: '',
      milliseconds: 0,
    };
    program.module.identities.step = report.index;
    try {
      runStep(program, report, options);
    } catch (error) {
      report.failure = describeFailure(scheduled.pass.name, error);
    }
    yield report;
    if (report.failure) return;
  }
}

/** Runs the whole pipeline and throws its failure, if any. */
export function runToEnd(program: Program, pipeline: readonly ScheduledPass[], options: Options = {}): StepReport[] {
  const reports = [...runPipeline(program, pipeline, options)];
  const failure = reports.at(-1)?.failure;
  if (failure) throw failureAsError(failure);
  return reports;
}

export function failureAsError({ diagnostic, bug }: PassFailure): Error {
  return bug ? new Error(diagnostic.message, { cause: bug }) : new InputError(diagnostic.message, diagnostic.span);
}

/** As `-passes=` spells it. */
export function scheduledName({ pass, parameters }: ScheduledPass): string {
  return parameters.length > 0 ? `${pass.name}<${parameters.join(';')}>` : pass.name;
}

function runStep(program: Program, report: StepReport, options: Options): void {
  const { module } = program;
  const versions = options.verifyEach ? new Map(module.definitions().map((fn) => [fn, fn.version])) : undefined;
  const started = performance.now();
  applyPass(program, report, options);
  report.milliseconds = performance.now() - started;

  if (program.machine) {
    if (options.verifyMachineCode) for (const fn of program.machine.functions) rejectInvalid(fn.verify());
  } else if (versions) {
    for (const fn of module.definitions()) if (versions.get(fn) !== fn.version) rejectInvalid(verifyFunction(fn));
  }
}

function applyPass(program: Program, report: StepReport, options: Options): void {
  const { pass } = report.scheduled;
  const forFunction = (fn?: Func): PassContext => createContext(report, options, fn?.id ?? 0);
  const functions = program.module.definitions();
  if (pass.unit !== 'function') for (const fn of functions) checkRequirements(pass, fn);

  if (pass.unit === 'machine') {
    pass.run(program, { forFunction, ...forFunction() });
  } else if (pass.unit === 'module') {
    pass.run(program.module, forFunction());
  } else {
    for (const fn of functions) {
      if (pass.optional && hasAttribute(fn.attributes.function, 'optnone')) {
        forFunction(fn).missed('Left alone, because the function is marked optnone', fn);
        continue;
      }
      checkRequirements(pass, fn);
      pass.run(fn, forFunction(fn));
    }
  }
}

function createContext(report: StepReport, options: Options, functionId: number): PassContext {
  const record = (kind: Remark['kind'], message: string, subjects: readonly Identified[]): void => {
    const span = subjects.find(({ origin }) => origin.span)?.origin.span;
    report.remarks.push({ kind, message, functionId, ids: subjects.map(({ id }) => id), span });
  };
  return {
    options,
    parameters: report.scheduled.parameters,
    remark: (message, ...subjects) => record('applied', message, subjects),
    missed: (message, ...subjects) => record('missed', message, subjects),
    warn: (message, subject) => report.warnings.push({ severity: 'warning', message, span: subject?.origin.span }),
    note: (message, subject) => report.warnings.push({ severity: 'note', message, span: subject?.origin.span }),
    print: (text) => (report.printed += text),
  };
}

class InvalidOutput extends Error {
  readonly problem: Diagnostic;

  constructor(problem: Diagnostic) {
    super(`its output is invalid: ${problem.message}`);
    this.problem = problem;
  }
}

function rejectInvalid(diagnostics: readonly Diagnostic[]): void {
  const problem = diagnostics.find(({ severity }) => severity === 'error');
  if (problem) throw new InvalidOutput(problem);
}

function describeFailure(passName: string, error: unknown): PassFailure {
  if (error instanceof InputError) return { diagnostic: error.diagnostic };
  const bug = error instanceof Error ? error : new Error(String(error));
  const message = `${passName} hit a bug in Reconverge: ${bug.message}`;
  const span = bug instanceof InvalidOutput ? bug.problem.span : undefined;
  return { diagnostic: { severity: 'error', message, span }, bug };
}
