// Writes preprocessed tokens as text that compiles to the same program.

import { kindOfToken, spell } from './lexer.ts';
import type { Token } from './lexer.ts';
import type { Preprocessed } from './preprocessor.ts';

/** A longer gap becomes a `#line`. */
const MOST_BLANK_LINES = 8;

/** Whether two tokens that a macro put side by side would read as something else. */
function wouldMerge(left: Token, right: Token): boolean {
  const joined = left.text + right.text[0];
  return joined === '//' || joined === '/*' || kindOfToken(joined) !== undefined;
}

export function printPreprocessed({ tokens, pragmas }: Preprocessed, mainPath: string): string {
  const parts: string[] = [];
  let [path, line, pragma] = ['', 0, 0];
  let previous: Token | undefined;
  const endLine = (): void => {
    if (previous) parts.push('\n');
    previous = undefined;
  };
  for (let at = 0; at <= tokens.length; at++) {
    for (; pragmas[pragma]?.before === at; pragma++) {
      endLine();
      parts.push(`#pragma ${spell(pragmas[pragma].tokens)}\n`);
      line = -Infinity;
    }
    const token = tokens[at];
    if (!token) break;
    const { file = mainPath, line: wanted, column } = token.span;
    if (file !== path || wanted > line + MOST_BLANK_LINES || (wanted < line && token.startsLine)) {
      endLine();
      parts.push(`#line ${wanted} ${JSON.stringify(file)}\n`);
      [path, line] = [file, wanted];
    } else if (wanted > line) {
      parts.push('\n'.repeat(wanted - line));
      [previous, line] = [undefined, wanted];
    }
    if (!previous) parts.push(' '.repeat(column - 1));
    else if (token.followsSpace || wouldMerge(previous, token)) parts.push(' ');
    parts.push(token.text);
    previous = token;
  }
  endLine();
  return parts.join('');
}
