import { type Cfg, ENTRY, NO_NODE } from './cfg.ts';

/** One depth-first search. Nodes that the root cannot reach are in neither order and have `NO_NODE` in each array. */
export interface DepthFirstSearch {
  readonly preorder: number[];
  readonly postorder: number[];
  /** Each node's position in `preorder`. */
  readonly number: Int32Array;
  /** The greatest `number` among each node's descendants. */
  readonly lastDescendant: Int32Array;
  readonly parent: Int32Array;
}

/** Follows each node's successors in the order they are listed. */
export function depthFirstSearch(cfg: Pick<Cfg, 'size' | 'successors'>, root: number = ENTRY): DepthFirstSearch {
  const number = new Int32Array(cfg.size).fill(NO_NODE);
  const search: DepthFirstSearch = {
    preorder: [],
    postorder: [],
    number,
    lastDescendant: number.slice(),
    parent: number.slice(),
  };
  if (cfg.size === 0) return search;

  const nextEdge = new Int32Array(cfg.size);
  number[root] = search.preorder.push(root) - 1;
  for (let node = root; node !== NO_NODE;) {
    const successors = cfg.successors[node];
    if (nextEdge[node] === successors.length) {
      search.postorder.push(node);
      search.lastDescendant[node] = search.preorder.length - 1;
      node = search.parent[node];
      continue;
    }
    const successor = successors[nextEdge[node]++];
    if (number[successor] !== NO_NODE) continue;
    number[successor] = search.preorder.push(successor) - 1;
    search.parent[successor] = node;
    node = successor;
  }
  return search;
}

/** A node is its own ancestor. An edge whose target is an ancestor of its source is a back edge. */
export function isAncestor(search: DepthFirstSearch, ancestor: number, node: number): boolean {
  const position = search.number[node];
  return position !== NO_NODE && search.number[ancestor] <= position && position <= search.lastDescendant[ancestor];
}

export function preorder(cfg: Cfg, root: number = ENTRY): number[] {
  return depthFirstSearch(cfg, root).preorder;
}

export function postorder(cfg: Cfg, root: number = ENTRY): number[] {
  return depthFirstSearch(cfg, root).postorder;
}

/** Every node comes before its successors, back edges aside. */
export function reversePostorder(cfg: Cfg, root: number = ENTRY): number[] {
  return postorder(cfg, root).reverse();
}

/** Maps each node to its position in `order`, or to `NO_NODE`. */
export function positionsIn(order: readonly number[], size: number): Int32Array {
  const positions = new Int32Array(size).fill(NO_NODE);
  for (let position = 0; position < order.length; position++) positions[order[position]] = position;
  return positions;
}

/** Everything that `next` leads to from `starts`, `starts` included, in preorder. Works on any kind of node. */
export function reachableFrom<Node>(starts: Iterable<Node>, next: (node: Node) => readonly Node[]): Set<Node> {
  const reached = new Set<Node>();
  const stack = [...starts].reverse();
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (reached.has(node)) continue;
    reached.add(node);
    const neighbours = next(node);
    for (let index = neighbours.length - 1; index >= 0; index--) stack.push(neighbours[index]);
  }
  return reached;
}
