// Finds what is at a place in the text, in any language that the preprocessor serves.

import type { Span } from '../../../support/diagnostics.ts';
import type { Token } from '../preprocess/lexer.ts';
import type { Macro } from '../preprocess/macros.ts';
import type { Preprocessed } from '../preprocess/preprocessor.ts';

/** Lines and columns count from 1. */
export interface Caret {
  /** As in spans, undefined for the main file. */
  readonly file?: string;
  readonly line: number;
  readonly column: number;
}

/** What a name stands for. */
export interface Named {
  readonly kind: string;
  readonly name: string;
  /** Where it is first declared. Undefined if it is built in. */
  readonly span?: Span | undefined;
}

export interface Use {
  readonly span: Span;
  readonly symbol: Named;
}

/** A source, with what its checker found each name to mean. */
export interface Indexed<U extends Use = Use> {
  readonly source: Preprocessed;
  readonly index: { readonly occurrences: readonly U[] };
}

export interface MacroMention {
  readonly span: Span;
  readonly symbol: Macro;
  readonly overloads?: undefined;
}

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
export function tokensAround({ source }: Indexed, caret: Caret): { tokens: readonly Token[]; before: number } {
  const tokens = source.sources.get(caret.file) ?? [];
  return { tokens, before: tokens.findLastIndex(({ span }) => isBefore(span, caret)) + 1 };
}

export function wordAt(analysis: Indexed, caret: Caret): Token | undefined {
  const { tokens, before } = tokensAround(analysis, caret);
  return [tokens[before], tokens[before - 1]].find((token) => token?.kind === 'word' && contains(token.span, caret));
}

export function innermostAt<Each extends { readonly extent: Span }>(
  all: readonly Each[],
  caret: Caret,
): Each | undefined {
  let innermost: Each | undefined;
  for (const each of all) {
    if (contains(each.extent, caret) && (!innermost || isBefore(innermost.extent, each.extent))) innermost = each;
  }
  return innermost;
}

export function mentionsOf<U extends Use>({ source, index }: Indexed<U>, name: string): (U | MacroMention)[] {
  return [...source.macroUses, ...index.occurrences].filter(({ symbol }) => symbol.name === name);
}

/** What the checker found the word to mean. */
export function resolvedMention<U extends Use>(analysis: Indexed<U>, word: Token): U | MacroMention | undefined {
  const key = placeKey(word.span);
  return mentionsOf(analysis, word.text).find(({ span }) => placeKey(spelled(span)) === key);
}

/** The same for all instances of something in a template. Undefined for what is built in. */
export function identityOf({ name, span }: Named): string | undefined {
  return span && `${name}@${placeKey(span)}@${placeKey(spelled(span))}`;
}

export function inOrder(spans: readonly Span[]): Span[] {
  const unique = [...new Map(spans.map((span) => [placeKey(span), span])).values()];
  return unique.sort((a, b) => (a.file ?? '').localeCompare(b.file ?? '') || a.line - b.line || a.column - b.column);
}

/** With the declarations. A use that a macro makes is shown in the macro. */
export function referencesTo(analysis: Indexed, subject: Named): Span[] {
  const identity = identityOf(subject);
  const isSame = (other: Named): boolean =>
    identityOf(other) === identity && (identity !== undefined || other.kind === subject.kind);
  return inOrder(
    mentionsOf(analysis, subject.name).flatMap(({ span, symbol }) => (isSame(symbol) ? spelled(span) : [])),
  );
}

/** The start of the file that an `#include` names, if the caret is on that name. */
export function includedAt({ source }: Indexed, caret: Caret): Span | undefined {
  const inclusion = source.inclusions.find(({ span }) => contains(span, caret));
  return inclusion && { ...(source.sources.has(inclusion.path) && { file: inclusion.path }), line: 1, column: 1 };
}

/** In tokens. */
const LONGEST_CALL = 500;

/**
 * The word before each open bracket around the caret, innermost first, and how many arguments come before the caret.
 */
export function* openCalls(analysis: Indexed, caret: Caret): Generator<{ word: Token; position: number }> {
  const { tokens, before } = tokensAround(analysis, caret);
  let [depth, position] = [0, 0];
  for (
    let at = before - 1;
    at > Math.max(0, before - LONGEST_CALL) && ![';', '{', '}'].includes(tokens[at].text);
    at--
  ) {
    const { text } = tokens[at];
    if (text === ')') depth++;
    if (text === ',' && depth === 0) position++;
    if (text !== '(') continue;
    if (depth > 0) {
      depth--;
      continue;
    }
    let name = at - 1;
    for (let angles = 0; name > 0 && (angles > 0 || tokens[name].text.endsWith('>')); name--) {
      const { text: part } = tokens[name];
      angles += part === '<' ? -1 : part === '>' || part === '>>' ? part.length : 0;
    }
    if (tokens[name].kind === 'word') yield { word: tokens[name], position };
    position = 0;
  }
}

/** The token before the word that is being typed, and the one before that. Undefined within a number or a string. */
export function tokensBeforeWord(analysis: Indexed, caret: Caret): readonly (Token | undefined)[] | undefined {
  const { tokens, before } = tokensAround(analysis, caret);
  const last = tokens[before - 1] as Token | undefined;
  const isWithin = last !== undefined && contains(last.span, caret);
  if (isWithin && (last.kind === 'number' || last.kind === 'string')) return undefined;
  const at = before - (isWithin && last.kind === 'word' ? 2 : 1);
  return [tokens[at], tokens[at - 1]];
}

/** What the checker noted at a token. */
export function notedAt<Note extends { readonly span: Span }>(
  notes: readonly Note[],
  token: Token | undefined,
): Note | undefined {
  return token && notes.find(({ span }) => placeKey(spelled(span)) === placeKey(token.span));
}
