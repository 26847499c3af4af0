// What the branches already taken say about a later one.

import type { Block } from '../ir/block.ts';
import { boolConstant, FALSE, type IntConstant, TRUE } from '../ir/constants.ts';
import { integerComparison } from '../ir/fold/integer-rules.ts';
import { type Instruction, isOp } from '../ir/instruction.ts';
import type { IntPredicate } from '../ir/opcodes.ts';
import { inverseIntPredicate, swappedIntPredicate } from '../ir/predicates.ts';
import { conditionalBranch, switchCases, switchDefault } from '../ir/terminators.ts';
import type { Value } from '../ir/value.ts';
import { dominatorTree } from './dominators.ts';

/** Both bound the work for one question. */
const MAX_DOMINATORS = 8;
const MAX_FACTS = 16;

/** Values that are known to equal constants. */
export type Facts = Map<Value, IntConstant>;

/** What holds on the way from `from` to its successor `to`. */
export function factsOnEdge(from: Block, to: Block): Facts {
  const facts: Facts = new Map();
  const { terminator } = from;
  const branch = conditionalBranch(terminator);
  if (branch && branch.ifTrue !== branch.ifFalse) facts.set(branch.condition, boolConstant(to === branch.ifTrue));
  if (terminator.is('switch') && switchDefault(terminator) !== to) {
    const [only, second] = switchCases(terminator).filter(({ target }) => target === to);
    if (!second) facts.set(terminator.operand(0), only.value);
  }
  for (const [value, outcome] of facts) {
    if (facts.size < MAX_FACTS && value.kind === 'instruction') addParts(value, outcome, facts);
  }
  return facts;
}

function addParts(inst: Instruction, outcome: IntConstant, facts: Facts): void {
  if (outcome !== TRUE && outcome !== FALSE) return;
  const [first, second, third] = inst.operands();
  const isTrue = outcome === TRUE;
  const setBoth = (other: Value): unknown => facts.set(first, outcome).set(other, outcome);
  if (inst.opcode === (isTrue ? 'and' : 'or')) setBoth(second);
  else if (inst.opcode === 'select' && (isTrue ? third === FALSE : second === TRUE)) setBoth(isTrue ? second : third);
  else if (inst.opcode === 'xor' && second === TRUE) facts.set(first, boolConstant(!isTrue));
  else if (inst.is('icmp') && inst.data.predicate === (isTrue ? 'eq' : 'ne') && second.kind === 'int') {
    facts.set(first, second);
  }
}

/** The constant that `value` is throughout `block`, by the edges that every path there takes. */
export function valueKnownIn(value: Value, block: Block): IntConstant | undefined {
  const dominators = dominatorTree(block.function);
  let to: Block | undefined = block;
  for (let steps = 0; to && steps < MAX_DOMINATORS; steps++, to = dominators.idom(to)) {
    const from = to.singlePredecessor();
    const known = from && valueGiven(value, factsOnEdge(from, to));
    if (known) return known;
  }
  return undefined;
}

export function valueGiven(value: Value, facts: Facts): IntConstant | undefined {
  const direct = facts.get(value);
  if (direct || !isOp(value, 'icmp') || value.type.kind !== 'int') return direct;
  const question = comparisonOf(value, true);
  for (const [known, constant] of facts) {
    const premises: Comparison[] = [{ predicate: 'eq', left: known, right: constant }];
    if (isOp(known, 'icmp')) premises.push(comparisonOf(known, constant === TRUE));
    const answer = premises.map((premise) => implies(premise, question)).find((each) => each !== undefined);
    if (answer !== undefined) return boolConstant(answer);
  }
  return undefined;
}

interface Comparison {
  readonly predicate: IntPredicate;
  readonly left: Value;
  readonly right: Value;
}

function comparisonOf(compare: Instruction<'icmp'>, holds: boolean): Comparison {
  const { predicate } = compare.data;
  const [left, right] = compare.operands();
  return { predicate: holds ? predicate : inverseIntPredicate(predicate), left, right };
}

function swapped({ predicate, left, right }: Comparison): Comparison {
  return { predicate: swappedIntPredicate(predicate), left: right, right: left };
}

/** Tries the question on a sample of operands that stands for every way in which the premise can hold. */
function implies(premise: Comparison, asked: Comparison): boolean | undefined {
  const question = asked.left === premise.left ? asked : swapped(asked);
  if (question.left !== premise.left) return undefined;
  const sample = sampleFor(premise.right, question.right);
  if (!sample) return undefined;
  const holds = integerComparison(premise.predicate, sample.width);
  const answer = integerComparison(question.predicate, sample.width);
  const answers = new Set(sample.points.filter(([x, a]) => holds(x, a)).map(([x, , b]) => answer(x, b)));
  return answers.size === 1 ? answers.has(true) : undefined;
}

/** Values for `x`, `a` and `b`, where the premise compares `x` with `a` and the question compares it with `b`. */
function sampleFor(a: Value, b: Value): { width: number; points: (readonly [bigint, bigint, bigint])[] } | undefined {
  if (a.kind === 'int' && b.kind === 'int') {
    // An outcome changes only at a constant, or where the unsigned or the signed order wraps.
    const width = a.type.bits;
    const edges = [a.value, b.value, 0n, 1n << BigInt(width - 1)];
    const near = edges.flatMap((edge) => [edge - 1n, edge, edge + 1n]);
    return { width, points: near.map((x) => [BigInt.asUintN(width, x), a.value, b.value]) };
  }
  // Two bits are enough to show every combination of signed and unsigned order.
  const all = [0n, 1n, 2n, 3n];
  return a === b ? { width: 2, points: all.flatMap((x) => all.map((y) => [x, y, y] as const)) } : undefined;
}
