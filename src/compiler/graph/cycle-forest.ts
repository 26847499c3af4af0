/** The nesting of a graph's cycles. Natural loops and general cycles share this form. */
import { emptyLists, filled } from '../support/dense.ts';
import type { Cfg, Edge } from './cfg.ts';

/** A cycle as its finder builds it. */
export interface CycleDraft {
  readonly entries: number[];
  /** Its own nodes and its child cycles, in the order in which they are to be listed. */
  readonly parts: (number | CycleDraft)[];
}

export class Cycle {
  /** The nodes with a predecessor outside the cycle. The first is the header. */
  readonly entries: readonly number[];
  readonly parent: Cycle | undefined;
  readonly children: Cycle[] = [];
  /** 1 for an outermost cycle. */
  readonly depth: number;
  /** Its position in the forest's `all`, where its descendants follow it up to `lastDescendant`. */
  readonly index: number;
  lastDescendant: number;
  private readonly forest: CycleForest;
  private readonly draft: CycleDraft;
  private listedNodes: readonly number[] | undefined;
  private listedExits: readonly number[] | undefined;

  constructor(forest: CycleForest, draft: CycleDraft, parent: Cycle | undefined) {
    this.forest = forest;
    this.draft = draft;
    this.entries = draft.entries;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 1;
    this.index = this.lastDescendant = forest.all.length;
  }

  get header(): number {
    return this.entries[0];
  }

  get isReducible(): boolean {
    return this.entries.length === 1;
  }

  /** The header first; includes the nodes of nested cycles. Listed on demand, since deep nests make this quadratic. */
  get nodes(): readonly number[] {
    if (this.listedNodes) return this.listedNodes;
    const nodes: number[] = [];
    const stack: (number | CycleDraft)[] = [this.draft];
    for (let part = stack.pop(); part !== undefined; part = stack.pop()) {
      if (typeof part === 'number') nodes.push(part);
      else for (let at = part.parts.length - 1; at >= 0; at--) stack.push(part.parts[at]);
    }
    const rank = this.forest.rank;
    return (this.listedNodes = rank ? nodes.sort((a, b) => rank[a] - rank[b]) : nodes);
  }

  contains(node: number): boolean {
    return this.encloses(this.forest.innermost(node));
  }

  /** A cycle encloses itself. */
  encloses(other: Cycle | undefined): boolean {
    return other !== undefined && this.index <= other.index && other.index <= this.lastDescendant;
  }

  /** The nodes inside that branch to the header. */
  latches(): number[] {
    return [...new Set(this.forest.cfg.predecessors[this.header])].filter((node) => this.contains(node));
  }

  exitEdges(): readonly Edge[] {
    return this.forest.exitEdgesOf(this);
  }

  /** The nodes outside that the cycle branches to, once each. */
  exits(): readonly number[] {
    return (this.listedExits ??= [...new Set(this.exitEdges().map((edge) => edge[1]))]);
  }

  /** The nodes inside that branch out, once each. */
  exiting(): number[] {
    return [...new Set(this.exitEdges().map((edge) => edge[0]))];
  }
}

export class CycleForest {
  readonly cfg: Cfg;
  readonly topLevel: Cycle[] = [];
  /** Every cycle, each before those nested in it. */
  readonly all: Cycle[] = [];
  /** If given, the order in which cycles list their nodes. */
  readonly rank: Int32Array | undefined;
  private readonly innermostCycles: (Cycle | undefined)[];
  private exitEdges: readonly Edge[][] | undefined;

  constructor(cfg: Cfg, topLevel: readonly CycleDraft[], rank?: Int32Array) {
    this.cfg = cfg;
    this.rank = rank;
    this.innermostCycles = filled(cfg.size, undefined);
    const stack = topLevel.toReversed().map((draft): [CycleDraft, Cycle | undefined] => [draft, undefined]);
    for (let next = stack.pop(); next; next = stack.pop()) {
      const [draft, parent] = next;
      const cycle = new Cycle(this, draft, parent);
      this.all.push(cycle);
      (parent?.children ?? this.topLevel).push(cycle);
      for (const part of draft.parts.toReversed()) {
        if (typeof part === 'number') this.innermostCycles[part] = cycle;
        else stack.push([part, cycle]);
      }
    }
    for (const cycle of this.all.toReversed())
      cycle.lastDescendant = cycle.children.at(-1)?.lastDescendant ?? cycle.index;
  }

  innermost(node: number): Cycle | undefined {
    return node >= 0 && node < this.innermostCycles.length ? this.innermostCycles[node] : undefined;
  }

  /** Those of all cycles are found at once, each edge from the inside out, so that a deep nest is walked only once. */
  exitEdgesOf({ index }: Cycle): readonly Edge[] {
    if (this.exitEdges) return this.exitEdges[index];
    const edges = emptyLists<Edge>(this.all.length);
    for (const { nodes } of this.topLevel) {
      for (const from of nodes) {
        for (const to of this.cfg.successors[from]) {
          for (let left = this.innermost(from); left && !left.contains(to); left = left.parent)
            edges[left.index].push([from, to]);
        }
      }
    }
    return (this.exitEdges = edges)[index];
  }

  /** How many cycles contain the node. */
  depth(node: number): number {
    return this.innermost(node)?.depth ?? 0;
  }

  isHeader(node: number): boolean {
    return this.innermost(node)?.header === node;
  }
}
