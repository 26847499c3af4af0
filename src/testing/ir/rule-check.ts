/**
 * Tries a rewrite rule on every assignment of narrow integers, or of telling floats, to its names. The pattern is
 * built as real instructions on constants, so the product's own matcher and conditions decide whether it applies.
 */
import type { Draft } from '../../compiler/analysis/rewrite/draft.ts';
import { RuleSet } from '../../compiler/analysis/rewrite/rule-set.ts';
import type { Application, Rule, Term } from '../../compiler/analysis/rewrite/rule.ts';
import { isComparison, isOpcode, literalOf, TAKES_POISON_SWITCH } from '../../compiler/analysis/rewrite/vocabulary.ts';
import { Builder } from '../../compiler/ir/builder.ts';
import { type Constant, intConstant, isConstant, poisonConstant } from '../../compiler/ir/constants.ts';
import { foldInstruction, foldOperation } from '../../compiler/ir/fold/fold.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { Module } from '../../compiler/ir/module.ts';
import { Flag } from '../../compiler/ir/opcodes.ts';
import { F16, F32, F64, functionType, I1, I16, intType, scalarBits, type Type, VOID } from '../../compiler/ir/types.ts';
import type { Use, Value } from '../../compiler/ir/value.ts';
import { floatToNumber, type FloatFormat } from '../../compiler/support/float.ts';

/** The most assignments that one typing of a rule may have: `i4` for two names, `i3` for three, `i2` for four. */
const MAX_ASSIGNMENTS = 1400;
const INTEGERS = [1, 2, 3, 4].map(intType);
const FLOATS = [F16, F32, F64];
const FLOAT_SAMPLES = ['0.0', '-0.0', '1.0', '-1.0', '2.0', '-0.25', '3.0', '1.0e999', '-1.0e999', 'NaN.'];
const FLOAT_RESULT = /^(f(?!sh)|[su]itofp|m..num|ceil|rint|round)/;

/** A type for each name and each operation of a pattern. */
type Typing = ReadonlyMap<string | Term, Type>;

export interface Verdict {
  /** How many assignments the rule applied to. */
  applications: number;
  /** An assignment for which the replacement is wrong. */
  counterexample: string | undefined;
}

export function checkRule(rule: Rule): Verdict {
  const rules = new RuleSet([rule.text]);
  const verdict: Verdict = { applications: 0, counterexample: undefined };
  const flagChoices = rule.text.includes('?') ? [0, Flag.nsw, Flag.nuw | Flag.exact] : [0];
  const resultTypes = rule.pattern.operator === 'bswap' ? [I16] : [...INTEGERS, ...FLOATS];
  for (const typing of resultTypes.flatMap((type) => typings(rule.pattern, type, new Map()))) {
    for (const flags of flagChoices) tryTyping(rules, new Instance(rule.pattern, typing, flags), verdict);
  }
  return verdict;
}

function tryTyping(rules: RuleSet, instance: Instance, verdict: Verdict): void {
  const domains = [...instance.slots].map(([name, uses]) => valuesFor(name, uses[0].value.type));
  const count = domains.reduce((product, domain) => product * domain.length, 1);
  for (let number = 0; number < count && count <= MAX_ASSIGNMENTS; number++) {
    let rest = number;
    const values = domains.map((domain) => {
      const value = domain[rest % domain.length];
      rest = Math.floor(rest / domain.length);
      return value;
    });
    instance.assign(values);
    const replacement = rules.find(instance.root)?.replacement;
    if (!replacement) continue;
    verdict.applications++;
    if (refines(evaluate(replacement), evaluate(instance.root), instance.root)) continue;
    verdict.counterexample ??= [...instance.slots.keys()]
      .map((name, at) => `${name}=${describe(values[at])}`)
      .join(' ');
  }
}

function valuesFor(name: string, type: Type): Constant[] {
  const numbers =
    type.kind === 'int'
      ? Array.from({ length: Math.min(2 ** type.bits, 300) }, (_, value) => intConstant(type, value))
      : FLOAT_SAMPLES.flatMap((text) => literalOf(text, type) ?? []);
  return name === name.toUpperCase() ? numbers : [...numbers, poisonConstant(type)];
}

/** Every way to extend `typing` so that `term` has `type`. */
function typings(term: Term, type: Type, typing: Typing): Typing[] {
  if (term.kind === 'literal') return literalOf(term.text, type) ? [new Map(typing).set(term, type)] : [];
  const key = term.kind === 'name' ? term.name : term;
  if ((typing.get(key) ?? type) !== type) return [];
  const extended: Typing = new Map(typing).set(key, type);
  if (term.kind === 'name') return [extended];
  return signatures(term, type).flatMap((types) =>
    term.operands.reduce(
      (partial, operand, index) => partial.flatMap((known) => typings(operand, types[index], known)),
      [extended],
    ),
  );
}

/** The lists of operand types with which an operation can give `result`. */
function signatures({ operator, operands }: Application, result: Type): Type[][] {
  if (FLOAT_RESULT.test(operator) !== (result.kind === 'float')) return [];
  const sources = (types: readonly Type[], keep: (width: number) => boolean): Type[][] =>
    types.filter((type) => keep(scalarBits(type))).map((type) => [type]);
  if (isComparison(operator)) return result === I1 ? INTEGERS.map((type) => [type, type]) : [];
  if (operator === 'select') return [[I1, result, result]];
  if (operator === 'trunc') return sources(INTEGERS, (width) => width > scalarBits(result));
  if (operator.endsWith('ext'))
    return sources(operator === 'fpext' ? FLOATS : INTEGERS, (width) => width < scalarBits(result));
  if (operator.endsWith('itofp')) return sources(INTEGERS, () => true);
  return [TAKES_POISON_SWITCH.has(operator) ? [result, I1] : operands.map(() => result)];
}

/** A pattern as instructions, with an operand slot for each mention of a name. */
class Instance {
  readonly slots = new Map<string, Use[]>();
  readonly root: Instruction;
  private readonly builder: Builder;
  private readonly typing: Typing;
  private readonly optionalFlags: number;

  constructor(pattern: Application, typing: Typing, optionalFlags: number) {
    this.builder = Builder.atEnd(new Module().declareFunction('rule', functionType(VOID, [])).createBlock(''));
    this.typing = typing;
    this.optionalFlags = optionalFlags;
    this.root = this.build(pattern) as Instruction;
  }

  assign(values: readonly Constant[]): void {
    [...this.slots.values()].forEach((uses, index) => uses.forEach((use) => use.set(values[index])));
  }

  private build(term: Term): Value {
    const type = this.typing.get(term.kind === 'name' ? term.name : term) ?? VOID;
    if (term.kind !== 'application') return literalOf(term.kind === 'name' ? 'poison' : term.text, type) as Value;
    const operands = term.operands.map((operand) => this.build(operand));
    const inst = this.create(term.operator, type, operands);
    inst.setFlags(term.flags | (term.optionalFlags & this.optionalFlags));
    term.operands.forEach((operand, index) => {
      const use = inst.operandUses[inst.operandCount - operands.length + index];
      if (operand.kind === 'name') this.slots.set(operand.name, [...(this.slots.get(operand.name) ?? []), use]);
    });
    return inst;
  }

  private create(operator: string, type: Type, operands: Value[]): Instruction {
    if (isComparison(operator)) return this.builder.icmp(operator, operands[0], operands[1]);
    if (isOpcode(operator)) return this.builder.create(operator, type, operands, undefined);
    return this.builder.intrinsic(`llvm.${operator}`, [type], type, operands);
  }
}

function evaluate(draft: Draft): Constant | undefined {
  if (draft.kind === 'instruction') return foldInstruction(draft, evaluate);
  if (draft.kind !== 'new') return isConstant(draft) ? draft : undefined;
  const operands = draft.operands.map(evaluate);
  return operands.every((operand) => operand !== undefined) ? foldOperation(draft, operands) : undefined;
}

function refines(after: Constant | undefined, before: Constant | undefined, root: Instruction): boolean {
  if (!after || after.type !== before?.type) return false;
  if (after === before || before.kind === 'poison') return true;
  if (after.kind !== 'float' || before.kind !== 'float') return before.kind === 'undef' && after.kind !== 'poison';
  const [a, b] = [after, before].map(({ type, bits }) => floatToNumber(type.format as FloatFormat, bits));
  return Object.is(a, b) || (a === b && root.hasFlag(Flag.nsz));
}

function describe(constant: Constant): string {
  if (constant.kind === 'int') return `i${constant.type.bits} ${constant.value}`;
  return constant.kind === 'float' ? `0x${constant.bits.toString(16)}` : constant.kind;
}
