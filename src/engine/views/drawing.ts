/** Everything that the CFG view draws: blocks cut to size and placed, routed edges, and the facts behind overlays. */
import {
  BLOCK_METRICS,
  type Answer,
  type Cfg,
  type CfgBlock,
  type Diff,
  type Drawing,
  type DrawingRequest,
  type TreeRequest,
} from '../../protocol/index.ts';
import type { LayoutNode } from '../layout/graph.ts';
import { layout } from '../layout/layout.ts';
import { abridge, hideableLines, MAX_COLUMNS, shorten } from './abridge.ts';
import { foldLoops, neighbourhood } from './reduce-graph.ts';
import { structureOf } from './structure.ts';
import { treeOf } from './trees.ts';

export const MAX_DRAWN_BLOCKS = 2500;
const MAX_DRAWN_EDGES = 6000;
const NEIGHBOURHOOD_BLOCKS = 150;
export const MAX_LABEL_COLUMNS = 11;
/** Room in a block's header for its change sign and its badges. */
const HEADER_EXTRA_COLUMNS = 5;
/** One long name would otherwise widen every block. */
const MAX_NAME_IN_TAG = 12;

export type DrawingOptions = Pick<DrawingRequest, 'namesOnly' | 'around' | 'foldedLoops' | 'revealed' | 'tagColumns'>;

export function drawCfg(cfg: Cfg, options: DrawingOptions): Answer<Drawing> {
  const { namesOnly, around, foldedLoops, tagColumns } = options;
  if (cfg.blocks.length === 0) return { unavailable: whyNoBlocks(cfg) };
  const whole = foldLoops(cfg.blocks, foldedLoops);
  const edgeCount = whole.reduce((count, block) => count + block.edges.length, 0);
  const tooLarge = whole.length > MAX_DRAWN_BLOCKS || edgeCount > MAX_DRAWN_EDGES;
  const shown = tooLarge ? neighbourhood(whole, around, NEIGHBOURHOOD_BLOCKS) : whole;

  const revealed = new Set(options.revealed);
  const code = shown.map(({ lines }) => (namesOnly ? [] : lines.filter(({ text }) => text.trim() !== '')));
  const blocks = shown.map((block, index) => ({
    ...block,
    name: shorten(block.name, MAX_COLUMNS),
    lines: abridge(code[index], revealed),
    edges: block.edges.map((edge) => ({ ...edge, label: shorten(edge.label, MAX_LABEL_COLUMNS) })),
  }));
  const namedInTag = Math.min(Math.max(...blocks.map(({ name }) => name.length)), MAX_NAME_IN_TAG);
  const tagRoom = ' '.repeat(tagColumns ? tagColumns + namedInTag : 0);
  const { width, height, boxes, routes } = layout(
    blocks.map((block) => layoutNodeOf({ ...block, name: block.name + tagRoom }, blocks)),
  );
  const shownIds = new Set(shown.map(({ id }) => id));
  const elsewhere = whole.filter(({ id }) => !shownIds.has(id));
  const structure = structureOf(whole, cfg.blocks);
  return {
    width,
    height,
    hideable: code.flatMap(hideableLines).flatMap(({ id }) => id ?? []),
    omitted: elsewhere.length,
    elsewhere: elsewhere.map(({ id, name }) => ({ id, name })),
    blocks: blocks.map((block, index) => ({
      ...block,
      box: boxes[index],
      routes: routes[index],
      structure: structure.get(block.id) ?? null,
    })),
  };
}

export function drawTree(diff: Diff, { kind, around }: TreeRequest): Answer<Drawing> {
  const tree = treeOf(diff, kind);
  if (!tree) return { unavailable: 'This function has too many dependences to draw.' };
  return drawCfg(tree, { namesOnly: true, around, foldedLoops: [], revealed: [] });
}

function whyNoBlocks(cfg: Cfg): string {
  if (cfg.kind === 'text') return 'This step could not be read as IR, so it has no graph. Diff shows its text.';
  if (cfg.kind === 'absent') return 'There is no IR in this log.';
  return 'This function has no blocks at this step.';
}

export function layoutNodeOf({ name, change, lines, edges }: CfgBlock, blocks: readonly CfgBlock[]): LayoutNode {
  const { characterWidth, lineHeight, headerHeight, padding } = BLOCK_METRICS;
  const longest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, text.length), 0);
  const columns = Math.max(name.length + HEADER_EXTRA_COLUMNS, longest(lines.map((line) => line.text)) + 1);
  const portSpacing = Math.ceil((longest(edges.map((edge) => edge.label)) + 2) * characterWidth);
  return {
    width: Math.ceil(Math.max(columns * characterWidth, (edges.length + 1) * portSpacing) + 2 * padding),
    height: headerHeight + (lines.length > 0 ? lines.length * lineHeight + padding : 0),
    // A removed edge shapes the picture only where it holds a removed block in place.
    edges: edges.map((edge) => ({
      to: edge.to,
      back: edge.closes !== undefined,
      ghost: edge.change === 'removed' && change !== 'removed' && blocks[edge.to].change !== 'removed',
    })),
    portSpacing,
  };
}
