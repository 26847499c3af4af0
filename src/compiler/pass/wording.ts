// Phrases for remarks.

import type { Local } from '../ir/function.ts';

/** `%name`, or a description if it has no name: numbers change from step to step. */
export function nameOf(local: Local): string {
  if (local.name !== '') return `%${local.name}`;
  return `an unnamed ${local.kind === 'instruction' ? local.opcode : local.kind}`;
}

/** `1 block`, `2 blocks`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}
