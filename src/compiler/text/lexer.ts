import type { Span } from '../support/diagnostics.ts';
import { isDigit, isNameCharacter, unescapeBytes } from './escapes.ts';

type Punctuation = '=' | ',' | '*' | '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>' | '!' | '|' | ':' | '...';

export type TokenKind =
  | Punctuation
  | 'word' // keywords, type names and enumerators
  | 'local' // %name
  | 'local-number' // %7
  | 'global' // @name
  | 'global-number' // @7
  | 'label' // name:
  | 'label-number' // 7:
  | 'comdat' // $name
  | 'metadata-name' // !name
  | 'metadata-number' // !7
  | 'attribute-group' // #7
  | 'record' // #dbg_value
  | 'summary' // ^7
  | 'string'
  | 'integer'
  | 'float'
  | 'unclosed-string'
  | 'stray' // a character that starts no token
  | 'end';

/** Where a token begins, so that the lexer can return to it. */
export interface Mark {
  readonly offset: number;
  readonly line: number;
  readonly lineOffset: number;
  readonly previousEnd: number;
  readonly previousLine: number;
  readonly previousLineOffset: number;
}

const code = (character: string): number => character.charCodeAt(0);
const NEWLINE = code('\n');
const SPACE = code(' ');
const QUOTE = code('"');
const COLON = code(':');
const SEMICOLON = code(';');
const SLASH = code('/');
const STAR = code('*');
const BACKSLASH = code('\\');
const MINUS = code('-');
const PLUS = code('+');

const PUNCTUATION = Array.from({ length: 128 }, (_, at): TokenKind => {
  const character = String.fromCharCode(at);
  return '=,*()[]{}<>|:'.includes(character) ? (character as Punctuation) : 'stray';
});
const FLOAT = new RegExp(
  [
    /[-+]?0x[\dA-Fa-f]+\.[\dA-Fa-f]*[pP][-+]?\d+/,
    /0x[KLMHR]?[\dA-Fa-f]+/,
    /[-+]?\d+\.\d*(?:[eE][-+]?\d+)?/,
    /[-+](?:(?:inf|qnan)\b|s?nan\(0x[\dA-Fa-f]+\))/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'y',
);
const FLOAT_BITS = /^f0x[\dA-Fa-f]+$/;
const LABEL_COMMENT = '; <label>:';

/**
 * Reads LLVM IR one token at a time. The current token lives in the lexer's own fields, so nothing is allocated
 * but its text. The lexer never fails: what it cannot read becomes a token that no rule accepts.
 */
export class Lexer {
  readonly source: string;
  kind: TokenKind = 'end';
  /** The token without its sigil, quotes or colon, and with escapes resolved to bytes. Not set for punctuation. */
  text = '';
  start = 0;
  end = 0;
  line = 1;
  /** The latest `; <label>:7` comment, which is all that LLVM 3.7 prints for an unnamed block. */
  labelComment: { readonly number: number; readonly span: Span } | undefined;

  private lineOffset = 0;
  /** A string may hold line breaks. They are counted when the next token is read. */
  private spansLines = false;
  /** The last run of name characters that was scanned. One such as `1-1-1` holds many tokens, and is scanned once. */
  private runStart = 0;
  private runEnd = 0;
  private previousEnd = 0;
  private previousLine = 1;
  private previousLineOffset = 0;

  constructor(source: string) {
    this.source = source;
    this.next();
  }

  /** Whether no other token precedes this one on its line. */
  get startsLine(): boolean {
    return this.line !== this.previousLine || this.previousEnd === 0;
  }

  get column(): number {
    return this.start - this.lineOffset + 1;
  }

  /** The token as it stands in the source. */
  get spelling(): string {
    return this.source.slice(this.start, this.end);
  }

  span(): Span {
    const column = this.column;
    return { line: this.line, column, endColumn: column + (this.spansLines ? 1 : this.end - this.start) };
  }

  /** The place just after the previous token, where something that is missing belongs. */
  spanAfterPrevious(): Span {
    return { line: this.previousLine, column: this.previousEnd - this.previousLineOffset + 1 };
  }

  /** From the given place to the end of the previous token, if that is on the same line. */
  spanFrom(line: number, column: number): Span {
    const endColumn = line === this.previousLine ? this.previousEnd - this.previousLineOffset + 1 : undefined;
    return { line, column, endColumn };
  }

  /** The source from an earlier token's `start` to the end of the previous token. */
  sourceFrom(start: number): string {
    return this.source.slice(start, this.previousEnd);
  }

  mark(): Mark {
    const { start: offset, line, lineOffset, previousEnd, previousLine, previousLineOffset } = this;
    return { offset, line, lineOffset, previousEnd, previousLine, previousLineOffset };
  }

  rewind(mark: Mark): void {
    this.end = mark.offset;
    this.line = mark.line;
    this.lineOffset = mark.lineOffset;
    this.spansLines = false;
    this.next();
    this.previousEnd = mark.previousEnd;
    this.previousLine = mark.previousLine;
    this.previousLineOffset = mark.previousLineOffset;
  }

  /** Goes on at the first token from `offset`, which must not lie inside a string or a comment. */
  skipTo(offset: number): void {
    if (offset <= this.start) return;
    this.countLines(this.start, offset);
    this.spansLines = false;
    this.end = offset;
    this.next();
  }

  next(): void {
    if (this.spansLines) this.countLines(this.start, this.end);
    this.spansLines = false;
    this.previousEnd = this.end;
    this.previousLine = this.line;
    this.previousLineOffset = this.lineOffset;
    const at = this.skipBlanks(this.end);
    this.start = at;
    if (at >= this.source.length) return this.finish('end', at);

    const character = this.source.charCodeAt(at);
    switch (character) {
      case 0x25: // %
        return this.readName('local', 'local-number');
      case 0x40: // @
        return this.readName('global', 'global-number');
      case 0x23: // #
        return this.readName('record', 'attribute-group');
      case 0x5e: // ^
        return this.readName('stray', 'summary');
      case 0x21: // !
        return this.readMetadata();
      case QUOTE:
        return this.readStringOrLabel();
      case SLASH:
        // A comment that was closed would have been skipped.
        return this.finish('stray', this.source.startsWith('/*', at) ? this.source.length : at + 1);
      default:
        if (isNameCharacter(character) || character === PLUS) return this.readBare(character);
        return this.finish(character < 128 ? PUNCTUATION[character] : 'stray', at + 1);
    }
  }

  private finish(kind: TokenKind, end: number): void {
    this.kind = kind;
    this.end = end;
  }

  private skipBlanks(from: number): number {
    const source = this.source;
    let at = from;
    while (at < source.length) {
      const character = source.charCodeAt(at);
      if (character === NEWLINE) {
        this.line++;
        this.lineOffset = ++at;
      } else if (character <= SPACE) at++;
      else if (character === SEMICOLON) at = this.skipLineComment(at);
      else if (character === SLASH && source.charCodeAt(at + 1) === STAR) {
        const close = source.indexOf('*/', at + 2);
        if (close < 0) break;
        this.countLines(at, close);
        at = close + 2;
      } else break;
    }
    return at;
  }

  private skipLineComment(at: number): number {
    if (this.source.startsWith(LABEL_COMMENT, at)) {
      const column = at - this.lineOffset + 1;
      const digits = at + LABEL_COMMENT.length;
      const end = this.skipDigits(digits);
      const span = { line: this.line, column, endColumn: column + end - at };
      this.labelComment = { number: Number(this.source.slice(digits, end)), span };
    }
    const end = this.source.indexOf('\n', at);
    return end < 0 ? this.source.length : end;
  }

  private countLines(from: number, to: number): void {
    const text = this.source.slice(from, to);
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
      this.line++;
      this.lineOffset = from + at + 1;
    }
  }

  private skipName(from: number): number {
    const source = this.source;
    let at = from;
    while (at < source.length && isNameCharacter(source.charCodeAt(at))) at++;
    return at;
  }

  private skipDigits(from: number): number {
    const source = this.source;
    let at = from;
    while (at < source.length && isDigit(source.charCodeAt(at))) at++;
    return at;
  }

  /** A sigil and then a number, a bare name or a quoted one. */
  private readName(named: TokenKind, numbered: TokenKind): void {
    const from = this.start + 1;
    const first = this.source.charCodeAt(from);
    if (first === QUOTE) return this.readQuoted(named, from);
    const isNumber = isDigit(first);
    const end = isNumber ? this.skipDigits(from) : this.skipName(from);
    this.text = this.source.slice(from, end);
    this.finish(end === from ? 'stray' : isNumber ? numbered : named, end);
  }

  private readQuoted(kind: TokenKind, quote: number): void {
    const close = this.source.indexOf('"', quote + 1);
    if (close < 0) return this.finish('unclosed-string', quote + 1);
    const written = this.source.slice(quote + 1, close);
    this.spansLines = written.includes('\n');
    this.text = unescapeBytes(written);
    this.finish(kind, close + 1);
  }

  private readStringOrLabel(): void {
    this.readQuoted('string', this.start);
    if (this.kind === 'string' && this.source.charCodeAt(this.end) === COLON) this.finish('label', this.end + 1);
  }

  private readMetadata(): void {
    const source = this.source;
    const from = this.start + 1;
    if (isDigit(source.charCodeAt(from))) return this.readName('stray', 'metadata-number');
    let end = this.skipName(from);
    while (source.charCodeAt(end) === BACKSLASH) end = this.skipName(end + 1);
    if (end === from) return this.finish('!', from);
    this.text = unescapeBytes(source.slice(from, end));
    this.finish('metadata-name', end);
  }

  /** A token with no sigil to tell its kind: a label, a number, a keyword, `...` or a comdat. */
  private readBare(first: number): void {
    const { source, start } = this;
    if (start < this.runStart || start >= this.runEnd) {
      this.runStart = start;
      this.runEnd = this.skipName(start);
    }
    const end = this.runEnd;
    if (end > start && source.charCodeAt(end) === COLON) {
      this.text = source.slice(start, end);
      return this.finish(this.skipDigits(start) === end ? 'label-number' : 'label', end + 1);
    }
    if (isDigit(first) || first === MINUS || first === PLUS) return this.readNumber(isDigit(first) ? start : start + 1);
    if (first === 0x24) return this.readName('comdat', 'stray'); // $
    if (first === 0x2e && source.startsWith('...', start)) return this.finish('...', start + 3); // .
    this.text = source.slice(start, end);
    this.finish(first === 0x66 && FLOAT_BITS.test(this.text) ? 'float' : 'word', end); // f
  }

  private readNumber(digits: number): void {
    const { source, start } = this;
    let end = this.skipDigits(digits);
    let kind: TokenKind = end > digits ? 'integer' : 'stray';
    if (isNameCharacter(source.charCodeAt(end))) {
      FLOAT.lastIndex = start;
      if (FLOAT.test(source)) [kind, end] = ['float', FLOAT.lastIndex];
    }
    this.text = source.slice(start, end);
    this.finish(kind, end);
  }
}
