import type { Edge } from '../graph/cfg.ts';
import { DominatorTree } from '../graph/dominators.ts';
import { PostDominatorTree } from '../graph/post-dominators.ts';
import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import { assert } from '../support/assert.ts';
import { Memo } from '../support/memo.ts';
import { Probe } from '../support/probe.ts';
import { blockGraph } from './block-graph.ts';
import { cachedAnalysis } from './cache.ts';
import { CfgMirror } from './cfg-mirror.ts';
import { BlockDominators, BlockPostDominators, type BlockTree } from './dominator-trees.ts';

export type { BlockDominators };

/** Built from scratch for the present CFG, on the numbering of `blockGraph(fn)`. */
export const freshDominatorTree = cachedAnalysis('cfg', (fn: Func) => {
  const graph = blockGraph(fn);
  return new BlockDominators(graph, new DominatorTree(graph.cfg));
});

export const freshPostDominatorTree = cachedAnalysis('cfg', (fn: Func) => {
  const graph = blockGraph(fn);
  return new BlockPostDominators(graph, new PostDominatorTree(graph.cfg));
});

const updaters = new Memo<Func, DomTreeUpdater>();

/** Correct until the next CFG edit; ask again after one. Under a `DomTreeUpdater` that costs only a local repair. */
export function dominatorTree(fn: Func): BlockDominators {
  return updaters.get(fn)?.dominators() ?? freshDominatorTree(fn);
}

export function postDominatorTree(fn: Func): BlockPostDominators {
  return updaters.get(fn)?.postDominators() ?? freshPostDominatorTree(fn);
}

/** Runs `edit` with both trees of `fn` kept up to date. Calls may nest. */
export function keepingDominators<T>(fn: Func, edit: (updater: DomTreeUpdater) => T): T {
  const outer = updaters.get(fn);
  if (outer) return edit(outer);
  const updater = new DomTreeUpdater(fn);
  updaters.set(fn, updater);
  fn.cfgListener = (block) => updater.noteEdit(block);
  try {
    return edit(updater);
  } finally {
    fn.cfgListener = undefined;
    updaters.set(fn, undefined);
  }
}

/** Told of each batch of edges that came or went, as an updater hands it to the trees. */
export const treeUpdateProbe = new Probe<{ readonly graph: CfgMirror; readonly edges: readonly Edge[] }>();

/** The edits that one tree has not seen yet. */
interface Backlog {
  edges: Edge[];
  addedOrRemoved: number[];
}

/**
 * Keeps a function's trees current through any CFG edit, so that no pass has to list the edges it changed. It hears
 * which blocks were touched, and when a tree is next asked for, compares their successors with those it remembers.
 */
export class DomTreeUpdater {
  private readonly fn: Func;
  private readonly mirror: CfgMirror;
  private readonly touched = new Set<Block>();
  private dominatorBacklog: Backlog = emptyBacklog();
  private postDominatorBacklog: Backlog = emptyBacklog();
  private keptDominators: BlockDominators;
  /** Made when it is first asked for, since most passes never do. */
  private keptPostDominators: BlockPostDominators | undefined;

  constructor(fn: Func) {
    this.fn = fn;
    this.mirror = new CfgMirror(fn);
    this.keptDominators = new BlockDominators(this.mirror, new DominatorTree(this.mirror.cfg));
  }

  noteEdit(block: Block): void {
    this.touched.add(block);
  }

  dominators(): BlockDominators {
    this.collectEdits();
    const { mirror, dominatorBacklog } = this;
    const entry = mirror.nodeOf(this.fn.entry);
    // Every dominance fact is about paths from the entry, so none survives a new entry.
    if (entry !== this.keptDominators.nodes.root) {
      this.keptDominators = new BlockDominators(mirror, new DominatorTree(mirror.cfg, entry));
    } else if (dominatorBacklog.edges.length > 0) {
      this.keptDominators.nodes.update(mirror, dominatorBacklog.edges);
    }
    this.dominatorBacklog = emptyBacklog();
    return this.keptDominators;
  }

  postDominators(): BlockPostDominators {
    this.collectEdits();
    const { edges, addedOrRemoved } = this.postDominatorBacklog;
    if (!this.keptPostDominators) {
      this.keptPostDominators = new BlockPostDominators(
        this.mirror,
        new PostDominatorTree(this.mirror.cfg, this.mirror),
      );
    } else if (edges.length + addedOrRemoved.length > 0) {
      this.keptPostDominators.nodes.update(this.mirror, edges, addedOrRemoved);
    }
    this.postDominatorBacklog = emptyBacklog();
    return this.keptPostDominators;
  }

  /** Throws unless both kept trees equal fresh ones. */
  verify(): void {
    const agree = (kept: BlockTree, fresh: BlockTree): boolean =>
      kept.preorder().length === fresh.preorder().length &&
      [...this.fn.blocks].every((block) => kept.idom(block) === fresh.idom(block));
    assert(agree(this.dominators(), freshDominatorTree(this.fn)), 'the kept dominator tree equals a fresh one');
    assert(
      agree(this.postDominators(), freshPostDominatorTree(this.fn)),
      'the kept post-dominator tree equals a fresh one',
    );
  }

  private collectEdits(): void {
    if (this.touched.size === 0) return;
    const edges = this.mirror.refresh(this.touched);
    treeUpdateProbe.report?.({ graph: this.mirror, edges });
    for (const backlog of [this.dominatorBacklog, this.postDominatorBacklog]) {
      for (const edge of edges) backlog.edges.push(edge);
    }
    // A block that only moved counts too: the layout decides which block stands for an endless loop.
    for (const block of this.touched) this.postDominatorBacklog.addedOrRemoved.push(this.mirror.nodeOf(block));
    this.touched.clear();
  }
}

function emptyBacklog(): Backlog {
  return { edges: [], addedOrRemoved: [] };
}
