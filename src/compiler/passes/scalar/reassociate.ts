/**
 * Regroups chains of one associative and commutative operation.
 *
 * A chain is flattened into its terms. Constants are combined, opposite terms cancel, and the rest are sorted by rank:
 * how late their value becomes known. Early terms then combine first, where `licm` and `gvn` can get at them. Floats
 * take part only with `reassoc` and `nsz`. Upstream counterpart: `ReassociatePass`. We do not factor sums of products.
 */
import { blocksInReversePostorder } from '../../analysis/block-graph.ts';
import { Builder } from '../../ir/builder.ts';
import { type Constant, intConstant, isConstant, splatValue, zeroConstant } from '../../ir/constants.ts';
import { eraseIfDead, isSpeculatable } from '../../ir/effects.ts';
import { foldBinary } from '../../ir/fold/fold.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { type BinaryOpcode, FAST_MATH, Flag, isBinaryOpcode, isCommutative } from '../../ir/opcodes.ts';
import { I1, scalarOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { describe } from '../../pass/wording.ts';

export const reassociate: FunctionPass = {
  name: 'reassociate',
  unit: 'function',
  optional: true,
  summary: 'Regroup sums and products so that constants and invariants meet',
  explanation:
    'In (x + 1) + (y + 2) the constants cannot fold, because they never meet. This pass rewrites it as (x + y) + 3, ' +
    'and groups the terms that do not change in a loop so that they can be hoisted. Floats are regrouped only when ' +
    'fast-math flags allow it, since rounding depends on the order.',
  run: reassociateFunction,
};

interface Term {
  readonly value: Value;
  readonly isNegated: boolean;
}

interface Chain {
  readonly opcode: BinaryOpcode;
  /** The instructions that it is made of, all in one block. The last one gives its result. */
  readonly links: Instruction[];
  /** From left to right. */
  readonly terms: Term[];
}

function reassociateFunction(fn: Func, context: PassContext): void {
  const ranks = new Map<Value, number>();
  const positions = new Map<Value, number>();
  const rankOf = (value: Value): number => ranks.get(value) ?? 0;
  const positionOf = (value: Value): number => positions.get(value) ?? 0;

  for (const inst of blocksInReversePostorder(fn).flatMap((block) => [...block.instructions])) {
    if (!inst.parent) continue;
    positions.set(inst, positions.size + 1);
    const latestOperand = inst.operands().reduce((rank, operand) => Math.max(rank, rankOf(operand)), 0);
    ranks.set(inst, isSpeculatable(inst) ? latestOperand : positions.size);

    const chain = chainEndingAt(inst);
    if (!chain) continue;
    const terms = arrange(cancel(chain), rankOf);
    if (terms.length === chain.terms.length && terms.every((term, index) => term.value === chain.terms[index].value))
      continue;
    context.remark(
      `Regrouped the ${chain.terms.length} terms of ${describe(inst)}, the earliest first and constants last`,
      inst,
    );
    const result = rebuild(chain, terms, positionOf);
    if (result.kind === 'instruction' && !positions.has(result)) {
      result.takeName(inst);
      ranks.set(result, rankOf(inst));
      positions.set(result, positionOf(inst));
    }
    inst.replaceAllUsesWith(result);
    eraseIfDead(inst);
  }
}

/** The operation of the chain that `value` can be a link of. A subtraction adds a negated term. */
function chainOpcode(value: Value): BinaryOpcode | undefined {
  if (value.kind !== 'instruction' || scalarOf(value.type) === I1) return undefined;
  const opcode = value.opcode === 'sub' ? 'add' : value.opcode;
  if (!isBinaryOpcode(opcode) || !isCommutative(opcode)) return undefined;
  const mayRegroup = value.hasFlag(Flag.reassoc | Flag.nsz) && !value.attachment('dx.precise');
  return scalarOf(value.type).kind === 'int' || mayRegroup ? opcode : undefined;
}

/** Whether only the next link of its chain reads it. */
function isInnerLink(value: Value): value is Instruction {
  const [opcode, user] = [chainOpcode(value), value.hasOneUse ? value.firstUse?.user : undefined];
  return (
    opcode !== undefined &&
    user !== undefined &&
    chainOpcode(user) === opcode &&
    user.parent === (value as Instruction).parent
  );
}

function chainEndingAt(root: Instruction): Chain | undefined {
  const opcode = chainOpcode(root);
  if (!opcode || (isInnerLink(root) as boolean)) return undefined;
  const chain: Chain = { opcode, links: [], terms: [] };
  const stack: Term[] = [{ value: root, isNegated: false }];
  for (let term = stack.pop(); term; term = stack.pop()) {
    const { value, isNegated } = term;
    if (value.kind === 'instruction' && (value === root || isInnerLink(value))) {
      chain.links.push(value);
      stack.push(
        { value: value.operand(1), isNegated: isNegated !== (value.opcode === 'sub') },
        { value: value.operand(0), isNegated },
      );
    } else {
      chain.terms.push(term);
    }
  }
  chain.links.reverse();
  return chain.terms.length > 2 ? chain : undefined;
}

/** Drops what `x - x`, `x ^ x`, `x & x` and `x | x` make needless, and folds all numbers into one term. */
function cancel({ opcode, terms, links }: Chain): Term[] {
  const { layout } = links[0].function.module;
  const counts = new Map<Value, number>();
  let number: Constant | undefined;
  for (const { value, isNegated } of terms) {
    const isNumber = isConstant(value) && ['int', 'float'].includes(splatValue(value)?.kind ?? '');
    const signed = isNumber && (isNegated ? foldBinary('sub', zeroConstant(value.type), value, layout) : value);
    const folded = signed && (number ? foldBinary(opcode, number, signed, layout) : signed);
    if (folded) number = folded;
    else counts.set(value, (counts.get(value) ?? 0) + (isNegated ? -1 : 1));
  }
  const remaining = [...counts].flatMap(([value, count]) => {
    const copies = opcode === 'xor' ? count % 2 : opcode === 'and' || opcode === 'or' ? 1 : Math.abs(count);
    return Array.from({ length: copies }, () => ({ value, isNegated: count < 0 }));
  });
  return number ? [...remaining, { value: number, isNegated: false }] : remaining;
}

/** By rank with constants last, except that a term which is not negated must lead. */
function arrange(terms: readonly Term[], rankOf: (value: Value) => number): Term[] {
  const key = ({ value }: Term): number => (isConstant(value) ? Number.MAX_SAFE_INTEGER : rankOf(value));
  const sorted = terms.toSorted((a, b) => key(a) - key(b));
  const leader = sorted.findIndex((term) => !term.isNegated);
  return leader > 0 ? [sorted[leader], ...sorted.toSpliced(leader, 1)] : sorted;
}

/** Each new link goes where the first old one after its term stood, so that no term stays alive longer than it must. */
function rebuild({ opcode, links }: Chain, terms: readonly Term[], positionOf: (value: Value) => number): Value {
  const places = links.toSorted((a, b) => positionOf(a) - positionOf(b));
  const flags = links.reduce((shared, link) => shared & link.flags, FAST_MATH);
  const startsNegated = terms.length === 0 || terms[0].isNegated;
  let result: Value = startsNegated ? intConstant(links[0].type, 0) : terms[0].value;
  let place = 0;
  for (const { value, isNegated } of startsNegated ? terms : terms.slice(1)) {
    while (positionOf(places[place]) <= Math.max(positionOf(value), positionOf(result))) place++;
    result = Builder.before(places[place]).binary(isNegated ? 'sub' : opcode, result, value, '', flags);
  }
  return result;
}
