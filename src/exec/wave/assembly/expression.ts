/** The assembler's integer expressions, as in `.set`, descriptor fields, data and operands. */
import { refuse } from '../faults.ts';

export interface Scope {
  /** `variant` is what follows the name, such as `@rel32@lo`, or is empty. */
  symbol(name: string, variant: string): bigint;
  call(name: string, values: readonly bigint[]): bigint;
}

interface BinaryOperator {
  readonly precedence: number;
  readonly apply: (a: bigint, b: bigint) => bigint;
}

const MAX_NESTING = 256;
const TOKEN = /(?:"(?:[^"\\]|\\.)*"|[\w.$]+)(?:@\w+)*|<<|>>|[<>=!]=|&&|\|\||\S/g;

function divisor(value: bigint): bigint {
  return value === 0n ? refuse('division by zero in an expression') : value;
}

function truth(condition: boolean): bigint {
  return condition ? -1n : 0n;
}

/** The GNU assembler's precedence, in which the bitwise operators bind tighter than addition. */
const BINARY_OPERATORS: ReadonlyMap<string, BinaryOperator> = new Map<string, BinaryOperator>([
  ['||', { precedence: 1, apply: (a, b) => BigInt(a !== 0n || b !== 0n) }],
  ['&&', { precedence: 2, apply: (a, b) => BigInt(a !== 0n && b !== 0n) }],
  ['==', { precedence: 3, apply: (a, b) => truth(a === b) }],
  ['!=', { precedence: 3, apply: (a, b) => truth(a !== b) }],
  ['<', { precedence: 3, apply: (a, b) => truth(a < b) }],
  ['<=', { precedence: 3, apply: (a, b) => truth(a <= b) }],
  ['>', { precedence: 3, apply: (a, b) => truth(a > b) }],
  ['>=', { precedence: 3, apply: (a, b) => truth(a >= b) }],
  ['+', { precedence: 4, apply: (a, b) => a + b }],
  ['-', { precedence: 4, apply: (a, b) => a - b }],
  ['|', { precedence: 5, apply: (a, b) => a | b }],
  ['^', { precedence: 5, apply: (a, b) => a ^ b }],
  ['&', { precedence: 5, apply: (a, b) => a & b }],
  ['*', { precedence: 6, apply: (a, b) => a * b }],
  ['/', { precedence: 6, apply: (a, b) => a / divisor(b) }],
  ['%', { precedence: 6, apply: (a, b) => a % divisor(b) }],
  ['<<', { precedence: 6, apply: (a, b) => a << (b & 63n) }],
  ['>>', { precedence: 6, apply: (a, b) => BigInt.asUintN(64, a) >> (b & 63n) }],
]);

export function unquote(name: string): string {
  return name.replace(/^"(.*)"$/, (_, body: string) => body.replaceAll(/\\(["\\])/g, '$1'));
}

/** Evaluates in signed 64-bit arithmetic. */
export function evaluateExpression(text: string, scope: Scope): bigint {
  const tokens = text.match(TOKEN) ?? [];
  let position = 0;

  function malformed(): never {
    return refuse(`cannot read the expression '${text}'`);
  }

  function accept(token: string): boolean {
    if (tokens[position] !== token) return false;
    position++;
    return true;
  }

  function binary(minPrecedence: number, depth: number): bigint {
    let value = unary(depth);
    for (;;) {
      const operator = BINARY_OPERATORS.get(tokens[position]);
      if (!operator || operator.precedence < minPrecedence) return value;
      position++;
      value = BigInt.asIntN(64, operator.apply(value, binary(operator.precedence + 1, depth)));
    }
  }

  /** The comma-separated values up to a closing parenthesis. */
  function list(depth: number): bigint[] {
    const values = [binary(0, depth + 1)];
    while (accept(',')) values.push(binary(0, depth + 1));
    return accept(')') ? values : malformed();
  }

  function unary(depth: number): bigint {
    if (depth > MAX_NESTING) refuse(`an expression nests more than ${MAX_NESTING} levels deep`);
    if (accept('-')) return -unary(depth + 1);
    if (accept('+')) return unary(depth + 1);
    if (accept('~')) return ~unary(depth + 1);
    if (accept('!')) return BigInt(unary(depth + 1) === 0n);
    if (accept('(')) {
      const value = binary(0, depth + 1);
      return accept(')') ? value : malformed();
    }
    const token = tokens.at(position++) ?? malformed();
    if (/^0[0-7]+$/.test(token)) return BigInt(`0o${token}`);
    if (/^(\d+|0x[\da-f]+|0b[01]+)$/i.test(token)) return BigInt.asIntN(64, BigInt(token));
    const [, name, variant] = /^(".*"|[a-z_.$][\w.$]*)(.*)$/i.exec(token) ?? malformed();
    return accept('(') ? scope.call(name, list(depth)) : scope.symbol(unquote(name), variant);
  }

  const value = binary(0, 0);
  return position === tokens.length ? value : malformed();
}
