// A graph in DOT as a front end.

import { parseDot } from '../../compiler/frontend/sketch/dot.ts';
import { lowerGraph } from '../../compiler/frontend/sketch/lower-graph.ts';
import type { Frontend } from './frontend.ts';
import { sketchQueries } from './sketch-queries.ts';
import { readSketch } from './sketch-reading.ts';

export const dotFrontend: Frontend = {
  read: (source) =>
    readSketch(source, 'dot', (text) => {
      const { graph, diagnostics } = parseDot(text);
      return { diagnostics, lower: () => lowerGraph(graph) };
    }),
  queries: () => sketchQueries([], () => undefined),
};
