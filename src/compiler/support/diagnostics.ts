/** A place in the user's text. Lines and columns count from 1; `endColumn` is exclusive and on the same line. */
export interface Span {
  readonly line: number;
  readonly column: number;
  readonly endColumn?: number;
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
