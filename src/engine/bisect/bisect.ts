/**
 * Bisecting: runs every step on one launch and compares it with the first step that can be run. Every step is run,
 * rather than halving the range, because a later pass can hide an earlier one's mistake.
 */
import { reachableFrom } from '../../compiler/graph/orders.ts';
import { globalsUsedBy } from '../../compiler/ir/global-references.ts';
import type { Global } from '../../compiler/ir/globals.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { assert } from '../../compiler/support/assert.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { formatLaunch } from '../../exec/launch/format-launch.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { RunError, describeFailure } from '../../exec/launch/run-error.ts';
import {
  isUnavailable,
  type Answer,
  type BisectRequest,
  type BisectResult,
  type StepSummary,
  type Verdict,
} from '../../protocol/index.ts';
import { Pacer } from '../pacer.ts';
import { executableAt } from '../run/executable.ts';
import { asClause, asUnavailable } from '../refusals.ts';
import { launchForPage } from '../run/launches.ts';
import type { Steps } from '../steps.ts';
import { Reference, type Judgement } from './reference.ts';

/** A verdict for each step in turn. Ends with an `InputError` if the launch fits none of them. */
export function* bisect(steps: Steps, launch: Launch): Generator<Verdict, void> {
  const judge = new StepJudge(steps, launch);
  for (const summary of steps.summaries) yield { step: summary.index, ...judge.next(summary) };
  if (judge.misfit) throw judge.misfit;
}

export function firstBad(verdicts: readonly Verdict[]): Verdict | undefined {
  return verdicts.find(({ mark }) => mark === 'differs');
}

export async function bisectView(
  steps: Steps,
  request: BisectRequest,
  onVerdict: (verdict: Verdict) => void,
): Promise<Answer<BisectResult>> {
  try {
    const { shown, budgeted } = launchForPage(steps, request);
    const verdicts: Verdict[] = [];
    const pacer = new Pacer();
    for (const verdict of bisect(steps, budgeted)) {
      verdicts.push(verdict);
      onVerdict(verdict);
      if (pacer.isDue) await pacer.pause();
    }
    return { launch: formatLaunch(shown), verdicts, firstBadStep: firstBad(verdicts)?.step ?? null };
  } catch (error) {
    return asUnavailable(error);
  }
}

function unknown(reason: string): Judgement {
  return { mark: 'unknown', reason };
}

class StepJudge {
  /** Why the launch did not fit, while no step has taken it. Passes may change a function's signature. */
  misfit: InputError | undefined;
  private hasFitted = false;
  private readonly steps: Steps;
  private readonly launch: Launch;
  /** Or why there can be none. */
  private reference: Reference | string | undefined;
  /** The last step's verdict, and the functions that it rests on. */
  private latest: { readonly judgement: Judgement; readonly reached: ReadonlySet<string> } | undefined;
  /** The steps since the last verdict of `same` or `differs` that may have changed the program unseen. */
  private unseen: string[] = [];

  constructor(steps: Steps, launch: Launch) {
    this.steps = steps;
    this.launch = launch;
  }

  next(summary: StepSummary): Judgement {
    if (this.latest && leavesAlone(summary, this.latest.reached)) return this.latest.judgement;
    this.latest = undefined;
    const { unseen } = this;
    const judgement = this.judge(summary);
    this.unseen = judgement.mark === 'unknown' ? [...unseen, summary.name] : [];
    if (judgement.mark !== 'differs' || unseen.length === 0) return judgement;
    const suspects =
      unseen.length === 1 ? `${unseen[0]}, which` : `the ${unseen.length} steps from ${unseen[0]} on, which`;
    return { mark: 'differs', reason: `${judgement.reason}; the fault may lie in ${suspects} could not be judged` };
  }

  private judge({ index }: StepSummary): Judgement {
    const { steps, reference } = this;
    const doubt = steps.doubt(index);
    if (doubt) return unknown(asClause(doubt));
    const defect = steps.defect(index);
    // Only a step that follows one which was run can be blamed for being invalid.
    if (defect) return { mark: reference ? 'differs' : 'unknown', reason: defect };
    const executable = executableAt(steps, index);
    if (isUnavailable(executable)) return unknown(asClause(executable.unavailable));
    const reached = executable.module && functionsReached(executable.module, this.launch.kernel);
    const judgement =
      reference instanceof Reference
        ? reference.judge(executable.run)
        : reference
          ? unknown(reference)
          : this.adopt(index);
    if (reached) this.latest = { judgement, reached };
    return judgement;
  }

  /** Tries to make a step the reference. */
  private adopt(index: number): Judgement {
    const readModule = (): Module => {
      const module = this.steps.module(index);
      assert(!isUnavailable(module), 'the reference is IR');
      return module;
    };
    if (this.steps.summaries[index].kind !== 'ir') return unknown('no earlier step could be run to compare it with');
    if (this.launch.kernel && readModule().findFunction(this.launch.kernel)?.isDeclaration !== false) {
      return unknown(`@${this.launch.kernel} is not defined at this step`);
    }
    try {
      this.reference = new Reference(readModule, this.launch);
      this.noteFit();
      return { mark: 'same' };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.noteFit(error instanceof RunError ? undefined : error);
      if (!(error instanceof RunError)) return unknown(error.message);
      if (error.kind === 'unsupported') return unknown(describeFailure(error));
      // Once a program has gone wrong, a pass may make it do anything.
      this.reference = `the input does not run to its end: ${describeFailure(error)}`;
      return unknown(this.reference);
    }
  }

  private noteFit(misfit?: InputError): void {
    this.hasFitted ||= !misfit;
    this.misfit = this.hasFitted ? undefined : misfit;
  }
}

function leavesAlone({ kind, failure, changedGlobals, changes }: StepSummary, reached: ReadonlySet<string>): boolean {
  return kind === 'ir' && !failure && !changedGlobals && !changes.some((change) => reached.has(change.function));
}

/** The names of the kernel and all that it may call. Undefined if one of them has no name to go by. */
function functionsReached(module: Module, kernel: string | undefined): Set<string> | undefined {
  const entry = module.findFunction(kernel ?? '');
  if (!entry) return undefined;
  const reached = [...reachableFrom<Global>([entry], (global) => [...globalsUsedBy(global)])];
  const names = new Set(reached.filter(({ kind }) => kind === 'function').map(({ name }) => name));
  return names.has('') ? undefined : names;
}
