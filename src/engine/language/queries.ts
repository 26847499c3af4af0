import type { LanguageQueries, Position, Span } from '../../protocol/index.ts';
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

/** The editor's questions. Each answer depends on its arguments alone; the last text's index is kept for speed. */
export function createLanguageQueries(): LanguageQueries {
  let latest: Document | undefined;
  const open = (source: string): Document => (latest?.source === source ? latest : (latest = new Document(source)));
  return {
    hover: (source, at) => hover(open(source), at),
    definition: (source, at) => definition(open(source), at),
    references: (source, at) => (open(source).symbolAt(at)?.mentions ?? []).map(({ span }) => span),
    rename: (source, at, newName) => rename(open(source), at, newName),
    mainFunction: (source) => mainFunction(open(source)),
    outline: (source) => outline(open(source)),
    folding: (source) => folding(open(source)),
    completions: (source, at) => completions(open(source), at),
  };
}
