import { type Cfg, ENTRY, NO_NODE } from './cfg.ts';

/**
 * The strongly connected components that `roots` reach, by Tarjan's algorithm. A component comes after every
 * component that it leads to, and its last node is the one by which the search entered it.
 */
export function stronglyConnectedComponents(
  cfg: Pick<Cfg, 'size' | 'successors'>,
  roots: Iterable<number> = [ENTRY],
): number[][] {
  const finished = cfg.size;
  const number = new Int32Array(cfg.size).fill(NO_NODE);
  const lowLink = new Int32Array(cfg.size);
  const nextEdge = new Int32Array(cfg.size);
  const components: number[][] = [];
  const unassigned: number[] = [];
  const path: number[] = [];

  // A node's number is its place on the stack, which is also where its component begins.
  function enter(node: number): void {
    number[node] = lowLink[node] = unassigned.push(node) - 1;
    path.push(node);
  }

  function leave(node: number): void {
    path.pop();
    if (lowLink[node] === number[node]) {
      const component = unassigned.splice(number[node]).reverse();
      for (const member of component) number[member] = finished;
      components.push(component);
    } else {
      const parent = path[path.length - 1];
      lowLink[parent] = Math.min(lowLink[parent], lowLink[node]);
    }
  }

  for (const root of roots) {
    if (number[root] === NO_NODE) enter(root);
    while (path.length > 0) {
      const node = path[path.length - 1];
      if (nextEdge[node] === cfg.successors[node].length) {
        leave(node);
        continue;
      }
      const successor = cfg.successors[node][nextEdge[node]++];
      if (number[successor] === NO_NODE) enter(successor);
      else lowLink[node] = Math.min(lowLink[node], number[successor]);
    }
  }
  return components;
}
