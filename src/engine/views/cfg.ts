/** Turns a diff into one graph that holds both the step's blocks and edges and those that it removed. */
import type { Block, Cfg, CfgBlock, CfgEdge, CfgLine, Change, Diff, Edge, Listing } from '../../protocol/index.ts';

export function cfgOf(diff: Diff): Cfg {
  const { after } = diff;
  // Instruction selection replaces everything, so marks would only be noise.
  const comparable = diff.before.kind === after.kind && diff.before.blocks.length > 0;
  const before = comparable ? diff.before : after;
  const lineChanges = comparable ? changesByLine(diff) : [];

  const earlier = new Map(before.blocks.map((block) => [block.id, block]));
  const surviving = new Set(after.blocks.map((block) => block.id));
  const removed = before.blocks.filter((block) => !surviving.has(block.id));
  const indexById = new Map([...after.blocks, ...removed].map((block, index) => [block.id, index]));
  const earlierEdges = (block: Block | undefined): Edge[] =>
    (block?.edges ?? []).map((edge) => ({ ...edge, to: indexById.get(before.blocks[edge.to].id) ?? 0 }));

  const current = after.blocks.map((block): CfgBlock => {
    const old = earlier.get(block.id);
    const lines = linesOf(after, block, (line) => lineChanges[line] ?? 'same');
    return describe(block, blockChange(old, lines), lines, mergeEdges(earlierEdges(old), block.edges));
  });
  const ghosts = removed.map((block) => {
    const lines = linesOf(before, block, () => 'removed');
    return describe(block, 'removed', lines, mergeEdges(earlierEdges(block), []));
  });
  return { kind: after.kind, blocks: [...current, ...ghosts] };
}

function describe({ id, name, divergent }: Block, change: Change, lines: CfgLine[], edges: CfgEdge[]): CfgBlock {
  return { id, name, divergent, change, lines, edges };
}

/** A diff shows a line that moved as removed and added. In a graph it is not new, and moving with its block is nothing. */
function changesByLine({ before, after, rows }: Diff): Change[] {
  const [was, is] = [placesById(before), placesById(after)];
  const changes: Change[] = [];
  for (const row of rows) {
    if (row.after === undefined) continue;
    const { id } = after.lines[row.after];
    if (row.change !== 'added' || id === undefined || !was.has(id)) changes[row.after] = row.change;
    else changes[row.after] = was.get(id) === is.get(id) ? 'same' : 'changed';
  }
  return changes;
}

/** Each instruction's block, position in that block and text, as one string. */
function placesById({ blocks, lines }: Listing): Map<number | undefined, string> {
  return new Map(
    blocks.flatMap((block) =>
      lines.slice(block.start, block.end).map(({ id, text }, offset) => [id, `${block.id} ${offset} ${text}`] as const),
    ),
  );
}

function linesOf(listing: Listing, block: Block, changeAt: (line: number) => Change): CfgLine[] {
  return listing.lines
    .slice(block.start, block.end)
    .map((line, offset) => ({ ...line, change: changeAt(block.start + offset) }));
}

function blockChange(old: Block | undefined, lines: readonly CfgLine[]): Change {
  if (!old) return 'added';
  const untouched = old.end - old.start === lines.length && lines.every((line) => line.change === 'same');
  return untouched ? 'same' : 'changed';
}

/** Pairs edges by their target, one for one, so that losing one of two twin edges shows. */
function mergeEdges(earlier: readonly Edge[], current: readonly Edge[]): CfgEdge[] {
  const unpaired = new Map<number, Edge[]>();
  for (const edge of earlier.toReversed()) {
    const twins = unpaired.get(edge.to);
    if (twins) twins.push(edge);
    else unpaired.set(edge.to, [edge]);
  }
  const kept = current.map((edge): CfgEdge => ({ ...edge, change: unpaired.get(edge.to)?.pop() ? 'same' : 'added' }));
  const lost = [...unpaired.values()].flat().map((edge): CfgEdge => ({ ...edge, change: 'removed' }));
  return [...kept, ...lost.reverse()];
}
