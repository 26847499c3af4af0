/** simplifycfg and jump-threading: each rewrite, and then the edge updates that repair the two trees. */
import { dominatorTree, postDominatorTree, treeUpdateProbe } from '../../../compiler/analysis/dominators.ts';
import type { Block } from '../../../compiler/ir/block.ts';
import { counted } from '../../../compiler/pass/wording.ts';
import type { Subject } from '../story.ts';
import { code, listed } from '../words.ts';
import type { Scene } from './scene.ts';

const NONE = '—';

type Parents = Map<Block, readonly [dominator: string, postDominator: string]>;

export function tellRewrites({ fn, story, names, run }: Scene): void {
  const { plain, of } = names;
  /** Since the last rewrite. An edge that came and went again is no news. */
  const changed = new Map<string, readonly [Block, Block]>();
  let updates: string[][] = [];
  let parents = readTrees();
  let rewrites = 0;
  story.state = () => ({
    tables: [
      { title: 'Edge updates', columns: ['Edge', 'Update'], rows: updates },
      {
        title: 'Parents in the two trees',
        columns: ['Block', 'Dominator', 'Post-dominator'],
        rows: [...parents].map(([block, both]) => [plain(block), ...both]),
      },
    ],
  });

  /** While the pass runs, these are the trees that it keeps. */
  function readTrees(): Parents {
    const [dominators, postDominators] = [dominatorTree(fn), postDominatorTree(fn)];
    const nameOf = (block: Block | undefined): string => (block ? plain(block) : NONE);
    return new Map(
      [...fn.blocks].map((block) => [
        block,
        [
          dominators.isReachable(block) ? nameOf(dominators.idom(block)) : 'unreachable',
          nameOf(postDominators.idom(block)),
        ],
      ]),
    );
  }

  function tellRewrite(message: string, ...subjects: Subject[]): void {
    const repaired = readTrees();
    const edges = [...changed.values()];
    changed.clear();
    rewrites++;
    updates = [];
    if (edges.length === 0) parents = repaired;
    story.say(`${message}.`, { current: subjects });
    if (edges.length === 0) return;

    const isInserted = ([from, to]: readonly [Block, Block]): boolean =>
      from.parent === fn && from.successors().includes(to);
    updates = edges.map((edge) => [edge.map(plain).join(' → '), isInserted(edge) ? 'insert' : 'delete']);
    const moved = [0, 1].map((tree) =>
      [...repaired].filter(([block, both]) => both[tree] !== parents.get(block)?.[tree]),
    );
    parents = repaired;
    const told = ['insert', 'delete'].flatMap((update) => {
      const own = updates.filter((row) => row[1] === update).map(([edge]) => code(edge));
      return own.length === 0 ? [] : [`${update} ${own.length > 3 ? `${own.length} edges` : listed(own)}`];
    });
    const effects = ['dominator', 'post-dominator'].flatMap((tree, at) => {
      if (moved[at].length !== 1)
        return moved[at].length === 0 ? [] : [`${moved[at].length} blocks move in the ${tree} tree`];
      const [[block, both]] = moved[at];
      if (both[at] === 'unreachable') return [`${of(block)} becomes unreachable`];
      return [
        both[at] === NONE
          ? `no block post-dominates ${of(block)} any more`
          : `the immediate ${tree} of ${of(block)} becomes ${code(both[at])}`,
      ];
    });
    story.say(
      `Both trees are told to ${told.join(', and to ')}: ${listed(effects) || 'no remaining block gets a new parent'}.`,
      {
        current: moved.flat().map(([block]) => block),
        edges,
        lingers: true,
      },
    );
  }

  story.say(
    'The pass tries its rules on each block until none fits, and after each rewrite it repairs the dominator and post-dominator trees from the edges that changed.',
  );
  treeUpdateProbe.watch(
    ({ graph, edges }) => {
      for (const [from, to] of edges) {
        if (!changed.delete(`${from} ${to}`)) changed.set(`${from} ${to}`, [graph.blocks[from], graph.blocks[to]]);
      }
    },
    () => run(tellRewrite),
  );
  updates = [];
  story.end(
    rewrites === 0
      ? 'No rule fits any block, so the function stays as it was.'
      : `After ${counted(rewrites, 'rewrite')} no rule fits any block, so the pass is done.`,
  );
}
