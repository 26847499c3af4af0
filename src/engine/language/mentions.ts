// Every name in the text, with just enough of its surroundings to tell what it is. This works from tokens alone, so
// errors in the source do not disturb it.

import type { Span } from '../../compiler/support/diagnostics.ts';
import { Lexer, type TokenKind } from '../../compiler/text/lexer.ts';
import type { Key } from '../../compiler/text/parse/reader.ts';

export type Sigil = '%' | '@' | '!' | '#' | '$';

export interface Mention {
  readonly sigil: Sigil;
  readonly key: Key;
  readonly span: Span;
  /** `label` is `name:`, `comment` is LLVM 3.7's `; <label>:7`, and `function` is the name in a header. */
  readonly form: 'plain' | 'label' | 'comment' | 'parameter' | 'function';
  /** The neighbouring tokens: a word's text, or else the token's kind. Empty across a line break. */
  readonly before: string;
  readonly after: string;
  readonly within: FunctionText | undefined;
}

/** The text of one `define`. */
export interface FunctionText {
  readonly firstLine: number;
  lastLine: number;
  name: Mention | undefined;
}

const SIGILS: Partial<Record<TokenKind, Sigil>> = {
  local: '%',
  'local-number': '%',
  label: '%',
  'label-number': '%',
  global: '@',
  'global-number': '@',
  'metadata-number': '!',
  'attribute-group': '#',
  comdat: '$',
};
const NAMED_KINDS: readonly TokenKind[] = ['local', 'label', 'global', 'comdat'];
const OPENERS: readonly string[] = ['(', ','];
const CLOSERS: readonly string[] = [')', ','];

export class MentionScanner {
  readonly mentions: Mention[] = [];
  readonly functions: FunctionText[] = [];
  private readonly lexer: Lexer;
  private within: FunctionText | undefined = undefined;
  /** How far a `define` or `declare` has got. */
  private stage: 'result' | 'parameters' | 'rest' = 'rest';
  /** Of parentheses in the parameters, and of braces after them. */
  private depth = 0;
  private previous = '';

  constructor(text: string) {
    this.lexer = new Lexer(text);
    while (this.lexer.kind !== 'end') this.step();
  }

  private get token(): string {
    return this.lexer.kind === 'word' ? this.lexer.text : this.lexer.kind;
  }

  private step(): void {
    const { lexer, token } = this;
    const before = lexer.startsLine ? '' : this.previous;
    this.previous = token;
    this.noteLabelComment();
    const sigil = SIGILS[lexer.kind];
    if (sigil) return this.readMention(sigil, before);
    this.follow(token);
    lexer.next();
  }

  private follow(token: string): void {
    const { line, startsLine } = this.lexer;
    if (token === 'define' || token === 'declare' || token === 'attributes') {
      this.within = token === 'define' ? { firstLine: line, lastLine: line, name: undefined } : undefined;
      if (this.within) this.functions.push(this.within);
      this.stage = token === 'attributes' ? 'rest' : 'result';
      this.depth = 0;
    }
    if (this.within) this.within.lastLine = line;
    if (this.stage === 'parameters') {
      this.depth += Number(token === '(') - Number(token === ')');
      if (this.depth <= 0) this.stage = 'rest';
    } else if (this.stage === 'rest') {
      this.depth += Number(token === '{') - Number(token === '}');
      if (token === '}' && (this.depth <= 0 || startsLine)) this.within = undefined;
    }
  }

  private noteLabelComment(): void {
    const { lexer, within } = this;
    const comment = lexer.labelComment;
    lexer.labelComment = undefined;
    if (!comment || !within || lexer.kind === 'label' || lexer.kind === 'label-number') return;
    const { number: key, span } = comment;
    this.mentions.push({ sigil: '%', key, span, form: 'comment', before: '', after: '', within });
  }

  private readMention(sigil: Sigil, before: string): void {
    const { lexer, within } = this;
    const { kind, text } = lexer;
    const span = lexer.span();
    lexer.next();
    const after = lexer.startsLine ? '' : this.token;
    const isLabel = kind === 'label' || kind === 'label-number';
    // Elsewhere, `name:` is a field of a metadata node or of an attribute.
    if (isLabel && (!within || OPENERS.includes(before) || before === 'label')) return;
    const key = NAMED_KINDS.includes(kind) ? text : Number(text);
    const form = isLabel ? 'label' : this.formInHeader(sigil, before, after);
    const mention: Mention = { sigil, key, span, form, before, after, within };
    this.mentions.push(mention);
    if (within) within.lastLine = span.line;
    if (form !== 'function') return;
    this.stage = 'parameters';
    if (within) within.name = mention;
  }

  private formInHeader(sigil: Sigil, before: string, after: string): Mention['form'] {
    if (this.stage === 'result' && sigil === '@') return 'function';
    const followsType = before !== '' && !OPENERS.includes(before);
    const endsParameter = after === '' || CLOSERS.includes(after);
    return this.stage === 'parameters' && sigil === '%' && followsType && endsParameter ? 'parameter' : 'plain';
  }
}
