// A refusal has two forms: a diagnostic's clause, and a sentence that the page shows in place of a view.

import { InputError } from '../compiler/support/diagnostics.ts';
import type { Unavailable } from '../protocol/index.ts';

/** Turns a sentence for the page into the form of a diagnostic. */
export function asClause(sentence: string): string {
  return sentence.replace(/^[A-Z](?=[a-z ])/, (letter) => letter.toLowerCase()).replace(/\.$/, '');
}

/** The page's form of an error in what the user gave. Any other error is thrown on. */
export function asUnavailable(error: unknown): Unavailable {
  if (!(error instanceof InputError)) throw error;
  return { unavailable: `${error.message.replace(/^[a-z]/, (letter) => letter.toUpperCase())}.` };
}
