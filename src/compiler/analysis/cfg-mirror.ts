import type { Edge, LiveGraph } from '../graph/cfg.ts';
import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import { LocalTable } from '../ir/local-tables.ts';
import { mapShort, sameItems } from '../support/lists.ts';
import { type BlockGraph, blockGraph } from './block-graph.ts';

/** A copy of a function's CFG in which a block keeps its number for life. */
export class CfgMirror implements BlockGraph, LiveGraph {
  readonly cfg: { size: number; successors: (readonly number[])[]; predecessors: (readonly number[])[] };
  readonly blocks: Block[];
  private readonly fn: Func;
  private readonly numbers: LocalTable<number>;

  constructor(fn: Func) {
    const { cfg, blocks } = blockGraph(fn);
    this.fn = fn;
    this.cfg = { size: cfg.size, successors: [...cfg.successors], predecessors: [...cfg.predecessors] };
    this.blocks = [...blocks];
    this.numbers = new LocalTable(fn);
    blocks.forEach((block, node) => this.numbers.set(block, node));
  }

  readonly nodeOf = (block: Block): number => {
    let node = this.numbers.get(block);
    if (node === undefined) {
      this.numbers.set(block, (node = this.cfg.size++));
      this.blocks.push(block);
      this.cfg.successors.push([]);
      this.cfg.predecessors.push([]);
    }
    return node;
  };

  nodes(): number[] {
    return this.fn.blockList().map(this.nodeOf);
  }

  has(node: number): boolean {
    return this.blocks[node].parent === this.fn;
  }

  successorsOf(node: number): readonly number[] {
    return this.cfg.successors[node];
  }

  predecessorsOf(node: number): readonly number[] {
    return this.cfg.predecessors[node];
  }

  /** Reads the edges of `touched` blocks anew, and returns those that came or went. */
  refresh(touched: ReadonlySet<Block>): Edge[] {
    // A branch to a block is an edge only while that block is in the function.
    const sources = new Set([...touched].map(this.nodeOf));
    for (const block of touched) {
      const known = this.predecessorsOf(this.nodeOf(block));
      const mayHaveComeOrGone = block.parent !== this.fn || known.length === 0;
      if (mayHaveComeOrGone) for (const node of known.concat(this.placed(block.predecessors()))) sources.add(node);
    }

    const changed: Edge[] = [];
    for (const from of sources) {
      const before = this.cfg.successors[from];
      const after = (this.cfg.successors[from] = this.has(from) ? this.placed(this.blocks[from].successors()) : []);
      if (sameItems(before, after)) continue;
      const lost = new Set(before);
      for (const to of new Set(after)) if (!lost.delete(to)) changed.push([from, to]);
      for (const to of lost) changed.push([from, to]);
    }
    for (const to of new Set(changed.map((edge) => edge[1]))) {
      this.cfg.predecessors[to] = this.has(to) ? this.placed(this.blocks[to].predecessors()) : [];
    }
    return changed;
  }

  private placed(blocks: readonly Block[]): number[] {
    return mapShort(
      blocks.filter((block) => block.parent === this.fn),
      this.nodeOf,
    );
  }
}
