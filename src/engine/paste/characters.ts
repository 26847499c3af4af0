// Characters that terminals, Windows and web pages add to text. Removing them moves no token to another line or column.

import type { Diagnostic } from '../../compiler/support/diagnostics.ts';
import { Lexer } from '../../compiler/text/lexer.ts';

/* oxlint-disable no-control-regex -- the escape character is what is being looked for */
const COLOUR_CODE = /\x1b\[[\d;:]*[A-Za-z]/g;
const INVISIBLE = /\x1b\[[\d;:]*[A-Za-z]|[\u200b-\u200d\u2060\ufeff\u00ad]/g;
const STARTS_INVISIBLE = new RegExp(`^(?:${INVISIBLE.source})*`);
const WORD = /(?:"[^"\n]*"|[^ \t\n"]+)+/g;
const LOOKALIKE = /[\u00a0\u2000-\u200a\u202f\u205f\u3000\u201c\u201d\u2212]/;
const STRING_COMMENT_OR_LOOKALIKE = new RegExp(`"[^"\\n]*"|;.*|${LOOKALIKE.source}`, 'g');
const ASCII_FOR: Readonly<Record<string, string>> = { '\u201c': '"', '\u201d': '"', '\u2212': '-' };

/** What a build server puts before each line of its log. */
export const TIMESTAMP = /\d{4}-\d\d-\d\dT[\d:.]{8,20}Z /;

export function withPlainLineEnds(text: string): string {
  return text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
}

/** Text without colour codes or carriage returns. Columns shift, so this is for logs, not for the editor's source. */
export function plainText(text: string): string {
  // A Windows pipe can double the carriage return.
  return withPlainLineEnds(text.replaceAll('\r\r\n', '\n')).replace(COLOUR_CODE, '');
}

/** Takes out colour codes and zero-width characters, and pads each word to the width it had. */
export function blankInvisibles(text: string): string {
  return text.search(INVISIBLE) < 0 ? text : text.replace(WORD, withoutInvisibles);
}

function withoutInvisibles(word: string): string {
  const indent = STARTS_INVISIBLE.exec(word)?.[0].length ?? 0;
  return (' '.repeat(indent) + word.replace(INVISIBLE, '')).padEnd(word.length);
}

/** No-break spaces, curly quotes and minus signs become ASCII, except in strings and comments. */
export function replaceLookalikes(text: string): string {
  if (!LOOKALIKE.test(text)) return text;
  return text.replace(STRING_COMMENT_OR_LOOKALIKE, (match) => {
    return LOOKALIKE.test(match[0]) ? (ASCII_FOR[match] ?? ' ') : match;
  });
}

/**
 * Decoding turns a byte that is not UTF-8 into U+FFFD. In a comment that is harmless, but in a string it changes data.
 */
export function findLostBytes(text: string): Diagnostic[] {
  if (!text.includes('\ufffd')) return [];
  for (const lexer = new Lexer(text); lexer.kind !== 'end'; lexer.next()) {
    if (!lexer.spelling.includes('\ufffd')) continue;
    const message =
      'a byte here was not UTF-8 and is lost; write it as an escape such as \\E9, or save the file as UTF-8';
    return [{ severity: 'error', message, span: lexer.span() }];
  }
  return [];
}
