// Reads expressions, and the names and types within them.

import { makeToken } from '../../c-family/preprocess/lexer.ts';
import type { Token } from '../../c-family/preprocess/lexer.ts';
import { PRECEDENCE } from '../../c-family/preprocess/precedence.ts';
import { MODIFIERS, SOFT_MODIFIERS } from './keywords.ts';
import { lastPart } from './nodes.ts';
import type { Attribute, Dimension, Expr, Path, PathPart, TemplateArgument, TypeName } from './nodes.ts';
import type { Parser } from './parser.ts';

const ASSIGNMENTS = new Set(['=', '+=', '-=', '*=', '/=', '%=', '&=', '|=', '^=', '<<=', '>>=']);
const PREFIXES = new Set(['+', '-', '!', '~', '++', '--']);
const TYPE_STARTS = new Set(['struct', 'class', 'enum', 'interface', 'typename', '__decltype']);

export function parseExpression(p: Parser): Expr {
  let left = parseAssignment(p);
  while (p.cursor.at(',')) {
    left = { kind: 'binary', span: p.cursor.take().span, operator: ',', left, right: parseAssignment(p) };
  }
  return left;
}

/** Within a template's arguments, `>` ends the expression. */
export function parseAssignment(p: Parser, isInAngles = false): Expr {
  const { cursor } = p;
  const left = parseBinary(p, 1, isInAngles);
  const { text, span } = cursor.token;
  if (text === '?') {
    cursor.take();
    const ifTrue = cursor.nested(() => parseExpression(p));
    cursor.expect(':');
    const ifFalse = cursor.nested(() => parseAssignment(p, isInAngles), 1);
    return { kind: 'conditional', span, condition: left, ifTrue, ifFalse };
  }
  if (isInAngles || !ASSIGNMENTS.has(text)) return left;
  cursor.take();
  return { kind: 'binary', span, operator: text, left, right: cursor.nested(() => parseInitialiser(p), 1) };
}

function parseBinary(p: Parser, least: number, isInAngles: boolean): Expr {
  let left = parseUnary(p);
  for (;;) {
    const { text: operator, span } = p.cursor.token;
    const precedence = PRECEDENCE.get(operator) ?? 0;
    if (precedence < least || (isInAngles && (operator === '>' || operator === '>>'))) return left;
    p.cursor.take();
    left = { kind: 'binary', span, operator, left, right: parseBinary(p, precedence + 1, isInAngles) };
  }
}

function parseUnary(p: Parser): Expr {
  const { cursor } = p;
  const { kind, text, span } = cursor.token;
  if (kind === 'punctuation') {
    if (PREFIXES.has(text)) {
      cursor.take();
      return { kind: 'prefix', span, operator: text, operand: cursor.nested(() => parseUnary(p)) };
    }
    if (text === '*' || text === '&') cursor.fail(`HLSL has no pointers, and no unary '${text}'`, span);
    const type = text === '(' ? parseBracketedType(p) : undefined;
    if (type) {
      const operand = cursor.nested(() => (cursor.at('{') ? parseInitialiser(p) : parseUnary(p)));
      return { kind: 'cast', span, type, operand };
    }
  } else if (text === 'sizeof') {
    cursor.take();
    return { kind: 'sizeof', span, operand: parseBracketedType(p) ?? cursor.nested(() => parseUnary(p)) };
  }
  return parsePostfix(p, parsePrimary(p));
}

function parseBracketedType(p: Parser): TypeName | undefined {
  const { cursor } = p;
  if (!cursor.at('(') || !mayStartType(p, 1) || p.deadEnds.has(cursor.position)) return undefined;
  const found = cursor.attempt(() => {
    cursor.take();
    const type = cursor.nested(() => parseTypeName(p));
    return isSurelyType(p, type) && cursor.accept(')') ? type : undefined;
  });
  if (!found) p.deadEnds.add(cursor.position);
  return found;
}

/** Whether a word such as `sample` modifies a type here, and is no name. */
export function atModifier({ cursor }: Parser, ahead = 0): boolean {
  const { text } = cursor.peek(ahead);
  if (!SOFT_MODIFIERS.has(text)) return MODIFIERS.has(text);
  return cursor.peek(ahead + 1).kind === 'word' && ![',', ';', '=', ':'].includes(cursor.peek(ahead + 2).text);
}

export function atTypeKeyword(p: Parser, ahead = 0): boolean {
  return atModifier(p, ahead) || TYPE_STARTS.has(p.cursor.peek(ahead).text);
}

function mayStartType(p: Parser, ahead: number): boolean {
  const { kind, text } = p.cursor.peek(ahead);
  if (kind !== 'word') return text === '::';
  const known = p.names.kindOf(text);
  return (
    known === 'type' || known === 'typeTemplate' || p.cursor.peek(ahead + 1).text === '::' || atTypeKeyword(p, ahead)
  );
}

function isSurelyType(p: Parser, { specifier: { base, modifiers } }: TypeName): boolean {
  if (base.kind !== 'path' || modifiers.length > 0) return true;
  const known = p.names.kindOf(lastPart(base).name.text, base.parts.length > 1);
  return known === 'type' || known === 'typeTemplate';
}

function parsePostfix(p: Parser, start: Expr): Expr {
  const { cursor } = p;
  for (let object = start; ;) {
    const { text, span } = cursor.token;
    if (text === '(') object = { kind: 'call', span: object.span, callee: object, arguments: parseArguments(p) };
    else if (text === '[') {
      cursor.take();
      object = { kind: 'index', span: object.span, object, index: cursor.nested(() => parseExpression(p)) };
      cursor.expect(']');
    } else if (text === '.') {
      cursor.take();
      const member = parsePath(p, 'member');
      object = { kind: 'member', span: member?.span ?? span, object, dot: span, member };
    } else if (text === '++' || text === '--') {
      object = { kind: 'postfix', span: cursor.take().span, operator: text, operand: object };
    } else {
      if (text === '->') cursor.fail("HLSL has no pointers; use '.' in place of '->'", span);
      return object;
    }
  }
}

function parseArguments(p: Parser): Expr[] {
  const { cursor } = p;
  const values: Expr[] = [];
  cursor.expect('(');
  if (cursor.accept(')')) return values;
  cursor.nested(() => {
    do values.push(parseInitialiser(p));
    while (cursor.accept(','));
  });
  cursor.expect(')');
  return values;
}

function parsePrimary(p: Parser): Expr {
  const { cursor } = p;
  const { token } = cursor;
  const { kind, text, span } = token;
  if (kind === 'number' || kind === 'string' || kind === 'character' || text === 'true' || text === 'false') {
    cursor.take();
    while (kind === 'string' && cursor.token.kind === 'string') cursor.take();
    return { kind: 'literal', span, token };
  }
  if (cursor.accept('(')) {
    const inner = cursor.nested(() => parseExpression(p));
    cursor.expect(')');
    return inner;
  }
  if (cursor.accept('this')) return { kind: 'this', span };
  if (cursor.atName() || text === '::' || text === 'operator') return parsePath(p, 'value') ?? { kind: 'error', span };
  if (['unsigned', 'typename', 'snorm', 'unorm', '__decltype'].includes(text)) {
    const type: TypeName = { kind: 'type', span, specifier: p.specifier(), dimensions: [] };
    return { kind: 'construct', span, type, arguments: parseArguments(p) };
  }
  cursor.fail('expected an expression');
  return { kind: 'error', span };
}

/** An expression, or a list in braces. */
export function parseInitialiser(p: Parser): Expr {
  const { cursor } = p;
  const open = cursor.accept('{');
  if (!open) return parseAssignment(p);
  const elements: Expr[] = [];
  cursor.nested(() => {
    while (!cursor.at('}')) {
      elements.push(parseInitialiser(p));
      if (!cursor.accept(',')) break;
    }
  });
  cursor.expect('}');
  return cursor.isStuck ? { kind: 'error', span: open.span } : { kind: 'list', span: open.span, elements };
}

/** In a type, `<` always starts arguments. Elsewhere it does so after the name of a template. */
export function parsePath(p: Parser, role: 'type' | 'value' | 'member'): Path | undefined {
  const { cursor } = p;
  const next = cursor.peek().text;
  // Most paths are one word.
  if (next !== '::' && next !== '<' && cursor.atName()) {
    const name = cursor.take();
    return { kind: 'path', span: name.span, parts: [{ name }], isGlobal: false };
  }
  const isGlobal = role !== 'member' && cursor.accept('::') !== undefined;
  const parts: PathPart[] = [];
  do {
    const isQualified = parts.length > 0 || role === 'member';
    const isMarked = isQualified && cursor.accept('template') !== undefined;
    const name = cursor.at('operator')
      ? parseOperatorName(p)
      : cursor.expectName(role === 'type' ? 'a type' : 'a name');
    if (!name && parts.length === 0) return undefined;
    if (!name) {
      // The editor completes what follows the qualifier.
      parts.push({ name: makeToken('word', '', cursor.previous.span) });
    } else if (!cursor.at('<')) parts.push({ name });
    else if (role === 'type' || isMarked) parts.push({ name, arguments: parseTemplateArguments(p) });
    else parts.push({ name, arguments: attemptTemplateArguments(p, name, isQualified, role === 'member') });
  } while (cursor.accept('::'));
  return { kind: 'path', span: parts[parts.length - 1].name.span, parts, isGlobal };
}

function attemptTemplateArguments(
  p: Parser,
  name: Token,
  isQualified: boolean,
  isMember: boolean,
): TemplateArgument[] | undefined {
  const { cursor } = p;
  const { position } = cursor;
  const known = p.names.kindOf(name.text, isQualified);
  if ((known !== 'typeTemplate' && known !== 'functionTemplate') || p.deadEnds.has(position)) return undefined;
  const values = cursor.attempt(() => {
    const read = parseTemplateArguments(p);
    const fits = isMember ? cursor.at('(') || cursor.at('::') : cursor.token.kind === 'punctuation';
    return fits ? read : undefined;
  });
  if (!values) p.deadEnds.add(position);
  return values;
}

function parseOperatorName({ cursor, hasTemplates }: Parser): Token | undefined {
  const { span } = cursor.take();
  if (!hasTemplates) cursor.fail("'operator' is a reserved keyword before HLSL 2021", span);
  if (cursor.token.kind === 'word') cursor.fail(`overloading 'operator ${cursor.token.text}' is not allowed`, span);
  else if (cursor.token.kind !== 'punctuation') cursor.fail('expected an operator');
  let { text } = cursor.take();
  if (text === '(' || text === '[') {
    const close = text === '(' ? ')' : ']';
    cursor.expect(close);
    text += close;
  }
  return cursor.isStuck ? undefined : makeToken('word', `operator${text}`, span);
}

function parseTemplateArguments(p: Parser): TemplateArgument[] {
  const { cursor } = p;
  const values: TemplateArgument[] = [];
  cursor.take();
  if (cursor.acceptClosingAngle()) return values;
  cursor.nested(() => {
    do values.push(parseTemplateArgument(p));
    while (cursor.accept(','));
  });
  if (!cursor.acceptClosingAngle()) cursor.expect('>');
  return values;
}

export function parseTemplateArgument(p: Parser): TemplateArgument {
  if (atTypeKeyword(p)) return parseTypeName(p);

  const value = parseAssignment(p, true);
  // A type reads as a name, and an array type as a name with subscripts.
  const dimensions: Expr[] = [];
  let base = value;
  for (; base.kind === 'index'; base = base.object) dimensions.unshift(base.index);
  if (base.kind !== 'path') return value;
  const type: TypeName = {
    kind: 'type',
    span: base.span,
    specifier: { modifiers: [], base, packing: undefined },
    dimensions,
  };
  return isSurelyType(p, type) ? type : value;
}

export function parseTypeName(p: Parser): TypeName {
  const specifier = p.specifier();
  return { kind: 'type', span: specifier.base.span, specifier, dimensions: parseDimensions(p) };
}

export function parseDimensions(p: Parser): Dimension[] {
  const { cursor } = p;
  const dimensions: Dimension[] = [];
  while (cursor.at('[') && cursor.peek().text !== '[') {
    cursor.take();
    dimensions.push(cursor.at(']') ? undefined : cursor.nested(() => parseExpression(p)));
    cursor.expect(']');
  }
  return dimensions;
}

/** Those in double brackets, such as `[[vk::binding(0)]]`, are set aside. */
export function parseAttributes(p: Parser): Attribute[] {
  const { cursor } = p;
  const attributes: Attribute[] = [];
  while (cursor.at('[')) {
    if (cursor.peek().text === '[') {
      cursor.skipBrackets();
      continue;
    }
    cursor.take();
    do {
      if (cursor.token.kind !== 'word') cursor.fail('expected the name of an attribute');
      let { text, span } = cursor.take();
      while (cursor.accept('::')) ({ text, span } = cursor.take());
      attributes.push({ name: text.toLowerCase(), span, arguments: cursor.at('(') ? parseArguments(p) : [] });
    } while (cursor.accept(','));
    cursor.expect(']');
  }
  return attributes;
}
