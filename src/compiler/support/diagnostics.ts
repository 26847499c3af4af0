/** A range of the user's text. Lines and columns count from 1, and `endColumn` is exclusive. */
export interface Span {
  /** The path of an included file. Undefined in the main one. */
  readonly file?: string;
  readonly line: number;
  readonly column: number;
  /** Undefined if the range ends on the line that it starts on. */
  readonly endLine?: number;
  readonly endColumn?: number;
  /** Set if a macro made the text. The range is then where the outermost macro is used. */
  readonly expansion?: Expansion;
  /** Set on a line of the source that SPIR-V carries in a string. It comes first among an origin's calls. */
  readonly isEmbedded?: boolean;
}

export interface Expansion {
  readonly macro: string;
  /** Where the macro's body has the text, or the use of the next macro inwards. */
  readonly spelling: Span;
}

export type Severity = 'error' | 'warning' | 'note';

export interface Diagnostic {
  readonly severity: Severity;
  /** Starts in lower case and has no full stop, as in `file:1:2: error: message`. */
  readonly message: string;
  readonly span?: Span;
}

/** Input that is wrong or that we cannot handle. Any other exception is a bug of ours. */
export class InputError extends Error {
  readonly span: Span | undefined;

  constructor(message: string, span?: Span) {
    super(message);
    this.name = 'InputError';
    this.span = span;
  }

  get diagnostic(): Diagnostic {
    return { severity: 'error', message: this.message, span: this.span };
  }
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some((diagnostic) => diagnostic.severity === 'error');
}
