/**
 * Draws one of three conclusions from the verdicts. Passes are cleared only if every kernel's final code was compared.
 */
import type { BisectResult, UnknownSteps, Verdict } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import type { KernelJudge } from './kernel-judge.ts';
import type { Subjects } from './subjects.ts';

const MOST_NAMES = 4;

export function conclude(
  steps: Steps,
  verdicts: readonly Verdict[],
  judges: readonly KernelJudge[],
  { obstacles, leftOut }: Subjects,
): BisectResult {
  const kernels = judges.map(({ kernel }) => kernel);
  const about = (names: readonly string[], clause = ''): string =>
    kernels.length > 1 && names.length > 0 ? `in ${listNames(names)}, ${clause}` : clause;
  const common = {
    kernels,
    verdicts: verdicts.toSorted((a, b) => a.step - b.step),
    unknown: groupUnknown(verdicts, ({ kernels: names, reason }) =>
      about(names.length < kernels.length ? names : [], reason),
    ),
    spentBudget: judges.find(({ spentBudget }) => spentBudget !== undefined)?.spentBudget,
  };

  const bad = verdicts.find(({ mark }) => mark === 'differs');
  if (bad) {
    return {
      ...common,
      outcome: 'bad-pass',
      firstBadStep: bad.step,
      finding: about(bad.kernels, bad.reason),
      notes: [],
    };
  }

  const failure = steps.summaries.at(-1)?.failure?.message;
  const doubts = [...(failure ? [failure] : []), ...obstacles];
  for (const [doubt, names] of groupKernels(judges, (judge) => judge.whyNotCleared())) {
    if (!failure || !doubt.endsWith(failure)) doubts.push(about(names, doubt));
  }
  const agreement = describeAgreement(steps, verdicts);
  const notes = leftOut.length > 0 ? [`only ${listNames(kernels)} was run, and not ${listNames(leftOut)}`] : [];
  if (doubts.length > 0) {
    const [doubt, ...others] = doubts;
    const finding = agreement ? `${agreement}, but ${doubt}` : doubt;
    return { ...common, outcome: 'inconclusive', firstBadStep: null, finding, notes: [...others, ...notes] };
  }

  for (const [caveat, names] of groupKernels(judges, describeLateStart)) notes.push(about(names, caveat));
  const finding = agreement ? `${agreement}; on other inputs they may not` : 'the only step ran to its end';
  return { ...common, outcome: 'no-bad-pass', firstBadStep: null, finding, notes };
}

function describeLateStart({ firstRun }: KernelJudge): string | undefined {
  if (!firstRun || firstRun.index === 0) return undefined;
  return `the comparison starts after ${firstRun.name}, so the passes up to that one were not checked`;
}

/** For each thing that there is to say, the kernels that it holds for. */
function groupKernels(
  judges: readonly KernelJudge[],
  remarkOn: (judge: KernelJudge) => string | undefined,
): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const judge of judges) {
    const remark = remarkOn(judge);
    if (remark !== undefined) groups.set(remark, [...(groups.get(remark) ?? []), judge.kernel]);
  }
  return groups;
}

function groupUnknown(verdicts: readonly Verdict[], reasonOf: (verdict: Verdict) => string): UnknownSteps[] {
  const groups = new Map<string, number[]>();
  for (const verdict of verdicts.filter(({ mark }) => mark === 'unknown')) {
    const reason = reasonOf(verdict);
    const group = groups.get(reason) ?? [];
    group.push(verdict.step);
    groups.set(reason, group);
  }
  return [...groups].map(([reason, steps]) => ({ reason, steps }));
}

function describeAgreement({ summaries }: Steps, verdicts: readonly Verdict[]): string | undefined {
  const same = verdicts.filter(({ mark }) => mark === 'same').map(({ step }) => summaries[step].name);
  if (same.length < 2) return undefined;
  return `${same.length} steps gave the same result (from ${same[0]} to ${same.at(-1)})`;
}

function listNames(names: readonly string[]): string {
  const shown = names.slice(0, MOST_NAMES).map((name) => `@${name}`);
  return shown.join(', ') + (names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : '');
}
