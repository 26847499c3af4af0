// What in a line of IR is meaning, and what is only numbering or layout.

import type { Listing } from '../../compiler/text/listing.ts';

/** A listing of any text. One that holds several functions says which of them each line's `%` names belong to. */
export interface ScopedListing extends Listing {
  readonly scopes?: readonly string[];
  /** For a function within a module's text: the ids of the globals, metadata and attribute groups around it. */
  readonly outerIds?: ReadonlyMap<string, number>;
}

/** Strings are matched only so that their insides are skipped. */
const NUMBERED = { llvm: /"[^"]*"|[%@!#]\d+\b/g, mir: /%bb\.\d+|!\d+\b/g, asm: /\.LBB\d+_\d+|%bb\.\d+/g };
const STRING_OR_TRAILING_COMMENT = /"[^"]*"|(?<=\S)\s+; .*/g;

/** Trailing comments only repeat the code, as `; preds =` does, and DXC prints them for some passes and not others. */
export function withoutComment(line: string): string {
  if (!line.includes(' ; ')) return line;
  return line.replace(STRING_OR_TRAILING_COMMENT, (found) => (found.startsWith('"') ? found : ''));
}

/** A line without its trailing comment, and with a numbered label spelt as its uses spell it. */
export function essence(line: string): string {
  if (line.startsWith(' ')) return withoutComment(line);
  return withoutComment(line)
    .replace(/^(?:; <label>:(\d+):?|(\d+):)/, '%$1$2:')
    .replace(/^bb\./, '%bb.');
}

/** Rewrites each name that is just a number, which a pass may shift without touching the value. */
export function replaceNumbered(
  text: string,
  language: Listing['language'],
  replace: (name: string) => string,
): string {
  if (text.search(NUMBERED[language]) < 0) return text;
  return text.replace(NUMBERED[language], (name) => (name.startsWith('"') ? name : replace(name)));
}

/** The key of a name in `localIds`. */
export function scopedName(scope: string | undefined, name: string): string {
  return scope && name.startsWith('%') ? scope + name : name;
}

/** Part of a line with its numbers replaced by ids. Metadata and attribute groups defined elsewhere lose theirs. */
export function withIds(listing: ScopedListing, line: number, text: string): string {
  return replaceNumbered(text, listing.language, (name) => {
    const id = listing.localIds.get(scopedName(listing.scopes?.[line], name)) ?? listing.outerIds?.get(name);
    if (id !== undefined) return `${name[0]}<${id}>`;
    // Our own listings keep an attribute group's number from step to step, so there a new number is a change.
    return name.startsWith('!') || (name.startsWith('#') && listing.origins.length === 0) ? name[0] : name;
  });
}

/** Equal for two lines that differ only in numbering. */
export function canonicalLine(listing: ScopedListing, line: number): string {
  return withIds(listing, line, essence(listing.lines[line]));
}

/** The opcode or keyword of a line, for pairing lines that were rewritten. Blank lines have none. */
export function leadingWord(line: string): string | undefined {
  return /^(?:[^=("]*? = )?(?:(?:tail|nuw|nsw|nofpexcept|renamable) )*([\w.]+:?|;\s*\w+)/.exec(line.trimStart())?.[1];
}
