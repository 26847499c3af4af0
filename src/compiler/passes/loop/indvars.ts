/**
 * Simplifies a loop's induction variables and what is computed from them.
 *
 * Upstream counterpart: `IndVarSimplify`. We never widen a variable, because a GPU adds 64 bits in two instructions.
 */
import {
  addedTo,
  countedTests,
  type ExitTest,
  hasUnitStep,
  type Induction,
  inductionsOf,
} from '../../analysis/induction.ts';
import { isKnownNonNegative } from '../../analysis/known-bits.ts';
import { Builder } from '../../ir/builder.ts';
import { boolConstant } from '../../ir/constants.ts';
import { eraseIfDead } from '../../ir/effects.ts';
import { integerComparison } from '../../ir/fold/integer-rules.ts';
import { isOp } from '../../ir/instruction.ts';
import { Flag } from '../../ir/opcodes.ts';
import { isSignedPredicate } from '../../ir/predicates.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { nameOf } from '../../pass/wording.ts';
import { fitsSigned, wrap } from '../../support/integer.ts';
import { arithmetic, buildPassCount, buildValueAfter, hasConstantBounds } from './trip-count.ts';
import { type ClosedLoop, visitLoops } from './visit-loops.ts';
import { eraseIfUnused } from './erase-induction.ts';

export const indVars: FunctionPass = {
  name: 'indvars',
  unit: 'function',
  optional: true,
  summary: "Simplify a loop's counters, and compute their last values directly",
  explanation:
    'An induction variable changes by the same step in every iteration, so its value at any time is a formula. This ' +
    'pass merges variables that always agree, decides comparisons from the range that a variable covers, and gives ' +
    'code after the loop the formula in place of the variable. That often leaves the loop with nothing to do.',
  run(fn, context) {
    visitLoops(fn, context, (closed) => {
      const { version } = fn;
      mergeTwins(closed, context);
      const inductions = inductionsOf(closed);
      for (const test of countedTests(closed, closed.dominators)) {
        // An earlier test may have decided this one.
        if (!test.compare.parent) continue;
        replaceLastValues(test, inductions, context);
        decideComparisons(closed, test, inductions, context);
        testForEquality(test, context);
      }
      for (const induction of inductions) {
        extendWithZeros(induction, context);
        eraseIfUnused(induction);
      }
      return fn.version !== version;
    });
  },
};

function mergeTwins(closed: ClosedLoop, context: PassContext): void {
  const byStart = new Map<Value, Induction[]>();
  for (const induction of inductionsOf(closed)) {
    const { variable, start, next, step } = induction;
    const others = byStart.get(start) ?? [];
    const twin = others.find((other) => other.step === step);
    if (!twin) {
      byStart.set(start, [...others, induction]);
      continue;
    }
    context.remark(`Replaced ${nameOf(variable)} with ${nameOf(twin.variable)}, which counts the same way`, variable);
    twin.next.setFlags(twin.next.flags & next.flags);
    variable.replaceWith(twin.variable);
    if (closed.dominators.dominatesInstruction(twin.next, next)) next.replaceWith(twin.next);
  }
}

/** Whoever leaves by a counted test has gone round a known number of times. */
function replaceLastValues(test: ExitTest, inductions: readonly Induction[], context: PassContext): void {
  const { outside } = test.exit;
  // Other steps would take a division, which may cost more than the loop.
  if (!outside.singlePredecessor() || !(hasUnitStep(test.induction) || hasConstantBounds(test))) return;
  const builder = Builder.afterPhis(outside);
  let passes: Value | undefined;
  for (const phi of outside.phis()) {
    const last = phi.operand(0);
    const induction = inductions.find(({ variable, next }) => last === variable || last === next);
    if (!induction) continue;
    passes ??= buildPassCount(builder, test);
    const value = buildValueAfter(builder, induction, passes);
    context.remark(`Computed the last value of ${nameOf(induction.variable)} without the loop`, phi);
    phi.replaceWith(last === induction.next ? arithmetic(builder, 'add', value, induction.step) : value);
  }
}

/** An ordering that holds, or fails, for a variable's first and last value does so for all between. */
function decideComparisons(
  { preheader }: ClosedLoop,
  test: ExitTest,
  inductions: readonly Induction[],
  context: PassContext,
): void {
  const passes = hasConstantBounds(test) ? buildPassCount(Builder.before(preheader.terminator), test) : undefined;
  if (passes?.kind !== 'int') return;
  for (const { variable, start, step } of inductions) {
    if (start.kind !== 'int') continue;
    const { bits } = step.type;
    const last = start.signed + step.signed * passes.value;
    for (const compare of variable.users()) {
      if (!compare.parent || !compare.is('icmp') || compare === test.compare) continue;
      const { predicate } = compare.data;
      const bound = compare.operand(1);
      const wraps = !fitsSigned(bits, last) || (!isSignedPredicate(predicate) && start.signed < 0n !== last < 0n);
      if (bound.kind !== 'int' || predicate === 'eq' || predicate === 'ne' || wraps) continue;
      const holdsFor = (value: bigint): boolean => integerComparison(predicate, bits)(wrap(bits, value), bound.value);
      if (holdsFor(start.signed) !== holdsFor(last)) continue;
      context.remark(`Decided ${nameOf(compare)}: ${nameOf(variable)} goes from ${start.signed} to ${last}`, compare);
      compare.replaceWith(boolConstant(holdsFor(last)));
    }
  }
}

/** `i < start + n` becomes `i != start + n`, which `loop-reduce` can count from zero. */
function testForEquality({ exit, compare, induction, predicate, limit }: ExitTest, context: PassContext): void {
  const { start, step } = induction;
  const distance = addedTo(start, limit);
  const cannotWrap = isOp(limit, 'add') && limit.hasFlag(predicate === 'slt' ? Flag.nsw : Flag.nuw);
  const isAhead = cannotWrap && distance?.kind === 'int' && distance.signed > 0n;
  if (!isAhead || step.signed !== 1n || !predicate.endsWith('lt')) return;
  const [left, right] = compare.operands();
  const equality = Builder.before(exit.block.terminator).icmp(exit.staysIfTrue ? 'ne' : 'eq', left, right, 'exitcond');
  context.remark(`Replaced ${nameOf(compare)} with a test for equality`, compare, equality);
  exit.block.terminator.setOperand(0, equality);
  eraseIfDead(compare);
}

/** The high half of a zero extension is a constant, and needs no instruction. */
function extendWithZeros({ variable, start, next, step }: Induction, context: PassContext): void {
  if (!next.hasFlag(Flag.nsw) || step.signed < 0n || !isKnownNonNegative(start)) return;
  for (const extension of [...variable.users(), ...next.users()].filter(({ opcode }) => opcode === 'sext')) {
    context.remark(`Made ${nameOf(extension)} a zero extension: ${nameOf(variable)} is never negative`, extension);
    const zeroExtension = Builder.before(extension).cast('zext', extension.operand(0), extension.type);
    zeroExtension.takeName(extension);
    extension.replaceWith(zeroExtension);
  }
}
