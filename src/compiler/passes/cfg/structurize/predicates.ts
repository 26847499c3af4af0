// Before any branch is rewritten, each node's incoming edges are recorded as conditions.

import type { Block } from '../../../ir/block.ts';
import { FALSE, TRUE } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { type MetadataNode, tupleMetadata } from '../../../ir/metadata.ts';
import { conditionalBranch } from '../../../ir/terminators.ts';
import type { Value } from '../../../ir/value.ts';
import { invertComparison, invertCondition, negatedOperand } from '../conditions.ts';
import { nodesByExitingBlock, type RegionNode, targetsOf } from './nodes.ts';

export interface Predicate {
  readonly value: Value;
  /** The `!prof` for a branch on `value`. */
  readonly weights?: MetadataNode;
}

/** A predicate as it stands after each of some nodes. For a lane, the last of them that it ran counts. */
export type Predicates = Map<RegionNode, Predicate>;

export interface Step {
  readonly node: RegionNode;
  /** True for the lanes that are to run the node. */
  readonly enter: Predicates;
  /** True for the lanes that do not go round again. Empty unless the node is a loop's header. */
  readonly leaveLoop: Predicates;
}

export function gatherPredicates(order: readonly RegionNode[]): Step[] {
  const nodeLeftAt = nodesByExitingBlock(order);
  const earlier = new Map<Block, Step>();
  const loopHeaders = new Set<Block>();

  return order.map((node) => {
    const step: Step = { node, enter: new Map(), leaveLoop: new Map() };
    for (const block of node.entry.predecessors()) {
      const source = nodeLeftAt.get(block);
      if (!source || (source === node && node.subregion)) continue;
      const branch = source.subregion ? undefined : block.terminator;
      if (!earlier.has(source.entry)) {
        step.leaveLoop.set(source, edgePredicate(branch, node.entry, false));
        continue;
      }
      const other = branch?.successors().find((target) => target !== node.entry);
      const thenArm = other && !loopHeaders.has(other) ? earlier.get(other)?.node : undefined;
      if (thenArm && !step.enter.has(thenArm) && !step.enter.has(source)) {
        // An else: the lanes that passed the branch and did not run its other arm. This needs no condition.
        step.enter.set(thenArm, { value: FALSE }).set(source, { value: TRUE });
      } else {
        step.enter.set(source, edgePredicate(branch, node.entry, true));
      }
    }
    earlier.set(node.entry, step);
    for (const target of targetsOf(node)) if (earlier.has(target)) loopHeaders.add(target);
    return step;
  });
}

/** A value that equals `whenTaken` exactly when `terminator` goes to `target`. Without one, the edge is certain. */
function edgePredicate(terminator: Instruction | undefined, target: Block, whenTaken: boolean): Predicate {
  const branch = terminator && conditionalBranch(terminator);
  if (!branch || branch.ifTrue === branch.ifFalse) return { value: whenTaken ? TRUE : FALSE };
  const weights = terminator.attachment('prof');
  if ((branch.ifTrue === target) === whenTaken) return { value: branch.condition, weights };
  return { value: invertCondition(branch.condition, target.function), weights: weights && swapWeights(weights) };
}

function swapWeights({ operands }: MetadataNode): MetadataNode {
  return tupleMetadata([...operands.slice(0, -2), ...operands.slice(-2).reverse()]);
}

/** Where only the opposite of a comparison is still wanted, the comparison itself is turned round. */
export function foldNegatedComparisons(steps: readonly Step[]): void {
  for (const { enter, leaveLoop } of steps) {
    for (const { value } of [...enter.values(), ...leaveLoop.values()]) {
      if (value.kind !== 'instruction' || !value.hasUses) continue;
      const comparison = negatedOperand(value);
      if (comparison?.hasOneUse && invertComparison(comparison)) value.replaceWith(comparison);
    }
  }
}
