// Helpers for the tests of scalar passes.

import type { Transformed } from './text.ts';

/** The lines of the first function's body, without indentation, blank lines or comments. */
export function bodyOf({ text }: Transformed): string[] {
  const body = /^define .*\n([^]*?)\n}/m.exec(text)?.[1] ?? '';
  return body
    .split('\n')
    .map((line) => line.replace(/;.*/, '').trim())
    .filter(Boolean);
}

/** How many instructions of the first function have this opcode. */
export function countOf({ module }: Transformed, opcode: string): number {
  return module
    .definitions()[0]
    .instructions()
    .filter((inst) => inst.opcode === opcode).length;
}
