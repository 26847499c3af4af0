/**
 * Gives each natural loop a single exit block, by sending all its exit edges through a hub.
 *
 * Upstream counterpart: `UnifyLoopExits`. Ours lowers a switch that is in the way, rather than refuse it.
 */
import { type BlockDominators, dominatorTree } from '../../analysis/dominators.ts';
import { type Loop, loopInfo } from '../../analysis/loops.ts';
import { reachableFrom } from '../../graph/orders.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { poisonConstant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Use } from '../../ir/value.ts';
import { numberFlag, type FunctionPass, type PassFlag } from '../../pass/pass.ts';
import { nameOf } from '../../pass/wording.ts';
import { buildHub, canRoute, type Hub, hubProbe, routeFrom } from './hub.ts';
import { lowerSwitchesIn } from './lower-switch.ts';

const MAX_BOOLEANS: PassFlag = {
  name: 'max-booleans-in-control-flow-hub',
  value: 'N',
  summary: 'With more exits than this (32), unify-loop-exits records the one taken as an integer',
};

export const unifyLoopExits: FunctionPass = {
  name: 'unify-loop-exits',
  unit: 'function',
  summary: 'Give every loop a single exit block',
  explanation:
    'Lanes may leave a loop in different iterations and for different places, but the wave leaves it only once. This ' +
    'pass sends every exit edge to one guard block, where phis remember which exit each lane took, and branches from ' +
    'there to the original exits.',
  flags: [MAX_BOOLEANS],
  run(fn, context) {
    const maxBooleans = numberFlag(context.options, MAX_BOOLEANS) ?? 32;
    // Lowering drops edges that are never taken, which can shrink a loop and make another switch leave it.
    while (exitingSwitches(fn).length > 0) lowerSwitchesIn(exitingSwitches(fn), context);

    // A hub changes neither the blocks of a loop that is still to come nor dominance among them.
    const dominators = dominatorTree(fn);
    for (const loop of reachableFrom(loopInfo(fn).topLevel.toReversed(), ({ children }) => children)) {
      const routes = loop.exitingBlocks().map((block) => routeFrom(block, (target) => !loop.contains(target)));
      const exitCount = new Set(routes.flatMap((route) => route.targets)).size;
      if (exitCount < 2) continue;
      const values = loop.blocks().flatMap((block) => [...block.instructions]);
      if (!routes.every(canRoute) || values.some((value) => cannotLeaveByPhi(value, loop))) {
        context.missed(`The exits of the loop at ${nameOf(loop.header)} cannot be redirected`, loop.header);
        continue;
      }
      hubProbe.report?.({ kind: 'wanted', cycle: loop, routes });
      const hub = buildHub(routes, 'loop.exit', maxBooleans);
      for (const block of loop.blocks()) {
        for (const value of block.instructions) carryThroughHub(value, loop, hub, dominators);
      }
      const [exit] = hub.guards;
      const what = `The loop at ${nameOf(loop.header)} had ${exitCount} exit blocks`;
      context.remark(`${what}; now it leaves only to ${nameOf(exit)}`, loop.header, exit);
    }
  },
};

function exitingSwitches(fn: Func): Block[] {
  return loopInfo(fn)
    .all.filter((loop) => loop.exitBlocks().length > 1)
    .flatMap((loop) => loop.exitingBlocks().filter((block) => block.terminator.opcode === 'switch'));
}

function usesAfter(value: Instruction, loop: Loop): Use[] {
  return value.uses().filter(({ user }) => !loop.contains(user.block));
}

function cannotLeaveByPhi(value: Instruction, loop: Loop): boolean {
  return (value.type.kind === 'token' || value.isTerminator) && usesAfter(value, loop).length > 0;
}

/** A value that dominated only some exits does not dominate the hub, so its later users read it from a phi there. */
function carryThroughHub(value: Instruction, loop: Loop, hub: Hub, dominators: BlockDominators): void {
  const [exit] = hub.guards;
  const uses = usesAfter(value, loop).filter(({ user }) => user.block !== exit && !hub.sources.has(user.block));
  if (uses.length === 0) return;
  const entries = [...hub.sources].map(([block, exiting]) => ({
    value: dominators.dominates(value.block, exiting) ? value : poisonConstant(value.type),
    block,
  }));
  const moved = Builder.atStart(exit, value).phi(value.type, entries, `${value.name}.moved`);
  for (const use of uses) use.set(moved);
  hubProbe.report?.({ kind: 'carried', value, phi: moved });
}
