import type { Module } from '../compiler/ir/module.ts';
import { runPipeline, scheduledName, type StepReport } from '../compiler/pass/driver.ts';
import type { Program } from '../compiler/pass/pass.ts';
import { snapshotName, Snapshotter, type Snapshot } from '../compiler/pass/snapshot.ts';
import { defined } from '../compiler/support/assert.ts';
import type { Diagnostic } from '../compiler/support/diagnostics.ts';
import { printModule } from '../compiler/text/printer.ts';
import {
  isUnavailable,
  type Answer,
  type Assembly,
  type CodePlace,
  type Holder,
  type Remark,
  type StepKind,
  type StepSummary,
} from '../protocol/index.ts';
import { hasChanges } from './diff/align.ts';
import { startProgram, type Plan } from './plan.ts';
import { generatedAssembly, interpreted, type Executable } from './run/executable.ts';
import { EMPTY_LISTING, type Compilation, type StepListing, type Steps } from './steps.ts';
import { assemblyOf, liveValuesOf } from './views/assembly.ts';

/** A program part of the way through its pipeline. */
interface Replay {
  readonly program: Program;
  readonly remaining: Iterator<StepReport>;
  step: number;
}

/**
 * The steps of our own pipeline. They are kept as snapshots; live IR is had by replaying the pipeline, never by
 * cloning.
 */
export class CompiledSteps implements Steps, Compilation {
  readonly compilation: Compilation = this;
  readonly sourceStep = 0;
  readonly plan: Plan;
  readonly summaries: StepSummary[] = [];
  /** Warnings, and the failure if there was one. */
  readonly diagnostics: Diagnostic[] = [];
  output: Program | undefined;
  readonly readModule: () => Module;
  private readonly snapshots: Snapshot[] = [];
  private readonly reports = new Map<number, StepReport>();
  private readonly functionIds = new Map<string, number>();
  private replay: Replay | undefined;

  constructor(plan: Plan, readModule: () => Module) {
    this.plan = plan;
    this.readModule = readModule;
  }

  /** Runs the pipeline on `module`, a step each time it is resumed. */
  *run(module: Module = this.readModule()): Generator<StepSummary, void> {
    const program = startProgram(module, this.plan);
    const snapshotter = new Snapshotter();
    yield this.record('input', program, snapshotter);
    for (const report of runPipeline(program, this.plan.passes, this.plan.options)) {
      const name = scheduledName(report.scheduled);
      this.reports.set(report.index, report);
      for (const warning of report.warnings) this.diagnostics.push(warning);
      if (report.failure) return yield this.recordFailure(name, report.failure.diagnostic);
      yield this.record(name, program, snapshotter);
    }
    this.output = program;
  }

  functionNames(): string[] {
    return [...this.functionIds.keys()];
  }

  survives(functionName: string): boolean {
    return this.snapshots.at(-1)?.functions.has(functionName) ?? false;
  }

  listing(step: number, functionName: string): Answer<StepListing> {
    const snapshot = this.snapshot(step);
    if (isUnavailable(snapshot)) return snapshot;
    return { kind: snapshot.kind, listing: snapshot.functions.get(functionName)?.listing() ?? EMPTY_LISTING };
  }

  compare(base: number, step: number, functionName: string): Answer<readonly [StepListing, StepListing]> {
    const [before, after] = [this.listing(base, functionName), this.listing(step, functionName)];
    if (isUnavailable(after)) return after;
    return isUnavailable(before) ? before : [before, after];
  }

  wholeText(step: number): Answer<{ kind: StepKind; text: string }> {
    const snapshot = this.snapshot(step);
    if (isUnavailable(snapshot)) return snapshot;
    const { kind, functions } = snapshot;
    if (kind === 'machine')
      return { kind, text: [...functions.values()].map((fn) => fn.listing().lines.join('\n')).join('\n\n') };
    const { module, machine } = this.programAt(step);
    return { kind, text: machine?.assembly ?? printModule(module) };
  }

  module(step: number): Answer<Module> {
    const snapshot = this.snapshot(step);
    if (isUnavailable(snapshot)) return snapshot;
    return snapshot.kind === 'ir' ? this.programAt(step).module : { unavailable: 'This step is machine code, not IR.' };
  }

  executable(step: number): Answer<Executable> {
    const summary = this.summaries.at(step);
    if (summary?.kind === 'machine' && !summary.failure) return { unavailable: 'Our machine IR cannot be run.' };
    if (summary?.kind !== 'assembly') return interpreted(this.module(step));
    const whole = this.wholeText(step);
    return isUnavailable(whole) ? whole : generatedAssembly(whole.text);
  }

  assembly(place: CodePlace): Answer<Assembly> {
    return assemblyOf(this, place.function);
  }

  liveValues(_: CodePlace, id: number): Answer<{ holders: Holder[] }> {
    return liveValuesOf(this, id);
  }

  doubt(): undefined {
    return undefined;
  }

  defect(step: number): string | undefined {
    const failure = this.reports.get(step)?.failure;
    return failure?.bug ? failure.diagnostic.message : undefined;
  }

  remarks(step: number, functionName: string | null): Remark[] {
    const report = this.reports.get(step);
    if (!report) return [];
    const wanted = functionName === null ? undefined : this.functionIds.get(functionName);
    const remarks = report.remarks
      .filter(({ functionId }) => wanted === undefined || functionId === 0 || functionId === wanted)
      .map(({ message, ids }) => ({ message, ids }));
    return report.printed ? [...remarks, { message: report.printed.trimEnd(), ids: [] }] : remarks;
  }

  /** The live program at a step that succeeded. Stepping forwards carries on from the last replay. */
  programAt(step: number): Program {
    if (this.output && step === this.plan.passes.length) return this.output;
    if (!this.replay || this.replay.step > step) {
      const program = startProgram(this.readModule(), this.plan);
      const unverified = { ...this.plan.options, verifyEach: false, verifyMachineCode: false };
      this.replay = { program, remaining: runPipeline(program, this.plan.passes, unverified), step: 0 };
    }
    for (; this.replay.step < step; this.replay.step++) this.replay.remaining.next();
    return this.replay.program;
  }

  /** The module that was last asked for stays as it is from now on. The next replay starts afresh. */
  keepModule(): void {
    this.replay = undefined;
  }

  /**
   * The module that was last asked for stays as it is during a pause. Whoever asks meanwhile gets a replay of their
   * own.
   */
  async keepingModule(pause: Promise<void>): Promise<void> {
    const { replay } = this;
    this.replay = undefined;
    await pause;
    this.replay = replay;
  }

  private snapshot(step: number): Answer<Snapshot> {
    const summary = this.summaries[step];
    if (summary?.failure) return { unavailable: `${summary.name} failed: ${summary.failure.message}.` };
    return this.snapshots[step] ?? { unavailable: 'This step has not run.' };
  }

  private record(name: string, program: Program, snapshotter: Snapshotter): StepSummary {
    const snapshot = snapshotter.take(program);
    const previous = this.snapshots.at(-1) ?? snapshot;
    this.snapshots.push(snapshot);
    for (const fn of program.module.definitions()) this.functionIds.set(snapshotName(fn), fn.id);
    const changedGlobals = snapshot.kind === 'ir' && snapshot.globalsVersion !== previous.globalsVersion;
    return this.add({ name, kind: snapshot.kind, changes: changesBetween(previous, snapshot), changedGlobals });
  }

  private recordFailure(name: string, failure: Diagnostic): StepSummary {
    this.diagnostics.push(failure);
    const { kind } = defined(this.snapshots.at(-1), 'the input');
    return this.add({ name, kind, changes: [], changedGlobals: false, failure });
  }

  private add(step: Omit<StepSummary, 'index'>): StepSummary {
    const summary = { index: this.summaries.length, ...step };
    this.summaries.push(summary);
    return summary;
  }
}

function changesBetween(before: Snapshot, after: Snapshot): string[] {
  const isChanged = (name: string): boolean => {
    const earlier = before.functions.get(name);
    const later = after.functions.get(name);
    if (earlier === later) return false;
    // IR may have been only renumbered.
    return !earlier || !later || after.kind !== 'ir' || hasChanges(earlier.listing(), later.listing());
  };
  return [...new Set([...before.functions.keys(), ...after.functions.keys()])].filter(isChanged);
}
