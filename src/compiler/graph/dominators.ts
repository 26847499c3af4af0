import { emptyLists } from '../support/dense.ts';
import { type Cfg, type Edge, ENTRY, type LiveGraph, NO_NODE } from './cfg.ts';
import { planRepair } from './dominator-repair.ts';
import { depthFirstSearch } from './orders.ts';
import { immediateDominators } from './semi-nca.ts';

/** The queries that dominator and post-dominator trees share. */
export interface Dominance {
  /** False for nodes that the root cannot reach. */
  contains(node: number): boolean;
  idom(node: number): number;
  children(node: number): readonly number[];
  depth(node: number): number;
  dominates(dominator: number, node: number): boolean;
  nearestCommonDominator(first: number, second: number): number;
  /** Every node of the tree, each before the nodes that it dominates. */
  preorder(): readonly number[];
}

interface Numbering {
  readonly preorder: readonly number[];
  readonly number: Int32Array;
  readonly lastDescendant: Int32Array;
  readonly depth: Int32Array;
}

/** A dominator tree that can follow edits to its graph. */
export class DominatorTree implements Dominance {
  readonly root: number;
  private readonly parents: number[];
  private readonly childLists: number[][];
  /**
   * Makes `dominates` two comparisons, from its first call. An update drops it; queries then climb the tree until
   * renumbering pays.
   */
  private numbering: Numbering | undefined;
  private stepsClimbed = Infinity;

  constructor(cfg: Cfg, root: number = ENTRY) {
    const { preorder, idom } = immediateDominators(cfg, root);
    this.root = root;
    this.parents = [];
    this.childLists = emptyLists(cfg.size);
    for (let node = 0; node < cfg.size; node++) this.parents.push(idom[node]);
    for (let at = 1; at < preorder.length; at++) this.childLists[idom[preorder[at]]].push(preorder[at]);
  }

  contains(node: number): boolean {
    return node === this.root || this.idom(node) !== NO_NODE;
  }

  /** `NO_NODE` for the root and for unreachable nodes. */
  idom(node: number): number {
    return node >= 0 && node < this.parents.length ? this.parents[node] : NO_NODE;
  }

  /** In a fresh tree, these are in the graph's depth-first order. */
  children(node: number): readonly number[] {
    return this.childLists[node] ?? [];
  }

  depth(node: number): number {
    return this.numbered().depth[node];
  }

  preorder(): readonly number[] {
    return this.numbered().preorder;
  }

  /** A node dominates itself. Everything dominates an unreachable node, since no path leads there. */
  dominates(dominator: number, node: number): boolean {
    if (!this.contains(node)) return true;
    if (!this.contains(dominator)) return false;
    if (this.prefersClimbing) return this.climb(dominator, node) === dominator;
    const { number, lastDescendant } = this.numbered();
    return number[dominator] <= number[node] && number[node] <= lastDescendant[dominator];
  }

  /** `NO_NODE` if either node is unreachable. */
  nearestCommonDominator(first: number, second: number): number {
    if (!this.contains(first) || !this.contains(second)) return NO_NODE;
    if (this.prefersClimbing) return this.climb(first, second);
    for (; ; first = this.parents[first], second = this.parents[second]) {
      if (this.dominates(first, second)) return first;
      if (this.dominates(second, first)) return second;
    }
  }

  /**
   * Follows a batch of edits. `graph` is the graph after them, and `changed` holds every edge that was inserted or
   * deleted, in any order. New nodes need no announcement. Returns the nodes that became unreachable.
   */
  update(graph: Pick<LiveGraph, 'successorsOf' | 'predecessorsOf'>, changed: readonly Edge[]): ReadonlySet<number> {
    const { moves, lost } = planRepair(this, graph, changed);
    if (moves.size === 0 && lost.size === 0) return lost;
    for (const node of lost) moves.set(node, NO_NODE);
    this.reparent(moves);
    this.numbering = undefined;
    this.stepsClimbed = 0;
    return lost;
  }

  private get prefersClimbing(): boolean {
    return !this.numbering && this.stepsClimbed < this.parents.length;
  }

  private reparent(moves: ReadonlyMap<number, number>): void {
    const formerParents = new Set<number>();
    for (const [node, parent] of moves) {
      while (this.parents.length <= Math.max(node, parent)) {
        this.parents.push(NO_NODE);
        this.childLists.push([]);
      }
      if (this.parents[node] !== NO_NODE) formerParents.add(this.parents[node]);
      this.parents[node] = parent;
      if (parent !== NO_NODE) this.childLists[parent].push(node);
    }
    for (const parent of formerParents) {
      this.childLists[parent] = this.childLists[parent].filter((child) => this.parents[child] === parent);
    }
  }

  /** Climbs from both nodes in turn, so the cost is their distance from the answer and not the tree's depth. */
  private climb(first: number, second: number): number {
    if (first === second) return first;
    const seen = new Set<number>();
    const climbers = [first, second];
    for (let turn = 0; ; turn ^= 1) {
      const node = climbers[turn];
      if (node === NO_NODE) continue;
      if (seen.has(node)) return node;
      seen.add(node);
      climbers[turn] = this.parents[node];
      this.stepsClimbed++;
    }
  }

  private numbered(): Numbering {
    if (this.numbering) return this.numbering;
    const size = this.parents.length;
    const { preorder, number, lastDescendant } = depthFirstSearch({ size, successors: this.childLists }, this.root);
    const depth = new Int32Array(size);
    for (let at = 1; at < preorder.length; at++) depth[preorder[at]] = depth[this.parents[preorder[at]]] + 1;
    return (this.numbering = { preorder, number, lastDescendant, depth });
  }
}
