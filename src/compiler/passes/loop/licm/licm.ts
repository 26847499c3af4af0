/**
 * Loop-invariant code motion. Sinks what is only used after a loop, hoists what is the same in every iteration, and
 * keeps a memory location that only the loop touches in a register. Convergent operations never move.
 *
 * Upstream counterpart: `LICM`. We ask alias analysis about each pair of accesses, where LLVM uses MemorySSA.
 */
import { AliasAnalysis } from '../../../analysis/alias.ts';
import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import { cloneInstruction } from '../../../ir/clone.ts';
import { isConvergent, isRemovable, isSimpleAccess, isSpeculatable, mayReadMemory } from '../../../ir/effects.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { onlyIncomingValue } from '../../../ir/phi.ts';
import type { Value } from '../../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../../pass/pass.ts';
import { nameOf } from '../../../pass/wording.ts';
import { promoteAllocas } from '../../scalar/promote.ts';
import { type ClosedLoop, instructionsIn, visitLoops } from '../visit-loops.ts';
import { isAlwaysAccessible, LoopEffects } from './loop-effects.ts';
import { promoteLocations } from './promote-locations.ts';

export const licm: FunctionPass = {
  name: 'licm',
  unit: 'function',
  optional: true,
  summary: 'Move work that is the same in every iteration out of its loop',
  explanation:
    'What does not change from one iteration to the next is computed once, before the loop; what is only needed ' +
    'afterwards is computed after it; and a memory location that the loop keeps updating is held in a register. On a ' +
    'GPU this has a price: each hoisted value occupies a register for the whole loop.',
  parameters: ['allowspeculation', 'no-allowspeculation'],
  run(fn, context) {
    const aliases = new AliasAnalysis(fn);
    const slots = new Set<Instruction<'alloca'>>();
    visitLoops(fn, context, (closed) => {
      const { loop, blocks, forest } = closed;
      // Whatever is still in a nested loop could not leave that one.
      const ownBlocks = blocks.filter((block) => forest.loopOf(block) === loop);
      for (const inst of instructionsIn(ownBlocks).toReversed()) sink(inst, closed, context);
      const effects = new LoopEffects(closed, aliases);
      for (const inst of instructionsIn(ownBlocks)) hoist(inst, closed, effects, context);
      promoteLocations(closed, effects, slots, context);
      return false;
    });
    promoteAllocas(fn, [...slots]);
  },
};

/** Promises that hold where the instruction stood, but perhaps not where it would not have run. */
const CONDITIONAL_METADATA = [
  'noundef',
  'range',
  'nonnull',
  'align',
  'dereferenceable',
  'dereferenceable_or_null',
  'invariant.load',
  'tbaa',
];

function isMovable(inst: Instruction): boolean {
  const isPinned = inst.opcode === 'phi' || inst.opcode === 'alloca' || inst.type.kind === 'token';
  return !isPinned && isRemovable(inst) && !isConvergent(inst);
}

function hoist(inst: Instruction, closed: ClosedLoop, effects: LoopEffects, context: PassContext): void {
  const { loop, preheader, title } = closed;
  if (!isMovable(inst) || !inst.operands().every((operand) => loop.isInvariant(operand))) return;
  if (mayReadMemory(inst) && effects.mayChangeResultOf(inst)) {
    context.missed(`Left ${nameOf(inst)} in ${title}, which may write the memory that it reads`, inst);
    return;
  }
  if (!effects.isSureToRun(inst)) {
    const isHarmless = isSimpleAccess(inst) ? isAlwaysAccessible(inst) : isSpeculatable(inst);
    if (!isHarmless || context.parameters.includes('no-allowspeculation')) {
      context.missed(`Left ${nameOf(inst)} in ${title}, which does not always run it`, inst);
      return;
    }
    for (const name of CONDITIONAL_METADATA) inst.setAttachment(name, undefined);
  }
  context.remark(`Hoisted ${nameOf(inst)} out of ${title}`, inst);
  inst.leaveDebugRecords();
  inst.moveBefore(preheader.terminator);
}

/** An instruction that only phis at the exits use is computed there instead. */
function sink(inst: Instruction, closed: ClosedLoop, context: PassContext): void {
  const { loop, title } = closed;
  const isPassedOut = (user: Instruction): boolean =>
    user.is('phi') && !loop.contains(user.block) && onlyIncomingValue(user) === inst;
  if (!inst.hasUses || !inst.users().every(isPassedOut) || !isMovable(inst) || mayReadMemory(inst)) return;
  // No phi can carry a token to the exit.
  if (inst.operands().some(({ type }) => type.kind === 'token')) return;

  context.remark(`Sank ${nameOf(inst)} out of ${title}, which does not use it`, inst);
  for (const phi of new Set(inst.users())) {
    const copy = cloneInstruction(inst);
    copy.debugRecords = [];
    Builder.afterPhis(phi.block).insert(copy, inst.name && `${inst.name}.le`);
    for (const use of copy.operandUses) use.set(valueAtExit(use.value, phi.block, closed));
    phi.replaceWith(copy);
  }
  inst.erase();
}

/** Keeps loop-closed form, which also lets the operand be sunk in its turn. */
function valueAtExit(value: Value, exit: Block, { forest }: ClosedLoop): Value {
  if (value.kind !== 'instruction' || (forest.loopOf(value.block)?.contains(exit) ?? true)) return value;
  const existing = value.users().find((user) => user.block === exit && user.is('phi') && onlyIncomingValue(user));
  const entries = exit.predecessors().map((block) => ({ value, block }));
  return existing ?? Builder.atStart(exit, value).phi(value.type, entries, `${value.name}.lcssa`);
}
