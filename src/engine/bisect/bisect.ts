/**
 * Bisecting: runs every step on the same launches and compares it with the first step that can be run. Every step is
 * run, rather than halving the range, because a later pass can hide an earlier one's mistake.
 */
import { parseLaunch } from '../../exec/launch/parse-launch.ts';
import type { Work } from '../../exec/launch/run.ts';
import type { Answer, BisectRequest, BisectResult, StepSummary, Verdict } from '../../protocol/index.ts';
import { inOrderOfPasses } from '../dump/pass-order.ts';
import { asUnavailable } from '../refusals.ts';
import { PAGE_STEP_BUDGET } from '../run/launches.ts';
import { paced } from '../run/paced.ts';
import type { Steps } from '../steps.ts';
import { conclude } from './conclusion.ts';
import { isInnerPart, KernelJudge } from './kernel-judge.ts';
import type { Judgement } from './reference.ts';
import { subjectsOf, type Choice, type Subjects } from './subjects.ts';

const GRAVEST_FIRST = ['differs', 'unknown', 'same'] as const;

/** Throws an `InputError` if the launch fits no step. */
export function bisect(steps: Steps, choice: Choice, onVerdict?: (verdict: Verdict) => void): Promise<BisectResult> {
  return paced(steps, bisecting(steps, choice, onVerdict));
}

function* bisecting(steps: Steps, choice: Choice, onVerdict?: (verdict: Verdict) => void): Work<BisectResult> {
  const subjects = subjectsOf(steps, choice);
  const judges = subjects.launches.map((launch) => new KernelJudge(steps, launch));
  const verdicts: Verdict[] = [];
  let held: Verdict[] = [];
  for (const summary of inOrderOfPasses(steps.summaries)) {
    const verdict = yield* verdictOn(steps, summary, judges, subjects);
    if (verdict.mark === 'unknown' && isInnerPart(summary, steps.summaries.at(summary.index + 1))) {
      held.push(verdict);
    } else {
      const settled = [...held.map((part) => (verdict.mark === 'same' ? judgedWith(verdict, part) : part)), verdict];
      held = [];
      for (const each of settled) {
        verdicts.push(each);
        onVerdict?.(each);
      }
    }
    yield;
  }
  const misfit = choice.launch && judges.at(0)?.misfit;
  if (misfit) throw misfit;
  return conclude(steps, verdicts, judges, subjects);
}

export async function bisectView(
  steps: Steps,
  request: BisectRequest,
  onVerdict: (verdict: Verdict) => void,
): Promise<Answer<BisectResult>> {
  try {
    const launch = request.launch === null ? undefined : parseLaunch(request.launch);
    const stepBudget = request.budget ?? launch?.stepBudget ?? PAGE_STEP_BUDGET;
    return await bisect(steps, { launch, onShow: request.function ?? undefined, stepBudget }, onVerdict);
  } catch (error) {
    return asUnavailable(error);
  }
}

function judgedWith(whole: Verdict, { step }: Verdict): Verdict {
  return {
    ...whole,
    step,
    reason: `it printed only a region, so it was judged with the rest of its pass, at step ${whole.step}`,
  };
}

function* verdictOn(
  steps: Steps,
  summary: StepSummary,
  judges: readonly KernelJudge[],
  subjects: Subjects,
): Work<Verdict> {
  const step = summary.index;
  const judged: (Judgement & { readonly kernel: string })[] = [];
  for (const judge of judges) {
    const judgement = yield* judge.next(summary);
    if (judgement) judged.push({ ...judgement, kernel: judge.kernel });
  }
  const defect = steps.defect(step);
  if (defect) return { step, mark: 'differs', kernels: [], reason: defect };

  const [gravest] = GRAVEST_FIRST.flatMap((wanted) => judged.filter(({ mark }) => mark === wanted));
  if (!gravest) return { step, mark: 'unknown', kernels: [], reason: whyNotRun(summary, subjects) };
  const { mark, reason, suspects } = gravest;
  const alike = judged.filter((other) => other.mark === mark && other.reason === reason);
  return { step, mark, kernels: alike.map(({ kernel }) => kernel), reason, suspects };
}

function whyNotRun({ onlyFunction }: StepSummary, { launches, obstacles }: Subjects): string {
  if (launches.length === 0) return obstacles[0];
  return onlyFunction === undefined
    ? 'the dump has no IR for it, and it changes nothing'
    : 'it works on a function that the run does not reach at that step';
}
