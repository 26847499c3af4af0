// Evaluates the condition of an `#if` whose macros are expanded, in 64 bits as C does.

import { InputError } from '../../../support/diagnostics.ts';
import type { Span } from '../../../support/diagnostics.ts';
import { LIMITS } from '../limits.ts';
import type { Token } from './lexer.ts';
import { readCharacter, readNumber } from './numbers.ts';
import { PRECEDENCE } from './precedence.ts';

interface Integer {
  readonly value: bigint;
  readonly isUnsigned: boolean;
}

function integer(value: bigint | boolean, isUnsigned = false): Integer {
  return { value: isUnsigned ? BigInt.asUintN(64, BigInt(value)) : BigInt.asIntN(64, BigInt(value)), isUnsigned };
}

const OPERATIONS: Readonly<Record<string, (a: bigint, b: bigint) => bigint | boolean>> = {
  '*': (a, b) => a * b,
  '/': (a, b) => (b ? a / b : 0n),
  '%': (a, b) => (b ? a % b : 0n),
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '<<': (a, b) => a << (b & 63n),
  '>>': (a, b) => a >> (b & 63n),
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '&': (a, b) => a & b,
  '^': (a, b) => a ^ b,
  '|': (a, b) => a | b,
  '&&': (a, b) => a !== 0n && b !== 0n,
  '||': (a, b) => a !== 0n || b !== 0n,
};

function apply(operator: string, left: Integer, right: Integer): Integer {
  const isUnsigned = left.isUnsigned || (right.isUnsigned && operator !== '<<' && operator !== '>>');
  const result = OPERATIONS[operator](integer(left.value, isUnsigned).value, integer(right.value, isUnsigned).value);
  return integer(result, isUnsigned && typeof result === 'bigint');
}

function operandOf({ kind, text, span }: Token): Integer {
  if (kind === 'word') return integer(text === 'true');
  const code = kind === 'character' ? readCharacter(text) : undefined;
  if (code !== undefined) return integer(code);
  if (kind !== 'number') throw new InputError(`expected a value in the condition, but found '${text}'`, span);
  const number = readNumber(text);
  if (typeof number === 'string') throw new InputError(number, span);
  if (number.kind === 'float') throw new InputError('floating-point literal in a preprocessor condition', span);
  return integer(number.value, number.isUnsigned || number.value >> 63n !== 0n);
}

/** Throws an `InputError` if the condition is malformed. */
export function evaluateCondition(tokens: readonly Token[], directive: Span): boolean {
  let at = 0;
  const fail = (message: string): never => {
    throw new InputError(message, (tokens[at] ?? tokens.at(-1))?.span ?? directive);
  };
  const expect = (text: string): void => {
    if (tokens[at]?.text !== text) fail(`expected '${text}' in the condition`);
    at++;
  };

  // An operand that is not live may divide by zero.
  function unary(isLive: boolean, depth: number): Integer {
    if (depth > LIMITS.nesting) fail(`the condition is nested more than ${LIMITS.nesting} deep`);
    const token = tokens[at++] ?? fail('expected a value in the condition');
    if (token.text === '(') {
      const inner = conditional(isLive, depth + 1);
      expect(')');
      return inner;
    }
    if (!['+', '-', '~', '!'].includes(token.text)) return operandOf(token);
    const { value, isUnsigned } = unary(isLive, depth + 1);
    if (token.text === '!') return integer(value === 0n);
    return integer(token.text === '-' ? -value : token.text === '~' ? ~value : value, isUnsigned);
  }

  function binary(least: number, isLive: boolean, depth: number): Integer {
    let left = unary(isLive, depth);
    for (;;) {
      const operator = tokens[at]?.text;
      const precedence = PRECEDENCE.get(operator) ?? 0;
      if (precedence < least) return left;
      at++;
      const isDecided = operator === (left.value ? '||' : '&&');
      const right = binary(precedence + 1, isLive && !isDecided, depth);
      if (isLive && !right.value && (operator === '/' || operator === '%')) fail('division by zero in the condition');
      left = apply(operator, left, right);
    }
  }

  function conditional(isLive: boolean, depth: number): Integer {
    const test = binary(1, isLive, depth);
    if (tokens[at]?.text !== '?') return test;
    at++;
    const ifTrue = conditional(isLive && test.value !== 0n, depth + 1);
    expect(':');
    const ifFalse = conditional(isLive && test.value === 0n, depth + 1);
    return integer((test.value ? ifTrue : ifFalse).value, ifTrue.isUnsigned || ifFalse.isUnsigned);
  }

  const { value } = conditional(true, 0);
  if (tokens[at]?.text === '(' && tokens[at - 1].kind === 'word') {
    fail(`function-like macro '${tokens[at - 1].text}' is not defined`);
  }
  if (at < tokens.length) fail(`expected an operator in the condition, but found '${tokens[at].text}'`);
  return value !== 0n;
}
