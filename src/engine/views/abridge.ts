/** Cuts a block's code down to what fits a box in the graph. */
import type { CfgLine, DrawnLine } from '../../protocol/index.ts';

export const MAX_COLUMNS = 56;
const MAX_LINES = 16;
/** At a block's start, where its phis are, and at its end, where it branches. */
const KEPT_AT_EACH_END = 7;

export function shorten(text: string, columns: number): string {
  return text.length > columns ? `${text.slice(0, columns - 1)}…` : text;
}

/** The lines that a long block may leave out: those in its middle that did not change. */
export function hideableLines(lines: readonly CfgLine[]): CfgLine[] {
  if (lines.length <= MAX_LINES) return [];
  return lines.slice(KEPT_AT_EACH_END, -KEPT_AT_EACH_END).filter(({ change }) => change === 'same');
}

export function abridge(lines: readonly CfgLine[], revealed: ReadonlySet<number | undefined>): DrawnLine[] {
  const hidden = new Set(hideableLines(lines).filter(({ id }) => !revealed.has(id)));
  const drawn: DrawnLine[] = [];
  for (let start = 0; start < lines.length;) {
    let end = start + 1;
    while (hidden.has(lines[start]) && hidden.has(lines[end])) end++;
    // A note in place of one line would save no room.
    drawn.push(end - start > 1 ? noteFor(lines.slice(start, end)) : fitted(lines[start]));
    start = end;
  }
  return drawn;
}

function noteFor(hidden: readonly CfgLine[]): DrawnLine {
  return { text: `; … ${hidden.length} more lines`, change: 'same', hides: hidden.flatMap(({ id }) => id ?? []) };
}

/** Alignment, attached metadata and trailing comments say nothing about control flow, unless they are what changed. */
export function fitted(line: CfgLine, columns = MAX_COLUMNS): DrawnLine {
  const wholeText = line.text.trim();
  const trivia = line.change === 'changed' ? /\s; .*/ : /(?:, align \d+|, ![\w.]+ !|\s; ).*/;
  const text = shorten(wholeText.replace(trivia, '').trimEnd(), columns);
  return text === wholeText ? { ...line, text } : { ...line, text, wholeText };
}
