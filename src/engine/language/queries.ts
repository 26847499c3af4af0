import type { EditorQueries, Position, Span } from '../../protocol/index.ts';
import { completions } from './completions.ts';
import { Document } from './document.ts';
import { hover } from './hover.ts';
import { rename } from './rename.ts';
import { folding, mainFunction, outline } from './structure.ts';

/** What has only a number by position, such as an unlabelled entry block, is found through the parser. */
function definition(document: Document, at: Position): Span | null {
  const symbol = document.symbolAt(at);
  if (symbol?.definition) return symbol.definition.span;
  return (symbol?.sigil === '%' ? document.valueOf(symbol)?.origin.span : undefined) ?? null;
}

/** The editor's questions about IR. They share one index of the text. */
export function irQueries(source: string): EditorQueries {
  const document = new Document(source);
  return {
    hover: (at) => hover(document, at),
    definition: (at) => definition(document, at),
    references: (at) => (document.symbolAt(at)?.mentions ?? []).map(({ span }) => span),
    rename: (at, newName) => rename(document, at, newName),
    completions: (at) => completions(document, at),
    signatureHelp: () => null,
    outline: () => outline(document),
    folding: () => folding(document),
    mainFunction: () => mainFunction(document),
    includedFiles: () => [],
  };
}
