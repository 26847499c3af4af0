// The editor's questions about a sketch, answered from where it mentions each name.

import type { Completion, EditorQueries, Position, Span } from '../../protocol/index.ts';

export interface SketchSymbol {
  readonly name: string;
  readonly kind: Completion['kind'];
  /** The first defines it. */
  readonly spans: readonly Span[];
  readonly meaning: string;
}

/** Groups mentions by name. `x += 1` reads and sets `x` with one mention. */
export function symbolsOf<Mention extends { readonly name: string; readonly span: Span }>(
  mentions: readonly Mention[],
  kind: SketchSymbol['kind'],
  meaningOf: (first: Mention) => string,
): SketchSymbol[] {
  const symbols = new Map<string, SketchSymbol & { spans: Span[] }>();
  for (const mention of new Set(mentions)) {
    const { name, span } = mention;
    const symbol = symbols.get(name) ?? { name, kind, spans: [], meaning: meaningOf(mention) };
    symbol.spans.push(span);
    symbols.set(name, symbol);
  }
  return [...symbols.values()];
}

/** `spell` gives a name as the source must write it, or undefined if it cannot. */
export function sketchQueries(
  symbols: readonly SketchSymbol[],
  spell: (name: string) => string | undefined,
): EditorQueries {
  const covers = ({ line, column, endColumn = column }: Span, at: Position): boolean =>
    line === at.line && column <= at.column && at.column <= endColumn;
  const symbolAt = (at: Position): SketchSymbol | undefined =>
    symbols.find(({ spans }) => spans.some((span) => covers(span, at)));
  return {
    hover(at) {
      const symbol = symbolAt(at);
      const span = symbol?.spans.find((each) => covers(each, at));
      return symbol && span ? { span, code: symbol.name, meaning: symbol.meaning } : null;
    },
    definition: (at) => symbolAt(at)?.spans[0] ?? null,
    references: (at) => symbolAt(at)?.spans ?? [],
    rename(at, newName) {
      const [symbol, text] = [symbolAt(at), spell(newName)];
      if (!symbol) return { unavailable: 'There is no name here.' };
      if (!text) return { unavailable: `'${newName}' cannot be a name here.` };
      if (symbols.some((other) => other !== symbol && other.kind === symbol.kind && other.name === newName))
        return { unavailable: `'${newName}' is taken.` };
      return symbol.spans.map((span) => ({ span, text }));
    },
    // Most words in a sketch are new names, which a list of the old ones would only overwrite.
    completions: () => [],
    signatureHelp: () => null,
    outline: () => [],
    folding: () => null,
    mainFunction: () => 'sketch',
    includedFiles: () => [],
  };
}
