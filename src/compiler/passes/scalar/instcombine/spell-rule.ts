import type { Rule, Term } from '../../../analysis/rewrite/rule.ts';

// prettier-ignore
const SYMBOLS: Readonly<Record<string, string | undefined>> = {
  add: '+', sub: '-', mul: '*', udiv: '/u', sdiv: '/s', urem: '%u', srem: '%s',
  fadd: '+', fsub: '-', fmul: '*', fdiv: '/',
  and: '&', or: '|', xor: '^', shl: '<<', lshr: '>>u', ashr: '>>s',
  eq: '==', ne: '!=', ult: '<u', ule: '<=u', ugt: '>u', uge: '>=u', slt: '<s', sle: '<=s', sgt: '>s', sge: '>=s',
};

/** A rule as a remark shows it: `(x + A) + B → x + (A + B)`. Its flags and conditions are left out. */
export function spellRule({ pattern, replacement, conditions }: Rule): string {
  return `${spell(pattern)} → ${spell(replacement)}${conditions.length > 0 ? ', which holds for these operands' : ''}`;
}

function spell(term: Term, isNested = false): string {
  if (term.kind !== 'application') return term.kind === 'name' ? term.name : term.text;
  const symbol = SYMBOLS[term.operator];
  const isInfix = symbol !== undefined || term.operator === 'select';
  const operands = term.operands.map((operand) => spell(operand, isInfix));
  const [first, second, third] = operands;
  let text = `${term.operator}(${operands.join(', ')})`;
  if (isInfix) text = symbol ? `${first} ${symbol} ${second}` : `${first} ? ${second} : ${third}`;
  if (term.label) text = `${term.label} = ${text}`;
  return isNested && (isInfix || term.label) ? `(${text})` : text;
}
