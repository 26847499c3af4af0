import { cfgFromSuccessors, type Cfg } from '../../compiler/graph/cfg.ts';
import { isUnavailable } from '../../protocol/index.ts';
import { code, Uncheckable } from './assessment.ts';
import type { Program } from './program.ts';

/** A step's graph, with the names that the page shows. */
export interface NamedGraph {
  readonly cfg: Cfg;
  readonly names: readonly string[];
  readonly ids: readonly number[];
  readonly nodesNamed: (names: readonly string[]) => number[];
}

export function namedGraph({ steps, name }: Program, step: number): NamedGraph {
  const shown = steps.listing(step, name);
  if (isUnavailable(shown)) throw new Uncheckable(shown.unavailable);
  const { blocks } = shown.listing;
  if (blocks.length === 0) throw new Uncheckable('There is no graph at this step.');
  const names = blocks.map((block) => block.name);
  const nodeNamed = (wanted: string): number => {
    if (!names.includes(wanted)) throw new Uncheckable(`The graph has no block ${code(wanted)}.`);
    return names.indexOf(wanted);
  };
  return {
    cfg: cfgFromSuccessors(blocks.map(({ successors }) => successors.map(({ target }) => target))),
    names,
    ids: blocks.map(({ id }) => id),
    nodesNamed: (wanted) => [...new Set(wanted)].map(nodeNamed),
  };
}
