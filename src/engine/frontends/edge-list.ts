// An edge list as a front end.

import { graphOfEdgeList, parseEdgeList, spellName } from '../../compiler/frontend/sketch/edge-list.ts';
import { lowerGraph } from '../../compiler/frontend/sketch/lower-graph.ts';
import type { Frontend } from './frontend.ts';
import { sketchQueries, symbolsOf, type SketchSymbol } from './sketch-queries.ts';
import { readSketch } from './sketch-reading.ts';

export const edgeListFrontend: Frontend = {
  read: (source) =>
    readSketch(source, 'edges', (text) => {
      const list = parseEdgeList(text);
      return { diagnostics: list.diagnostics, lower: () => lowerGraph(graphOfEdgeList(list)) };
    }),
  queries: ({ text }) => sketchQueries(blocksOf(text), spellName),
};

function blocksOf(text: string): SketchSymbol[] {
  const { statements } = parseEdgeList(text);
  const sources = statements.flatMap(({ groups }) => groups.slice(0, -1).flat());
  const all = statements.flatMap(({ groups }) => groups.flat());
  return symbolsOf([...sources, ...all], 'label', (first) => {
    if (first.name === all[0].name) return 'The entry';
    return sources.includes(first) ? 'A block' : 'An exit, since no edge leaves it';
  });
}
