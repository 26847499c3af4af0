/** What a rewrite must achieve, apart from its results. Met or missed, a goal reports what was found. */
import { isUnavailable, type Goal, type RegisterSummary } from '../../protocol/index.ts';
import { asClause } from '../refusals.ts';
import { code, Uncheckable } from './assessment.ts';
import { describeCount, findCounted } from './counting.ts';
import { functionAt, indexOfStep, type Program } from './program.ts';

export interface Finding {
  readonly isMet: boolean;
  /** A sentence. */
  readonly text: string;
}

export function examine(goal: Goal, answer: Program, original: Program): Finding {
  switch (goal.kind) {
    case 'count':
      return examineCount(goal, answer);
    case 'unchanged': {
      const isMet = answer.steps.summaries[indexOfStep(answer, goal.step)].changes.length === 0;
      return { isMet, text: `${code(goal.step.name)} ${isMet ? 'has nothing to do' : 'still changes the code'}.` };
    }
    case 'registers': {
      const { vgprs, scratchBytes = 0 } = registersOf(answer);
      if (vgprs > goal.mostVgprs) return { isMet: false, text: `It needs ${vgprs} VGPRs, not ${goal.mostVgprs}.` };
      if (scratchBytes <= (registersOf(original).scratchBytes ?? 0))
        return { isMet: true, text: `It needs ${vgprs} VGPRs.` };
      return { isMet: false, text: `It saves registers by keeping ${scratchBytes} bytes in scratch memory.` };
    }
  }
}

function examineCount({ step, of, added, is, count }: Goal & { kind: 'count' }, answer: Program): Finding {
  const index = indexOfStep(answer, step);
  const earlier = new Set(added && index > 0 ? findCounted(functionAt(answer, index - 1), of) : []);
  const found = findCounted(functionAt(answer, index), of).filter((id) => !earlier.has(id)).length;
  const isMet = { 'at most': found <= count, 'at least': found >= count, exactly: found === count }[is];
  const pass = code(step.name);
  const subject = index === 0 ? 'The source has' : added ? `${pass} adds` : `After ${pass} it has`;
  const wanted = count === 0 ? 'none' : `${is} ${count}`;
  return { isMet, text: `${subject} ${describeCount(found, of)}${isMet ? '' : `, and the goal is ${wanted}`}.` };
}

function registersOf({ title, steps, name }: Program): RegisterSummary {
  const assembly = steps.assembly({ function: name });
  const summary = isUnavailable(assembly) ? undefined : assembly.summaries.find((each) => each.function === name);
  if (summary && !summary.whyGuessed) return summary;
  const reason = isUnavailable(assembly) ? assembly.unavailable : (summary?.whyGuessed ?? 'it has no GCN code');
  throw new Uncheckable(`The registers of ${title} are not known: ${asClause(reason)}.`);
}
