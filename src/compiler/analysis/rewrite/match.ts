import { splatValue } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { scalarBits } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Application, Term } from './rule.ts';
import { literalOf, mirrorOf, operatorOf } from './vocabulary.ts';

/** One way in which a pattern fits an instruction. It is valid only during the call that receives it. */
export interface Match {
  readonly bindings: Map<string, Value>;
  /** The instructions that the pattern's operations stand for, each before its operands. */
  readonly matched: { readonly term: Application; readonly inst: Instruction }[];
}

/** Offers `accept` each way in which `term` fits `value`, until it accepts one. Patterns are only a few levels deep. */
export function matchTerm(term: Term, value: Value, match: Match, accept: () => boolean): boolean {
  if (term.kind === 'literal') return value === literalOf(term.text, value.type) && accept();
  if (term.kind === 'name') return (!term.isConstant || isNumber(value)) && bind(term.name, value, match, accept);
  if (value.kind !== 'instruction' || !value.hasFlag(term.flags)) return false;
  const operator = operatorOf(value);
  const isStraight = operator === term.operator;
  const isMirrored = mirrorOf(operator) === term.operator;
  if (!(isStraight || isMirrored) || !isPlainArithmetic(value, term.operands.length)) return false;

  const first = value.opcode === 'call' ? 1 : 0;
  const matchFrom = (index: number, mirrored: boolean): boolean => {
    if (index === term.operands.length) return term.label ? bind(term.label, value, match, accept) : accept();
    const operand = value.operand(first + (mirrored ? 1 - index : index));
    return matchTerm(term.operands[index], operand, match, () => matchFrom(index + 1, mirrored));
  };
  match.matched.push({ term, inst: value });
  const found = (isStraight && matchFrom(0, false)) || (isMirrored && matchFrom(0, true));
  match.matched.pop();
  return found;
}

function bind(name: string, value: Value, { bindings }: Match, accept: () => boolean): boolean {
  const bound = bindings.get(name);
  if (bound) return bound === value && accept();
  bindings.set(name, value);
  const found = accept();
  bindings.delete(name);
  return found;
}

function isNumber(value: Value): boolean {
  const kind = splatValue(value)?.kind;
  return kind === 'int' || kind === 'float';
}

/**
 * Rules treat a vector as so many numbers side by side. Pointers, and one condition for a whole vector, are not that.
 */
function isPlainArithmetic(inst: Instruction, operandCount: number): boolean {
  if (inst.is('call')) return inst.data.argumentCount === operandCount;
  if (inst.opcode === 'select') return (inst.operand(0).type.kind === 'vector') === (inst.type.kind === 'vector');
  return scalarBits(inst.operand(0).type) > 0;
}
