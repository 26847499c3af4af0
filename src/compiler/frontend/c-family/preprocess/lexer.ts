// Splits a file into preprocessing tokens. It never fails, because `#if 0` may hide any text.

import type { Span } from '../../../support/diagnostics.ts';

export type TokenKind = 'word' | 'number' | 'string' | 'character' | 'punctuation' | 'invalid' | 'end';

export interface Token {
  readonly kind: TokenKind;
  readonly text: string;
  readonly span: Span;
  readonly startsLine: boolean;
  readonly followsSpace: boolean;
  /** The name of a macro, met within that macro's own expansion. It is never expanded. */
  readonly isInert: boolean;
}

export interface LexedFile {
  readonly tokens: readonly Token[];
  /** The index of each `#` that starts a line. */
  readonly directives: readonly number[];
  readonly unclosedComment: Span | undefined;
}

const [TAB, LINE_FEED, RETURN, SPACE, QUOTE, HASH, APOSTROPHE, STAR, PLUS, MINUS, DOT, SLASH, BACKSLASH] = Array.from(
  '\t\n\r "#\'*+-./\\',
  (character) => character.charCodeAt(0),
);
const BYTE_ORDER_MARK = 0xfeff;
const NO_BREAK_SPACE = 0xa0;
/** Editors of the DOS era end a file with it. */
const CONTROL_Z = 0x1a;

const SINGLES = new Set('{}[]()<>;:,.?~!+-*/%^&|=#');
const DOUBLES = new Set(':: ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ## ->'.split(' '));
const TRIPLES = new Set(['<<=', '>>=', '...']);
const SECOND_CHARACTERS = new Set(Array.from(':+-<>=&|#.', (character) => character.charCodeAt(0)));

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function isWordStart(code: number): boolean {
  if (code < 128) return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || code === 36;
  return /\p{L}/u.test(String.fromCharCode(code));
}

function isSpace(code: number): boolean {
  if (code <= SPACE) return code === SPACE || code === TAB || code === 11 || code === 12 || code === CONTROL_Z;
  return code === BYTE_ORDER_MARK || code === NO_BREAK_SPACE;
}

function lineBreakLength(text: string, at: number): number {
  const code = text.charCodeAt(at);
  if (code === RETURN) return text.charCodeAt(at + 1) === LINE_FEED ? 2 : 1;
  return code === LINE_FEED ? 1 : 0;
}

/** Of a backslash that joins two lines, with the line break. Spaces may stand between them. */
function spliceLength(text: string, at: number): number {
  if (text.charCodeAt(at) !== BACKSLASH) return 0;
  let end = at + 1;
  while (text.charCodeAt(end) === SPACE || text.charCodeAt(end) === TAB) end++;
  const lineBreak = lineBreakLength(text, end);
  return lineBreak && end + lineBreak - at;
}

function kindAt(text: string, at: number): TokenKind {
  const code = text.charCodeAt(at);
  if (isWordStart(code)) return 'word';
  if (isDigit(code) || (code === DOT && isDigit(text.charCodeAt(at + 1)))) return 'number';
  if (code === QUOTE) return 'string';
  if (code === APOSTROPHE) return 'character';
  return SINGLES.has(text[at]) ? 'punctuation' : 'invalid';
}

/** Unlike in C, a number ends before a swizzle, as in `1.xxx` and `0.5.rr`. */
function numberEnd(text: string, start: number): number {
  const isHex = text[start + 1] === 'x' || text[start + 1] === 'X';
  let hasDot = false;
  for (let at = start; ; at++) {
    const code = text.charCodeAt(at);
    if (code === DOT) {
      if (hasDot || text[at + 1] === 'x' || text[at + 1] === 'r') return at;
      hasDot = true;
    } else if (code === PLUS || code === MINUS) {
      if (!(isHex ? 'pP' : 'eE').includes(text[at - 1])) return at;
    } else if (code === HASH) {
      if (!text.startsWith('.#INF', at - 1)) return at;
    } else if (at >= text.length || !(isDigit(code) || isWordStart(code))) return at;
  }
}

/** Without a closing quote, the token runs to the end of its line. */
function quotedEnd(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && !lineBreakLength(text, at) && !spliceLength(text, at)) {
    if (text[at] === text[start]) return at + 1;
    at += text.charCodeAt(at) === BACKSLASH ? 2 : 1;
  }
  return Math.min(at, text.length);
}

function tokenEnd(text: string, start: number, kind: TokenKind): number {
  if (kind === 'word') {
    let at = start + 1;
    while (at < text.length && (isWordStart(text.charCodeAt(at)) || isDigit(text.charCodeAt(at)))) at++;
    return at;
  }
  if (kind === 'number') return numberEnd(text, start);
  if (kind === 'string' || kind === 'character') return quotedEnd(text, start);
  if (kind === 'invalid') return start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
  if (!SECOND_CHARACTERS.has(text.charCodeAt(start + 1))) return start + 1;
  if (start + 3 <= text.length && TRIPLES.has(text.slice(start, start + 3))) return start + 3;
  return start + (DOUBLES.has(text.slice(start, start + 2)) ? 2 : 1);
}

/** The kind of the one token that `text` is, if it is one. */
export function kindOfToken(text: string): TokenKind | undefined {
  const kind = kindAt(text, 0);
  return tokenEnd(text, 0, kind) === text.length ? kind : undefined;
}

/** How far a token that is continued on the next line is followed there. */
const CONTINUATION_REACH = 1024;

export function lex(text: string, file: string | undefined): LexedFile {
  const tokens: Token[] = [];
  const directives: number[] = [];
  let unclosedComment: Span | undefined;
  let at = text.charCodeAt(0) === BYTE_ORDER_MARK ? 1 : 0;
  let [line, lineStart, startsLine, followsSpace] = [1, at, true, false];

  const passLineEnd = (length: number): void => {
    line++;
    lineStart = at += length;
  };
  const spanAt = (start: number, end: number): Span => {
    const [column, endColumn] = [start - lineStart + 1, end - lineStart + 1];
    return file === undefined ? { line, column, endColumn } : { file, line, column, endColumn };
  };
  const skipLineComment = (): void => {
    while (at < text.length) {
      const code = text.charCodeAt(at);
      if (code === LINE_FEED || code === RETURN) return;
      if (code === BACKSLASH && spliceLength(text, at)) passLineEnd(spliceLength(text, at));
      else at++;
    }
  };
  const skipBlockComment = (): void => {
    const close = text.indexOf('*/', at + 2);
    if (close < 0) unclosedComment = spanAt(at, at + 2);
    const end = close < 0 ? text.length : close + 2;
    while (at < end) {
      const lineBreak = lineBreakLength(text, at);
      if (lineBreak) passLineEnd(lineBreak);
      else at++;
    }
  };
  const readToken = (): void => {
    const kind = kindAt(text, at);
    const end = tokenEnd(text, at, kind);
    const span = spanAt(at, end);
    let spelling = text.slice(at, end);
    at = end;
    for (let splice = spliceLength(text, at); splice && spelling.length < 64 * CONTINUATION_REACH;) {
      const joined = spelling + text.slice(at + splice, at + splice + CONTINUATION_REACH);
      const more = tokenEnd(joined, 0, kind) - spelling.length;
      if (more <= 0) break;
      passLineEnd(splice);
      spelling = joined.slice(0, spelling.length + more);
      at += more;
      splice = spliceLength(text, at);
    }
    if (startsLine && spelling === '#') directives.push(tokens.length);
    tokens.push({ kind, text: spelling, span, startsLine, followsSpace, isInert: false });
    startsLine = followsSpace = false;
  };

  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (isSpace(code)) {
      at++;
      followsSpace = true;
    } else if (code === LINE_FEED || code === RETURN) {
      passLineEnd(lineBreakLength(text, at));
      startsLine = followsSpace = true;
    } else if (code === SLASH && text.charCodeAt(at + 1) === SLASH) {
      skipLineComment();
    } else if (code === SLASH && text.charCodeAt(at + 1) === STAR) {
      skipBlockComment();
      followsSpace = true;
    } else if (code === BACKSLASH && spliceLength(text, at)) {
      passLineEnd(spliceLength(text, at));
    } else readToken();
  }
  return { tokens, directives, unclosedComment };
}

export function makeToken(kind: TokenKind, text: string, span: Span, followsSpace = false): Token {
  return { kind, text, span, startsLine: false, followsSpace, isInert: false };
}

/** With one space wherever the source has any. */
export function spell(tokens: readonly Token[]): string {
  return tokens.map(({ text, followsSpace }, index) => (followsSpace && index > 0 ? ` ${text}` : text)).join('');
}
