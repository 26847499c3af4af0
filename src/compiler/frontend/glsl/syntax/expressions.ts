import type { Cursor } from '../../c-family/cursor.ts';
import { PRECEDENCE } from '../../c-family/preprocess/precedence.ts';
import type { Expr } from './nodes.ts';

const ASSIGNMENTS = new Set('= += -= *= /= %= <<= >>= &= |= ^='.split(' '));
const PREFIXES = new Set('+ - ! ~ ++ --'.split(' '));

/** It binds between `||` and `&&`. */
const EXCLUSIVE_OR = 1.5;

export function parseExpression(cursor: Cursor): Expr {
  const parts = [parseAssignment(cursor)];
  while (cursor.accept(',')) parts.push(parseAssignment(cursor));
  return parts.length === 1 ? parts[0] : { kind: 'comma', span: parts[0].span, parts };
}

export function parseAssignment(cursor: Cursor): Expr {
  return cursor.nested((): Expr => {
    const left = parseBinary(cursor, 0);
    const { text: operator, span } = cursor.token;
    if (cursor.accept('?')) {
      const ifTrue = parseExpression(cursor);
      cursor.expect(':');
      return { kind: 'conditional', span, condition: left, ifTrue, ifFalse: parseAssignment(cursor) };
    }
    if (!ASSIGNMENTS.has(operator)) return left;
    cursor.take();
    return { kind: 'assign', span, operator, left, right: parseAssignment(cursor) };
  });
}

export function parseInitialiser(cursor: Cursor): Expr {
  const open = cursor.accept('{');
  if (!open) return parseAssignment(cursor);
  const parts: Expr[] = [];
  do parts.push(cursor.nested(() => parseInitialiser(cursor)));
  while (cursor.accept(',') && !cursor.at('}'));
  cursor.expect('}');
  return { kind: 'list', span: open.span, parts };
}

/** Takes the operators that bind tighter than `least`. */
function parseBinary(cursor: Cursor, least: number, left = parsePrefixed(cursor)): Expr {
  const { text, span } = cursor.token;
  // C has no `^^`, so it arrives as two tokens.
  const isDoubled = text === '^' && cursor.peek().text === '^' && !cursor.peek().followsSpace;
  const level = isDoubled ? EXCLUSIVE_OR : (PRECEDENCE.get(text) ?? 0);
  if (level <= least) return left;
  cursor.take();
  if (isDoubled) cursor.take();
  const operator = isDoubled ? '^^' : text;
  return cursor.nested(
    () => parseBinary(cursor, least, { kind: 'binary', span, operator, left, right: parseBinary(cursor, level) }),
    1,
  );
}

function parsePrefixed(cursor: Cursor): Expr {
  const { text: operator, span } = cursor.token;
  if (!PREFIXES.has(operator)) return parseSuffixes(cursor, parsePrimary(cursor));
  cursor.take();
  return { kind: 'prefix', span, operator, operand: cursor.nested(() => parsePrefixed(cursor), 1) };
}

function parseSuffixes(cursor: Cursor, object: Expr): Expr {
  const longer = parseSuffix(cursor, object);
  return longer ? cursor.nested(() => parseSuffixes(cursor, longer), 2) : object;
}

function parseSuffix(cursor: Cursor, object: Expr): Expr | undefined {
  const { text, span } = cursor.token;
  if (cursor.accept('++') ?? cursor.accept('--')) return { kind: 'postfix', span, operator: text, operand: object };
  if (cursor.accept('[')) return { kind: 'index', span, object, index: parseBracketed(cursor) };
  if (cursor.accept('.')) {
    const name = cursor.expectName("a member's name");
    return { kind: 'member', span: name?.span ?? span, object, dot: span, name: name?.text };
  }
  if (!cursor.accept('(')) return undefined;
  const given: Expr[] = [];
  if (cursor.at('void') && cursor.peek().text === ')') cursor.take();
  if (!cursor.at(')')) {
    do given.push(parseAssignment(cursor));
    while (cursor.accept(','));
  }
  cursor.expect(')');
  return cursor.isStuck
    ? { kind: 'comma', span, parts: [...given, { kind: 'missing', span }] }
    : { kind: 'call', span: object.span, callee: object, arguments: given };
}

/** What follows a `[`. */
export function parseBracketed(cursor: Cursor): Expr | undefined {
  const inside = cursor.at(']') ? undefined : parseExpression(cursor);
  cursor.expect(']');
  return inside;
}

function parsePrimary(cursor: Cursor): Expr {
  const { kind, text, span } = cursor.token;
  if (kind === 'number' || text === 'true' || text === 'false' || cursor.atName()) {
    cursor.take();
    return { kind: kind === 'number' ? kind : 'name', span, text };
  }
  if (cursor.accept('(')) {
    const inner = parseExpression(cursor);
    cursor.expect(')');
    return inner;
  }
  cursor.fail('expected an expression');
  return { kind: 'missing', span };
}
