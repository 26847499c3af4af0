// Finds included files, and keeps their tokens from one keystroke to the next.

import { folderOf, normalisePath } from '../../source-files.ts';
import type { SourceFile, SourceFiles } from '../../source-files.ts';
import { lex, spell } from './lexer.ts';
import type { LexedFile, Token } from './lexer.ts';

export interface HeaderName {
  readonly name: string;
  readonly isAngled: boolean;
}

/** A backslash in it is a separator, not an escape. */
export function readHeaderName(tokens: readonly Token[]): HeaderName | undefined {
  const [first] = tokens;
  if (first?.kind === 'string' && first.text.length > 2 && first.text.endsWith('"')) {
    return { name: first.text.slice(1, -1), isAngled: false };
  }
  const close = tokens.findIndex(({ text }) => text === '>');
  return first?.text === '<' && close > 1 ? { name: spell(tokens.slice(1, close)), isAngled: true } : undefined;
}

/** A quoted name is sought beside each including file from the innermost out, and then in the include directories. */
export function findInclude(
  files: SourceFiles,
  { name, isAngled }: HeaderName,
  includers: readonly string[],
  directories: readonly string[],
): SourceFile | undefined {
  if (/^([\\/]|[a-z]:)/i.test(name)) return files.read(normalisePath(name)) ?? files.search?.(name, includers);
  const near = includers.map(folderOf).reverse();
  const listed = directories.map((directory) => `${directory || '.'}/`);
  for (const folder of new Set(isAngled ? [...listed, ...near, ''] : [...near, ...listed, ''])) {
    const file = files.read(normalisePath(folder + name));
    if (file) return file;
  }
  return files.search?.(name, includers);
}

const CACHED_CHARACTERS = 4_000_000;
const cache = new Map<string, { readonly text: string; readonly lexed: LexedFile }>();
let cachedCharacters = 0;

export function lexInclude({ path, text }: SourceFile): LexedFile {
  const known = cache.get(path);
  if (known?.text === text) return known.lexed;
  if (cachedCharacters > CACHED_CHARACTERS) {
    cache.clear();
    cachedCharacters = 0;
  }
  const lexed = lex(text, path);
  cache.set(path, { text, lexed });
  cachedCharacters += text.length;
  return lexed;
}
