import type { Identified } from '../../ir/origin.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Diagnostic } from '../../support/diagnostics.ts';
import { printType, printValue } from '../../text/printer.ts';

const MAX_PROBLEMS = 50;

/** What is wrong, if anything. */
export type Problem = string | undefined;

export class Problems {
  /** Includes those past the limit, which are not kept. */
  count = 0;
  private readonly found: Diagnostic[] = [];

  add(subject: Identified, message: string): void {
    if (++this.count <= MAX_PROBLEMS) this.found.push({ severity: 'error', message, span: subject.origin.span });
  }

  inSourceOrder(): Diagnostic[] {
    return this.found.sort((a, b) => (a.span?.line ?? 0) - (b.span?.line ?? 0));
  }
}

export function quoted(value: Value): string {
  return `'${printValue(value)}'`;
}

export function mismatch(what: string, found: Type, expected: Type): Problem {
  return found === expected ? undefined : `${what} is ${printType(found)}, but ${printType(expected)} is expected`;
}
