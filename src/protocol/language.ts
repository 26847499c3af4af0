import type { Answer, Span } from './common.ts';

/** A caret in the editor. Lines and columns count from 1. */
export interface Position {
  /** As in a span. */
  readonly file?: string;
  readonly line: number;
  readonly column: number;
}

/** Both parts are plain text. */
export interface Hover {
  readonly span: Span;
  /** Shown in the source's language, such as `i32 %sum`. */
  readonly code: string;
  readonly meaning: string;
}

export interface TextEdit {
  readonly span: Span;
  readonly text: string;
}

/** Whole lines, both ends included. */
export interface LineRange {
  readonly firstLine: number;
  readonly lastLine: number;
}

export interface OutlineItem extends LineRange {
  readonly name: string;
  readonly kind: 'function' | 'global' | 'variable' | 'field' | 'constant' | 'type' | 'buffer' | 'namespace' | 'block';
  readonly nameSpan: Span;
  readonly children: readonly OutlineItem[];
}

export interface Completion {
  /** With its sigil: it replaces the whole word at the caret. */
  readonly text: string;
  readonly kind:
    | 'value'
    | 'label'
    | 'function'
    | 'global'
    | 'type'
    | 'opcode'
    | 'variable'
    | 'field'
    | 'constant'
    | 'namespace'
    | 'macro'
    | 'keyword';
  readonly detail: string;
}

export interface SignatureHelp {
  readonly signatures: readonly {
    readonly code: string;
    /** Each is a part of `code`. */
    readonly parameters: readonly string[];
    readonly meaning: string;
  }[];
  readonly activeSignature: number;
  readonly activeParameter: number;
}

/** What the editor asks of one source, which need not compile. */
export interface EditorQueries {
  hover(at: Position): Hover | null;
  definition(at: Position): Span | null;
  /** Includes the definition. */
  references(at: Position): readonly Span[];
  rename(at: Position, newName: string): Answer<readonly TextEdit[]>;
  completions(at: Position): readonly Completion[];
  signatureHelp(at: Position): SignatureHelp | null;
  /** Of the main file, or of an included one. */
  outline(file?: string): readonly OutlineItem[];
  /** Null leaves it to the indentation. */
  folding(): readonly LineRange[] | null;
  /** The entry point, or else the first function with a body. A document is named after it. */
  mainFunction(): string | null;
  /** The paths of the other files that it uses. A link carries those. */
  includedFiles(): readonly string[];
}
