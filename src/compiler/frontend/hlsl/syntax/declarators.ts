// Reads what follows a declaration's type: the name, its dimensions, its annotations and its initialiser.

import type { Span } from '../../../support/diagnostics.ts';
import type { Token } from '../../c-family/preprocess/lexer.ts';
import { parseAssignment, parseAttributes, parseDimensions, parseInitialiser, parsePath } from './expressions.ts';
import { TYPE_KEYWORDS } from './keywords.ts';
import type { Annotations, Declarator, Expr, ParameterDeclaration, Path, RegisterAnnotation } from './nodes.ts';
import type { Parser } from './parser.ts';

export function parseDeclaredName(p: Parser): Path | undefined {
  const { cursor } = p;
  const { text, span } = cursor.token;
  if (text === '*' || text === '&' || text === '&&') {
    cursor.reporter.error(span, `${text === '*' ? 'pointers' : 'references'} are not supported in HLSL`);
    cursor.take();
  }
  if (TYPE_KEYWORDS.has(cursor.token.text)) cursor.fail('expected a name');
  return parsePath(p, 'value');
}

function parseRegister(p: Parser): RegisterAnnotation {
  const { cursor } = p;
  const { span } = cursor.take();
  let [profile, slot, space]: (Token | undefined)[] = [];
  let shift: Expr | undefined;
  cursor.expect('(');
  do {
    const word = cursor.expectName('a register, such as t0');
    if (!word) break;
    if (space) cursor.fail("expected ')' after the space", word.span);
    else if (word.text.startsWith('space')) space = word;
    else if (!slot && !profile && /^([vpcghd]s(_.*)?|lib_.*)$/.test(word.text)) profile = word;
    else if (slot) cursor.fail(`expected a space, such as space1, but found '${word.text}'`, word.span);
    else slot = word;
    if (cursor.accept('[')) {
      shift = parseAssignment(p);
      cursor.expect(']');
    }
  } while (cursor.accept(','));
  cursor.expect(')');
  return { span, profile, slot, shift, space };
}

/** A name after the colon is a semantic, unless it is the constant width of a bit-field. */
export function parseAnnotations(p: Parser, isField = false): Annotations {
  const { cursor } = p;
  const annotations: Annotations = {};
  while (cursor.accept(':')) {
    const { kind, text } = cursor.token;
    const next = cursor.peek().text;
    if (text === 'register') (annotations.registers ??= []).push(parseRegister(p));
    else if (cursor.accept('packoffset')) {
      cursor.expect('(');
      const row = cursor.expectName('a register, such as c0');
      if (row) annotations.packOffset = { row, component: cursor.accept('.') && cursor.expectName('x, y, z or w') };
      cursor.expect(')');
    } else if ((text === 'read' || text === 'write') && next === '(') {
      // Says which ray tracing stages use a payload's field.
      cursor.take();
      cursor.skipBrackets();
    } else if (kind === 'word' && (!isField || [';', ',', ':', '=', '<'].includes(next) || cursor.peek().startsLine)) {
      annotations.semantic = cursor.take();
    } else if (isField) annotations.bits = parseAssignment(p);
    else cursor.fail('expected a semantic, a register or a packoffset');
  }
  skipEffectAnnotations(p);
  return annotations;
}

/** The `<string name = "x";>` of the effects framework. */
function skipEffectAnnotations({ cursor }: Parser): void {
  const open = cursor.accept('<');
  if (!open) return;
  cursor.reporter.warning(open.span, 'effect annotations are ignored');
  while (!cursor.atEnd() && !(cursor.at('>') && [';', '<'].includes(cursor.previous.text))) cursor.take();
  cursor.expect('>');
}

function skipStateBlock({ cursor }: Parser): void {
  cursor.reporter.warning(cursor.token.span, 'effect state blocks are ignored');
  cursor.skipBrackets();
}

export function parseDeclarator(p: Parser, path: Path | undefined, fallback: Span, isField: boolean): Declarator {
  const { cursor } = p;
  const dimensions = parseDimensions(p);
  if (cursor.at('[')) parseAttributes(p);
  const annotations = parseAnnotations(p, isField);
  let initialiser: Expr | undefined;
  if (cursor.at('{')) skipStateBlock(p);
  else if (cursor.accept('=')) {
    if (cursor.at('sampler_state') && cursor.peek().text === '{') {
      cursor.take();
      skipStateBlock(p);
    } else initialiser = parseInitialiser(p);
  }
  return { path, span: path?.span ?? fallback, dimensions, initialiser, ...annotations };
}

export function parseParameters(p: Parser): ParameterDeclaration[] {
  const { cursor } = p;
  const parameters: ParameterDeclaration[] = [];
  cursor.expect('(');
  if (cursor.at('void') && cursor.peek().text === ')') cursor.take();
  if (cursor.accept(')')) return parameters;
  do {
    parseAttributes(p);
    if (cursor.at('...')) cursor.fail('variadic functions are not supported in HLSL', cursor.token.span);
    const specifier = p.specifier();
    const isNamed = ![',', ')', '[', ':', '='].includes(cursor.token.text);
    const path = isNamed ? parseDeclaredName(p) : undefined;
    if (path) p.names.declare(path.parts[0].name.text, 'value');
    parameters.push({ specifier, declarator: parseDeclarator(p, path, specifier.base.span, false) });
  } while (cursor.accept(','));
  cursor.expect(')');
  return parameters;
}
