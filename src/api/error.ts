import type { Diagnostic } from './types.ts';

/** A source, pipeline, option or launch that is wrong or cannot be handled. Any other exception is a bug of ours. */
export class ReconvergeError extends Error {
  override readonly name: string = 'ReconvergeError';
  /** At least one is an error. */
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    super(
      errors
        .map(({ file, line, column, message }) =>
          line ? `${file ? `${file}:` : ''}${line}:${column}: ${message}` : message,
        )
        .join('\n'),
    );
    this.diagnostics = diagnostics;
  }
}
