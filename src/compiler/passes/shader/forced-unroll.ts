/**
 * Writes out every loop that is marked `llvm.loop.unroll.full`, which is HLSL's `[unroll]`. It follows the loop's
 * constants through one iteration after another, until the edge back cannot be taken. A loop that does not end so is an
 * error.
 *
 * Upstream counterpart: DXC's `DxilLoopUnroll`.
 */
import { codeSize } from '../../analysis/code-size.ts';
import { countedTests } from '../../analysis/induction.ts';
import { evaluateWith, valueCache, type ValueCache } from '../../analysis/value-cache.ts';
import type { Block } from '../../ir/block.ts';
import { isConstant, type Constant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { findLoopProperty } from '../../ir/loop-metadata.ts';
import { incomingEntries, incomingValue } from '../../ir/phi.ts';
import { branchCondition, targetFor } from '../../ir/terminators.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { counted } from '../../pass/wording.ts';
import { InputError } from '../../support/diagnostics.ts';
import { removeDeadBlocks } from '../dxc/remove-dead-blocks.ts';
import { unrollToItsEnd } from '../loop/unroll/copies.ts';
import { cycleHeads, visitLoops, type ClosedLoop } from '../loop/visit-loops.ts';
import { sroa } from '../scalar/sroa/sroa.ts';

export const forcedUnroll: FunctionPass = {
  name: 'dxil-loop-unroll',
  unit: 'function',
  summary: 'Write out the loops that are marked [unroll]',
  explanation:
    '`[unroll]` is an order and no hint, since a shader may need the counter to be a constant, say as a texel offset. ' +
    'This pass follows the constants through the loop until it must end, and copies the body that many times. The ' +
    'branches that the constants decide are left for `dxil-remove-dead-blocks`.',
  run: unrollMarkedLoops,
};

const MAX_ITERATIONS = 1 << 14;
/** How long to follow a loop in which constants decide no branch. As in `i < n && i < 4`, they may yet. */
const MAX_UNDECIDED_ITERATIONS = 1024;
const MAX_INSTRUCTIONS = 200_000;

function isMarked({ terminator }: Block): boolean {
  return findLoopProperty(terminator.attachment('llvm.loop'), 'llvm.loop.unroll.full') !== undefined;
}

function unrollMarkedLoops(fn: Func, context: PassContext): void {
  const hasMarks = (): boolean => [...fn.blocks].some(isMarked);
  // An inner loop's bound may be a constant only in each copy of the outer loop, or once dead code has gone.
  for (let isLastTry = false; hasMarks();) {
    const outside = valueCache(fn);
    let hasUnrolled = false;
    visitLoops(fn, context, (closed) => {
      const trips = isMarked(closed.latch) ? countTrips(closed, outside) : undefined;
      if (trips === undefined) return isLastTry && !hasUnrolled && isMarked(closed.latch) && giveUp(closed, context);
      context.remark(`Wrote out ${closed.title}, whose top is passed ${counted(trips, 'time')}`, closed.loop.header);
      unrollToItsEnd(closed, trips);
      if (codeSize([...fn.blocks]) > MAX_INSTRUCTIONS)
        refuse(closed, `unrolling makes this shader larger than ${MAX_INSTRUCTIONS} instructions`);
      return (hasUnrolled = true);
    });
    if ((isLastTry && !hasUnrolled) || !hasMarks()) return;
    isLastTry = !hasUnrolled;
    for (const pass of [removeDeadBlocks, sroa, removeDeadBlocks]) pass.run(fn, { ...context, missed: () => {} });
  }
}

function refuse({ loop }: ClosedLoop, message: string): never {
  throw new InputError(message, loop.header.origin.span);
}

/** A loop from `n` to `n + 4` ends soon, unless the sum wraps. DXC assumes that it does not; we keep the loop. */
function giveUp(closed: ClosedLoop, context: PassContext): boolean {
  const { loop, latch, dominators } = closed;
  const startsAnywhere = countedTests(closed, dominators).some(({ induction }) => !isConstant(induction.start));
  const problem = 'this loop cannot be unrolled, because its number of iterations is not known';
  if (!startsAnywhere) refuse(closed, `${problem}; give the most that it takes, as in [unroll(8)], or remove [unroll]`);
  context.warn(problem, loop.header);
  latch.terminator.setAttachment('llvm.loop', undefined);
  return false;
}

/** How often the header can run. */
function countTrips(closed: ClosedLoop, outside: ValueCache): number | undefined {
  const { loop, preheader, latch, blocks } = closed;
  const phis = loop.header.phis();
  const limit = Math.min(MAX_ITERATIONS, MAX_INSTRUCTIONS / codeSize(blocks));
  let carried = phis.map((phi) => outside.constantOf(incomingValue(phi, preheader)));
  for (let trips = 1; trips <= limit; trips++) {
    const iteration = new Iteration(closed, outside, carried);
    if (!iteration.goesRound) return trips;
    const next = phis.map((phi) => iteration.constantOf(incomingValue(phi, latch)));
    const rulesOutLaterExits = trips > MAX_UNDECIDED_ITERATIONS && !iteration.decidesABranch;
    if (rulesOutLaterExits || next.every((constant, at) => constant === carried[at])) return undefined;
    carried = next;
  }
  return undefined;
}

/** What is known in one pass through the loop. The values that go round an inner loop are not. */
class Iteration {
  readonly goesRound: boolean;
  decidesABranch = false;
  private readonly outside: ValueCache;
  private readonly constants = new Map<Value, Constant | undefined>();
  private readonly targets = new Map<Block, readonly Block[]>();

  constructor(closed: ClosedLoop, outside: ValueCache, carried: readonly (Constant | undefined)[]) {
    this.outside = outside;
    const { header } = closed.loop;
    const heads = cycleHeads(closed);
    for (const [at, phi] of header.phis().entries()) this.constants.set(phi, carried[at]);
    for (const block of closed.blocks) {
      if (block !== header && !block.predecessors().some((from) => this.takes(from, block))) continue;
      for (const inst of block.instructions) {
        if (inst.opcode !== 'phi' || !heads.has(block)) this.constants.set(inst, this.evaluate(inst));
      }
      const condition = branchCondition(block.terminator);
      const known = condition && this.constantOf(condition);
      this.decidesABranch ||= known?.kind === 'int';
      this.targets.set(block, known?.kind === 'int' ? [targetFor(block.terminator, known)] : block.successors());
    }
    this.goesRound = this.takes(closed.latch, header);
  }

  constantOf(value: Value): Constant | undefined {
    return this.constants.get(value) ?? this.outside.constantOf(value);
  }

  private takes(from: Block, to: Block): boolean {
    return this.targets.get(from)?.includes(to) ?? false;
  }

  private evaluate(inst: Instruction): Constant | undefined {
    if (inst.is('phi')) {
      const live = incomingEntries(inst).filter(({ block }) => this.takes(block, inst.block));
      const [first, ...others] = live.map(({ value }) => this.constantOf(value));
      return others.every((other) => other === first) ? first : undefined;
    }
    return evaluateWith(inst, (operand) => this.constantOf(operand));
  }
}
