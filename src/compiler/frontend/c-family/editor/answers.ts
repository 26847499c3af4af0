// The editor's answers, and the parts of them that are alike in every language.

import type { Span } from '../../../support/diagnostics.ts';
import { spell } from '../preprocess/lexer.ts';
import type { Macro } from '../preprocess/macros.ts';
import { endOf, isBefore } from './locate.ts';

/** Both parts are plain text. */
export interface Hover {
  readonly span: Span;
  readonly code: string;
  /** May be empty. */
  readonly meaning: string;
}

export interface Completion {
  /** It replaces the whole word at the caret. */
  readonly text: string;
  readonly kind: 'variable' | 'field' | 'constant' | 'function' | 'type' | 'namespace' | 'macro' | 'keyword';
  readonly detail: string;
}

export interface SignatureHelp {
  readonly signatures: readonly {
    readonly code: string;
    readonly parameters: readonly string[];
    readonly meaning: string;
  }[];
  readonly activeSignature: number;
  readonly activeParameter: number;
}

export interface OutlineSymbol {
  readonly name: string;
  readonly kind: 'function' | 'variable' | 'field' | 'constant' | 'type' | 'buffer' | 'namespace';
  readonly nameSpan: Span;
  readonly firstLine: number;
  readonly lastLine: number;
  readonly children: readonly OutlineSymbol[];
}

export interface Callable {
  /** All that stands before the opening bracket. */
  readonly head: string;
  readonly parameters: readonly string[];
  readonly meaning: string;
}

export function spellCallable({ head, parameters }: Callable): string {
  return `${head}(${parameters.join(', ')})`;
}

const LONGEST_MACRO = 400;

export function spellMacro({ name, parameters, body: tokens }: Macro): string {
  const body = spell(tokens);
  const head = `#define ${name}${parameters ? `(${parameters.join(', ')})` : ''}`;
  return `${head} ${body.length > LONGEST_MACRO ? `${body.slice(0, LONGEST_MACRO)}…` : body}`.trim();
}

/** `position` is the argument that the caret is in, and `chosen` the overload that the checker picked, or -1. */
export function helpWith(callables: readonly Callable[], position: number, chosen: number): SignatureHelp {
  const fits = callables.map(({ parameters }) => parameters.length > position);
  return {
    signatures: callables.map((callable) => ({
      code: spellCallable(callable),
      parameters: callable.parameters,
      meaning: callable.meaning,
    })),
    activeSignature: fits[chosen] ? chosen : Math.max(0, fits.indexOf(true)),
    activeParameter: position,
  };
}

// prettier-ignore
export const DIRECTIVES = [
  'define', 'undef', 'include', 'if', 'ifdef', 'ifndef', 'elif', 'else', 'endif', 'pragma', 'error', 'line',
];

export function offerWords(words: Iterable<string>, kind: Completion['kind'], detail: string = kind): Completion[] {
  return Array.from(words, (text) => ({ text, kind, detail }));
}

/** The first of each text. */
export function distinct(offers: readonly Completion[]): Completion[] {
  const seen = new Set(['']);
  return offers.filter(({ text }) => !seen.has(text) && seen.add(text));
}

export function symbolOf(
  name: string,
  kind: OutlineSymbol['kind'],
  nameSpan: Span,
  extent = nameSpan,
  children: readonly OutlineSymbol[] = [],
): OutlineSymbol {
  const isAround = extent.file === nameSpan.file && !isBefore(endOf(extent), nameSpan);
  const [firstLine, lastLine] = isAround
    ? [Math.min(extent.line, nameSpan.line), endOf(extent).line]
    : [nameSpan.line, nameSpan.line];
  return { name, kind, nameSpan, firstLine, lastLine, children };
}

export function inFile(symbols: readonly OutlineSymbol[], file: string | undefined): OutlineSymbol[] {
  return symbols.flatMap((symbol) => {
    const children = inFile(symbol.children, file);
    return symbol.nameSpan.file === file && symbol.name ? { ...symbol, children } : children;
  });
}
