// Names and strings in the IR are bytes, held one to a character. These functions go between bytes and their spelling.

import type { Dialect } from '../ir/module.ts';

const NEEDS_DECODING = /[\\\u0080-\uffff]/;
const ESCAPE_OR_WIDE_TEXT = /\\(\\|[\dA-Fa-f]{2})|[\u0080-\uffff]+/g;
const NEEDS_ESCAPE = /[^ !#-[\]-~]/g;
const NAME_CHARACTERS = Uint8Array.from({ length: 128 }, (_, at) => Number(/[-\w$.]/.test(String.fromCharCode(at))));
const DOLLAR = 0x24;

export function isDigit(character: number): boolean {
  return character >= 0x30 && character <= 0x39;
}

export function isNameCharacter(character: number): boolean {
  return character < 128 && NAME_CHARACTERS[character] === 1;
}

/** LLVM reads a `$` in a bare name, but quotes such a name when it prints it. */
function needsQuotes(name: string): boolean {
  for (let at = 0; at < name.length; at++) {
    const character = name.charCodeAt(at);
    if (!isNameCharacter(character) || character === DOLLAR) return true;
  }
  return name === '' || isDigit(name.charCodeAt(0));
}

/** Names are held as their bytes, one in each character. */
export function utf8Bytes(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('');
}

/** The bytes meant by the text between a pair of quotes. */
export function unescapeBytes(written: string): string {
  if (!NEEDS_DECODING.test(written)) return written;
  return written.replace(ESCAPE_OR_WIDE_TEXT, (match, escape: string | undefined) => {
    if (escape === undefined) return utf8Bytes(match);
    return escape === '\\' ? escape : String.fromCharCode(parseInt(escape, 16));
  });
}

function hexEscape(byte: string): string {
  return '\\' + byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0');
}

/** Bytes between quotes. LLVM 3.7 spells a backslash `\5C`; later releases double it. */
export function quote(bytes: string, dialect?: Dialect): string {
  return `"${bytes.replace(NEEDS_ESCAPE, (byte) => (byte === '\\' && dialect !== 'dxc' ? '\\\\' : hexEscape(byte)))}"`;
}

/** A value's, block's or type's name without its sigil, in quotes only where it needs them. */
export function spellName(name: string, dialect?: Dialect): string {
  return needsQuotes(name) ? quote(name, dialect) : name;
}

/** A printed name as its author wrote it, without quotes and escapes, unless it holds what cannot be read. */
export function readableName(spelled: string): string {
  if (!spelled.startsWith('"')) return spelled;
  const bytes = Uint8Array.from(unescapeBytes(spelled.slice(1, -1)), (byte) => byte.charCodeAt(0));
  const text = new TextDecoder().decode(bytes);
  return /^$|[\p{Cc}\p{Cf}\ufffd]/u.test(text) ? spelled : text;
}

/** Metadata names take escapes but no quotes. */
export function spellMetadataName(name: string): string {
  return name.replace(/^\d|[^-\w$.]/g, hexEscape);
}
