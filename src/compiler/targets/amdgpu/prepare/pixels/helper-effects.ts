/** Keeping helper lanes from changing memory, and from being caught by what that leaves undefined. */
import { Uniformity } from '../../../../analysis/uniformity.ts';
import { Reason } from '../../../../analysis/uniformity/lane-rules.ts';
import { reachableFrom } from '../../../../graph/orders.ts';
import { memoryAccess } from '../../../../ir/addressing.ts';
import type { Block } from '../../../../ir/block.ts';
import { Builder } from '../../../../ir/builder.ts';
import { calledFunction, intrinsicName } from '../../../../ir/calls.ts';
import { outgoingEdges, splitEdge } from '../../../../ir/cfg-edits.ts';
import { zeroConstant } from '../../../../ir/constants.ts';
import { mayWriteMemory } from '../../../../ir/effects.ts';
import type { Func } from '../../../../ir/function.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { addIncoming, incomingValue } from '../../../../ir/phi.ts';
import type { Value } from '../../../../ir/value.ts';
import { defined } from '../../../../support/assert.ts';
import { AddressSpace, spaceOf } from '../../address-spaces.ts';
import { repairSsa } from './spine.ts';

const WRITING_INTRINSICS =
  /^llvm\.(amdgcn\.(exp(\.compr)?$|ds\.(append|consume|ordered|f(add|min|max)))|.*\.(atomic|store|scatter)\b)/;

/** Whether anything but the lane itself could tell that it ran. */
export function isVisibleWrite(inst: Instruction): boolean {
  const bodyOf = (call: Instruction): Instruction[] => calledFunction(call)?.instructions() ?? [];
  return [...reachableFrom([inst], bodyOf)].some(writesByItself);
}

function writesByItself(inst: Instruction): boolean {
  const access = memoryAccess(inst);
  if (access) return inst.opcode !== 'load' && spaceOf(access.pointer) !== AddressSpace.private;
  if (!inst.is('call')) return false;
  const name = intrinsicName(inst);
  if (name !== undefined) return WRITING_INTRINSICS.test(name);
  return calledFunction(inst)?.isDeclaration !== false && mayWriteMemory(inst);
}

/**
 * A helper skips an atomic, so it would wait for ever in a loop that ends on the result. It leaves such a loop after
 * its first trip. Gives the headers of those loops.
 */
export function freeHelpersFromLoops(
  fn: Func,
  skipped: ReadonlySet<Value>,
  isLive: (builder: Builder) => Value,
): Block[] {
  // What depends on the results is found as if they were all that differed between lanes.
  const dependent = new Uniformity(fn, {
    sourceOfDivergence: (value) => (skipped.has(value) && value.hasUses ? Reason.atomic : undefined),
    isAlwaysUniform: () => false,
  });
  const cycles = new Set([...dependent.divergentExitCycles, ...dependent.assumedDivergentCycles]);
  const escapes = [...cycles].map((cycle) => {
    const ways = cycle.exitingBlocks();
    const exiting = ways.find((block) => dependent.hasDivergentTerminator(block)) ?? ways[0];
    const exit = defined(
      exiting.successors().find((block) => !cycle.contains(block)),
      'a way out',
    );
    const inputs = exit.phis().map((phi) => ({ phi, value: incomingValue(phi, exiting) }));
    const backEdges = cycle
      .latches()
      .flatMap((latch) => outgoingEdges(latch).filter(({ value }) => value === cycle.header));
    return { header: cycle.header, backEdges, exit, inputs };
  });
  for (const { backEdges, exit, inputs } of escapes) {
    for (const edge of backEdges) {
      const check = splitEdge(edge, 'helper.check');
      const jump = check.terminator;
      const builder = Builder.before(jump);
      builder.condBr(isLive(builder), jump.successors()[0], exit);
      jump.erase();
      for (const { phi, value } of inputs) addIncoming(phi, value, check);
    }
  }
  if (escapes.length > 0) repairSsa(fn, zeroConstant);
  return escapes.map(({ header }) => header);
}
