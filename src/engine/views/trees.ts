/** Dominance, the nest of loops and control dependence as graphs to draw, with what a step changed in them. */
import { cfgFromSuccessors, ENTRY, NO_NODE, type Cfg } from '../../compiler/graph/cfg.ts';
import { findCycles } from '../../compiler/graph/cycles.ts';
import { DominatorTree } from '../../compiler/graph/dominators.ts';
import { depthFirstSearch, isAncestor, preorder } from '../../compiler/graph/orders.ts';
import { PostDominatorTree } from '../../compiler/graph/post-dominators.ts';
import type { Block, Cfg as ShownGraph, CfgBlock, CfgEdge, Diff, Listing, TreeKind } from '../../protocol/index.ts';

/** No block has this id. It is a root that is none of the function's blocks. */
const ROOT_ID = 0;

/** Control dependence can be quadratic, and nothing near this large is drawn whole. */
const MAX_ARCS = 50_000;

/** From a parent to a child. `NO_NODE` is the root that is no block. */
type Arc = readonly [parent: number, child: number, label?: string];

interface Relation {
  readonly arcs: readonly Arc[];
  /** The root's name, unless it is the entry. */
  readonly root?: string;
  readonly nameOf?: (node: number) => string;
}

const RELATIONS: Record<TreeKind, (cfg: Cfg, blocks: readonly Block[]) => Relation> = {
  dominators(cfg) {
    const tree = new DominatorTree(cfg);
    return { arcs: reachableNodes(cfg).flatMap((node): Arc[] => (node === ENTRY ? [] : [[tree.idom(node), node]])) };
  },
  'post-dominators'(cfg) {
    const tree = new PostDominatorTree(cfg);
    return { root: '(exit)', arcs: reachableNodes(cfg).map((node) => [tree.idom(node), node]) };
  },
  loops: loopNest,
  control: controlDependence,
};

function reachableNodes(cfg: Cfg): number[] {
  return preorder(cfg).sort((a, b) => a - b);
}

/** A header stands for its cycle. */
function loopNest(cfg: Cfg, blocks: readonly Block[]): Relation {
  const cycles = findCycles(cfg);
  return {
    root: '(function)',
    arcs: reachableNodes(cfg).map((node) => {
      const cycle = cycles.innermost(node);
      return [(cycles.isHeader(node) ? cycle?.parent : cycle)?.header ?? NO_NODE, node];
    }),
    nameOf(node) {
      const { name } = blocks[node];
      if (!cycles.isHeader(node)) return name;
      return `${cycles.innermost(node)?.isReducible ? 'loop' : 'irreducible cycle'} ${name}`;
    },
  };
}

/**
 * After Ferrante, Ottenstein and Warren: an edge decides the blocks from its target up to its source's post-dominator.
 */
function controlDependence(cfg: Cfg, blocks: readonly Block[]): Relation {
  const tree = new PostDominatorTree(cfg);
  const arcs: Arc[] = [];
  const climb = (source: number, target: number, label: string): void => {
    const stop = source === NO_NODE ? NO_NODE : tree.idom(source);
    for (let node = target; node !== stop && node !== NO_NODE; node = tree.idom(node)) arcs.push([source, node, label]);
  };
  climb(NO_NODE, ENTRY, '');
  for (const node of reachableNodes(cfg)) {
    for (const { to, label } of blocks[node].edges) if (arcs.length <= MAX_ARCS) climb(node, to, label);
  }
  return { root: '(start)', arcs };
}

interface TreeNode extends Pick<CfgBlock, 'id' | 'name' | 'lines'> {
  readonly divergent: boolean;
  /** By the child's id, the labels on the arcs to it. */
  readonly children: Map<number, string[]>;
}

/** By id, the root first. */
function nodesOf({ blocks, lines }: Listing, kind: TreeKind): Map<number, TreeNode> | undefined {
  const cfg = cfgFromSuccessors(blocks.map(({ edges }) => edges.map(({ to }) => to)));
  const { arcs, root, nameOf = (node: number): string => blocks[node].name } = RELATIONS[kind](cfg, blocks);
  if (arcs.length > MAX_ARCS) return undefined;
  const nodes = new Map<number, TreeNode>();
  if (root) nodes.set(ROOT_ID, { id: ROOT_ID, name: root, lines: [], divergent: false, children: new Map() });
  for (const node of reachableNodes(cfg)) {
    const { id, start, end, divergent } = blocks[node];
    nodes.set(id, {
      id,
      name: nameOf(node),
      lines: lines.slice(start, end).map((line) => ({ ...line, change: 'same' })),
      divergent: divergent && kind === 'control',
      children: new Map(),
    });
  }
  for (const [parent, child, label = ''] of arcs) {
    const children = nodes.get(parent === NO_NODE ? ROOT_ID : blocks[parent].id)?.children;
    children?.set(blocks[child].id, [...(children.get(blocks[child].id) ?? []), label]);
  }
  return nodes;
}

/**
 * In the form of a CFG, so that it is laid out, drawn and saved like one. A block is `changed` if its parents did.
 * Blocks that no path reaches are left out. Undefined if there are too many arcs.
 */
export function treeOf({ before, after }: Diff, kind: TreeKind): ShownGraph | undefined {
  if (after.blocks.length === 0) return { kind: after.kind, blocks: [] };
  const now = nodesOf(after, kind);
  const earlier = before.kind === after.kind && before.blocks.length > 0 ? nodesOf(before, kind) : now;
  if (!now || !earlier) return undefined;
  const all = [...now.values(), ...[...earlier.values()].filter(({ id }) => !now.has(id))];
  const indices = new Map(all.map(({ id }, index) => [id, index]));
  const edges = all.map(({ id }) => {
    const [was, is] = [earlier.get(id)?.children, now.get(id)?.children];
    return [...new Set([...(is?.keys() ?? []), ...(was?.keys() ?? [])])].map((child): CfgEdge => {
      const label = (is?.get(child) ?? was?.get(child) ?? []).join(',');
      return {
        to: indices.get(child) ?? 0,
        label,
        change: !is?.has(child) ? 'removed' : was?.has(child) ? 'same' : 'added',
      };
    });
  });
  const moved = new Set(edges.flat().flatMap(({ to, change }) => (change === 'same' ? [] : to)));
  const search = depthFirstSearch(
    cfgFromSuccessors(edges.map((own) => own.filter(({ change }) => change !== 'removed').map(({ to }) => to))),
  );
  const blocks = all.map(({ id, name, lines, divergent }, index): CfgBlock => {
    const isOld = earlier.has(id);
    const closes = ({ to, change }: CfgEdge): boolean => change !== 'removed' && isAncestor(search, to, index);
    return {
      id,
      name,
      lines: now.has(id) ? lines : [],
      divergent,
      change: !now.has(id) ? 'removed' : !isOld ? 'added' : moved.has(index) ? 'changed' : 'same',
      edges: edges[index].map((edge) => (closes(edge) ? { ...edge, closes: 'back' } : edge)),
    };
  });
  return { kind: after.kind, blocks };
}
