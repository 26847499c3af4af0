// Reads three-address code, a line at a time.

import { InputError, type Diagnostic } from '../../../support/diagnostics.ts';
import { linesOf, spanning, TokenCursor, tokensOf, type Token } from '../tokens.ts';
import {
  integerOf,
  NO_CALLS,
  number,
  OPERATORS,
  parseExpression,
  parsePlace,
  RESERVED,
  type Cursor,
  type Kind,
} from './expressions.ts';
import type { Action, Expression, Name, Statement } from './syntax.ts';

export interface ThreeAddressCode {
  readonly statements: readonly Statement[];
  readonly diagnostics: readonly Diagnostic[];
}

const MAX_STATEMENTS = 5000;
/** Expressions are walked by recursion. */
const MAX_TOKENS_ON_LINE = 200;

const WORD = /[\p{L}_][\p{L}\p{N}\p{M}_'′]*/u;
const TOKEN = new RegExp(
  [
    /(?<comment>(?:#|\/\/|^\s*;).*)/,
    { source: `(?<word>\\.?${WORD.source})` },
    /(?<fraction>\d+\.\d+)/,
    /(?<number>0[xX][\da-fA-F]+|\d+)/,
    /(?<sign>:=|[<>=!]=|<>|<<|>>|&&|\|\||\S)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

const GOTO = ['goto', 'jump', 'jmp'];
const IF_TRUE = ['if', 'iftrue', 'if_true', 'ifnz'];
const IF_FALSE = ['iffalse', 'if_false', 'ifz', 'ifnot', 'unless'];
const STOP = ['halt', 'stop', 'exit', 'end'];
const NO_INPUT = 'a sketch reads no input: a variable that is never set is an argument';
const NO_OUTPUT = "a sketch prints nothing: use 'return', or store into an array";
const REFUSED = new Map(
  Object.entries({
    param: NO_CALLS,
    call: NO_CALLS,
    read: NO_INPUT,
    input: NO_INPUT,
    print: NO_OUTPUT,
    write: NO_OUTPUT,
  }),
);

export function isValidName(name: string): boolean {
  return WORD.exec(name)?.[0] === name && !RESERVED.has(name.toLowerCase());
}

/** A line with an error is left out but for its labels, so that the others are still checked. */
export function parseThreeAddress(text: string): ThreeAddressCode {
  const statements: Statement[] = [];
  const diagnostics: Diagnostic[] = [];
  let labels: Name[] = [];
  for (const [at, line] of linesOf(withoutBlockComments(text)).entries()) {
    const tokens = tokensOf<Kind>(line, at + 1, TOKEN);
    const cursor = new TokenCursor(tokens);
    try {
      if (tokens.length > MAX_TOKENS_ON_LINE)
        throw new InputError(`a line may have at most ${MAX_TOKENS_ON_LINE} words and signs`, tokens[0].span);
      while (cursor.peek()) {
        parseLabels(cursor, labels);
        const first = cursor.peek();
        if (first && first.text !== ';') {
          const action = parseAction(cursor, diagnostics);
          statements.push({ labels, action, span: spanning(first.span, cursor.previous.span) });
          labels = [];
        }
        if (cursor.peek() && !cursor.acceptText(';')) cursor.expected('the end of the statement');
        if (!startsStatement(cursor)) break;
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      diagnostics.push(error.diagnostic);
    }
    if (statements.length > MAX_STATEMENTS) {
      const message = `a sketch may have at most ${MAX_STATEMENTS} statements`;
      return { statements: [], diagnostics: [{ severity: 'error', message, span: { line: at + 1, column: 1 } }] };
    }
  }
  if (labels.length > 0) statements.push({ labels, action: { kind: 'nothing' }, span: labels[0].span });
  return { statements, diagnostics };
}

function withoutBlockComments(text: string): string {
  return text.replace(/(?:#|\/\/).*|\/\*[^]*?(?:\*\/|$)/g, (comment) => comment.replace(/./g, ' '));
}

/** After `;` comes another statement, or else a comment. Two words in a row, or one alone, are prose. */
function startsStatement(cursor: Cursor): boolean {
  const [first, second] = [cursor.peek(), cursor.peek(1)];
  if (!first) return false;
  const word = first.text.toLowerCase();
  if ([...GOTO, ...IF_TRUE, ...IF_FALSE, 'return'].includes(word) || REFUSED.has(word)) return true;
  return second ? second.kind === 'sign' && !',.'.includes(second.text) : STOP.includes(word);
}

/** `L:`, and a statement's number as `(3)`, `3)`, `3.`, `3:` or just `3`. */
function parseLabels(cursor: Cursor, labels: Name[]): void {
  for (;;) {
    if (cursor.peek()?.text.toLowerCase() === 'label' && cursor.peek(1)?.kind === 'word') {
      cursor.next();
      labels.push(parseTarget(cursor));
    } else if (cursor.peek()?.kind === 'word' && cursor.peek(1)?.text === ':') labels.push(parseTarget(cursor));
    else if (cursor.peek()?.text === '(' && cursor.peek(1)?.kind === 'number') labels.push(parseTarget(cursor));
    else if (cursor.peek()?.kind === 'number') {
      labels.push(parseTarget(cursor));
      cursor.acceptText(')', '.');
    } else return;
    cursor.acceptText(':');
  }
}

function parseTarget(cursor: Cursor): Name {
  const isBracketed = cursor.acceptText('(');
  const { kind, text, span } = cursor.accept('word') ?? cursor.accept('number') ?? cursor.expected('a label');
  if (isBracketed && !cursor.acceptText(')')) cursor.expected("')'");
  return { name: kind === 'number' ? String(Number(text)) : text, span };
}

function acceptGoto(cursor: Cursor): boolean {
  if (cursor.peek()?.text.toLowerCase() !== 'go' || cursor.peek(1)?.text.toLowerCase() !== 'to')
    return cursor.acceptText(...GOTO) !== undefined;
  cursor.next();
  cursor.next();
  return true;
}

function parseAction(cursor: Cursor, notes: Diagnostic[]): Action {
  // Few words are reserved: `end = 3` sets a variable.
  if (['=', ':=', '←', '['].includes(cursor.peek(1)?.text ?? '')) return parseAssignment(cursor, notes);
  const ends = (): boolean => (cursor.peek()?.text ?? ';') === ';';
  if (acceptGoto(cursor)) return { kind: 'goto', target: parseTarget(cursor) };
  if (cursor.acceptText(...IF_TRUE, ...IF_FALSE)) return parseBranch(cursor);
  if (cursor.acceptText('return', 'ret'))
    return { kind: 'return', value: ends() ? undefined : parseExpression(cursor) };
  if ((cursor.peek(1)?.text ?? ';') === ';') {
    if (cursor.acceptText(...STOP)) return { kind: 'return' };
    if (cursor.acceptText('nop', 'noop', 'skip')) return { kind: 'nothing' };
  }
  const refusal = REFUSED.get(cursor.peek()?.text.toLowerCase() ?? '');
  if (refusal) throw new InputError(refusal, cursor.next().span);
  return parseAssignment(cursor, notes);
}

function parseBranch(cursor: Cursor): Action {
  const isTurned = IF_FALSE.includes(cursor.previous.text.toLowerCase());
  const condition = parseExpression(cursor);
  cursor.acceptText('then');
  if (!acceptGoto(cursor)) cursor.expected("'goto'");
  const taken = parseTarget(cursor);
  let otherwise: Name | undefined;
  if (cursor.acceptText('else')) {
    acceptGoto(cursor);
    otherwise = parseTarget(cursor);
  }
  const [ifTrue, ifFalse] = isTurned ? [otherwise, taken] : [taken, otherwise];
  return { kind: 'branch', condition, ifTrue, ifFalse };
}

function parseAssignment(cursor: Cursor, notes: Diagnostic[]): Action {
  const place = parsePlace(cursor, 'a statement');
  const signs = `${cursor.peek()?.text}${cursor.peek(1)?.text}`;
  const operator = OPERATORS.get(cursor.peek()?.text ?? '')?.operator;
  const isStep = signs === '++' || signs === '--';
  if (signs === '<-' || isStep || (operator?.kind === 'arithmetic' && signs.endsWith('='))) {
    cursor.next();
    cursor.next();
    const right = isStep ? number(1n) : parseExpression(cursor);
    const value: Expression = operator && signs !== '<-' ? { kind: 'binary', operator, left: place, right } : right;
    return { kind: 'assign', place, value };
  }
  if (!cursor.acceptText('=', ':=', '←')) cursor.expected("'='");
  return { kind: 'assign', place, value: parseWholeFraction(cursor, notes) ?? parseExpression(cursor) };
}

/** Books fill arrays with `0.0` and `1.0`. In arithmetic, an integer in its place would change the result. */
function parseWholeFraction(cursor: Cursor, notes: Diagnostic[]): Expression | undefined {
  if (!/^\d+\.0+$/.test(cursor.peek()?.text ?? '') || (cursor.peek(1)?.text ?? ';') !== ';') return undefined;
  const token: Token = cursor.next();
  const value = integerOf(token);
  const message = `every value in a sketch is a 32-bit integer, so this is ${value}`;
  notes.push({ severity: 'warning', message, span: token.span });
  return number(value);
}
