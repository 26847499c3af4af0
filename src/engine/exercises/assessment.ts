import type { Assessment } from '../../protocol/index.ts';
import { asUnavailable } from '../refusals.ts';

/** Something stands in the way of a check. The message is a sentence for the student. */
export class Uncheckable extends Error {}

/** An error that is no fault of the input is thrown on. */
export function asUnchecked(error: unknown): Assessment {
  return {
    outcome: 'unchecked',
    text: error instanceof Uncheckable ? error.message : asUnavailable(error).unavailable,
  };
}

export function right(text: string): Assessment {
  return { outcome: 'right', text };
}

export function wrong(text: string): Assessment {
  return { outcome: 'wrong', text };
}

export function code(text: string): string {
  return `\`${text}\``;
}

const CONJUNCTION = new Intl.ListFormat('en-GB');

/** `a, b and c`. */
export function listed(parts: readonly string[]): string {
  return CONJUNCTION.format(parts);
}
