// Definition, references and the outline.

import type { Span } from '../../../support/diagnostics.ts';
import { lastPart, modifierOf } from '../syntax/nodes.ts';
import type { Declaration, VariablesDeclaration } from '../syntax/nodes.ts';
import type { Analysis } from './analysis.ts';
import {
  contains,
  endOf,
  identityOf,
  isBefore,
  mentionOfWord,
  mentionsOf,
  placeKey,
  spelled,
  wordAt,
} from './locate.ts';
import type { Caret, Subject } from './locate.ts';

function definitionOf(subject: Subject): Span | undefined {
  if (subject.kind === 'function') return subject.shader.span;
  if (subject.kind === 'functionTemplate' || subject.kind === 'template')
    return subject.definition?.declaration.span ?? subject.span;
  return subject.span;
}

/** On the name in an `#include`, it is the start of that file. */
export function definition(analysis: Analysis, caret: Caret): Span | undefined {
  const inclusion = analysis.source.inclusions.find(({ span }) => contains(span, caret));
  if (inclusion)
    return { ...(analysis.source.sources.has(inclusion.path) && { file: inclusion.path }), line: 1, column: 1 };
  const word = wordAt(analysis, caret);
  const subject = word && mentionOfWord(analysis, word)?.symbol;
  const span = subject && definitionOf(subject);
  return span && { ...span, expansion: undefined };
}

export function inOrder(spans: readonly Span[]): Span[] {
  const unique = [...new Map(spans.map((span) => [placeKey(span), span])).values()];
  return unique.sort((a, b) => (a.file ?? '').localeCompare(b.file ?? '') || a.line - b.line || a.column - b.column);
}

/** With the declarations. A use that a macro makes is shown in the macro. */
export function references(analysis: Analysis, caret: Caret): Span[] {
  const word = wordAt(analysis, caret);
  const subject = word && mentionOfWord(analysis, word)?.symbol;
  if (!subject || subject.kind === 'swizzle') return [];
  const identity = identityOf(subject);
  const isSame = (other: Subject): boolean =>
    identityOf(other) === identity && (identity !== undefined || other.kind === subject.kind);
  return inOrder(
    mentionsOf(analysis, subject.name).flatMap(({ span, symbol }) => (isSame(symbol) ? spelled(span) : [])),
  );
}

export interface HlslSymbol {
  readonly name: string;
  readonly kind: 'function' | 'variable' | 'field' | 'constant' | 'type' | 'buffer' | 'namespace';
  readonly nameSpan: Span;
  readonly firstLine: number;
  readonly lastLine: number;
  readonly children: readonly HlslSymbol[];
}

function symbolOf(
  name: string,
  kind: HlslSymbol['kind'],
  nameSpan: Span,
  extent = nameSpan,
  children: readonly HlslSymbol[] = [],
): HlslSymbol {
  const isAround = extent.file === nameSpan.file && !isBefore(endOf(extent), nameSpan);
  const [firstLine, lastLine] = isAround
    ? [Math.min(extent.line, nameSpan.line), endOf(extent).line]
    : [nameSpan.line, nameSpan.line];
  return { name, kind, nameSpan, firstLine, lastLine, children };
}

function variableSymbols({ specifier, declarators }: VariablesDeclaration, isInRecord: boolean): HlslSymbol[] {
  const { base } = specifier;
  const kind = modifierOf(specifier, 'typedef') ? 'type' : isInRecord ? 'field' : 'variable';
  const symbols = declarators.flatMap(({ path }) => (path ? symbolOf(lastPart(path).name.text, kind, path.span) : []));
  if (base.kind === 'record' && base.members) {
    const children = base.members.flatMap((member) => symbolsOf(member, true));
    symbols.unshift(
      symbolOf(base.path ? lastPart(base.path).name.text : base.keyword, 'type', base.span, base.extent, children),
    );
  } else if (base.kind === 'enum' && base.enumerators) {
    const children = base.enumerators.map(({ name }) => symbolOf(name.text, 'constant', name.span));
    symbols.unshift(symbolOf(base.name?.text ?? 'enum', 'type', base.span, base.extent, children));
  }
  return symbols;
}

function symbolsOf(node: Declaration, isInRecord = false): HlslSymbol[] {
  switch (node.kind) {
    case 'variables':
      return variableSymbols(node, isInRecord);
    case 'function':
      return [
        symbolOf(node.path.parts.map(({ name }) => name.text).join('::'), 'function', node.span, node.body?.span),
      ];
    case 'buffer':
    case 'namespace':
      return [
        symbolOf(
          node.name?.text ?? node.kind,
          node.kind,
          node.span,
          node.extent,
          node.members.flatMap((member) => symbolsOf(member)),
        ),
      ];
    case 'template':
      return symbolsOf(node.declaration, isInRecord);
    case 'alias':
      return [symbolOf(node.name.text, 'type', node.span)];
    default:
      return [];
  }
}

function inFile(symbols: readonly HlslSymbol[], file: string | undefined): HlslSymbol[] {
  return symbols.flatMap((symbol) => {
    const children = inFile(symbol.children, file);
    return symbol.nameSpan.file === file && symbol.name ? { ...symbol, children } : children;
  });
}

/** Of the main file, or of an included one. */
export function outline({ declarations }: Analysis, file?: string): HlslSymbol[] {
  return inFile(
    declarations.flatMap((declaration) => symbolsOf(declaration)),
    file,
  );
}
