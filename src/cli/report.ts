import { InputError, type Diagnostic, type Span } from '../compiler/support/diagnostics.ts';
import { findOnDisk } from './includes.ts';

export const Exit = { success: 0, badInput: 1, usage: 2, inconclusive: 3, bug: 70 } as const;

/** Ends the command with exit code 1, after the reason has been printed. */
export class ReportedError extends Error {}

/** A line longer than this is shown around the caret only. */
const EXCERPT_WIDTH = 160;
const MACROS_SHOWN = 4;

/** Prints diagnostics about one file as `file:line:column: error: …`, with the line and a caret. */
export class Reporter {
  private readonly fileName: string;
  private readonly text: string;
  private readonly lines = new Map<string | undefined, string[]>();

  constructor(fileName: string, text = '') {
    this.fileName = fileName;
    this.text = text;
  }

  /** Ends the command if any is an error. */
  report(diagnostics: readonly Diagnostic[]): void {
    for (const diagnostic of diagnostics) process.stderr.write(this.format(diagnostic));
    if (diagnostics.some(({ severity }) => severity === 'error')) throw new ReportedError();
  }

  fail(message: string): never {
    process.stderr.write(this.format({ severity: 'error', message }));
    throw new ReportedError();
  }

  /** Runs `work`, and reports an `InputError` from it against this file. */
  guard<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      return this.rethrow(error);
    }
  }

  rethrow(error: unknown): never {
    if (error instanceof InputError) this.report([error.diagnostic]);
    throw error;
  }

  heading({ severity, message, span }: Diagnostic): string {
    return `${span?.file ?? this.fileName}${span ? `:${span.line}:${span.column}` : ''}: ${severity}: ${message}\n`;
  }

  private format(diagnostic: Diagnostic): string {
    const { span, severity } = diagnostic;
    let text = this.heading(diagnostic);
    if (!span || severity === 'note') return text;
    text += this.excerpt(span);
    for (
      let { expansion } = span, depth = 0;
      expansion && depth < MACROS_SHOWN;
      { expansion } = expansion.spelling, depth++
    ) {
      const { macro, spelling } = expansion;
      text +=
        this.heading({ severity: 'note', message: `from the macro '${macro}'`, span: spelling }) +
        this.excerpt(spelling);
    }
    return text;
  }

  private excerpt(span: Span): string {
    const { file } = span;
    if (!this.lines.has(file))
      this.lines.set(file, (file === undefined ? this.text : (findOnDisk(file)?.text ?? '')).split(/\r\n?|\n/));
    const line = this.lines.get(file)?.at(span.line - 1);
    if (!line) return '';
    const start = span.column > EXCERPT_WIDTH ? span.column - EXCERPT_WIDTH / 2 : 0;
    // Control characters in the user's text must not reach the terminal.
    const excerpt = line.slice(start, start + EXCERPT_WIDTH).replace(/[^\P{Cc}\t]/gu, ' ');
    const indent = excerpt.slice(0, span.column - 1 - start).replace(/[^\t]/g, ' ');
    return `${excerpt}\n${indent}^\n`;
  }
}
