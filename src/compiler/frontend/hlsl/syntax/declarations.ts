// Reads declarations.

import { makeToken } from '../../c-family/preprocess/lexer.ts';
import type { Token } from '../../c-family/preprocess/lexer.ts';
import { parseAnnotations, parseDeclarator, parseDeclaredName, parseParameters } from './declarators.ts';
import {
  atModifier,
  parseAssignment,
  parseAttributes,
  parseDimensions,
  parseExpression,
  parsePath,
  parseTemplateArgument,
  parseTypeName,
} from './expressions.ts';
import { lastPart, modifierOf } from './nodes.ts';
import type {
  Attribute,
  Declaration,
  Declarator,
  EnumDeclaration,
  FunctionDeclaration,
  Path,
  RecordDeclaration,
  Specifier,
  TemplateParameter,
} from './nodes.ts';
import type { Parser, Site } from './parser.ts';

const RECORD_KEYWORDS = new Set(['struct', 'class', 'interface']);
const ACCESS_KEYWORDS = new Set(['public', 'private', 'protected']);

/** Reads one declaration of a list, and recovers if it goes wrong. */
export function parseListedDeclaration(p: Parser, site: Site): Declaration | undefined {
  const { cursor } = p;
  const start = cursor.position;
  const declaration = parseDeclaration(p, site, parseAttributes(p));
  if (cursor.isStuck) cursor.recover(start);
  return declaration;
}

function parseMembers(p: Parser, site: Site): Declaration[] {
  const { cursor } = p;
  const members: Declaration[] = [];
  cursor.expect('{');
  cursor.nested(() => {
    while (!cursor.at('}') && !cursor.atEnd()) {
      const member = parseListedDeclaration(p, site);
      if (member) members.push(member);
    }
  });
  cursor.expect('}');
  return members;
}

export function parseDeclaration(
  p: Parser,
  site: Site,
  attributes: readonly Attribute[],
  isTemplate = false,
): Declaration | undefined {
  const { cursor } = p;
  const { text, span } = cursor.token;
  if (cursor.accept(';')) return undefined;
  if (text === 'namespace') return parseNamespace(p);
  if (text === 'using') return parseUsing(p, isTemplate);
  if (text === 'template') return cursor.nested(() => parseTemplate(p, site, attributes));
  if (text === 'cbuffer' || text === 'tbuffer') return parseBuffer(p);
  if (text === '_Static_assert' || (text === 'static_assert' && cursor.peek().text === '(')) return parseAssertion(p);
  if (/^technique(10|11)?$/i.test(text) && !p.names.kindOf(text)) {
    cursor.reporter.warning(span, 'effect techniques are ignored');
    while (!cursor.at('{') && !cursor.atEnd()) cursor.take();
    cursor.skipBrackets();
    return undefined;
  }
  if (ACCESS_KEYWORDS.has(text) && cursor.peek().text === ':') {
    cursor.reporter.error(span, `'${text}' is a reserved keyword in HLSL`);
    cursor.position += 2;
    return undefined;
  }
  return parseTypedDeclaration(p, site, attributes, isTemplate);
}

function parseTypedDeclaration(
  p: Parser,
  site: Site,
  attributes: readonly Attribute[],
  isTemplate: boolean,
): Declaration {
  const { cursor } = p;
  const specifier = parseSpecifier(p, isTemplate);
  const { base } = specifier;
  const declarators: Declarator[] = [];
  const declaration: Declaration = { kind: 'variables', span: base.span, specifier, declarators };
  if (base.kind === 'record' || base.kind === 'enum') {
    const startsAnother = cursor.previous.text === '}' && cursor.token.startsLine && cursor.peek().kind === 'word';
    if (startsAnother || cursor.at(';') || cursor.atEnd() || cursor.at('[')) {
      cursor.expect(';', `after the ${base.kind === 'enum' ? 'enum' : base.keyword}`);
      return declaration;
    }
  } else if (cursor.accept(';')) {
    cursor.reporter.warning(base.span, 'the declaration declares nothing');
    return declaration;
  } else if (site === 'record' && cursor.at('(')) cursor.fail('HLSL has no constructors', base.span);

  const typedef = modifierOf(specifier, 'typedef');
  if (typedef && site === 'record')
    cursor.reporter.error(typedef.span, "a struct cannot hold a typedef; write 'using Name = Type'");
  do {
    const isPadding = site === 'record' && cursor.at(':');
    const path = isPadding ? undefined : parseDeclaredName(p);
    if (!path && !isPadding) break;
    const name = path && lastPart(path).name.text;
    if (name && isTemplate) p.names.declare(name, 'functionTemplate');
    if (path && cursor.at('(')) return p.names.within(() => parseFunction(p, site, attributes, specifier, path));
    if (name && !isTemplate) p.names.declare(name, typedef ? 'type' : 'value');
    declarators.push(parseDeclarator(p, path, base.span, site === 'record'));
  } while (cursor.accept(','));
  cursor.expect(';', 'after the declaration');
  return declaration;
}

function parseFunction(
  p: Parser,
  site: Site,
  attributes: readonly Attribute[],
  specifier: Specifier,
  path: Path,
): FunctionDeclaration {
  const { cursor } = p;
  if (site === 'block' && cursor.peek().kind === 'number') {
    cursor.fail("HLSL has no constructors; initialise the variable with '='", path.span);
  }
  const parameters = parseParameters(p);
  const dimensions = parseDimensions(p);
  const isConst = cursor.accept('const') !== undefined;
  const { semantic, registers, packOffset } = parseAnnotations(p);
  if (registers || packOffset) cursor.reporter.error(path.span, 'a function cannot have a register or a packoffset');
  const result = { kind: 'type', span: specifier.base.span, specifier, dimensions } as const;
  const { span } = path;
  const declaration: FunctionDeclaration = {
    kind: 'function',
    span,
    attributes,
    result,
    path,
    parameters,
    semantic,
    isConst,
    body: undefined,
  };
  if (!cursor.at('{')) cursor.expect(';', 'or a body after the function');
  else if (site !== 'record') declaration.body = p.block();
  else {
    const { position } = cursor;
    const parameterNames = p.names.snapshot();
    cursor.skipBrackets();
    p.postponed.push(() => {
      cursor.position = position;
      declaration.body = p.names.resume(parameterNames, p.block);
    });
  }
  return declaration;
}

export function parseSpecifier(p: Parser, isTemplate = false): Specifier {
  const { cursor } = p;
  const modifiers: Token[] = [];
  while (atModifier(p) || cursor.at('typename') || (cursor.at('[') && cursor.peek().text === '[')) {
    if (cursor.at('[')) cursor.skipBrackets();
    else modifiers.push(cursor.take());
  }
  const { text, span } = cursor.token;
  let base: Specifier['base'];
  if (RECORD_KEYWORDS.has(text)) base = parseRecord(p, isTemplate);
  else if (text === 'enum') base = parseEnum(p);
  else if (cursor.accept('__decltype')) {
    cursor.expect('(');
    base = { kind: 'decltype', span, operand: cursor.nested(() => parseExpression(p)) };
    cursor.expect(')');
  } else if (modifiers.at(-1)?.text === 'unsigned' && !p.names.kindOf(text)?.startsWith('type')) {
    const name = makeToken('word', 'int', cursor.previous.span);
    base = { kind: 'path', span: name.span, parts: [{ name }], isGlobal: false };
  } else base = parsePath(p, 'type') ?? { kind: 'error', span };
  while (atModifier(p) && (cursor.peek().kind === 'word' || cursor.at('const'))) modifiers.push(cursor.take());
  return { modifiers, base, packing: p.packing() };
}

function parseRecord(p: Parser, isTemplate: boolean): RecordDeclaration {
  const { cursor } = p;
  const { text: keyword, span: start } = cursor.take();
  parseAttributes(p);
  const path = cursor.at('{') || cursor.at(':') ? undefined : parsePath(p, 'type');
  if (path && !lastPart(path).arguments)
    p.names.declare(lastPart(path).name.text, isTemplate ? 'typeTemplate' : 'type');
  const bases: Path[] = [];
  if (cursor.accept(':')) {
    do {
      const base = parsePath(p, 'type');
      if (base) bases.push(base);
    } while (cursor.accept(','));
  }
  const outer = p.postponed.length;
  const members = cursor.at('{') || bases.length > 0 ? p.names.within(() => parseMembers(p, 'record')) : undefined;
  const { position, isStuck } = cursor;
  for (const readBody of p.postponed.splice(outer)) {
    cursor.isStuck = false;
    cursor.nested(readBody);
  }
  Object.assign(cursor, { position, isStuck });
  return { kind: 'record', span: path?.span ?? start, keyword, path, bases, members, extent: cursor.extentFrom(start) };
}

function parseEnum(p: Parser): EnumDeclaration {
  const { cursor } = p;
  const { span: start } = cursor.take();
  const isScoped = (cursor.accept('class') ?? cursor.accept('struct')) !== undefined;
  const name = cursor.at('{') || cursor.at(':') ? undefined : cursor.expectName();
  if (name) p.names.declare(name.text, 'type');
  const underlying = cursor.accept(':') && cursor.nested(() => parseTypeName(p));
  let enumerators: NonNullable<EnumDeclaration['enumerators']>[number][] | undefined;
  if (cursor.accept('{')) {
    enumerators = [];
    while (!cursor.at('}')) {
      const enumerator = cursor.expectName();
      if (!enumerator) break;
      if (!isScoped) p.names.declare(enumerator.text, 'value');
      enumerators.push({ name: enumerator, value: cursor.accept('=') && cursor.nested(() => parseAssignment(p)) });
      if (!cursor.accept(',')) break;
    }
    cursor.expect('}');
  }
  const extent = cursor.extentFrom(start);
  return { kind: 'enum', span: name?.span ?? start, name, isScoped, underlying, enumerators, extent };
}

function parseBuffer(p: Parser): Declaration | undefined {
  const { cursor } = p;
  const { text, span } = cursor.take();
  const name = cursor.expectName(`the name of the ${text}`);
  if (!name) return undefined;
  const { registers = [], packOffset } = parseAnnotations(p);
  if (packOffset) cursor.reporter.error(packOffset.row.span, 'packoffset is only allowed within a constant buffer');
  const members = parseMembers(p, 'file');
  const extent = cursor.extentFrom(span);
  return { kind: 'buffer', span: name.span, isTextureBuffer: text === 'tbuffer', name, registers, members, extent };
}

function parseNamespace(p: Parser): Declaration | undefined {
  const { cursor } = p;
  const { span } = cursor.take();
  const path = cursor.at('{') ? undefined : parsePath(p, 'value');
  if (path && cursor.accept('=')) {
    const target = parsePath(p, 'value');
    cursor.expect(';');
    return target && { kind: 'using', span, path: target, isNamespace: true, alias: path.parts[0].name };
  }
  let members = p.names.within(() => parseMembers(p, 'file'));
  const extent = cursor.extentFrom(span);
  for (const name of path?.parts
    .slice(0, 2)
    .map((part) => part.name)
    .reverse() ?? [undefined]) {
    members = [{ kind: 'namespace', span: name?.span ?? span, name, members, extent }];
  }
  if (path && path.parts.length > 2) cursor.reporter.error(path.span, 'define each of these namespaces separately');
  return members[0];
}

function parseUsing(p: Parser, isTemplate: boolean): Declaration | undefined {
  const { cursor } = p;
  const { span } = cursor.take();
  if (cursor.atName() && cursor.peek().text === '=') {
    const name = cursor.take();
    cursor.take();
    const type = parseTypeName(p);
    p.names.declare(name.text, isTemplate ? 'typeTemplate' : 'type');
    cursor.expect(';');
    return { kind: 'alias', span: name.span, name, type };
  }
  const isNamespace = cursor.accept('namespace') !== undefined;
  cursor.accept('typename');
  const path = parsePath(p, 'value');
  cursor.expect(';');
  return path && { kind: 'using', span, path, isNamespace };
}

function parseAssertion(p: Parser): Declaration {
  const { cursor } = p;
  const { span } = cursor.take();
  cursor.expect('(');
  const condition = parseAssignment(p);
  const message = cursor.accept(',') && parseAssignment(p);
  cursor.expect(')');
  cursor.expect(';');
  return { kind: 'assertion', span, condition, message: message?.kind === 'literal' ? message.token.text : undefined };
}

function parseTemplateParameter(p: Parser): TemplateParameter {
  const { cursor } = p;
  if (cursor.at('template')) cursor.fail('templates as template parameters are not supported', cursor.token.span);
  const isType = (cursor.at('typename') || cursor.at('class')) && !['::', '<'].includes(cursor.peek(2).text);
  if (isType) cursor.take();
  const type = isType ? undefined : parseTypeName(p);
  if (cursor.at('...')) cursor.fail('variadic templates are not supported in HLSL', cursor.token.span);
  const name = cursor.atName() ? cursor.take() : undefined;
  if (name) p.names.declareParameter(name.text, isType ? 'type' : 'value');
  return { name, type, fallback: cursor.accept('=') && parseTemplateArgument(p) };
}

function parseTemplate(p: Parser, site: Site, attributes: readonly Attribute[]): Declaration | undefined {
  const { cursor } = p;
  const { span } = cursor.take();
  if (!p.hasTemplates) cursor.reporter.error(span, "'template' is a reserved keyword before HLSL 2021");
  return p.names.within(() => {
    if (!cursor.accept('<')) {
      const declaration = parseDeclaration(p, site, attributes, true);
      // The methods of a struct are checked where they are called.
      if (declaration?.kind !== 'function') return undefined;
      return { kind: 'template', span, parameters: [], declaration, isInstantiation: true };
    }
    const parameters: TemplateParameter[] = [];
    if (!cursor.at('>')) {
      do parameters.push(parseTemplateParameter(p));
      while (cursor.accept(','));
    }
    if (!cursor.acceptClosingAngle()) cursor.expect('>');
    const declaration = parseDeclaration(p, site, [...attributes, ...parseAttributes(p)], true);
    return declaration && { kind: 'template', span, parameters, declaration };
  });
}
