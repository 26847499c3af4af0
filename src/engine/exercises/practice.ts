/** A random graph with a question of each kind. A seed is part of an address, so what it gives must not change. */
import { cfgFromSuccessors, ENTRY, type Cfg } from '../../compiler/graph/cfg.ts';
import { findCycles, findLoops } from '../../compiler/graph/cycles.ts';
import { DominatorTree } from '../../compiler/graph/dominators.ts';
import { dominanceFrontiers, iteratedFrontier } from '../../compiler/graph/frontiers.ts';
import { PostDominatorTree } from '../../compiler/graph/post-dominators.ts';
import { Random } from '../../compiler/support/random.ts';
import type { Practice, Question } from '../../protocol/index.ts';

const NAMES = 'ABCDEFGHI';

export function practice(seed: number): Practice {
  const random = new Random(seed);
  // Decided first, since loops and joins are more common in reducible graphs.
  const wantsReducible = random.chance(0.5);
  for (;;) {
    const cfg = randomGraph(random);
    const tree = new DominatorTree(cfg);
    const questions = isReducible(cfg, tree) === wantsReducible && questionsOn(cfg, tree, random);
    if (!questions) continue;
    const lines = cfg.successors.map((targets, node) => `${NAMES[node]} -> ${targets.map(nameOf).join(', ')}\n`);
    return { source: lines.slice(0, -1).join(''), questions };
  }
}

function nameOf(node: number): string {
  return NAMES[node];
}

/** Each block leads to a later one, so the last is the one exit and every block can reach it. */
function randomGraph(random: Random): Cfg {
  const size = random.between(7, NAMES.length);
  const successors = Array.from({ length: size }, (): number[] => []);
  const isOpen = (node: number): boolean => successors[node].length < 2;
  for (let node = 1; node < size; node++) {
    successors[random.pick([node - 1, node - 2].filter((from) => from >= 0 && isOpen(from)))].push(node);
  }
  for (let node = 0; node < size - 1; node++) {
    const ahead = (): number => random.between(node + 1, Math.min(node + 3, size - 1));
    if (successors[node].length === 0) successors[node].push(ahead());
    const other = node > 1 && random.chance(0.5) ? random.between(Math.max(1, node - 4), node - 1) : ahead();
    if (isOpen(node) && !successors[node].includes(other) && random.chance(0.5)) successors[node].push(other);
  }
  return cfgFromSuccessors(successors);
}

function isReducible(cfg: Cfg, tree: DominatorTree): boolean {
  const forward = cfg.successors.map((targets, from) => targets.filter((to) => !tree.dominates(to, from)));
  return findCycles(cfgFromSuccessors(forward)).all.length === 0;
}

/** Undefined if some question would be too easy. */
function questionsOn(cfg: Cfg, tree: DominatorTree, random: Random): Question[] | undefined {
  const nodes = [...cfg.successors.keys()].filter((node) => node !== ENTRY);
  const frontiers = dominanceFrontiers(cfg, tree);
  const postDominators = new PostDominatorTree(cfg);
  const loops = findLoops(cfg, tree);
  const joins = nodes.filter((node) => cfg.predecessors[node].length > 1 && tree.depth(node) > 1);
  const candidates = [
    nodes.filter((node) => tree.depth(node) > 1 && tree.depth(node) < node - 1),
    joins.filter((node) => !cfg.predecessors[node].includes(tree.idom(node))),
    nodes.filter((node) => frontiers[node].length > 1),
    nodes.filter((node) => iteratedFrontier(cfg, tree, [node]).length > frontiers[node].length),
    nodes.filter(
      (node) => loops.isHeader(node) && nodes.filter((other) => loops.innermost(other)?.header === node).length > 2,
    ),
    [ENTRY, ...nodes].filter(
      (node) => cfg.successors[node].length > 1 && !cfg.successors[node].includes(postDominators.idom(node)),
    ),
  ];
  if (candidates.some(({ length }) => length === 0)) return undefined;
  const [deep, join, wide, assigning, header, branch] = candidates.map((each) => nameOf(random.pick(each)));
  return [
    { about: 'dominators', block: deep },
    { about: 'immediate-dominator', block: join },
    { about: 'frontier', block: wide },
    { about: 'phis', blocks: [assigning] },
    { about: 'loop', block: header },
    { about: 'reducible' },
    { about: 'reconvergence', block: branch },
  ];
}
