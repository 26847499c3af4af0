/**
 * An exercise in which the student edits the source. The answer goes through the passes that the page was written with.
 */
import type { Assessment, Attempt, Rewrite } from '../../protocol/index.ts';
import { asUnchecked, right, Uncheckable, wrong } from './assessment.ts';
import { compareBehaviour } from './behaviour.ts';
import { examine } from './goals.ts';
import { compileProgram, functionAt, type Program } from './program.ts';

export async function assessRewrite(exercise: Rewrite, original: Program, attempt: Attempt): Promise<Assessment> {
  const { goals, sameAs, solution, tolerance } = exercise;
  const { source, launch } = attempt.setting;
  if (goals.length + sameAs.length === 0) throw new Uncheckable('The exercise has no goal.');
  const { pinnedOptions, name } = original;
  const answer = await compileProgram('your code', attempt.source, pinnedOptions, name);

  const findings: string[] = [];
  for (const goal of goals) {
    const { isMet, text } = examine(goal, answer, original);
    if (!isMet) return wrong(`${text} ${goal.hint}`.trim());
    findings.push(text);
  }

  const references = new Map([['original', original]]);
  if (solution !== null && sameAs.includes('solution')) {
    references.set(
      'solution',
      await compileProgram('the solution', { ...source, text: solution }, pinnedOptions, name),
    );
  }
  if (![...references.values()].some((reference) => groundRules(reference) === groundRules(answer))) {
    return wrong('Keep the triple, the calling convention and the function’s attributes, which steer the passes.');
  }
  if (sameAs.length === 0) return right([...findings, 'Its results were not compared with any.'].join(' '));

  const misses: Assessment[] = [];
  for (const which of sameAs) {
    const reference = references.get(which);
    if (!reference) throw new Uncheckable('The exercise has no solution to compare with.');
    const compared = await compareBehaviour(reference, answer, launch, tolerance).catch(asUnchecked);
    if (compared.outcome === 'right') return right([...findings, compared.text].join(' '));
    misses.push(compared);
  }
  const unchecked = misses.find(({ outcome }) => outcome === 'unchecked');
  if (unchecked || misses.length === 1) return unchecked ?? misses[0];
  return { ...misses[0], text: `${misses[0].text} It does not agree with the ${sameAs[1]} either.` };
}

/** `optnone`, or a workgroup of one lane, would meet many a goal with no change to the code. */
function groundRules(program: Program): string {
  const { module, callingConvention, attributes } = functionAt(program, 0);
  const spelled = attributes.function.map(({ name, value }) => `${name}=${value}`);
  return JSON.stringify([module.triple, callingConvention, spelled.sort()]);
}
