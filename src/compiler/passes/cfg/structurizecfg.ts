/**
 * Rewrites each single-entry, single-exit region, innermost first, so that its only conditional branches skip forward
 * over nested code or close a loop. That is the form in which a wave can run both sides of a branch under a mask.
 *
 * Preconditions: no switches and no irreducible cycles. Code between the entry and several exits is in no region.
 *
 * Upstream counterpart: `StructurizeCFG`. Differences: a loop with several exits that only some lanes enter is put
 * whole under a guard; no instruction is hoisted out of an else; a value is not carried round an outer loop that
 * redefines it; and where 32 regions or more share an exit, the Flow blocks get other names and another order.
 */
import { keepingDominators } from '../../analysis/dominators.ts';
import { type Region, RegionTree } from '../../analysis/regions.ts';
import { UNIFORM_MARK } from '../../analysis/structure.ts';
import { type Uniformity, uniformity } from '../../analysis/uniformity.ts';
import type { Block } from '../../ir/block.ts';
import type { Func } from '../../ir/function.ts';
import { tupleMetadata } from '../../ir/metadata.ts';
import { findSpecialTerminator } from '../../ir/terminators.ts';
import { type FunctionPass, isFlagSet, type PassContext, type PassFlag } from '../../pass/pass.ts';
import { counted, nameOf } from '../../pass/wording.ts';
import { orderNodes, outlineOf, withExitingBlocks, type NodeOutline, type RegionNode } from './structurize/nodes.ts';
import { giveRegionsOwnExits } from './structurize/own-exits.ts';
import { addPlaceholders, detachPhis, reattachPhis } from './structurize/phi-values.ts';
import { foldNegatedComparisons, gatherPredicates } from './structurize/predicates.ts';
import { fillConditions, restoreDominance, simplifyPhis } from './structurize/ssa.ts';
import { structureProbe, wireNodes, type Wiring } from './structurize/wiring.ts';

const SKIP_UNIFORM: PassFlag = {
  name: 'structurizecfg-skip-uniform-regions',
  summary: 'Make structurizecfg leave alone the regions whose branches are uniform',
};
const RELAXED_UNIFORM: PassFlag = {
  name: 'structurizecfg-relaxed-uniform-regions',
  summary: 'Count a region with one uniform branch as uniform even if a region in it is not (on by default)',
};

const EMPTY_NODE = tupleMetadata([]);

export const structurizeCfg: FunctionPass = {
  name: 'structurizecfg',
  unit: 'function',
  summary: 'Rewrite control flow as nested ifs and loops that a wave can run under a mask',
  explanation:
    'A wave has one program counter, so when its lanes disagree it must run one side of a branch and then the other. ' +
    'This pass puts the blocks of each region in one line and guards each with a branch that can only skip it. New ' +
    '`Flow` blocks are where skipping lanes rejoin; their `i1` phis say which lanes run the next block, and their ' +
    'other phis carry values across the code that a lane sits out.',
  parameters: ['skip-uniform-regions'],
  flags: [SKIP_UNIFORM, RELAXED_UNIFORM],
  requires: ['no-switch', 'reducible'],
  establishes: ['structured'],
  run(fn, context) {
    const obstacle = findSpecialTerminator(fn);
    if (obstacle) {
      context.missed(`Left the function alone: the edges of its ${obstacle.opcode} cannot be rewired`, obstacle);
    } else if (fn.blockList().some(isBranching)) {
      structurizeFunction(fn, context);
    }
  },
};

function structurizeFunction(fn: Func, context: PassContext): void {
  const skipsUniform = context.parameters.includes('skip-uniform-regions') || isFlagSet(context.options, SKIP_UNIFORM);
  const lanes = skipsUniform ? uniformity(fn) : undefined;
  const uniformRegions = lanes && new UniformRegions(lanes, context);
  const willBeWired = ({ entry }: Region): boolean => lanes?.hasDivergentTerminator(entry) ?? true;
  let regions = new RegionTree(fn);
  if (giveRegionsOwnExits(regions, willBeWired)) regions = new RegionTree(fn);

  keepingDominators(fn, () => {
    for (const region of regions.all.toReversed()) {
      const { entry, exit } = region;
      const nodes = outlineOf(region);
      if (!exit) {
        const loose = branchingBlocks(nodes).at(0);
        if (loose) context.missed(`The paths from ${nameOf(loose)} never meet again, so no region holds them`, loose);
      } else if (uniformRegions?.skip(region, nodes)) {
        context.missed(`Left the region at ${nameOf(entry)} alone: all lanes take its branches the same way`, entry);
      } else if (nodes.some(exportsToken)) {
        context.missed(`Left the region at ${nameOf(entry)} alone: a token in it cannot pass through a phi`, entry);
      } else {
        const wiring = structurizeRegion(region, exit, withExitingBlocks(nodes, regions), regions);
        context.remark(`Structured the region at ${nameOf(entry)} as ${describe(wiring)}`, entry);
      }
    }
  });
}

function structurizeRegion(region: Region, exit: Block, nodes: readonly RegionNode[], regions: RegionTree): Wiring {
  const steps = gatherPredicates(orderNodes(nodes));
  structureProbe.report?.({ kind: 'region', steps, exit });
  const detached = detachPhis(nodes);

  const wiring = wireNodes(steps, exit, region.dominatesExit);
  for (const flow of wiring.flowBlocks) regions.addBlock(region, flow);
  addPlaceholders(detached, wiring);

  fillConditions(wiring);
  const affected = reattachPhis(detached, wiring);
  foldNegatedComparisons(steps);
  simplifyPhis(affected, region, regions);
  if (wiring.guards.length > 0) restoreDominance(region, regions);
  structureProbe.report?.({ kind: 'values-carried' });
  return wiring;
}

function describe({ guards, latches, flowBlocks }: Wiring): string {
  const parts = [
    guards.length > 0 && counted(guards.length, 'if'),
    latches.length > 0 && counted(latches.length, 'loop'),
  ];
  const shape = parts.filter(Boolean).join(' and ') || 'straight code';
  return flowBlocks.size > 0 ? `${shape}, with ${counted(flowBlocks.size, 'Flow block')}` : shape;
}

/** The entry keeps dominating all that it did, but any other block may not. */
function exportsToken({ entry }: NodeOutline, position: number): boolean {
  for (let inst = entry.instructions.first; inst && position > 0; inst = inst.next) {
    if (inst.type.kind === 'token' && inst.users().some((user) => user.parent !== entry)) return true;
  }
  return false;
}

function isBranching(block: Block): boolean {
  return block.successors().length > 1;
}

/** The region's own blocks that end in a conditional branch. */
function branchingBlocks(nodes: readonly NodeOutline[]): Block[] {
  return nodes.filter(({ entry, subregion }) => !subregion && isBranching(entry)).map(({ entry }) => entry);
}

/** Decides, innermost first, which regions no wave splits in, and marks their branches for the passes that follow. */
class UniformRegions {
  private readonly lanes: Uniformity;
  private readonly isRelaxed: boolean;
  /** The skipped regions in which every nested region was skipped too. */
  private readonly whollyUniform = new Set<Region>();

  constructor(lanes: Uniformity, { options }: PassContext) {
    this.lanes = lanes;
    this.isRelaxed = options.flags?.[RELAXED_UNIFORM.name] === undefined || isFlagSet(options, RELAXED_UNIFORM);
  }

  skip(region: Region, nodes: readonly NodeOutline[]): boolean {
    const branching = branchingBlocks(nodes);
    if (branching.some((block) => this.lanes.hasDivergentTerminator(block))) return false;
    if (region.children.every((child) => this.whollyUniform.has(child))) this.whollyUniform.add(region);
    else if (!this.isRelaxed || branching.length > 1) return false;
    for (const { entry, subregion } of nodes) if (!subregion) entry.terminator.setAttachment(UNIFORM_MARK, EMPTY_NODE);
    return true;
  }
}
