// Phrases for remarks.

import type { Local } from '../ir/function.ts';
import type { Value } from '../ir/value.ts';
import { printValue } from '../text/printer.ts';

let chosenNames: ((local: Local) => string) | undefined;

/** Lets a caller that shows the code as `work` edits it, and so knows what each local is called there, name them. */
export function namingLocals(name: (local: Local) => string, work: () => void): void {
  chosenNames = name;
  try {
    work();
  } finally {
    chosenNames = undefined;
  }
}

/** `%name`, or a description if it has no name: numbers change from step to step. */
export function nameOf(local: Local): string {
  if (chosenNames) return chosenNames(local);
  if (local.name !== '') return `%${local.name}`;
  return `an unnamed ${local.kind === 'instruction' ? local.opcode : local.kind}`;
}

/** Names any value in a remark, be it a local or a constant. */
export function describe(value: Value): string {
  const isLocal = value.kind === 'instruction' || value.kind === 'block' || value.kind === 'argument';
  return isLocal ? nameOf(value) : printValue(value);
}

/** `1 block`, `2 blocks`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}
