// Finds what is at a place in the text.

import type { Span } from '../../../support/diagnostics.ts';
import type { Scope } from '../check/scope.ts';
import type { Occurrence, Referent } from '../check/source-index.ts';
import { INTRINSICS } from '../intrinsics/functions.ts';
import type { Token } from '../preprocess/lexer.ts';
import type { Macro } from '../preprocess/macros.ts';
import type { Analysis } from './analysis.ts';

/** Lines and columns count from 1. */
export interface Caret {
  /** As in spans, undefined for the main file. */
  readonly file?: string;
  readonly line: number;
  readonly column: number;
}

export type Mention = Occurrence | { readonly span: Span; readonly symbol: Macro; readonly overloads?: undefined };
export type Subject = Referent | Macro;

export function isBefore(a: Caret, b: Caret): boolean {
  return a.line < b.line || (a.line === b.line && a.column < b.column);
}

export function endOf({ file, line, column, endLine = line, endColumn = column }: Span): Caret {
  return { file, line: endLine, column: endColumn };
}

/** A caret at either end counts. */
export function contains(span: Span, caret: Caret): boolean {
  return span.file === caret.file && !isBefore(caret, span) && !isBefore(endOf(span), caret);
}

export function placeKey({ file = '', line, column }: Caret): string {
  return `${file}:${line}:${column}`;
}

/** Where the text stands: in the body of a macro, if one made it. */
export function spelled(span: Span): Span {
  return span.expansion ? spelled(span.expansion.spelling) : span;
}

/** The tokens of the caret's file, and how many of them start before it. */
export function tokensAround({ source }: Analysis, caret: Caret): { tokens: readonly Token[]; before: number } {
  const tokens = source.sources.get(caret.file) ?? [];
  return { tokens, before: tokens.findLastIndex(({ span }) => isBefore(span, caret)) + 1 };
}

export function wordAt(analysis: Analysis, caret: Caret): Token | undefined {
  const { tokens, before } = tokensAround(analysis, caret);
  return [tokens[before], tokens[before - 1]].find((token) => token?.kind === 'word' && contains(token.span, caret));
}

export function scopeAt({ index, fileScope }: Analysis, caret: Caret): Scope {
  let innermost: (typeof index.scopes)[number] | undefined;
  for (const each of index.scopes) {
    if (contains(each.extent, caret) && (!innermost || isBefore(innermost.extent, each.extent))) innermost = each;
  }
  return innermost?.scope ?? fileScope;
}

export function mentionsOf({ source, index }: Analysis, name: string): Mention[] {
  return [...source.macroUses, ...index.occurrences].filter(({ symbol }) => symbol.name === name);
}

/** What the checker found the word to mean. */
export function resolvedMention(analysis: Analysis, word: Token): Mention | undefined {
  const key = placeKey(word.span);
  return mentionsOf(analysis, word.text).find(({ span }) => placeKey(spelled(span)) === key);
}

/** Code that was not checked, such as an unused template, gets the meaning that the name has around it. */
export function mentionOfWord(analysis: Analysis, word: Token): Mention | undefined {
  const { text: name, span } = word;
  const resolved = resolvedMention(analysis, word);
  if (resolved) return resolved;
  const { tokens, before } = tokensAround(analysis, span);
  if (['.', '::', '#'].includes(tokens[before - 1]?.text)) return undefined;
  const macro = analysis.source.macros.get(name);
  if (macro) return { span, symbol: macro };
  const intrinsic = INTRINSICS.get(name);
  const symbol =
    scopeAt(analysis, span).find(name, 'any') ?? (intrinsic && { kind: 'intrinsic' as const, name, intrinsic });
  return symbol && { span, symbol };
}

/** The same for all instances of something in a template. Undefined for what is built in. */
export function identityOf({ name, span }: Subject): string | undefined {
  return span && `${name}@${placeKey(span)}@${placeKey(spelled(span))}`;
}
