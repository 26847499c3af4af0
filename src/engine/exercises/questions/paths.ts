/** The searches that counter-examples are made of. */
import { ENTRY, type Cfg } from '../../../compiler/graph/cfg.ts';
import { reachableFrom } from '../../../compiler/graph/orders.ts';
import { defined } from '../../../compiler/support/assert.ts';

type Next = (node: number) => readonly number[];

/** A shortest one, with both its ends. */
export function findPath(start: number, next: Next, isEnd: (node: number) => boolean): number[] | undefined {
  const cameFrom = new Map<number, number | undefined>([[start, undefined]]);
  for (const node of cameFrom.keys()) {
    if (isEnd(node)) {
      const path: number[] = [];
      for (let at: number | undefined = node; at !== undefined; at = cameFrom.get(at)) path.push(at);
      return path.reverse();
    }
    for (const other of next(node)) if (!cameFrom.has(other)) cameFrom.set(other, node);
  }
  return undefined;
}

export function avoiding({ successors }: Cfg, avoided: readonly number[]): Next {
  return (node) => successors[node].filter((other) => !avoided.includes(other));
}

/** For a path that is known to exist. */
export function pathBetween(cfg: Cfg, from: number, to: number, avoided: readonly number[] = []): number[] {
  return defined(
    findPath(from, avoiding(cfg, avoided), (node) => node === to),
    'a path that dominance promises',
  );
}

export function reachedWithout(cfg: Cfg, avoided: number, from: number = ENTRY): number[] {
  return from === avoided ? [] : [...reachableFrom([from], avoiding(cfg, [avoided]))];
}

/**
 * Two paths from different sources that first meet at `join`, which must be in their iterated frontier. They are a flow
 * of two in the graph whose nodes are split into a way in and a way out, so that each carries one path.
 */
export function convergingPaths({ size, successors }: Cfg, sources: readonly number[], join: number): number[][] {
  const [wayOut, start] = [(node: number): number => size + node, 2 * size];
  const arcs: Set<number>[] = [
    ...successors.map((_, node) => new Set(node === join || sources.includes(node) ? [] : [wayOut(node)])),
    ...successors.map((targets) => new Set(targets)),
    new Set(sources.map(wayOut)),
  ];
  const unused = arcs.map((targets) => new Set(targets));
  for (let flow = 0; flow < 2; flow++) {
    const found = findPath(
      start,
      (node) => [...unused[node]],
      (node) => node === join,
    );
    const path = defined(found, 'two paths to a join');
    for (let at = 1; at < path.length; at++) {
      unused[path[at - 1]].delete(path[at]);
      unused[path[at]].add(path[at - 1]);
    }
  }
  const used: Next = (node) => [...arcs[node]].filter((other) => !unused[node].has(other));
  return used(start).map((first) => {
    const path = defined(
      findPath(first, used, (node) => node === join),
      'a path of the flow',
    );
    return [first - size, ...path.filter((node) => node < size)];
  });
}
