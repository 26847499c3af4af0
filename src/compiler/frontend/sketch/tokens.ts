// Splits a sketch into lines of tokens. Neither of its notations has anything that spans lines.

import { InputError, type Span } from '../../support/diagnostics.ts';

export interface Token<Kind extends string = string> {
  readonly kind: Kind;
  readonly text: string;
  readonly span: Span & { readonly endColumn: number };
}

export function linesOf(text: string): string[] {
  return text.replace(/^\ufeff/, '').split(/\r\n?|\n/);
}

/** `pattern` is global and has a named group for each kind. What it does not match is skipped, and a `comment` too. */
export function tokensOf<Kind extends string>(text: string, line: number, pattern: RegExp): Token<Kind>[] {
  const tokens: Token<Kind>[] = [];
  for (const { 0: matched, index, groups = {} } of text.matchAll(pattern)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined) as Kind;
    const span = { line, column: index + 1, endColumn: index + 1 + matched.length };
    if (kind !== 'comment') tokens.push({ kind, text: matched, span });
  }
  return tokens;
}

/** From the start of one to the end of the other, on one line. */
export function spanning(first: Span, last: Token['span']): Token['span'] {
  return { line: first.line, column: first.column, endColumn: last.endColumn };
}

/** Reads the tokens of one line, which has some. */
export class TokenCursor<Kind extends string> {
  private readonly tokens: readonly Token<Kind>[];
  private position = 0;

  constructor(tokens: readonly Token<Kind>[]) {
    this.tokens = tokens;
  }

  get previous(): Token<Kind> {
    return this.tokens[this.position - 1];
  }

  peek(ahead = 0): Token<Kind> | undefined {
    return this.tokens.at(this.position + ahead);
  }

  next(): Token<Kind> {
    return this.tokens[this.position++];
  }

  accept(kind: Kind): Token<Kind> | undefined {
    return this.peek()?.kind === kind ? this.next() : undefined;
  }

  /** Takes one of these words or signs, in any case. */
  acceptText(...texts: readonly string[]): Token<Kind> | undefined {
    return texts.includes(this.peek()?.text.toLowerCase() ?? '') ? this.next() : undefined;
  }

  expected(what: string): never {
    const found = this.peek();
    if (found) throw new InputError(`expected ${what}, not '${found.text}'`, found.span);
    throw new InputError(`expected ${what} after '${this.previous.text}'`, this.previous.span);
  }
}
