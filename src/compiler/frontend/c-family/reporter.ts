import type { Diagnostic, Severity, Span } from '../../support/diagnostics.ts';
import { LIMITS } from './limits.ts';

/** Collects diagnostics. A template that goes wrong in the same way for many arguments is reported once. */
export class Reporter {
  readonly diagnostics: Diagnostic[] = [];
  /** Counts those that were not reported too. */
  errorCount = 0;
  private readonly seen = new Set<string>();
  private readonly counts = { error: 0, warning: 0, note: 0 };
  private muted = 0;
  private isClosed = false;
  private wasLastShown = false;

  error(span: Span | undefined, message: string): void {
    this.errorCount++;
    this.add('error', span, message);
    if (this.counts.error === LIMITS.errors - 1) this.fatal(span, `stopping after ${LIMITS.errors} errors`);
  }

  warning(span: Span | undefined, message: string): void {
    if (this.counts.warning < LIMITS.errors) this.add('warning', span, message);
    else this.wasLastShown = false;
  }

  /** Adds to the error or warning before it. */
  note(span: Span | undefined, message: string): void {
    if (this.wasLastShown && span) this.diagnostics.push({ severity: 'note', message, span });
  }

  /** An error after which others would only be noise. */
  fatal(span: Span | undefined, message: string): void {
    this.errorCount++;
    if (!this.isClosed) this.diagnostics.push({ severity: 'error', message, span });
    this.isClosed = true;
    this.wasLastShown = false;
  }

  /** Runs `attempt` in silence, and yields its result unless it met an error. */
  tentatively<T>(attempt: () => T): T | undefined {
    const { errorCount, isClosed } = this;
    this.muted++;
    const result = attempt();
    this.muted--;
    const hasFailed = this.errorCount > errorCount;
    if (this.isClosed === isClosed) this.errorCount = errorCount;
    return hasFailed ? undefined : result;
  }

  /** Reports as usual within a tentative attempt, for work that is done only once. */
  aloud(work: () => void): void {
    const { muted } = this;
    this.muted = 0;
    work();
    this.muted = muted;
  }

  get hasErrors(): boolean {
    return this.isClosed || this.counts.error > 0;
  }

  private add(severity: Severity, span: Span | undefined, message: string): void {
    const key = `${span?.file}:${span?.line}:${span?.column}:${message}`;
    this.wasLastShown = this.muted === 0 && !this.isClosed && !this.seen.has(key);
    if (!this.wasLastShown) return;
    this.seen.add(key);
    this.counts[severity]++;
    this.diagnostics.push({ severity, message, span });
  }
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
