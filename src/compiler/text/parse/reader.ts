import { InputError, type Diagnostic, type Span } from '../../support/diagnostics.ts';
import { didYouMean } from '../../support/nearest.ts';
import { spellName } from '../escapes.ts';
import { Lexer, type TokenKind } from '../lexer.ts';

export const MAX_NESTING = 256;
const MAX_ERRORS = 50;
const MAX_QUOTED_LENGTH = 40;

/** What a table of names is keyed by: the bytes of a name, or the number of an unnamed value. */
export type Key = string | number;

export function spellKey(sigil: string, key: Key): string {
  return sigil + (typeof key === 'number' ? key : spellName(key));
}

/** `; did you mean …?` for a key. IR is full of similar names, so only a slip of the hand counts. */
export function suggestKey(sigil: string, written: Key, candidates: Iterable<Key>): string {
  if (typeof written === 'number' || written.length < 3 || written.length > MAX_QUOTED_LENGTH) return '';
  const names = [...candidates].filter((name): name is string => typeof name === 'string' && name !== written);
  return didYouMean(written, names, { spell: (name) => spellKey(sigil, name), mostEdits: written.length > 3 ? 2 : 1 });
}

/** Out of place, such a word is a mistake and not newer syntax. */
const COMMON_TYPE = /^(?:i\d+|ptr|half|float|double|void|label)$/;

/** The lexer, with the steps that every grammar rule takes and the errors found so far. */
export class Reader extends Lexer {
  readonly diagnostics: Diagnostic[] = [];
  /** Where the instruction or top-level entity being read began. */
  statementStart = 0;
  private errorCount = 0;
  readonly unfamiliarLines = new Set<number>();
  private nesting = 0;

  /** A method rather than a comparison, which TypeScript would assume to hold after the lexer has moved on. */
  at(kind: TokenKind): boolean {
    return this.kind === kind;
  }

  atWord(word: string): boolean {
    return this.kind === 'word' && this.text === word;
  }

  get atLocal(): boolean {
    return this.kind === 'local' || this.kind === 'local-number';
  }

  get atGlobal(): boolean {
    return this.kind === 'global' || this.kind === 'global-number';
  }

  /** The current name or number. */
  get key(): Key {
    const { kind } = this;
    return kind === 'local-number' || kind === 'global-number' || kind === 'label-number' ? +this.text : this.text;
  }

  /** Answers a question about the tokens after this one, without moving. */
  lookAhead(test: () => boolean): boolean {
    const mark = this.mark();
    this.next();
    const answer = test();
    this.rewind(mark);
    return answer;
  }

  take(): string {
    const { text } = this;
    this.next();
    return text;
  }

  accept(kind: TokenKind): boolean {
    if (this.kind !== kind) return false;
    this.next();
    return true;
  }

  acceptWord(word: string): boolean {
    if (!this.atWord(word)) return false;
    this.next();
    return true;
  }

  acceptOneOf<W extends string>(words: readonly W[]): W | undefined {
    const word = this.kind === 'word' ? words[words.indexOf(this.text as W)] : undefined;
    if (word !== undefined) this.next();
    return word;
  }

  /** A comma that carries on an instruction's list, as opposed to the one before its attachments. */
  acceptListComma(): boolean {
    return this.accept(',') && this.kind !== 'metadata-name';
  }

  expect(kind: TokenKind, what?: string): string {
    if (this.kind !== kind) this.expected(what ?? `'${kind}'`);
    return this.take();
  }

  expectWord(word: string): void {
    if (!this.acceptWord(word)) this.expected(`'${word}'`);
  }

  expectOneOf<W extends string>(words: readonly W[], what: string): W {
    return this.acceptOneOf(words) ?? this.expected(`${what} (${words.join(', ')})`);
  }

  expectString(): string {
    return this.expect('string', 'a string in quotes');
  }

  expectCount(what: string, most = 2 ** 32 - 1): number {
    if (this.kind !== 'integer' || this.text.startsWith('-')) this.expected(what);
    if (Number(this.text) > most) this.fail(`${what} can be at most ${most}`);
    return Number(this.take());
  }

  /** Items parted by commas, and then `close`. */
  list<T>(close: TokenKind, item: () => T): T[] {
    const items: T[] = [];
    if (this.accept(close)) return items;
    do items.push(item());
    while (this.accept(','));
    if (!this.accept(close)) this.expected(`',' or '${close}'`);
    return items;
  }

  skipParentheses(): void {
    this.expect('(');
    for (let depth = 1; depth > 0; this.next()) {
      if (this.at('end')) this.expected("')'");
      depth += Number(this.at('(')) - Number(this.at(')'));
    }
  }

  /** Every rule that can contain itself goes through here, which bounds the stack. */
  nested<T>(read: () => T): T {
    if (++this.nesting > MAX_NESTING) this.failTooDeep();
    const result = read();
    this.nesting--;
    return result;
  }

  failPastLimit(message: string, span?: Span): never {
    this.unfamiliarLines.add(span?.line ?? this.line);
    this.fail(message, span);
  }

  failTooDeep(): never {
    this.failPastLimit(`this is nested more than ${MAX_NESTING} levels deep, which is the limit`);
  }

  expected(what: string, hint = ''): never {
    if (this.kind === 'unclosed-string') this.fail('this string has no closing quote');
    if (this.source.startsWith('/*', this.start)) this.fail("this comment has no closing '*/'");
    if (this.kind === 'end') this.fail(`expected ${what}, but the text ends here`, this.spanAfterPrevious());
    if (this.startsLine && this.start > this.statementStart) {
      this.fail(`expected ${what} at the end of the line`, this.spanAfterPrevious());
    }
    if (this.kind === 'word' && !COMMON_TYPE.test(this.text)) this.unfamiliarLines.add(this.line);
    this.fail(`expected ${what}, but found ${this.describeToken()}${hint}`);
  }

  /** Abandons the current statement. */
  fail(message: string, span: Span = this.span()): never {
    throw new InputError(message, span);
  }

  /** Records an error that need not stop the statement. */
  report(message: string, span: Span | undefined): void {
    if (this.hasGivenUp) return;
    this.diagnostics.push({ severity: 'error', message, span });
    this.errorCount++;
  }

  warn(message: string, span: Span): void {
    if (this.diagnostics.length < MAX_ERRORS) this.diagnostics.push({ severity: 'warning', message, span });
  }

  /** Records the error that a rule threw, so that reading can go on. */
  recover(error: unknown): void {
    if (!(error instanceof InputError)) throw error;
    this.nesting = 0;
    this.report(error.message, error.span);
  }

  /** After this many errors the text is probably not IR, and more would help nobody. */
  get hasGivenUp(): boolean {
    return this.errorCount >= MAX_ERRORS;
  }

  get hasErrors(): boolean {
    return this.errorCount > 0;
  }

  private describeToken(): string {
    const [spelling] = this.spelling.slice(0, MAX_QUOTED_LENGTH).split('\n');
    if (this.kind !== 'stray' || /^[ -~]+$/.test(spelling)) return `'${spelling}'`;
    const codePoint = this.source.codePointAt(this.start) ?? 0;
    return `the character U+${codePoint.toString(16).toUpperCase().padStart(4, '0')}`;
  }
}
