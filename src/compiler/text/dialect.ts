import type { Dialect } from '../ir/module.ts';

/** Strings and comments are matched only to be passed over. */
const CLUES = /"[^"]*"|;[^\n]*|\/\*[^]*?(?:\*\/|$)|\*|@dx\.op\.|(?<![-\w$.%@!])(?:ptr|poison)(?![-\w$.:])/g;

export interface DialectClues {
  readonly dialect: Dialect;
  /** False if the text has no pointer to tell by, so that any LLVM release might be its reader. */
  readonly hasOpaquePointers: boolean;
}

/**
 * Tells the dialect before parsing, since a function's own type depends on it. Text that mixes `ptr` with `i32*` is
 * opaque, which is how LLVM reads it.
 */
export function detectDialect(source: string): DialectClues {
  let hasTypedPointers = false;
  let hasPoison = false;
  let looksLikeDxc = false;
  for (const [clue] of source.matchAll(CLUES)) {
    if (clue === 'ptr') return { dialect: 'opaque', hasOpaquePointers: true };
    if (clue === '*') hasTypedPointers = true;
    else if (clue === 'poison') hasPoison = true;
    else if (clue === '@dx.op.' || /^; <label>:\d+(?![\d:])/.test(clue)) looksLikeDxc = true;
  }
  const triple = /^[ \t]*target triple\s*=\s*"(.*)"/m.exec(source)?.[1];
  const isDxc = !hasPoison && (triple ? triple === 'dxil-ms-dx' : looksLikeDxc);
  return { dialect: isDxc ? 'dxc' : hasTypedPointers ? 'typed' : 'opaque', hasOpaquePointers: false };
}
