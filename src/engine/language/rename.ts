import { unescapeBytes } from '../../compiler/text/escapes.ts';
import { spellKey, type Key } from '../../compiler/text/parse/reader.ts';
import type { Answer, Position, TextEdit } from '../../protocol/index.ts';
import type { Document } from './document.ts';
import type { Mention } from './mentions.ts';
import { spellSymbol, type SourceSymbol } from './symbols.ts';

/** The new name may come with or without its sigil, quotes or colon. */
function readNewName(sigil: string, typed: string): Key {
  const trimmed = typed.trim().replace(/:$/, '');
  const bare = trimmed.startsWith(sigil) ? trimmed.slice(1) : trimmed;
  return /^\d+$/.test(bare) ? Number(bare) : unescapeBytes(bare.replace(/^"(.*)"$/, '$1'));
}

function objection(symbol: SourceSymbol, key: Key): string | undefined {
  const takesNumbers = symbol.kind === 'metadata' || symbol.kind === 'attributes';
  if (key === '') return 'The new name is empty.';
  if (takesNumbers && typeof key === 'string') return `${spellSymbol(symbol)} can only be given another number.`;
  if (!takesNumbers && typeof key === 'number') return 'Numbers follow from the order of definitions. Choose a name.';
  // Only two definitions clash. Joining a definition with uses that lack one is how a typo is mended.
  const rival = symbol.definition && symbol.scope.get(key)?.definition;
  if (rival) return `${spellKey(symbol.sigil, key)} is already in use, at line ${rival.span.line}.`;
  if (typeof symbol.key === 'number' && !symbol.definition) {
    return `${spellSymbol(symbol)} has no written definition to rename. Write its number there first.`;
  }
  return undefined;
}

function respell({ form, sigil }: Mention, key: Key): string {
  if (form === 'comment' && typeof key === 'number') return `; <label>:${key}`;
  return form === 'label' || form === 'comment' ? `${spellKey('', key)}:` : spellKey(sigil, key);
}

function editsFor({ mentions }: SourceSymbol, key: Key): TextEdit[] {
  return mentions.map((mention) => ({ span: mention.span, text: respell(mention, key) }));
}

export function rename(document: Document, at: Position, newName: string): Answer<readonly TextEdit[]> {
  const symbol = document.symbolAt(at);
  if (!symbol) return { unavailable: 'There is no name here to rename.' };
  const key = readNewName(symbol.sigil, newName);
  if (key === symbol.key) return [];
  const unavailable = objection(symbol, key);
  if (unavailable) return { unavailable };

  const freed = symbol.key;
  if (typeof freed !== 'number' || typeof key === 'number') return editsFor(symbol, key);
  // Unlabelled blocks take the next number, and older LLVM allows no gaps, so later numbers move down.
  return [...symbol.scope.values()].flatMap((other) => {
    if (other === symbol) return editsFor(symbol, key);
    return typeof other.key === 'number' && other.key > freed ? editsFor(other, other.key - 1) : [];
  });
}
