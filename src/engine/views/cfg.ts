/** Turns a diff into one graph that holds both the step's blocks, lines and edges and those that it removed. */
import type { Block, Cfg, CfgBlock, CfgLine, Change, Diff, DiffRow, Edge, Listing } from '../../protocol/index.ts';
import { blockIdsByLine } from '../diff/align.ts';
import { mergeEdges } from './cfg-edges.ts';

export function cfgOf(diff: Diff): Cfg {
  const { after } = diff;
  // Instruction selection replaces everything, so marks would only be noise.
  const isNew = diff.before.lines.length === 0;
  const comparable = diff.before.kind === after.kind && (isNew || diff.before.blocks.length > 0);
  const { before, rows } = comparable ? diff : { before: after, rows: unchangedRows(after) };
  const lines = new LineChanges({ before, after, rows });

  const earlier = new Map(before.blocks.map((block) => [block.id, block]));
  const surviving = new Set(after.blocks.map((block) => block.id));
  const removed = before.blocks.filter((block) => !surviving.has(block.id));
  const indexById = new Map([...after.blocks, ...removed].map((block, index) => [block.id, index]));
  const earlierEdges = (block: Block | undefined): Edge[] =>
    (block?.edges ?? []).map((edge) => ({ ...edge, to: indexById.get(before.blocks[edge.to].id) ?? 0 }));

  const current = after.blocks.map((block): CfgBlock => {
    const { id, name, divergent } = block;
    const old = earlier.get(id);
    const edges = mergeEdges(earlierEdges(old), block.edges);
    return {
      id,
      name,
      divergent,
      edges,
      change: old ? lines.changeOf(old, block) : 'added',
      lines: lines.of(old, block),
    };
  });
  const ghosts = removed.map((block): CfgBlock => {
    const { id, name, divergent } = block;
    const edges = mergeEdges(earlierEdges(block), []);
    return { id, name, divergent, edges, change: 'removed', lines: lines.of(block, undefined) };
  });
  return { kind: after.kind, blocks: [...current, ...ghosts] };
}

function unchangedRows({ lines }: Listing): DiffRow[] {
  return lines.map((_, line) => ({ change: 'same', before: line, after: line }));
}

/** The diff's rows, by block. A line that the diff removes and adds within one block is drawn once, as moved. */
class LineChanges {
  private readonly diff: Diff;
  /** By line of the later listing. */
  private readonly changes: Change[] = [];
  /** For each line of the earlier listing, the line that continues it. */
  private readonly successors: (number | undefined)[] = [];

  constructor(diff: Diff) {
    this.diff = diff;
    const [was, is] = [blockIdsByLine(diff.before), blockIdsByLine(diff.after)];
    for (const { change, before, after, movedFrom } of diff.rows) {
      if (after === undefined) continue;
      const staysInBlock = movedFrom !== undefined && was[movedFrom] === is[after];
      const earlier = staysInBlock ? movedFrom : before;
      this.changes[after] = staysInBlock ? 'moved' : change;
      if (earlier !== undefined) this.successors[earlier] = after;
    }
  }

  /** A removed line follows the last line before it that is still in the block. */
  of(old: Block | undefined, block: Block | undefined): CfgLine[] {
    const { before, after } = this.diff;
    const own = linesIn(block);
    const first: CfgLine[] = [];
    const groups = new Map(own.map((line) => [line, [{ ...after.lines[line], change: this.changes[line] }]]));
    let group = first;
    for (const line of linesIn(old)) {
      const successor = this.successors[line];
      if (successor === undefined) group.push({ ...before.lines[line], change: 'removed' });
      else group = groups.get(successor) ?? group;
    }
    return [...first, ...[...groups.values()].flat()];
  }

  changeOf(old: Block, block: Block): Change {
    const [was, is] = [linesIn(old), linesIn(block)];
    const keepsItsLines = was.length === is.length && was.every((line, at) => this.successors[line] === is[at]);
    const changes = is.map((line) => this.changes[line]);
    const isRenamed = old.name !== block.name && this.changes[block.start - 1] === 'changed';
    if (!keepsItsLines || isRenamed || changes.includes('changed')) return 'changed';
    return changes.includes('moved') ? 'moved' : 'same';
  }
}

function linesIn(block: Block | undefined): number[] {
  return block ? Array.from({ length: block.end - block.start }, (_, offset) => block.start + offset) : [];
}
