// An edge list as a front end.

import { graphOfEdgeList, parseEdgeList, spellName } from '../../compiler/frontend/sketch/edge-list.ts';
import { lowerGraph } from '../../compiler/frontend/sketch/lower-graph.ts';
import type { Span } from '../../protocol/index.ts';
import type { Frontend } from './frontend.ts';
import { sketchQueries, type SketchSymbol } from './sketch-queries.ts';
import { readSketch } from './sketch-reading.ts';

export const edgeListFrontend: Frontend = {
  read: (source) =>
    readSketch(source, 'Edge list', (text) => {
      const list = parseEdgeList(text);
      return { diagnostics: list.diagnostics, lower: () => lowerGraph(graphOfEdgeList(list)) };
    }),
  queries: ({ text }) => sketchQueries(blocksOf(text), spellName),
};

function blocksOf(text: string): SketchSymbol[] {
  const blocks = new Map<string, { asSource: Span[]; others: Span[] }>();
  for (const { groups } of parseEdgeList(text).statements) {
    groups.forEach((group, at) => {
      for (const { name, span } of group) {
        const block = blocks.get(name) ?? { asSource: [], others: [] };
        blocks.set(name, block);
        block[at + 1 < groups.length ? 'asSource' : 'others'].push(span);
      }
    });
  }
  return [...blocks].map(([name, { asSource, others }], at) => ({
    name,
    kind: 'label',
    spans: [...asSource, ...others],
    meaning: at === 0 ? 'The entry' : asSource.length === 0 ? 'An exit, since no edge leaves it' : 'A block',
  }));
}
