// Reads statements.

import {
  atTypeKeyword,
  parseAssignment,
  parseAttributes,
  parseExpression,
  parseInitialiser,
  parsePath,
} from './expressions.ts';
import type { Attribute, Block, Condition, Stmt } from './nodes.ts';
import type { Parser } from './parser.ts';

const DECLARATION_STARTS = new Set(['using', 'template', 'namespace', 'cbuffer', 'tbuffer', '_Static_assert']);

export function parseBlock(p: Parser): Block {
  const { cursor } = p;
  const { failures } = cursor;
  const { span } = cursor.token;
  const statements: Stmt[] = [];
  cursor.expect('{');
  p.names.within(() => {
    while (!cursor.at('}') && !cursor.atEnd()) {
      const start = cursor.position;
      statements.push(parseStatement(p));
      if (cursor.isStuck) cursor.recover(start);
    }
  });
  if (!cursor.accept('}') && !cursor.isStuck) {
    cursor.fail("expected '}'");
    cursor.reporter.note(span, "to match this '{'");
  }
  const isDamaged = cursor.failures > failures;
  return { kind: 'block', span: cursor.extentFrom(span), statements, end: cursor.previous.span, isDamaged };
}

/** HLSL has no pointers, so a declaration is whatever starts with two names. */
function atDeclaration(p: Parser): boolean {
  const { cursor } = p;
  const { text } = cursor.token;
  if (DECLARATION_STARTS.has(text) || atTypeKeyword(p)) return true;
  if (!cursor.atName() && text !== '::') return false;
  const next = cursor.peek();
  if (next.kind === 'word') return !next.startsLine || p.names.kindOf(text) !== 'value';
  if (next.text === '*' || next.text === '&') return p.names.kindOf(text) === 'type';
  if (text !== '::' && next.text !== '::' && (next.text !== '<' || p.names.kindOf(text) === 'value')) return false;
  let isDeclaration = false;
  cursor.attempt(() => {
    isDeclaration = parsePath(p, 'type') !== undefined && cursor.token.kind === 'word';
  });
  return isDeclaration;
}

function parseCondition(p: Parser): Condition {
  const { cursor } = p;
  if (!atDeclaration(p) || cursor.at('unsigned')) return parseExpression(p);
  const specifier = p.specifier();
  const path = parsePath(p, 'value');
  if (!path) return { kind: 'error', span: specifier.base.span };
  p.names.declare(path.parts[0].name.text, 'value');
  cursor.expect('=');
  const declarator = { path, span: path.span, dimensions: [], initialiser: parseInitialiser(p) };
  return { kind: 'variables', span: path.span, specifier, declarators: [declarator] };
}

function parseBracketedCondition(p: Parser): Condition {
  p.cursor.expect('(');
  const condition = parseCondition(p);
  p.cursor.expect(')');
  return condition;
}

function parseBody(p: Parser): Stmt {
  return p.cursor.at('{') ? parseStatement(p) : p.cursor.nested(() => parseStatement(p), 1);
}

function parseStatement(p: Parser): Stmt {
  const { cursor } = p;
  const attributes = parseAttributes(p);
  const { text, span } = cursor.token;
  switch (text) {
    case '{':
      return cursor.nested(() => parseBlock(p));
    case 'if': {
      cursor.take();
      const condition = parseBracketedCondition(p);
      const ifTrue = parseBody(p);
      return { kind: 'if', span, attributes, condition, ifTrue, ifFalse: cursor.accept('else') && parseBody(p) };
    }
    case 'switch':
      cursor.take();
      return { kind: 'switch', span, attributes, selector: parseBracketedCondition(p), body: parseBody(p) };
    case 'for':
      return parseFor(p, attributes);
    case 'while': {
      cursor.take();
      const condition = parseBracketedCondition(p);
      return { kind: 'while', span, attributes, condition, body: parseBody(p), extent: cursor.extentFrom(span) };
    }
    case 'do': {
      cursor.take();
      const body = parseBody(p);
      cursor.expect('while', "after the body of 'do'");
      const condition = parseBracketedCondition(p);
      cursor.expect(';', "after 'do … while'");
      return { kind: 'do', span, attributes, condition, body, extent: cursor.extentFrom(span) };
    }
    case 'case':
    case 'default': {
      cursor.take();
      const value = text === 'case' ? parseAssignment(p) : undefined;
      cursor.expect(':', `after '${text}'`);
      return { kind: 'case', span, value };
    }
    case 'break':
    case 'continue':
    case 'discard':
      cursor.take();
      cursor.expect(';', `after '${text}'`);
      return { kind: text, span };
    case 'return': {
      cursor.take();
      const value = cursor.at(';') ? undefined : cursor.at('{') ? parseInitialiser(p) : parseExpression(p);
      cursor.expect(';', "after 'return'");
      return { kind: 'return', span, value };
    }
    default:
      return parseSimpleStatement(p, attributes);
  }
}

function parseSimpleStatement(p: Parser, attributes: readonly Attribute[]): Stmt {
  const { cursor } = p;
  const { span } = cursor.token;
  if (cursor.accept(';')) return { kind: 'empty', span };
  if (atDeclaration(p)) return p.declaration('block', attributes) ?? { kind: 'empty', span };
  const expression = parseExpression(p);
  cursor.expect(';', 'after the expression');
  return { kind: 'expression', span, expression };
}

function parseFor(p: Parser, attributes: readonly Attribute[]): Stmt {
  const { cursor } = p;
  const { span } = cursor.take();
  cursor.expect('(');
  const start = parseSimpleStatement(p, []);
  const condition = cursor.at(';') ? undefined : parseCondition(p);
  cursor.expect(';', "in the 'for'");
  const step = cursor.at(')') ? undefined : parseExpression(p);
  cursor.expect(')');
  return { kind: 'for', span, attributes, start, condition, step, body: parseBody(p), extent: cursor.extentFrom(span) };
}
