import type { Cursor } from '../../c-family/cursor.ts';
import type { Token } from '../../c-family/preprocess/lexer.ts';
import { parseAssignment, parseBracketed, parseInitialiser } from './expressions.ts';
import { QUALIFIERS, SOFT_QUALIFIERS } from './keywords.ts';
import type { Declaration, Declarator, Dimensions, Expr, FunctionDeclaration, LayoutItem, Members } from './nodes.ts';
import type { ParameterDeclaration, Qualifiers, TypeSpecifier, Variables } from './nodes.ts';

function atQualifier(cursor: Cursor): boolean {
  const { text } = cursor.token;
  if (text === 'layout') return cursor.peek().text === '(';
  return QUALIFIERS.has(text) || (SOFT_QUALIFIERS.has(text) && cursor.peek().kind === 'word');
}

/** Two names in a row, with any brackets between them, start nothing else. */
export function atDeclaration(cursor: Cursor): boolean {
  if (atQualifier(cursor) || cursor.at('struct') || cursor.at('precision')) return true;
  if (!cursor.atName()) return false;
  let ahead = 1;
  for (let depth = 0; depth > 0 || cursor.peek(ahead).text === '['; ahead++) {
    const { kind, text } = cursor.peek(ahead);
    if (kind === 'end' || text === ';') return false;
    depth += Number(text === '[') - Number(text === ']');
  }
  return cursor.peek(ahead).kind === 'word' && (ahead === 1 || cursor.atName(ahead));
}

function parseQualifiers(cursor: Cursor): Qualifiers {
  const words: Token[] = [];
  const layout: LayoutItem[] = [];
  while (atQualifier(cursor) || (layout.length > 0 && cursor.at('buffer'))) {
    const word = cursor.take();
    if (word.text !== 'layout') {
      words.push(word);
      continue;
    }
    cursor.take();
    do {
      const name = cursor.expectName('a layout qualifier');
      if (name) layout.push({ name, value: cursor.accept('=') && parseAssignment(cursor) });
    } while (cursor.accept(','));
    cursor.expect(')');
  }
  return { words, layout };
}

function parseDimensions(cursor: Cursor): Dimensions {
  const dimensions: (Expr | undefined)[] = [];
  while (cursor.accept('[')) dimensions.push(parseBracketed(cursor));
  return dimensions;
}

function parseMembers(cursor: Cursor): Members {
  const { span } = cursor.token;
  const members: Variables[] = [];
  cursor.expect('{');
  while (!cursor.atEnd() && !cursor.at('}')) {
    const qualifiers = parseQualifiers(cursor);
    const type = cursor.nested(() => parseType(cursor));
    if (type) members.push(parseVariables(cursor, qualifiers, type));
    cursor.expect(';');
  }
  cursor.expect('}');
  return { members, extent: cursor.extentFrom(span) };
}

function parseType(cursor: Cursor): TypeSpecifier | undefined {
  const keyword = cursor.accept('struct');
  const name = keyword && cursor.at('{') ? keyword : cursor.expectName(keyword ? "the struct's name" : 'a type');
  return name && { name, struct: keyword && parseMembers(cursor), dimensions: parseDimensions(cursor) };
}

function parseDeclarator(cursor: Cursor): Declarator | undefined {
  const name = cursor.expectName();
  return (
    name && { name, dimensions: parseDimensions(cursor), initialiser: cursor.accept('=') && parseInitialiser(cursor) }
  );
}

function parseVariables(cursor: Cursor, qualifiers: Qualifiers, type: TypeSpecifier): Variables {
  const declarators: Declarator[] = [];
  if (!cursor.at(';')) {
    do {
      const declarator = parseDeclarator(cursor);
      if (declarator) declarators.push(declarator);
    } while (cursor.accept(','));
  }
  return { kind: 'variables', span: type.name.span, qualifiers, type, declarators };
}

function parsePrototype(cursor: Cursor, qualifiers: Qualifiers, result: TypeSpecifier): FunctionDeclaration {
  const { text: name, span } = cursor.take();
  const parameters: ParameterDeclaration[] = [];
  cursor.expect('(');
  if (cursor.at('void') && cursor.peek().text === ')') cursor.take();
  if (!cursor.at(')')) {
    do {
      const own = parseQualifiers(cursor);
      const type = parseType(cursor);
      const isNamed = !cursor.at(',') && !cursor.at(')');
      if (type) parameters.push({ qualifiers: own, type, declarator: isNamed ? parseDeclarator(cursor) : undefined });
    } while (cursor.accept(','));
  }
  cursor.expect(')');
  return { kind: 'function', span, qualifiers, result, name, parameters };
}

/** Up to its semicolon or its body. A `precision` statement yields nothing, since all is computed at full precision. */
export function parseDeclaration(cursor: Cursor): Declaration | undefined {
  const isPrecision = cursor.accept('precision');
  const { span } = cursor.token;
  const qualifiers = parseQualifiers(cursor);
  if (isPrecision) {
    if (qualifiers.words.length === 0) cursor.fail("expected 'highp', 'mediump' or 'lowp'");
    parseType(cursor);
    return undefined;
  }
  if (qualifiers.words.length > 0 && cursor.at(';')) return { kind: 'qualification', span, qualifiers, names: [] };
  if (qualifiers.words.length > 0 && cursor.atName() && [',', ';'].includes(cursor.peek().text)) {
    const names = [cursor.take()];
    while (cursor.accept(',')) names.push(cursor.expectName() ?? names[0]);
    return { kind: 'qualification', span, qualifiers, names };
  }
  if (cursor.atName() && cursor.peek().text === '{') {
    const name = cursor.take();
    const members = parseMembers(cursor);
    const instance = cursor.at(';') ? undefined : parseDeclarator(cursor);
    return { kind: 'interface', span: name.span, qualifiers, name: name.text, ...members, instance };
  }
  const type = parseType(cursor);
  if (!type) return undefined;
  return cursor.atName() && cursor.peek().text === '('
    ? parsePrototype(cursor, qualifiers, type)
    : parseVariables(cursor, qualifiers, type);
}
