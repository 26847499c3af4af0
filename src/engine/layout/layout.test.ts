import fc from 'fast-check';
import { expect, test } from 'vitest';
import { depthFirstSearch, isAncestor } from '../../compiler/graph/orders.ts';
import type { Box, Point } from '../../protocol/index.ts';
import { arbitraryCfg } from '../../testing/ir/graphs.ts';
import type { Layout } from './graph.ts';
import { layout } from './layout.ts';

function layOut(successors: readonly (readonly number[])[]) {
  const search = depthFirstSearch({ size: successors.length, successors });
  return layout(
    successors.map((targets, node) => ({
      width: 80 + ((node * 53) % 200),
      height: 30 + ((node * 31) % 90),
      portSpacing: 20,
      edges: targets.map((to) => ({ to, back: search.number[node] >= 0 && isAncestor(search, to, node) })),
    })),
  );
}

function intersects(a: Box, b: Box) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function segmentBox(a: Point, b: Point): Box {
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

function faultsOf({ boxes, routes }: Layout, successors: readonly (readonly number[])[]) {
  const faults: string[] = [];
  const isOn = (point: Point, box: Box, y: number) => point.y === y && point.x > box.x && point.x < box.x + box.width;
  boxes.forEach((box, node) => {
    if (boxes.some((other) => other !== box && intersects(box, other))) faults.push(`${node} overlaps a block`);
    routes[node].forEach((route, edge) => {
      const target = boxes[successors[node][edge]];
      if (!isOn(route[0], box, box.y + box.height)) faults.push(`${node}/${edge} misses its source`);
      if (!isOn(route.at(-1)!, target, target.y)) faults.push(`${node}/${edge} misses its target`);
      for (const segment of route.slice(1).map((point, index) => segmentBox(route[index], point))) {
        if (segment.width > 0 && segment.height > 0) faults.push(`${node}/${edge} is slanted`);
        if (boxes.some((other) => intersects(segment, other))) faults.push(`${node}/${edge} crosses a block`);
      }
    });
    if (new Set(routes[node].map((route) => route[0].x)).size < successors[node].length) {
      faults.push(`${node} shares a port`);
    }
  });
  return faults;
}

test('on any graph, blocks are apart and edges join their ports without crossing a block', () => {
  const property = fc.property(arbitraryCfg, ({ successors }) => {
    expect(faultsOf(layOut(successors), successors)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a graph too large for dagre is laid out as soundly', () => {
  const size = 2000;
  const successors = Array.from({ length: size }, (_, node) =>
    [node + 1, node % 3 === 0 ? node + 2 : size, node % 50 === 49 ? node - 40 : size].filter((to) => to < size),
  );
  expect(faultsOf(layOut(successors), successors)).toEqual([]);
});

test('the exit of a loop stands below its body, and a true arm left of a false one', () => {
  const loop = layOut([[1], [2, 4], [3], [1], []]).boxes;
  expect(loop[4].y).toBeGreaterThan(loop[3].y);
  const diamond = layOut([[1, 2], [3], [3], []]).boxes;
  expect(diamond[1].x).toBeLessThan(diamond[2].x);
});
