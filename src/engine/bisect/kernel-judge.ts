/** Follows one kernel through the steps, and remembers enough to say whether its final code is cleared. */
import type { Func } from '../../compiler/ir/function.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { assert } from '../../compiler/support/assert.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { DEFAULT_STEP_BUDGET, type Launch } from '../../exec/launch/launch.ts';
import { describeBuffer, unmetExpectation, type RunResult } from '../../exec/launch/results.ts';
import { RunError, describeFailure } from '../../exec/launch/run-error.ts';
import type { Work } from '../../exec/launch/run.ts';
import { shaderForm } from '../../compiler/targets/dxil/description.ts';
import { isUnavailable, type StepSummary } from '../../protocol/index.ts';
import { onlyLooks } from '../dump/pass-names.ts';
import { asClause } from '../refusals.ts';
import type { Executable } from '../run/executable.ts';
import type { Steps } from '../steps.ts';
import { mayLeaveResults, withVariables, writtenBuffers } from './observations.ts';
import { Reference, type Judgement } from './reference.ts';
import { functionsReached } from './subjects.ts';

/** The first step that could be run. */
interface Baseline {
  readonly step: StepSummary;
  readonly reference: Reference;
  /** The results that it stored a defined value to. */
  readonly written: readonly string[];
  /** Whether the code has results that these inputs did not make it store. */
  readonly showsNothing: boolean;
  /** How it misses the launch's `expect`. */
  readonly miss: string | undefined;
}

function unknown(reason: string): Judgement {
  return { mark: 'unknown', reason };
}

/** Whether a step printed only some blocks, and its pass goes on with the same function in the next. */
export function isInnerPart({ isFragment, name, onlyFunction }: StepSummary, next: StepSummary | undefined): boolean {
  return isFragment === true && next?.name === name && next.onlyFunction === onlyFunction;
}

export class KernelJudge {
  readonly kernel: string;
  /** Why the launch did not fit, while no step has taken it. Passes may change a function's signature. */
  misfit: InputError | undefined;
  /** The budget that a step spent without being blamed for it. */
  spentBudget: number | undefined;
  private hasFitted = false;
  private readonly steps: Steps;
  private readonly launch: Launch;
  private baseline: Baseline | undefined;
  /** How the first step that could be started went wrong. After that, a pass may make the program do anything. */
  private earlyFault: string | undefined;
  /** Why the kernel's code before the baseline could not be run, if there was any. */
  private unrunStart: string | undefined;
  /** The functions that the kernel could call when it was last read. */
  private reached: ReadonlySet<string>;
  /** The last machine code that was run, which later steps may hold too. */
  private lastCode: { readonly fingerprint: string | undefined; readonly judgement: Judgement } | undefined;
  /** By step, whether the code that replaces a model of frames and calls gives the same result. */
  private readonly settled = new Map<number, boolean>();
  /** The last verdict, and whether it holds for as long as the reached functions stay as they are. */
  private latest: { readonly step: StepSummary; readonly judgement: Judgement; readonly lasts: boolean } | undefined;
  /** How the last step that was run misses the launch's `expect`. */
  private miss: string | undefined;
  /** The steps since the last verdict of `same` or `differs` that may have changed the program unseen. */
  private unseen: string[] = [];

  constructor(steps: Steps, launch: Launch) {
    this.steps = steps;
    this.launch = launch;
    this.kernel = launch.kernel ?? '';
    this.reached = new Set([this.kernel]);
  }

  /** The step that the others are compared with. */
  get firstRun(): StepSummary | undefined {
    return this.baseline?.step;
  }

  /** Undefined for a step that has nothing to do with this kernel. */
  *next(step: StepSummary): Work<Judgement | undefined> {
    if (!this.isConcerned(step)) return undefined;
    const { latest, unseen } = this;
    if (latest?.lasts && this.leavesAlone(step)) {
      this.latest = { ...latest, step };
      return latest.judgement;
    }
    const { judgement, lasts } = yield* this.judge(step);
    this.latest = { step, judgement, lasts };
    this.unseen = judgement.mark === 'unknown' ? [...unseen, step.name] : [];
    if (judgement.mark !== 'differs' || unseen.length === 0) return judgement;
    const { summaries } = this.steps;
    const since = summaries.slice(step.index - unseen.length, step.index);
    if (since.every((part) => isInnerPart(part, summaries[part.index + 1]))) return judgement;
    const suspects =
      unseen.length === 1 ? `${unseen[0]}, which` : `the ${unseen.length} steps from ${unseen[0]} on, which`;
    const reason = `${judgement.reason}; the fault may lie in ${suspects} could not be judged`;
    return { mark: 'differs', reason, suspects: unseen.length };
  }

  /** After the last step: why the passes are not cleared for this kernel, although none is blamed. */
  whyNotCleared(): string | undefined {
    const { baseline, latest } = this;
    if (this.earlyFault) return this.earlyFault;
    if (!baseline || !latest) return `no step could be run: ${this.unrunStart ?? latest?.judgement.reason}`;
    if (baseline.miss) return `${describeFirst(baseline.step)} already misses the launch's expect: ${baseline.miss}`;
    if (latest.judgement.mark !== 'same') return `the final code was not compared: ${latest.judgement.reason}`;
    if (this.miss) return `the final code misses the launch's expect, in a way that the IR allowed: ${this.miss}`;
    // What the launch expects is as good to compare with as a run of the input.
    if (Object.values(this.launch.expect ?? {}).some((values) => values.length > 0)) return undefined;
    if (baseline.showsNothing) return 'on these inputs it stores no defined result, so there was nothing to compare';
    if (this.unrunStart) return `the code before ${baseline.step.name} could not be run: ${this.unrunStart}`;
    if (latest.step === baseline.step && baseline.step.index > 0) {
      return `only the code after ${baseline.step.name} could be run, so there was nothing to compare it with`;
    }
    return undefined;
  }

  private touches({ changes, onlyFunction }: StepSummary, names: ReadonlySet<string>): boolean {
    const isNamed = (name: string): boolean => names.has(name) || names.has('');
    return (onlyFunction !== undefined && isNamed(onlyFunction)) || changes.some(isNamed);
  }

  private isConcerned(step: StepSummary): boolean {
    if (step.failure) return true;
    if (step.kind === 'absent' && onlyLooks(step.name)) return false;
    // A dump may print the module's IR again after it has become machine code.
    if (step.kind === 'machine' && step.onlyFunction === undefined && this.steps.sourceStep === undefined) return false;
    if (step.onlyFunction === undefined || this.touches(step, this.reached)) return true;
    return step.changedGlobals;
  }

  private leavesAlone({ index, kind, failure, changedGlobals, changes }: StepSummary): boolean {
    if (kind !== 'ir' || failure || changedGlobals || this.reached.has('')) return false;
    return !changes.some((name) => this.reached.has(name)) && !this.steps.doubt(index, this.reached);
  }

  private *judge(step: StepSummary): Work<{ judgement: Judgement; lasts: boolean }> {
    const unrun = (reason: string): { judgement: Judgement; lasts: boolean } => ({
      judgement: unknown(reason),
      lasts: false,
    });
    if (step.failure) return unrun(step.failure.message);
    const executable = this.steps.executable(step.index);
    if (isUnavailable(executable)) {
      const reason = asClause(executable.unavailable);
      if (!this.baseline && step.kind === 'ir') this.unrunStart ??= reason;
      return unrun(reason);
    }
    if (step.kind === 'machine' && this.baseline)
      return { judgement: yield* this.compareMachineCode(this.baseline, executable), lasts: false };
    const entry = executable.module?.findFunction(this.kernel);
    if (executable.module && this.kernel && entry?.isDeclaration !== false) {
      return unrun(`@${this.kernel} is not defined at this step`);
    }
    if (entry) this.reached = new Set(functionsReached(entry).map(({ name }) => name));
    const doubt = this.steps.doubt(step.index, this.reached);
    if (doubt) return unrun(asClause(doubt));
    const judgement = yield* this.baseline
      ? this.compare(this.baseline, executable)
      : this.adopt(step, executable, entry);
    return { judgement, lasts: entry !== undefined };
  }

  /** A difference that goes away once the frames are real may be the model's, and blames no pass. */
  private *compareMachineCode(baseline: Baseline, executable: Executable): Work<Judgement> {
    const fingerprint = executable.fingerprint?.(this.launch);
    if (fingerprint !== undefined && this.lastCode?.fingerprint === fingerprint) return this.lastCode.judgement;
    let judgement = yield* this.compare(baseline, executable);
    const { settledAt } = executable;
    if (judgement.mark === 'differs' && settledAt !== undefined) {
      if (!this.settled.has(settledAt)) {
        const real = this.steps.executable(settledAt);
        this.settled.set(settledAt, !isUnavailable(real) && (yield* this.compare(baseline, real)).mark === 'same');
      }
      if (this.settled.get(settledAt))
        judgement = unknown(`it differs only until its stack is laid out: ${judgement.reason}`);
    }
    this.lastCode = { fingerprint, judgement };
    return judgement;
  }

  private *compare({ reference, written, miss }: Baseline, { running }: Executable): Work<Judgement> {
    let result: RunResult | undefined;
    const judgement = yield* reference.judging(function* (launch, options) {
      return (result = withVariables(yield* running(launch, options), reference.result));
    });
    this.spentBudget ??= judgement.spentBudget;
    if (!result) return judgement;
    this.miss = unmetExpectation(this.launch, result);
    if (judgement.mark === 'differs' && miss && !this.miss) {
      return unknown(`it meets the launch's expect, which the first step missed: ${judgement.reason}`);
    }
    const sizeIn = ({ buffers }: RunResult, key: string): number | undefined => buffers.get(key)?.region.size;
    const later = result;
    const lost = written.find((key) => sizeIn(later, key) !== sizeIn(reference.result, key));
    if (lost === undefined || judgement.mark !== 'same') return judgement;
    return unknown(`${describeBuffer(lost)} is no longer among the results, or has another size`);
  }

  /** Tries to make a step the baseline. */
  private *adopt(step: StepSummary, { module, running }: Executable, entry: Func | undefined): Work<Judgement> {
    if (this.earlyFault) return unknown(this.earlyFault);
    if (!module) return unknown('no earlier step could be run to compare it with');
    const readModule = (): Module => {
      const again = this.steps.module(step.index);
      assert(!isUnavailable(again), 'the reference is IR');
      return again;
    };
    try {
      const reference = new Reference(readModule, this.launch, yield* running(this.launch));
      const written = writtenBuffers(reference.result);
      this.miss = unmetExpectation(this.launch, reference.result);
      const showsNothing = written.length === 0 && (!entry || mayLeaveResults(entry));
      this.baseline = { step, reference, written, showsNothing, miss: this.miss };
      this.noteFit();
      return { mark: 'same' };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.noteFit(error instanceof RunError ? undefined : error);
      const reason = describeFailure(error);
      if (!(error instanceof RunError) || error.kind === 'unsupported') {
        // DXC starts every shader as high-level IR, whose operations get their meaning only by being lowered.
        if ((shaderForm(module) ?? 'declared') === 'declared') this.unrunStart ??= reason;
        return unknown(reason);
      }
      const isSlow = error.kind === 'step-budget';
      if (isSlow) this.spentBudget = this.launch.stepBudget ?? DEFAULT_STEP_BUDGET;
      this.earlyFault = `${describeFirst(step)} ${isSlow ? 'never ends, or needs more steps' : 'already faults'}: ${reason}`;
      return unknown(this.earlyFault);
    }
  }

  private noteFit(misfit?: InputError): void {
    this.hasFitted ||= !misfit;
    this.misfit = this.hasFitted ? undefined : misfit;
  }
}

function describeFirst({ index, name }: StepSummary): string {
  return index === 0 ? 'the input' : `the first step that can be run, after ${name},`;
}
