// A control-flow graph as someone drew it: names and edges, and no code.

import { InputError, type Span } from '../../support/diagnostics.ts';

export const MAX_BLOCKS = 1000;
export const MAX_EDGES = 4000;

export interface SketchNode {
  name: string;
  /** Its place in the graph's `nodes`. */
  index: number;
  /** Where its edges are given, or else where it is first named. */
  span: Span;
  /** One entry an edge, in the order written. */
  readonly successors: SketchNode[];
  /** Where its branch is marked as divergent. */
  divergentAt?: Span;
}

export class SketchGraph {
  /** The first is the entry. */
  readonly nodes: SketchNode[] = [];
  private readonly byName = new Map<string, SketchNode>();
  private edgeCount = 0;

  /** The node of this name, which is added if it is new. */
  node(name: string, span: Span): SketchNode {
    let node = this.byName.get(name);
    if (node) return node;
    if (this.nodes.length === MAX_BLOCKS) throw new InputError(`a sketch may have at most ${MAX_BLOCKS} blocks`, span);
    if (name === '' || name.includes('\0')) throw new InputError('a block needs a name', span);
    node = { name, index: this.nodes.length, span, successors: [] };
    this.nodes.push(node);
    this.byName.set(name, node);
    return node;
  }

  makeEntry(node: SketchNode): void {
    this.nodes.unshift(...this.nodes.splice(node.index, 1));
    this.nodes.forEach((each, index) => (each.index = index));
  }

  /** `span` is where the edge names its source. */
  connect(from: SketchNode, to: SketchNode, span: Span): void {
    if (++this.edgeCount > MAX_EDGES) throw new InputError(`a sketch may have at most ${MAX_EDGES} edges`, span);
    if (from.successors.length === 0) from.span = span;
    from.successors.push(to);
  }
}
