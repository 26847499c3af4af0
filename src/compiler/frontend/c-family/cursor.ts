// The parser's place in the tokens.
//
// After an error the cursor is stuck, and shows only the end of the input. Every rule then returns what it has so far,
// which the editor needs, and the nearest list of statements or declarations recovers.

import type { Span } from '../../support/diagnostics.ts';
import { LIMITS } from './limits.ts';
import { makeToken } from './preprocess/lexer.ts';
import type { Token } from './preprocess/lexer.ts';
import type { Preprocessed } from './preprocess/preprocessor.ts';
import type { Reporter } from './reporter.ts';

const CLOSERS: ReadonlyMap<string, string> = new Map(['()', '[]', '{}'].map(([open, close]) => [open, close]));

/** The words that cannot be names. */
export interface Vocabulary {
  readonly language: string;
  readonly keywords: ReadonlySet<string>;
  /** Kept from use, though they mean nothing. */
  readonly reserved: ReadonlySet<string>;
}

export class Cursor {
  readonly reporter: Reporter;
  position = 0;
  isStuck = false;
  /** How many errors have left it stuck. */
  failures = 0;
  /** The first `>` of the `>>` here has closed a template's arguments. */
  private isSplit = false;
  private depth = 0;
  /** Nothing more is read then. */
  private isTooDeep = false;
  private readonly tokens: readonly Token[];
  private readonly end: Token;
  private readonly vocabulary: Vocabulary;

  constructor({ tokens }: Preprocessed, vocabulary: Vocabulary, reporter: Reporter) {
    this.tokens = tokens;
    this.vocabulary = vocabulary;
    this.reporter = reporter;
    this.end = makeToken('end', '', tokens.at(-1)?.span ?? { line: 1, column: 1 });
  }

  get token(): Token {
    if (this.isStuck || this.position >= this.tokens.length) return this.end;
    const token = this.tokens[this.position];
    return this.isSplit ? { ...token, text: token.text.slice(1) } : token;
  }

  get previous(): Token {
    return this.tokens[this.position - 1] ?? this.end;
  }

  peek(ahead = 1): Token {
    return (!this.isStuck && this.tokens[this.position + ahead]) || this.end;
  }

  at(text: string): boolean {
    return this.token.text === text;
  }

  atEnd(): boolean {
    return this.token.kind === 'end';
  }

  atName(ahead = 0): boolean {
    const { kind, text } = this.peek(ahead);
    return kind === 'word' && !this.vocabulary.keywords.has(text) && !this.vocabulary.reserved.has(text);
  }

  take(): Token {
    const { token } = this;
    if (token !== this.end) {
      this.position++;
      this.isSplit = false;
    }
    return token;
  }

  accept(text: string): Token | undefined {
    return this.token.text === text ? this.take() : undefined;
  }

  acceptClosingAngle(): boolean {
    const { text } = this.token;
    if (text[0] !== '>') return false;
    if (text.length === 1 || this.isSplit) this.take();
    else this.isSplit = true;
    return true;
  }

  expect(text: string, context = ''): void {
    if (this.accept(text) || this.isStuck) return;
    const message = `expected '${text}'${context && ` ${context}`}`;
    const { span } = this.previous;
    const isLineOver = this.atEnd() || this.token.span.line !== span.line || this.token.span.file !== span.file;
    // What follows a line that lacks its semicolon is likely to be sound.
    if (text === ';' && (isLineOver || this.at('}'))) this.reporter.error(span, message);
    else this.fail(message, isLineOver ? span : undefined);
  }

  expectName(what = 'a name'): Token | undefined {
    if (this.atName()) return this.take();
    this.fail(`expected ${what}`);
    return undefined;
  }

  /** Without a span, the message is about the token here. */
  fail(message: string, span?: Span): void {
    if (this.isStuck) return;
    const { kind, text, span: here } = this.token;
    if (span) this.reporter.error(span, message);
    else if (this.vocabulary.reserved.has(text))
      this.reporter.error(here, `'${text}' is a reserved keyword in ${this.vocabulary.language}`);
    else if (kind === 'invalid') this.reporter.error(here, `unexpected character ${describeCharacter(text)}`);
    else this.reporter.error(here, `${message}, but found ${kind === 'end' ? 'the end of the file' : `'${text}'`}`);
    this.isStuck = true;
    this.failures++;
  }

  /** Goes back to where it was if `read` fails or yields nothing. */
  attempt<T>(read: () => T | undefined): T | undefined {
    const { position, isSplit, isStuck, failures } = this;
    const result = this.reporter.tentatively(read);
    if (result === undefined && !this.isTooDeep) Object.assign(this, { position, isSplit, isStuck, failures });
    return result;
  }

  /** `weight` is a share of `LIMITS.chain`. */
  nested<T>(read: () => T, weight = LIMITS.chain / LIMITS.nesting): T {
    this.depth += weight;
    if (this.depth > LIMITS.chain && !this.isStuck) {
      this.reporter.fatal(
        this.token.span,
        `the code is nested more than ${LIMITS.nesting} deep, or chained more than ${LIMITS.chain} long`,
      );
      this.position = this.tokens.length;
      this.isStuck = this.isTooDeep = true;
    }
    const result = read();
    this.depth -= weight;
    return result;
  }

  /** Moves past the bracket here and its partner. */
  skipBrackets(): void {
    const open = this.take();
    const close = CLOSERS.get(open.text);
    for (let depth = 1; depth > 0;) {
      if (this.atEnd()) return this.fail(`this '${open.text}' has no closing '${close}'`, open.span);
      const { text } = this.take();
      if (text === open.text) depth++;
      if (text === close) depth--;
    }
  }

  /** Moves past the rest of a statement or declaration that began at `start` and went wrong. */
  recover(start: number): void {
    this.isStuck = false;
    let depth = 0;
    for (let at = start; at < this.position; at++) {
      if (this.tokens[at].text === '{') depth++;
      if (this.tokens[at].text === '}') depth--;
    }
    while (!this.atEnd()) {
      if (this.at('}') && depth <= 0 && this.position > start) return;
      const { text } = this.take();
      if (text === '{') depth++;
      if (text === '}') depth--;
      if (depth <= 0 && (text === ';' || (text === '}' && !this.at(';')))) return;
    }
  }

  /** From a span up to the last token taken, as far as both are in one file. */
  extentFrom({ file, line, column, endColumn }: Span): Span {
    const last = this.previous.span;
    if (last.file !== file || last.line < line) return { file, line, column, endColumn };
    return { file, line, column, endLine: last.line > line ? last.line : undefined, endColumn: last.endColumn };
  }
}

function describeCharacter(text: string): string {
  const code = text.codePointAt(0) ?? 0;
  return code > 32 && code < 127 ? `'${text}'` : `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
}
