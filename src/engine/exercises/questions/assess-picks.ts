/** An exercise that asks about a graph. A wrong answer gets the counter-example to one of its mistakes. */
import { cfgFromSuccessors } from '../../../compiler/graph/cfg.ts';
import { DominatorTree } from '../../../compiler/graph/dominators.ts';
import type { Assessment, Question } from '../../../protocol/index.ts';
import { code, right, Uncheckable, wrong } from '../assessment.ts';
import type { NamedGraph } from '../named-graph.ts';
import { loop, reducibility } from './cycles.ts';
import { dominators, frontier, immediateDominator, reconvergence } from './dominance.ts';
import type { Graph, Refutation } from './examiner.ts';
import { phis } from './phis.ts';

const EXAMINERS = { dominators, 'immediate-dominator': immediateDominator, frontier, loop, reconvergence };

export function assessPicks(question: Question, named: NamedGraph, picks: readonly string[]): Assessment {
  const { names, nodesNamed } = named;
  const tree = new DominatorTree(named.cfg);
  const cfg = cfgFromSuccessors(named.cfg.successors.map((targets, node) => (tree.contains(node) ? targets : [])));
  const graph: Graph = { cfg, tree, name: (node) => code(names[node]) };
  const refuted = ({ text, culprit, paths, region }: Refutation): Assessment => ({
    ...wrong(text),
    counterExample: {
      culprit: culprit === undefined ? undefined : names[culprit],
      paths: paths.map((path) => path.map((node) => names[node])),
      region: region && { label: region.label, blocks: region.blocks.map((node) => names[node]) },
    },
  });

  if (question.about === 'reducible') {
    if (picks.join() !== 'yes' && picks.join() !== 'no') throw new Uncheckable('Choose yes or no first.');
    const proof = reducibility(graph);
    return { ...refuted(proof), outcome: proof.isReducible === (picks[0] === 'yes') ? 'right' : 'wrong' };
  }
  const picked = nodesNamed(picks);
  const subjects = nodesNamed('block' in question ? [question.block] : question.blocks);
  if (question.about === 'listed') return assessListed(subjects, picked, graph);
  const unreached = [...subjects, ...picked].find((node) => !tree.contains(node));
  if (unreached !== undefined) {
    const text = `No path from the entry reaches ${graph.name(unreached)}.`;
    if (subjects.includes(unreached)) throw new Uncheckable(text);
    return refuted({ text, culprit: unreached, paths: [] });
  }

  const examiner = question.about === 'phis' ? phis(graph, subjects) : EXAMINERS[question.about](graph, subjects[0]);
  const extra = picked.find((node) => !examiner.answer.includes(node));
  const missed = examiner.answer.find((node) => !picked.includes(node));
  // An extra phi is explained by the phis that are needed, so those come first.
  const missedFirst = question.about === 'phis' || extra === undefined;
  if (missed !== undefined && missedFirst) return refuted(examiner.whyAlso(missed));
  return extra === undefined ? right(examiner.truth) : refuted(examiner.whyNot(extra));
}

function assessListed(answer: readonly number[], picked: readonly number[], { name }: Graph): Assessment {
  const extra = picked.find((node) => !answer.includes(node));
  if (extra !== undefined) return wrong(`${name(extra)} is not among the blocks that the lesson’s author chose.`);
  if (picked.length < answer.length) return wrong('The lesson’s author chose more blocks than that.');
  return right('That is what the lesson’s author chose.');
}
