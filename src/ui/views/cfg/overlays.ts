/** Overlays tint blocks and tag them in words. Most describe the selected block, or every block when none is. */
import type { OverlayName } from '../../../formats/workspace.ts';
import type { DrawnBlock, Liveness, WaveState } from '../../../protocol/index.ts';
import { counted } from '../../controls/words.ts';
import { countLanes } from '../run/lanes.ts';

export interface Annotation {
  readonly tag: string;
  readonly tone?: 'accent' | 'divergent' | 'uniform' | 'warning';
  /** The lanes of the stepper's wave that are here. */
  readonly lanes?: bigint;
}

type Blocks = ReadonlyMap<number, DrawnBlock>;
type Annotator = (block: DrawnBlock) => Annotation | undefined;

interface Overlay {
  readonly title: string;
  readonly legend: string;
  /** About how long its tags are, without the name in them. */
  readonly tagColumns: number;
  readonly annotator: (blocks: Blocks, selected: DrawnBlock | undefined, liveness?: Liveness) => Annotator;
}

export const OVERLAYS: Record<OverlayName, Overlay> = {
  none: { title: 'No overlay', legend: '', tagColumns: 0, annotator: () => () => undefined },
  dominators: {
    title: 'Dominators',
    tagColumns: 12,
    legend: 'A dominates B when every path from the entry to B passes through A. Select a block to see its own.',
    annotator: (blocks, selected) => dominance(blocks, selected, 'dominator'),
  },
  'post-dominators': {
    title: 'Post-dominators',
    tagColumns: 17,
    legend: 'A post-dominates B when every path from B to an exit passes through A. Select a block to see its own.',
    annotator: (blocks, selected) => dominance(blocks, selected, 'postDominator'),
  },
  frontier: {
    title: 'Dominance frontier',
    tagColumns: 18,
    legend: 'A block’s frontier is where its dominance ends. A value defined in it may need a phi there.',
    annotator: frontier,
  },
  loops: {
    title: 'Loops',
    tagColumns: 16,
    legend:
      'Each block’s innermost cycle. An irreducible one has several entries. Double-click a header to fold its loop.',
    annotator: cycles,
  },
  divergence: {
    title: 'Divergence',
    tagColumns: 14,
    legend:
      'A bar marks each value that differs between lanes. Lanes that part at a branch meet at its post-dominator.',
    annotator: divergence,
  },
  liveness: {
    title: 'Liveness',
    tagColumns: 18,
    legend:
      'The values that are still needed on entry to each block, for steps that are LLVM IR. Select a block for all its names.',
    annotator: liveValues,
  },
};

function nameOf(blocks: Blocks, id: number): string {
  return blocks.get(id)?.name ?? 'a block not shown';
}

const DOMINANCE_WORDS = {
  dominator: { parent: 'idom', above: 'dominates', below: 'dominated by' },
  postDominator: { parent: 'ipdom', above: 'post-dominates', below: 'post-dominated by' },
};

function dominance(
  blocks: Blocks,
  selected: DrawnBlock | undefined,
  relation: keyof typeof DOMINANCE_WORDS,
): Annotator {
  const words = DOMINANCE_WORDS[relation];
  const parentOf = (id: number): number | null => blocks.get(id)?.structure?.[relation] ?? null;
  const ancestors = (id: number): Set<number> => {
    const chain = new Set<number>();
    for (let above = parentOf(id); above !== null; above = parentOf(above)) chain.add(above);
    return chain;
  };
  if (!selected) {
    return ({ id }) => {
      const parent = parentOf(id);
      return parent === null ? undefined : { tag: `${words.parent}: ${nameOf(blocks, parent)}` };
    };
  }
  const aboveSelected = ancestors(selected.id);
  return ({ id }) => {
    if (aboveSelected.has(id)) return { tag: `${words.above} ${selected.name}`, tone: 'accent' };
    return ancestors(id).has(selected.id) ? { tag: `${words.below} ${selected.name}` } : undefined;
  };
}

function frontier(blocks: Blocks, selected: DrawnBlock | undefined): Annotator {
  return ({ id, structure }) => {
    if (selected) {
      const inFrontier = selected.structure?.frontier.includes(id);
      return inFrontier ? { tag: `in the frontier of ${selected.name}`, tone: 'accent' } : undefined;
    }
    const names = structure?.frontier.map((other) => nameOf(blocks, other)) ?? [];
    return names.length > 0 ? { tag: `frontier: ${names.join(', ')}` } : undefined;
  };
}

function cycles(blocks: Blocks): Annotator {
  return ({ id, structure }) => {
    if (!structure?.cycle) return undefined;
    const { header, depth, reducible } = structure.cycle;
    if (!reducible) return { tag: `irreducible, depth ${depth}`, tone: 'warning' };
    return { tag: id === header ? `header, depth ${depth}` : `in loop ${nameOf(blocks, header)}`, tone: 'accent' };
  };
}

function divergence(blocks: Blocks): Annotator {
  const meetingPoints = new Set(
    [...blocks.values()].filter((block) => block.divergent).map((block) => block.structure?.postDominator),
  );
  return ({ id, divergent, edges, structure }) => {
    if (!structure) return undefined;
    if (divergent) {
      const join = structure.postDominator;
      return { tag: join === null ? 'never reconverges' : `reconverges at ${nameOf(blocks, join)}`, tone: 'divergent' };
    }
    if (meetingPoints.has(id)) return { tag: 'lanes reconverge', tone: 'uniform' };
    const branches = edges.filter((edge) => edge.change !== 'removed').length > 1;
    return branches ? { tag: 'uniform branch', tone: 'uniform' } : undefined;
  };
}

const NAMED_LIVE_VALUES = 3;

function liveValues(_: Blocks, selected: DrawnBlock | undefined, liveness?: Liveness): Annotator {
  return (block) => {
    const names = liveness?.liveIn.get(block.id);
    if (!names) return undefined;
    const named = block === selected || names.length <= NAMED_LIVE_VALUES;
    return { tag: named ? `live: ${names.join(' ') || 'nothing'}` : `${names.length} live` };
  };
}

/** A line that moved to another block is also drawn where it was, but its new block comes first. */
export function blockHolding(blocks: readonly DrawnBlock[], id: number | null | undefined): DrawnBlock | undefined {
  const keeps = ({ lines }: DrawnBlock): boolean => lines.some((line) => line.id === id && line.change !== 'removed');
  return blocks.find(keeps) ?? blocks.find((block) => isOrHolds(block, id));
}

function isOrHolds(block: DrawnBlock, id: number | null | undefined): boolean {
  return block.id === id || block.holds.includes(id ?? 0);
}

/** Where the stepper's lanes are. These tags take the place of an overlay's. */
export function lanesOn(block: DrawnBlock, { next, waiting }: WaveState): Annotation | undefined {
  if (next && isOrHolds(block, next.blockId))
    return { tag: `▶ ${counted(countLanes(next.lanes), 'lane')}`, tone: 'uniform', lanes: next.lanes };
  const parked = waiting
    .filter(({ blockId }) => isOrHolds(block, blockId))
    .reduce((mask, group) => mask | group.lanes, 0n);
  return parked === 0n ? undefined : { tag: `${countLanes(parked)} waiting`, tone: 'divergent', lanes: parked };
}
