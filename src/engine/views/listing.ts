/** Turns the engine's listings into the page's, adding back edges and divergence. */
import { uniformity } from '../../compiler/analysis/uniformity.ts';
import { cfgFromSuccessors } from '../../compiler/graph/cfg.ts';
import { DominatorTree } from '../../compiler/graph/dominators.ts';
import { depthFirstSearch, isAncestor } from '../../compiler/graph/orders.ts';
import type { Func } from '../../compiler/ir/function.ts';
import { VOID } from '../../compiler/ir/types.ts';
import { readableName } from '../../compiler/text/escapes.ts';
import type { Listing as EngineListing } from '../../compiler/text/listing.ts';
import type { Block, Edge, Line, Listing } from '../../protocol/index.ts';
import type { StepListing } from '../steps.ts';

/** By the id of a value or block: whether the value, or the block's branch, differs between lanes. */
export type Divergence = ReadonlyMap<number, boolean>;

const SHORT_LABELS = new Map([
  ['true', 'T'],
  ['false', 'F'],
]);

export function viewListing({ kind, listing }: StepListing, divergence: Divergence = new Map()): Listing {
  const blocks = viewBlocks(listing, divergence);
  const blockIds = new Set(blocks.map(({ id }) => id));
  // The ids of a whole file's text are made up for one comparison, and would mislead a selection.
  const hasLastingIds = !('scopes' in listing && listing.scopes);
  const lines = listing.lines.map((text, at): Line => {
    const id = (hasLastingIds && listing.ids[at]) || undefined;
    const divergent = id === undefined || blockIds.has(id) ? undefined : divergence.get(id);
    const span = listing.origins.at(at)?.span;
    return {
      text,
      id,
      partnerId: listing.partners?.get(at),
      sourceLine: span?.line,
      sourceFile: span?.file,
      divergent,
    };
  });
  return { kind, lines, blocks };
}

/** `fn` is the live function that `listing` shows. They are matched by position, since a dump's ids are its own. */
export function divergenceOf(fn: Func, listing: EngineListing): Divergence {
  const divergence = new Map<number, boolean>();
  if (fn.blocks.size !== listing.blocks.length) return divergence;
  const analysis = uniformity(fn);
  [...fn.blocks].forEach((block, index) => {
    const { id, start, end } = listing.blocks[index];
    // A `ret` of a divergent value parts no lanes.
    divergence.set(id, block.successors().length > 1 && analysis.hasDivergentTerminator(block));
    const values = [...block.instructions].filter(({ type }) => type !== VOID);
    const lines = Array.from({ length: end - start }, (_, offset) => start + offset);
    const definitions = lines.filter((line) => /^\s+%/.test(listing.lines[line]));
    if (values.length !== definitions.length) return;
    values.forEach((value, at) => divergence.set(listing.ids[definitions[at]], analysis.isDivergent(value)));
  });
  return divergence;
}

function viewBlocks({ blocks, ids, origins }: EngineListing, divergence: Divergence): Block[] {
  if (blocks.length === 0) return [];
  const graph = cfgFromSuccessors(blocks.map(({ successors }) => successors.map(({ target }) => target)));
  const search = depthFirstSearch(graph);
  let dominators: DominatorTree | undefined;
  const closes = (from: number, to: number): Edge['closes'] => {
    if (!isAncestor(search, to, from)) return undefined;
    return (dominators ??= new DominatorTree(graph)).dominates(to, from) ? 'back' : 'retreating';
  };
  return blocks.map(({ id, name, start, end, successors, divergent }, index) => ({
    id,
    name: readableName(name),
    start: ids[start] === id && start < end ? start + 1 : start,
    end,
    divergent: divergence.get(id) ?? divergent ?? false,
    edges: successors.map(({ target, label }) => ({
      to: target,
      label: SHORT_LABELS.get(label) ?? label,
      closes: closes(index, target),
      taken: origins.at(end - 1)?.takenEdge,
    })),
  }));
}
