// Another compiler's machine code with its registers allocated, be it assembly or machine IR.

import type { Listing } from '../../compiler/text/listing.ts';
import type { Answer, RegisterSummary } from '../../protocol/index.ts';
import type { Executable } from '../run/executable.ts';

/** What a line does to registers, which are named as in assembly. */
export interface Effects {
  /** Undefined for a line that makes no code, and only marks a register as defined. */
  readonly mnemonic: string | undefined;
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  /** It writes only some of the bits or lanes, or passes arguments that it does not name. */
  readonly kind?: 'partial' | 'call';
}

export interface CodeFunction {
  readonly listing: Listing;
  /** For each line of the listing: what it does, and its number in the whole text. */
  readonly effects: readonly (Effects | undefined)[];
  readonly lineNumbers: readonly number[];
  /** Undefined while it has virtual registers. */
  readonly summary: RegisterSummary | undefined;
}

export interface Code {
  readonly kind: 'assembly' | 'machine';
  readonly lines: readonly string[];
  readonly functionNames: readonly string[];
  readonly functionNamed: (name: string) => CodeFunction | undefined;
  readonly executable: Answer<Executable>;
  /** Whose code it is, and what its figures rest on. */
  readonly caveat: string;
}

/** Makes each value when it is first asked for. */
export function remembering<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key) as Value;
  };
}
