/** An exercise that asks what passes will make of the step on show. The answer is what they do make of it. */
import type { Func } from '../../compiler/ir/function.ts';
import type { Assessment, Prediction } from '../../protocol/index.ts';
import { code, right, Uncheckable, wrong } from './assessment.ts';
import { describeCount, findCounted } from './counting.ts';
import { namedGraph } from './named-graph.ts';
import { functionAt, type Program } from './program.ts';

const WORDS = {
  'removed-blocks': { does: 'is gone', doesNot: 'is still there', others: 'Another block is gone too' },
  'new-phis': { does: 'has a new phi', doesNot: 'has no new phi', others: 'Another block gets a phi too' },
};

export function assessPrediction(
  prediction: Prediction,
  program: Program,
  [from, to]: readonly [number, number],
  picks: readonly string[],
): Assessment {
  const after = `After ${code(program.steps.summaries[to].name)}`;
  if (prediction.about === 'count') {
    const { length } = findCounted(functionAt(program, to), prediction.of);
    if (!/^\d+$/.test(picks.join())) throw new Uncheckable('Type a whole number first.');
    const guess = Number(picks[0]);
    if (guess === length) return right(`${after} it has ${describeCount(length, prediction.of)}.`);
    return wrong(`${after} there are ${guess < length ? 'more' : 'fewer'} than ${guess}.`);
  }

  const { names, ids, nodesNamed } = namedGraph(program, from);
  const picked = nodesNamed(picks);
  const earlier = new Set(findCounted(functionAt(program, from), 'phi'));
  const found = blocksThat(prediction.about, functionAt(program, to), earlier);
  const isSo = (node: number): boolean => found.has(ids[node]) === (prediction.about === 'new-phis');
  const words = WORDS[prediction.about];
  const extra = picked.find((node) => !isSo(node));
  if (extra !== undefined) {
    const counterExample = { culprit: names[extra], paths: [] };
    return { ...wrong(`${after}, ${code(names[extra])} ${words.doesNot}.`), counterExample };
  }
  if (names.some((_, node) => isSo(node) && !picked.includes(node))) {
    return wrong(picked.length === 0 ? `${after}, at least one block ${words.does}.` : `${words.others}.`);
  }
  return right(
    `${after}, ${picked.length === 0 ? 'none of these blocks' : 'each of these, and no other,'} ${words.does}.`,
  );
}

/** The ids of those that are left, or of those that have a new phi. */
function blocksThat(about: keyof typeof WORDS, fn: Func, earlierPhis: ReadonlySet<number>): Set<number> {
  const blocks = [...fn.blocks].filter(
    (block) => about === 'removed-blocks' || block.phis().some(({ id }) => !earlierPhis.has(id)),
  );
  return new Set(blocks.map(({ id }) => id));
}
