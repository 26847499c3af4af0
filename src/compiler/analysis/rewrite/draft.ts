// A replacement is first worked out as a draft, so that a rule which turns out not to pay leaves nothing behind.

import { isConstant, splatValue, TRUE } from '../../ir/constants.ts';
import type { DataLayout } from '../../ir/data-layout.ts';
import { foldOperation } from '../../ir/fold/fold.ts';
import type { Operation } from '../../ir/fold/rule.ts';
import { FAST_MATH } from '../../ir/opcodes.ts';
import type { SubnormalModes } from '../../ir/subnormal-modes.ts';
import { I1, scalarBits, scalarOf, type Type, withScalar } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Match } from './match.ts';
import type { Application, Term } from './rule.ts';
import { isCast, isComparison, isOpcode, literalOf, TAKES_POISON_SWITCH, TESTS } from './vocabulary.ts';

/** A value that exists, or an instruction that would have to be made. */
export type Draft = Value | NewInstruction;

export interface NewInstruction extends Operation {
  readonly kind: 'new';
  readonly operands: readonly Draft[];
}

/** Works out the terms of a rule for one match. Its answers are undefined where a type or a constant has no value. */
export class Drafter {
  private readonly match: Match;
  private readonly layout: DataLayout;
  private readonly subnormals: SubnormalModes | undefined;

  constructor(match: Match, layout: DataLayout, subnormals?: SubnormalModes) {
    this.match = match;
    this.layout = layout;
    this.subnormals = subnormals;
  }

  holds(condition: Term): boolean {
    const test = condition.kind === 'application' ? TESTS[condition.operator] : undefined;
    if (condition.kind !== 'application' || !test) {
      const outcome = this.valueOf(condition, this.typeOf(condition));
      return outcome !== undefined && splatValue(outcome) === TRUE;
    }
    const shared = this.commonType(condition.operands);
    const [first, second = first] = condition.operands.map((term) => this.valueOf(term, this.typeOf(term) ?? shared));
    return first !== undefined && second !== undefined && test(first, second);
  }

  draft(term: Term, type: Type | undefined): Draft | undefined {
    if (!type) return undefined;
    if (term.kind === 'name') return this.match.bindings.get(term.name);
    if (term.kind === 'literal') return literalOf(term.text, type);
    // `(ones x)` is all ones in the type of `x`.
    if (term.operator === 'ones') return literalOf('-1', type);

    const operands = term.operands.map((operand, index) => this.draft(operand, this.operandType(term, index, type)));
    if (!operands.every((operand) => operand !== undefined)) return undefined;
    if (isCast(term.operator) && operands[0].type === type) return operands[0];
    const operation = this.operationOf(term, type, operands);
    if (operands.every((operand) => operand.kind !== 'new' && isConstant(operand)))
      return foldOperation(operation, operands);
    return { ...operation, kind: 'new', operands };
  }

  private valueOf(term: Term, type: Type | undefined): Value | undefined {
    const draft = this.draft(term, type);
    return draft?.kind === 'new' ? undefined : draft;
  }

  private operationOf(term: Application, type: Type, operands: readonly Draft[]): Operation {
    const { operator } = term;
    const operandTypes = operands.map((operand) => operand.type);
    const { layout, subnormals } = this;
    const common = { type, operandTypes, flags: this.flagsOf(term, type), layout, subnormals };
    if (isComparison(operator)) return { ...common, opcode: 'icmp', predicate: operator };
    if (isOpcode(operator)) return { ...common, opcode: operator };
    if (!isCast(operator)) return { ...common, opcode: 'call', intrinsic: `llvm.${operator.replace('-', '.')}` };
    const extension = operator === 'zcast' ? 'zext' : 'sext';
    return { ...common, opcode: scalarBits(type) < scalarBits(operandTypes[0]) ? 'trunc' : extension };
  }

  /** Float arithmetic gets the fast-math flags that all the matched instructions share. */
  private flagsOf(term: Application, type: Type): number {
    const isFloatArithmetic = scalarOf(type).kind === 'float' && !isCast(term.operator) && term.operator !== 'select';
    let inherited = term.optionalFlags | (isFloatArithmetic ? FAST_MATH : 0);
    for (const { term: source, inst } of this.match.matched)
      inherited &= inst.flags | ~(source.optionalFlags | FAST_MATH);
    return term.flags | inherited;
  }

  private operandType({ operator, operands }: Application, index: number, result: Type): Type | undefined {
    if (isComparison(operator) || isCast(operator)) return this.commonType(operands);
    if (operator === 'select' && index === 0) return withScalar(result, I1);
    return index === 1 && TAKES_POISON_SWITCH.has(operator) ? I1 : result;
  }

  /** Undefined for literals and casts, which take the type that their place calls for. */
  private typeOf(term: Term): Type | undefined {
    if (term.kind === 'name') return this.match.bindings.get(term.name)?.type;
    if (term.kind === 'literal' || isCast(term.operator)) return undefined;
    const type = this.commonType(term.operator === 'select' ? term.operands.slice(1) : term.operands);
    return type && isComparison(term.operator) ? withScalar(type, I1) : type;
  }

  private commonType(terms: readonly Term[]): Type | undefined {
    return terms.map((term) => this.typeOf(term)).find((type) => type !== undefined);
  }
}
