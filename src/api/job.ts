import type { Module } from '../compiler/ir/module.ts';
import { failureAsError, runPipeline, type StepReport } from '../compiler/pass/driver.ts';
import type { Program } from '../compiler/pass/pass.ts';
import { InputError, type Diagnostic as SpannedDiagnostic } from '../compiler/support/diagnostics.ts';
import { dotFrontend } from '../engine/frontends/dot.ts';
import { edgeListFrontend } from '../engine/frontends/edge-list.ts';
import type { Frontend, Reading } from '../engine/frontends/frontend.ts';
import { glslFrontend } from '../engine/frontends/glsl.ts';
import { hlslFrontend } from '../engine/frontends/hlsl.ts';
import { languageOf, type Language } from '../engine/frontends/index.ts';
import { irFrontend } from '../engine/frontends/ir.ts';
import { otherFrontend } from '../engine/frontends/other.ts';
import { spirvFrontend } from '../engine/frontends/spirv.ts';
import { threeAddressFrontend } from '../engine/frontends/three-address.ts';
import { OptionError } from '../engine/pipelines/parse.ts';
import { startProgram, type Plan } from '../engine/plan.ts';
import { ReconvergeError } from './error.ts';
import { sourceInputOf } from './source.ts';
import type { Diagnostic, Result, Source } from './types.ts';

/** The API is synchronous, so it cannot wait for a front end to load. */
const FRONTENDS: Readonly<Record<Language, Frontend>> = {
  ir: irFrontend,
  // Where a module is due, machine code has only the IR that it may hold.
  'machine-code': irFrontend,
  hlsl: hlslFrontend,
  glsl: glslFrontend,
  spirv: spirvFrontend,
  other: otherFrontend,
  edges: edgeListFrontend,
  dot: dotFrontend,
  'three-address': threeAddressFrontend,
};

/** One call of the API: it gathers the diagnostics, and turns the engine's refusals into a `ReconvergeError`. */
export class Job {
  private readonly diagnostics: Diagnostic[] = [];

  static perform<T>(source: Source, work: (module: Module, job: Job) => T): T & Result {
    const job = new Job();
    try {
      return { ...work(job.read(source).module, job), diagnostics: job.diagnostics };
    } catch (error) {
      throw job.asThrown(error);
    }
  }

  static async performAsync<T>(work: (job: Job) => Promise<T>): Promise<T & Result> {
    const job = new Job();
    try {
      return { ...(await work(job)), diagnostics: job.diagnostics };
    } catch (error) {
      throw job.asThrown(error);
    }
  }

  /** Always verifies, because a pass of ours that goes wrong must fail by name and not give a wrong answer. */
  runPlan(module: Module, plan: Plan): { program: Program; reports: StepReport[] } {
    const program = startProgram(module, plan);
    const reports: StepReport[] = [];
    for (const report of runPipeline(program, plan.passes, { ...plan.options, verifyEach: true })) {
      this.note(report.warnings);
      if (report.failure) throw failureAsError(report.failure);
      reports.push(report);
    }
    return { program, reports };
  }

  read(source: Source): Reading & { readonly module: Module } {
    const input = sourceInputOf(source);
    const reading = FRONTENDS[languageOf(input)].read(input);
    this.note(reading.diagnostics);
    if (!reading.module) throw new ReconvergeError(this.diagnostics);
    return { ...reading, module: reading.module };
  }

  private asThrown(error: unknown): unknown {
    if (error instanceof InputError) this.note([error.diagnostic]);
    else if (error instanceof OptionError) this.note([{ severity: 'error', message: error.message }]);
    else return error;
    return new ReconvergeError(this.diagnostics);
  }

  note(diagnostics: readonly SpannedDiagnostic[]): void {
    for (const { severity, message, span } of diagnostics) {
      this.diagnostics.push({
        severity,
        message,
        ...(span && { line: span.line, column: span.column }),
        ...(span?.file && { file: span.file }),
      });
    }
  }
}
