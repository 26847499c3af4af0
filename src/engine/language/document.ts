import type { Local } from '../../compiler/ir/function.ts';
import type { Global } from '../../compiler/ir/globals.ts';
import type { Span } from '../../compiler/support/diagnostics.ts';
import { parseModule, type ParseResult } from '../../compiler/text/parser.ts';
import type { Position } from '../../protocol/index.ts';
import { withPlainLineEnds } from '../paste/characters.ts';
import { withoutWrappers } from '../paste/tidy.ts';
import { MentionScanner, type FunctionText, type Mention } from './mentions.ts';
import { Symbols, type SourceSymbol } from './symbols.ts';

/** A caret just after a token still counts as on it. */
export function touches(span: Span, { line, column }: Position): boolean {
  return span.line === line && span.column <= column && column <= (span.endColumn ?? span.column);
}

/** One revision of the editor's text. Names come from its tokens, and types from whatever parses. */
export class Document {
  readonly lines: readonly string[];
  readonly functions: readonly FunctionText[];
  readonly symbols: Symbols;
  private readonly text: string;
  private readonly mentions: readonly Mention[];
  private parsed: ParseResult | undefined = undefined;

  constructor(source: string) {
    this.text = withoutWrappers({ text: withPlainLineEnds(source), notes: [] }).text;
    this.lines = this.text.split('\n');
    const { mentions, functions } = new MentionScanner(this.text);
    this.mentions = mentions;
    this.functions = functions;
    this.symbols = new Symbols(mentions);
  }

  line(number: number): string {
    return this.lines[number - 1] ?? '';
  }

  mentionAt(at: Position): Mention | undefined {
    return this.mentions.findLast(({ span }) => touches(span, at));
  }

  symbolAt(at: Position): SourceSymbol | undefined {
    const mention = this.mentionAt(at);
    return mention && this.symbols.of(mention);
  }

  functionAt({ line }: Position): FunctionText | undefined {
    return this.functions.findLast(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine);
  }

  /** What the parser made of a symbol, unless the line that defines it has an error. */
  valueOf({ kind, key, mentions }: SourceSymbol): Local | Global | undefined {
    const { names } = (this.parsed ??= parseModule(this.text, { missing: 'assume' }));
    if (kind === 'function' || kind === 'global') return names.global(key);
    const owner = mentions[0].within?.name;
    return (kind === 'value' || kind === 'label') && owner ? names.local(owner.key, key) : undefined;
  }
}
