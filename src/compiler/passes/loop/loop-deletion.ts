/**
 * Removes a loop that has no effects, passes no value on, and is sure to end.
 *
 * Upstream counterpart: `LoopDeletion`.
 */
import { asSimpleLoop, countedTests, regularExits, simulateTrips } from '../../analysis/induction.ts';
import type { Loop } from '../../analysis/loops.ts';
import { hasAttribute } from '../../ir/attributes.ts';
import type { Block } from '../../ir/block.ts';
import { eraseBlocks, redirectEdge } from '../../ir/cfg-edits.ts';
import { mayHaveSideEffects } from '../../ir/effects.ts';
import { findLoopProperty } from '../../ir/loop-metadata.ts';
import { onlyIncomingValue, type Phi } from '../../ir/phi.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { type ClosedLoop, cycleHeads, instructionsIn, visitLoops } from './visit-loops.ts';

export const loopDeletion: FunctionPass = {
  name: 'loop-deletion',
  unit: 'function',
  optional: true,
  summary: 'Remove loops that do nothing and are sure to end',
  explanation:
    'Once its results are unused or computed another way, a loop may be left only counting. It can go if it is sure ' +
    'to end, since running for ever is something that a program can be seen to do.',
  run(fn, context) {
    visitLoops(fn, context, (closed) => {
      const { loop, preheader, blocks, title } = closed;
      const [exit, ...otherExits] = loop.exitBlocks();
      if (!exit || otherExits.length > 0 || !isUnobserved(closed, exit)) return false;
      if (!isSureToEnd(closed)) {
        context.missed(`Kept ${title}, which does nothing but may never end`, loop.header);
        return false;
      }
      context.remark(`Removed ${title}, which has no effect`, loop.header);
      redirectEdge(preheader.terminator.operandUses[0], exit, (phi) => phi.operand(0));
      eraseBlocks(blocks);
      return true;
    });
  },
};

const MAX_SIMULATED_TRIPS = 100;

function isUnobserved({ loop, blocks }: ClosedLoop, exit: Block): boolean {
  const isKnownBefore = (phi: Phi): boolean => onlyIncomingValue(phi) !== undefined && loop.isInvariant(phi.operand(0));
  const hasToken = instructionsIn(blocks).some(({ type }) => type.kind === 'token');
  return exit.phis().every(isKnownBefore) && !hasToken && !instructionsIn(blocks).some(mayHaveSideEffects);
}

function isSureToEnd(closed: ClosedLoop): boolean {
  const { loop, forest, dominators } = closed;
  const promises = loop.header.function.attributes.function;
  if (hasAttribute(promises, 'mustprogress') || hasAttribute(promises, 'willreturn')) return true;

  function ends(cycle: Loop): boolean {
    const simple = asSimpleLoop(cycle);
    if (!simple) return false;
    if (findLoopProperty(simple.latch.terminator.attachment('llvm.loop'), 'llvm.loop.mustprogress')) return true;
    if (countedTests(simple, dominators).length > 0) return true;
    return regularExits(simple, dominators).some((exit) => simulateTrips(simple, exit, MAX_SIMULATED_TRIPS));
  }

  return [...cycleHeads(closed)].every((head) => {
    const cycle = forest.loopOf(head);
    return cycle?.header === head && ends(cycle);
  });
}
