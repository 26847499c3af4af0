/**
 * Draws a story. Every block and edge that ever appears in it is laid out once, each block at its largest, and a moment
 * shows those that exist then. So nothing moves from one moment to the next.
 */
import type { Listing } from '../../compiler/text/listing.ts';
import {
  BLOCK_METRICS,
  type CfgBlock,
  type CfgEdge,
  type CfgLine,
  type Drawing,
  type DrawnBlock,
  type DrawnLine,
} from '../../protocol/index.ts';
import { diffRows } from '../diff/align.ts';
import type { Layout } from '../layout/graph.ts';
import { layout } from '../layout/layout.ts';
import { fitted, MAX_COLUMNS, shorten } from '../views/abridge.ts';
import { cfgOf } from '../views/cfg.ts';
import { layoutNodeOf, MAX_LABEL_COLUMNS } from '../views/drawing.ts';
import { viewListing } from '../views/listing.ts';
import type { Told } from './story.ts';

const MAX_LINES = 20;
/** Many sentences are about a phi's operands, so it gets more room than other lines. */
const MAX_PHI_COLUMNS = 84;
const MAX_TAG_COLUMNS = 28;

/** The room that a block needs over the whole story. */
interface Footprint {
  readonly index: number;
  title: string;
  tagColumns: number;
  lineCount: number;
  widest: string;
  /** By `edgeKeys`, in the order of their routes. */
  readonly edges: Map<string, CfgEdge>;
}

export class Stage {
  private readonly showsCode: boolean;
  private readonly footprints = new Map<number, Footprint>();
  private readonly layout: Layout;

  constructor(moments: readonly Told[], showsCode: boolean) {
    this.showsCode = showsCode;
    moments.forEach((moment, at) => {
      if (moment.listing !== moments[at - 1]?.listing) this.makeRoom(this.graphOf(moment));
      for (const [id, tag] of moment.marks.tags) {
        const footprint = this.footprints.get(id);
        if (footprint) footprint.tagColumns = Math.max(footprint.tagColumns, shortTag(tag).length);
      }
    });
    const largest = [...this.footprints].map(([id, footprint]) => largestBlock(id, footprint));
    this.layout = layout(largest.map((block) => layoutNodeOf(block, largest)));
  }

  draw(moment: Told): Drawing {
    const { width, height, boxes, routes } = this.layout;
    const graph = this.graphOf(moment);
    const blocks = graph.map((block): DrawnBlock => {
      const { index, edges } = this.footprintOf(block);
      const lines = excerptOf(block.lines, moment.marks.lines);
      const box = { ...boxes[index], height: heightFor(lines.length) };
      const keys = [...edges.keys()];
      return {
        ...block,
        box,
        lines: lines.map((line) => ({ ...line, divergent: moment.divergent.has(line.id) })),
        divergent: block.divergent || moment.divergent.has(block.id),
        holds: block.lines.flatMap(({ id }) => id ?? []),
        structure: null,
        routes: edgeKeys(block, graph).map((key) => {
          const [start, ...rest] = routes[index][keys.indexOf(key)];
          return [{ x: start.x, y: box.y + box.height }, ...rest];
        }),
      };
    });
    return { width, height, blocks, hideable: [], omitted: 0, elsewhere: [] };
  }

  private graphOf({ earlier, listing }: Told): CfgBlock[] {
    const view = (shown: Listing): ReturnType<typeof viewListing> => viewListing({ kind: 'ir', listing: shown });
    const { blocks } = cfgOf({ before: view(earlier), after: view(listing), rows: diffRows(earlier, listing) });
    return blocks.map((block) => ({
      ...block,
      name: shorten(block.name, MAX_COLUMNS),
      lines: this.showsCode ? block.lines.filter(({ text }) => text.trim() !== '') : [],
      edges: block.edges.map((edge) => ({ ...edge, label: shorten(edge.label, MAX_LABEL_COLUMNS) })),
    }));
  }

  private footprintOf({ id }: CfgBlock): Footprint {
    const { footprints } = this;
    const known = footprints.get(id);
    const footprint = known ?? {
      index: footprints.size,
      title: '',
      tagColumns: 0,
      lineCount: 0,
      widest: '',
      edges: new Map(),
    };
    footprints.set(id, footprint);
    return footprint;
  }

  private makeRoom(graph: readonly CfgBlock[]): void {
    const footprints = graph.map((block) => this.footprintOf(block));
    graph.forEach((block, at) => {
      const footprint = footprints[at];
      footprint.title = longer(footprint.title, block.name);
      footprint.lineCount = Math.max(footprint.lineCount, Math.min(block.lines.length, MAX_LINES));
      for (const line of block.lines) {
        if (line.text.length > footprint.widest.length) footprint.widest = longer(footprint.widest, drawn(line).text);
      }
      edgeKeys(block, graph).forEach((key, index) => {
        const edge = block.edges[index];
        const first = footprint.edges.get(key) ?? { ...edge, to: footprints[edge.to].index, change: 'same' };
        footprint.edges.set(key, { ...first, label: longer(first.label, edge.label) });
      });
    });
  }
}

export function shortTag(tag: string): string {
  return shorten(tag, MAX_TAG_COLUMNS);
}

function longer(a: string, b: string): string {
  return b.length > a.length ? b : a;
}

function largestBlock(id: number, { title, tagColumns, lineCount, widest, edges }: Footprint): CfgBlock {
  return {
    id,
    name: title + ' '.repeat(tagColumns),
    change: 'same',
    divergent: false,
    lines: Array.from({ length: lineCount }, () => ({ text: widest, change: 'same' })),
    edges: [...edges.values()],
  };
}

function heightFor(lineCount: number): number {
  const { headerHeight, lineHeight, padding } = BLOCK_METRICS;
  return headerHeight + (lineCount > 0 ? lineCount * lineHeight + padding : 0);
}

/** An edge is its target, and which of the twins to that target it is. */
function edgeKeys({ edges }: CfgBlock, graph: readonly CfgBlock[]): string[] {
  const twins = new Map<number, number>();
  return edges.map(({ to }) => {
    twins.set(to, (twins.get(to) ?? 0) + 1);
    return `${graph[to].id} ${twins.get(to)}`;
  });
}

function drawn(line: CfgLine): DrawnLine {
  return fitted(line, line.text.includes(' = phi ') ? MAX_PHI_COLUMNS : MAX_COLUMNS);
}

/** A long block shows the lines around what the moment is about, or else its two ends. */
function excerptOf(lines: readonly CfgLine[], marked: readonly (number | undefined)[]): DrawnLine[] {
  if (lines.length <= MAX_LINES) return lines.map(drawn);
  const note = (count: number): DrawnLine[] => [{ text: `; … ${count} more lines`, change: 'same' }];
  const part = (start: number, end?: number): DrawnLine[] => lines.slice(start, end).map(drawn);
  const firstMarked = lines.findIndex(({ id }) => marked.includes(id));
  const centre = firstMarked >= 0 ? firstMarked : lines.findIndex(({ change }) => change !== 'same');
  const [half, excess] = [MAX_LINES / 2, lines.length - MAX_LINES];
  if (centre < 0) return [...part(0, half), ...note(excess + 1), ...part(1 - half)];
  const start = Math.min(Math.max(centre - half, 0), excess);
  const shown = part(start, start + MAX_LINES);
  if (start > 0) shown.splice(0, 1, ...note(start + 1));
  if (start < excess) shown.splice(-1, 1, ...note(excess - start + 1));
  return shown;
}
