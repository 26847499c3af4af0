// The outline, and the ranges that fold.

import type { LineRange, OutlineItem } from '../../protocol/index.ts';
import type { Document } from './document.ts';
import type { FunctionText, Mention } from './mentions.ts';
import { spellSymbol, type SourceSymbol } from './symbols.ts';

/** Runs of lines that start alike fold together: comments, metadata, attribute groups, types and variables. */
const RUN_START = /^(?:;|!|attributes |%|@)/;
const SHORTEST_RUN = 3;
const ENTRY_CONVENTION = /^[^@]*\b(?:\w+_kernel|amdgpu_\ws)\b/;

type Defined = SourceSymbol & { readonly definition: Mention };

function definedIn(symbols: Iterable<SourceSymbol>): Defined[] {
  return [...symbols].filter((symbol): symbol is Defined => symbol.definition !== undefined);
}

function itemFor(symbol: Defined, kind: OutlineItem['kind']): OutlineItem {
  const { span } = symbol.definition;
  return { name: spellSymbol(symbol), kind, nameSpan: span, firstLine: span.line, lastLine: span.line, children: [] };
}

function blockItems(document: Document, fn: FunctionText): OutlineItem[] {
  const labels = definedIn(document.symbols.scope(fn).values()).filter(({ kind }) => kind === 'label');
  const end = document.line(fn.lastLine).trim().startsWith('}') ? fn.lastLine : fn.lastLine + 1;
  return labels.map((label, index) => {
    const item = itemFor(label, 'block');
    let lastLine = (labels[index + 1]?.definition.span.line ?? end) - 1;
    while (lastLine > item.firstLine && document.line(lastLine).trim() === '') lastLine--;
    return { ...item, lastLine: Math.max(lastLine, item.firstLine) };
  });
}

export function outline(document: Document): OutlineItem[] {
  const { symbols } = document;
  const types = definedIn(symbols.scope('%').values()).map((symbol) => itemFor(symbol, 'type'));
  const globals = definedIn(symbols.scope('@').values()).map((symbol) => {
    const item = itemFor(symbol, symbol.kind === 'function' ? 'function' : 'global');
    const fn = symbol.definition.within;
    return fn ? { ...item, firstLine: fn.firstLine, lastLine: fn.lastLine, children: blockItems(document, fn) } : item;
  });
  return [...types, ...globals].sort((a, b) => a.firstLine - b.firstLine);
}

export function mainFunction(document: Document): string | null {
  const isEntry = ({ firstLine, name }: FunctionText): boolean =>
    name?.key === 'main' || ENTRY_CONVENTION.test(document.line(firstLine));
  const key = (document.functions.find(isEntry) ?? document.functions.at(0))?.name?.key;
  return key === undefined ? null : String(key);
}

function runsBetweenFunctions(document: Document): LineRange[] {
  const starts = document.lines.map((line) => RUN_START.exec(line)?.[0]);
  for (const { firstLine, lastLine } of document.functions) starts.fill(undefined, firstLine - 1, lastLine);
  const runs: LineRange[] = [];
  for (let from = 0, to = 1; from < starts.length; from = to++) {
    while (to < starts.length && starts[to] === starts[from]) to++;
    if (starts[from] && to - from >= SHORTEST_RUN) runs.push({ firstLine: from + 1, lastLine: to });
  }
  return runs;
}

export function folding(document: Document): LineRange[] {
  const bodies = document.functions.flatMap((fn) => [fn, ...blockItems(document, fn)]);
  return [...bodies, ...runsBetweenFunctions(document)]
    .filter(({ firstLine, lastLine }) => lastLine > firstLine)
    .map(({ firstLine, lastLine }) => ({ firstLine, lastLine }))
    .sort((a, b) => a.firstLine - b.firstLine);
}
