// Reads the expressions of three-address code, in the spellings of C, of Pascal and of print.

import type { BinaryOpcode, IntPredicate } from '../../../ir/opcodes.ts';
import { InputError } from '../../../support/diagnostics.ts';
import type { Token, TokenCursor } from '../tokens.ts';
import { partsOf, type Expression, type Operator, type Place } from './syntax.ts';

export type Kind = 'word' | 'number' | 'fraction' | 'sign';
export type Cursor = TokenCursor<Kind>;

export const NO_CALLS = 'a sketch is one function and calls no other';

const arithmetic = (opcode: BinaryOpcode): Operator => ({ kind: 'arithmetic', opcode });
const comparison = (predicate: IntPredicate): Operator => ({ kind: 'comparison', predicate });

/** The loosest first. Comparisons are looser than `&`, so `x & 1 == 0` means what it seems to. */
const LEVELS: readonly Readonly<Record<string, Operator>>[] = [
  { '|| or ∨': { kind: 'logical', opcode: 'or' } },
  { '&& and ∧': { kind: 'logical', opcode: 'and' } },
  {
    '== =': comparison('eq'),
    '!= <> ≠': comparison('ne'),
    '<': comparison('slt'),
    '<= ≤ ⩽': comparison('sle'),
    '>': comparison('sgt'),
    '>= ≥ ⩾': comparison('sge'),
  },
  { '|': arithmetic('or') },
  { '^ xor': arithmetic('xor') },
  { '&': arithmetic('and') },
  { '<<': arithmetic('shl'), '>>': arithmetic('ashr') },
  { '+': arithmetic('add'), '- − –': arithmetic('sub') },
  { '* × ∗ ·': arithmetic('mul'), '/ ÷ div': arithmetic('sdiv'), '% mod': arithmetic('srem') },
];
const COMPARISON_LEVEL = 2;

export const OPERATORS: ReadonlyMap<string, { operator: Operator; level: number }> = new Map(
  LEVELS.flatMap((operators, level) =>
    Object.entries(operators).flatMap(([signs, operator]) =>
      signs.split(' ').map((sign) => [sign, { operator, level }] as const),
    ),
  ),
);

/** No variable may have these names. */
export const RESERVED = new Set('if goto then else return not and or xor mod div true false'.split(' '));

export const number = (value: bigint): Expression => ({ kind: 'number', value });

function binary(operator: Operator, left: Expression, right: Expression): Expression {
  return { kind: 'binary', operator, left, right };
}

export function parseExpression(cursor: Cursor, least = 0): Expression {
  let left = parseOperand(cursor);
  for (;;) {
    const found = OPERATORS.get(cursor.peek()?.text.toLowerCase() ?? '');
    if (!found || found.level < least) return left;
    const sign = cursor.next();
    const right = parseExpression(cursor, found.level + 1);
    if (found.operator.kind === 'logical' && partsOf(right).some(mayFault))
      throw new InputError(
        `both sides of '${sign.text}' are evaluated, so guard this one with an 'if' of its own`,
        sign.span,
      );
    if (found.level === COMPARISON_LEVEL && OPERATORS.get(cursor.peek()?.text ?? '')?.level === COMPARISON_LEVEL)
      throw new InputError("comparisons do not chain; join them with 'and'", cursor.next().span);
    left = binary(found.operator, left, right);
  }
}

function mayFault(part: Expression): boolean {
  if (part.kind !== 'binary') return part.kind === 'element';
  const { operator, right } = part;
  return 'opcode' in operator && ['sdiv', 'srem'].includes(operator.opcode) && right.kind !== 'number';
}

function parseOperand(cursor: Cursor): Expression {
  const isPrefix = cursor.peek(1) !== undefined && cursor.peek(1)?.kind !== 'sign';
  if (cursor.acceptText('-', '−', '–', ...(isPrefix ? ['minus', 'uminus'] : []))) {
    const operand = parseOperand(cursor);
    return operand.kind === 'number' ? number(-operand.value) : binary(arithmetic('sub'), number(0n), operand);
  }
  if (cursor.acceptText('+')) return parseOperand(cursor);
  if (cursor.acceptText('~')) return binary(arithmetic('xor'), parseOperand(cursor), number(-1n));
  if (cursor.acceptText('!', '¬')) return binary(comparison('eq'), parseOperand(cursor), number(0n));
  if (cursor.acceptText('not')) return binary(comparison('eq'), parseExpression(cursor, COMPARISON_LEVEL), number(0n));
  if (cursor.acceptText('true', 'false')) return number(cursor.previous.text.toLowerCase() === 'true' ? 1n : 0n);
  if (cursor.acceptText('(')) return closedBy(cursor, ')');
  if (cursor.accept('fraction'))
    throw new InputError('every value in a sketch is a 32-bit integer', cursor.previous.span);
  return cursor.accept('number') ? number(integerOf(cursor.previous)) : parsePlace(cursor, 'a variable or a number');
}

export function integerOf({ text, span }: Token): bigint {
  const value = BigInt(text.replace(/\.0*$/, ''));
  if (value >= 2n ** 32n) throw new InputError(`${text} does not fit in 32 bits`, span);
  return value;
}

export function parsePlace(cursor: Cursor, what: string): Place {
  if (cursor.acceptText('*', '&'))
    throw new InputError('a sketch has no pointers; use an array, as in a[i]', cursor.previous.span);
  if (cursor.peek()?.kind !== 'word' || RESERVED.has(cursor.peek()?.text.toLowerCase() ?? '')) cursor.expected(what);
  const { text: name, span } = cursor.next();
  if (cursor.peek()?.text === '(' || (name === 'call' && cursor.peek()?.kind === 'word'))
    throw new InputError(NO_CALLS, span);
  if (!cursor.acceptText('[')) return { kind: 'variable', name, span };
  const index = closedBy(cursor, ']');
  if (cursor.acceptText('[')) throw new InputError('an array has one index; work it out first', cursor.previous.span);
  return { kind: 'element', name, span, index };
}

function closedBy(cursor: Cursor, closer: string): Expression {
  const inner = parseExpression(cursor);
  return cursor.acceptText(closer) ? inner : cursor.expected(`'${closer}'`);
}
