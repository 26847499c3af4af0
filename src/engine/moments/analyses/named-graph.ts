import { cfgFromSuccessors, type Cfg } from '../../../compiler/graph/cfg.ts';
import { reversePostorder } from '../../../compiler/graph/orders.ts';
import type { ListedBlock, Listing } from '../../../compiler/text/listing.ts';
import { EMPTY_LISTING } from '../../steps.ts';
import { blockTitle, code, listed, setOf } from '../words.ts';

/** A listing's control flow without its code, with names for its nodes. */
export class NamedGraph {
  readonly cfg: Cfg;
  readonly blocks: readonly ListedBlock[];
  readonly listing: Listing;
  /** The reachable nodes, in reverse post-order. */
  readonly order: readonly number[];
  readonly unreachable: readonly ListedBlock[];

  constructor({ blocks }: Listing) {
    this.blocks = blocks.map((block) => ({ ...block, start: 0, end: 0, divergent: false }));
    this.listing = { ...EMPTY_LISTING, blocks: this.blocks };
    this.cfg = cfgFromSuccessors(blocks.map(({ successors }) => successors.map(({ target }) => target)));
    // Searching the last successor first puts the first one first in the order, as a reader expects.
    this.order = reversePostorder(cfgFromSuccessors(this.cfg.successors.map((targets) => targets.toReversed())));
    this.unreachable = this.blocks.filter((_, node) => !this.order.includes(node));
  }

  /** The reachable ones, once each. */
  predecessors(node: number): number[] {
    return this.order.filter((other) => this.cfg.predecessors[node].includes(other));
  }

  readonly block = (node: number): ListedBlock => this.blocks[node];
  readonly plain = (node: number): string => blockTitle(this.blocks[node]);
  readonly name = (node: number): string => code(this.plain(node));
  readonly all = (nodes: Iterable<number>): string => listed([...new Set(nodes)].map(this.name));
  readonly set = (nodes: Iterable<number>): string => setOf([...nodes].map(this.plain));

  edgesInto(node: number, sources: readonly number[]): [ListedBlock, ListedBlock][] {
    return sources.map((source) => [this.block(source), this.block(node)]);
  }
}
