// Statements, and the file as a whole.

import { Cursor } from '../../c-family/cursor.ts';
import type { Preprocessed } from '../../c-family/preprocess/preprocessor.ts';
import type { Reporter } from '../../c-family/reporter.ts';
import { atDeclaration, parseDeclaration } from './declarations.ts';
import { parseExpression } from './expressions.ts';
import { VOCABULARY } from './keywords.ts';
import type { Block, Declaration, Expr, LoopStmt, Stmt, Variables } from './nodes.ts';

/** Yields each declaration as it is read, so that errors of syntax and of meaning come in the order of the source. */
export function* parse(source: Preprocessed, reporter: Reporter): Generator<Declaration> {
  const cursor = new Cursor(source, VOCABULARY, reporter);
  while (!cursor.atEnd()) {
    const start = cursor.position;
    if (cursor.accept(';')) continue;
    let declaration = parseDeclaration(cursor);
    parseHints(cursor);
    if (declaration?.kind === 'function' && cursor.at('{')) declaration = { ...declaration, body: parseBlock(cursor) };
    else cursor.expect(';', 'after the declaration');
    if (cursor.isStuck) cursor.recover(start);
    if (declaration) yield declaration;
  }
}

/** The names in `[[…]]`. */
function parseHints(cursor: Cursor): string[] {
  const hints: string[] = [];
  while (cursor.at('[') && cursor.peek().text === '[') {
    cursor.take();
    cursor.take();
    do {
      hints.push(cursor.expectName('an attribute')?.text ?? '');
      if (cursor.at('(')) cursor.skipBrackets();
    } while (cursor.accept(','));
    cursor.expect(']');
    cursor.expect(']');
  }
  return hints;
}

function parseBlock(cursor: Cursor): Block {
  const { span } = cursor.token;
  const statements: Stmt[] = [];
  cursor.expect('{');
  while (!cursor.atEnd() && !cursor.at('}')) {
    const start = cursor.position;
    statements.push(parseStatement(cursor));
    if (cursor.isStuck) cursor.recover(start);
  }
  if (!cursor.accept('}')) cursor.fail("this '{' has no closing '}'", span);
  return { kind: 'block', span: cursor.extentFrom(span), statements };
}

function parseStatement(cursor: Cursor): Stmt {
  return cursor.nested((): Stmt => {
    const hints = parseHints(cursor);
    const { text, span } = cursor.token;
    if (text === '{') return parseBlock(cursor);
    if (text === 'for' || text === 'while' || text === 'do') return parseLoop(cursor, text, hints);
    if (cursor.accept('if')) {
      const [condition, ifTrue] = [parseInBrackets(cursor), parseStatement(cursor)];
      return { kind: 'if', span, condition, ifTrue, ifFalse: cursor.accept('else') && parseStatement(cursor), hints };
    }
    if (cursor.accept('switch'))
      return { kind: 'switch', span, selector: parseInBrackets(cursor), body: parseBlock(cursor) };
    if (cursor.accept('case') ?? cursor.accept('default')) {
      const value = text === 'case' ? parseExpression(cursor) : undefined;
      cursor.expect(':');
      return { kind: 'case', span, value };
    }
    const statement = parseSimple(cursor);
    cursor.expect(';');
    return statement;
  });
}

/** One that a semicolon ends. */
function parseSimple(cursor: Cursor): Stmt {
  const { text, span } = cursor.token;
  const empty: Stmt = { kind: 'block', span, statements: [] };
  if (text === ';') return empty;
  if (cursor.accept('return'))
    return { kind: 'return', span, value: cursor.at(';') ? undefined : parseExpression(cursor) };
  const isDiscard =
    text === 'discard' || (['demote', 'terminateInvocation'].includes(text) && cursor.peek().text === ';');
  if (isDiscard || text === 'break' || text === 'continue') {
    cursor.take();
    return { kind: text === 'break' || text === 'continue' ? text : 'discard', span };
  }
  if (!atDeclaration(cursor)) return { kind: 'expression', span, expression: parseExpression(cursor) };
  const declaration = parseDeclaration(cursor);
  return declaration ? { kind: 'declaration', span, declaration } : empty;
}

function parseInBrackets(cursor: Cursor): Expr {
  cursor.expect('(');
  const expression = parseExpression(cursor);
  cursor.expect(')');
  return expression;
}

function parseCondition(cursor: Cursor): Expr | Variables {
  const { span } = cursor.token;
  if (!atDeclaration(cursor)) return parseExpression(cursor);
  const declaration = parseDeclaration(cursor);
  if (
    declaration?.kind === 'variables' &&
    declaration.declarators.length === 1 &&
    declaration.declarators[0].initialiser
  )
    return declaration;
  cursor.fail('a condition may declare only one variable, with an initialiser', span);
  return { kind: 'missing', span };
}

function parseLoop(cursor: Cursor, form: LoopStmt['form'], hints: readonly string[]): LoopStmt {
  const { span } = cursor.take();
  const loop = { kind: 'loop', span, form, hints } as const;
  if (form === 'do') {
    const body = parseStatement(cursor);
    cursor.expect('while');
    const condition = parseInBrackets(cursor);
    cursor.expect(';');
    return { ...loop, body, condition, extent: cursor.extentFrom(span) };
  }
  cursor.expect('(');
  const head = form === 'for' ? parseClauses(cursor) : { condition: parseCondition(cursor) };
  cursor.expect(')');
  return { ...loop, ...head, body: parseStatement(cursor), extent: cursor.extentFrom(span) };
}

function parseClauses(cursor: Cursor): Pick<LoopStmt, 'start' | 'condition' | 'step'> {
  const start = parseSimple(cursor);
  cursor.expect(';');
  const condition = cursor.at(';') ? undefined : parseCondition(cursor);
  cursor.expect(';');
  return { start, condition, step: cursor.at(')') ? undefined : parseExpression(cursor) };
}
