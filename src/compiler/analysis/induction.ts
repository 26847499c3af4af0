/**
 * Induction variables, and how often a loop runs. It covers the two cases that GPU code is made of: a variable that
 * goes up or down by a fixed step towards a limit, and any small recurrence on constants, which is simply run.
 *
 * Upstream counterpart: a small part of `ScalarEvolution`.
 */
import { reachableFrom } from '../graph/orders.ts';
import type { Block } from '../ir/block.ts';
import { type IntConstant, isConstant } from '../ir/constants.ts';
import { foldInstruction } from '../ir/fold/fold.ts';
import { type Instruction, isOp } from '../ir/instruction.ts';
import { Flag, type IntPredicate } from '../ir/opcodes.ts';
import { incomingValue, type Phi } from '../ir/phi.ts';
import { inverseIntPredicate, isSignedPredicate, swappedIntPredicate } from '../ir/predicates.ts';
import { conditionalBranch } from '../ir/terminators.ts';
import type { Value } from '../ir/value.ts';
import { fitsSigned, fitsUnsigned, wrap } from '../support/integer.ts';
import type { BlockDominators } from './dominators.ts';
import type { Loop } from './loops.ts';

/** A loop with one edge in, from `preheader`, and one edge back, from `latch`. */
export interface SimpleLoop {
  readonly loop: Loop;
  readonly preheader: Block;
  readonly latch: Block;
}

export function asSimpleLoop(loop: Loop): SimpleLoop | undefined {
  const [preheader, sources] = [loop.preheader(), loop.header.predecessors()];
  const latch = sources.find((source) => source !== preheader);
  return preheader?.terminator.opcode === 'br' && latch && sources.length === 2
    ? { loop, preheader, latch }
    : undefined;
}

/** `variable` begins as `start`, and becomes `next`, which is `variable + step`. */
export interface Induction {
  readonly variable: Phi;
  readonly start: Value;
  readonly next: Instruction;
  readonly step: IntConstant;
}

export function inductionsOf({ loop, preheader, latch }: SimpleLoop): Induction[] {
  return loop.header.phis().flatMap((variable) => {
    const next = incomingValue(variable, latch);
    const step = addedTo(variable, next);
    if (step?.kind !== 'int' || step.value === 0n || next.kind !== 'instruction') return [];
    return { variable, start: incomingValue(variable, preheader), next, step };
  });
}

/** The `x` for which `sum` is `base + x`. */
export function addedTo(base: Value, sum: Value): Value | undefined {
  if (!isOp(sum, 'add')) return undefined;
  const side = sum.operands().indexOf(base);
  return side < 0 ? undefined : sum.operand(1 - side);
}

/** A two-way branch in a loop, of which one way leaves it. */
export interface Exit {
  readonly block: Block;
  readonly condition: Value;
  readonly staysIfTrue: boolean;
  readonly inside: Block;
  readonly outside: Block;
}

export function exitAt(block: Block, loop: Loop): Exit | undefined {
  const branch = conditionalBranch(block.terminator);
  if (!branch || loop.contains(branch.ifTrue) === loop.contains(branch.ifFalse)) return undefined;
  const { condition, ifTrue, ifFalse } = branch;
  const staysIfTrue = loop.contains(ifTrue);
  const [inside, outside] = staysIfTrue ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
  return { block, condition, staysIfTrue, inside, outside };
}

/** The exits that every completed iteration has passed. Only these can bound the number of iterations. */
export function regularExits({ loop, latch }: SimpleLoop, dominators: BlockDominators): Exit[] {
  const passed = loop.exitingBlocks().filter((block) => dominators.dominates(block, latch));
  return passed.flatMap((block) => exitAt(block, loop) ?? []);
}

/** The loop goes on while `predicate` holds between the variable, or its next value, and `limit`. */
export interface ExitTest {
  readonly exit: Exit;
  readonly compare: Instruction<'icmp'>;
  readonly induction: Induction;
  readonly testsNext: boolean;
  readonly predicate: IntPredicate;
  readonly limit: Value;
}

export function exitTestOf(exit: Exit, inductions: readonly Induction[]): ExitTest | undefined {
  const compare = exit.condition;
  if (!isOp(compare, 'icmp')) return undefined;
  const staying = exit.staysIfTrue ? compare.data.predicate : inverseIntPredicate(compare.data.predicate);
  for (const [side, tested] of compare.operands().entries()) {
    const induction = inductions.find(({ variable, next }) => tested === variable || tested === next);
    if (!induction) continue;
    const predicate = side === 0 ? staying : swappedIntPredicate(staying);
    return {
      exit,
      compare,
      induction,
      testsNext: tested === induction.next,
      predicate,
      limit: compare.operand(1 - side),
    };
  }
  return undefined;
}

/** The tests, made in every iteration, whose variable is sure to get to a fixed limit. */
export function countedTests(simple: SimpleLoop, dominators: BlockDominators): ExitTest[] {
  const inductions = inductionsOf(simple);
  const tests = regularExits(simple, dominators).flatMap((exit) => exitTestOf(exit, inductions) ?? []);
  return tests.filter((test) => simple.loop.isInvariant(test.limit) && reachesLimit(test));
}

export function hasUnitStep({ step }: Induction): boolean {
  return step.signed === 1n || step.signed === -1n;
}

function reachesLimit({ induction, predicate, limit, testsNext }: ExitTest): boolean {
  const { start, next, step } = induction;
  const { bits } = step.type;
  const rises = step.signed > 0n;
  if (predicate === 'eq' || bits === 1) return false;
  if (predicate === 'ne') {
    if (hasUnitStep(induction)) return true;
    if (start.kind !== 'int' || limit.kind !== 'int') return false;
    const distance = limit.value - start.value - (testsNext ? step.signed : 0n);
    return wrap(bits, rises ? distance : -distance) % step.signed === 0n;
  }
  if (rises !== (predicate[1] === 'l')) return false;

  // The variable must not jump over the limit and wrap round.
  const [isSigned, isStrict] = [isSignedPredicate(predicate), predicate.endsWith('t')];
  if (isStrict && hasUnitStep(induction)) return true;
  if (limit.kind !== 'int') return isSigned ? next.hasFlag(Flag.nsw) : rises && next.hasFlag(Flag.nuw);
  return isSigned ? fitsSigned(bits, limit.signed + step.signed) : fitsUnsigned(bits, limit.value + step.signed);
}

/** An exit test that depends on more instructions than this is not run. */
const MAX_RECURRENCE_SIZE = 24;

/** The iteration, counting from 1, in which a regular exit is taken, if running its test shows it within `limit`. */
export function simulateTrips({ loop, preheader, latch }: SimpleLoop, exit: Exit, limit: number): number | undefined {
  const isVariable = (value: Value): value is Phi => isOp(value, 'phi') && value.block === loop.header;
  let budget = MAX_RECURRENCE_SIZE;
  const recurrence = reachableFrom([exit.condition], (value) => {
    if (value.kind !== 'instruction' || !loop.contains(value.block) || budget-- <= 0) return [];
    return isVariable(value) ? [incomingValue(value, latch)] : value.operands();
  });
  if (budget < 0) return undefined;

  const variables = [...recurrence].filter(isVariable);
  let known = new Map<Value, Value | undefined>(variables.map((phi) => [phi, incomingValue(phi, preheader)]));
  // Its depth is bounded by the size of the recurrence, since other phis are not followed.
  function evaluate(value: Value): Value | undefined {
    if (isConstant(value)) return value;
    if (value.kind !== 'instruction' || !loop.contains(value.block)) return undefined;
    if (!known.has(value)) known.set(value, foldInstruction(value, evaluate));
    return known.get(value);
  }

  for (let trip = 1; trip <= limit; trip++) {
    const outcome = evaluate(exit.condition);
    if (outcome?.kind !== 'int') return undefined;
    if ((outcome.value !== 0n) !== exit.staysIfTrue) return trip;
    known = new Map(variables.map((phi) => [phi, evaluate(incomingValue(phi, latch))]));
  }
  return undefined;
}
