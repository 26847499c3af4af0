// Finds the IR inside a Markdown message, a patch or a C header. What is set aside becomes blank, so that the IR keeps
// its lines and columns. Each function returns undefined if the text has no such wrapper.

import { TIMESTAMP } from './characters.ts';

const STAMPED = new RegExp(`^${TIMESTAMP.source}`, 'gm');
/** A line that only LLVM IR would start this way. */
const IR_LINE = /^[ \t]*(?:(?:define|declare)\s.*@|target\s+(?:triple|datalayout)\s*=|source_filename\s*=)/m;
const DEFINITION = /^[ \t]*define\s.*@/m;
const TOP_LEVEL_LINE = /^[ \t]*(?:define|declare|target|source_filename|attributes|module|uselistorder\w*)\s/;
const CODE_LIKE = /[={}]|(?:^|\s)[%@][\w."]|^[ \t]*;/;
/** No part of a module starts with a capital, or with a tool's message. */
const SENTENCE = /^(?:[A-Z]|\S*(?:warning|error|note): ).*[^{]$/;
const SHELL_PROMPT = /^(?:\$ |PS \S.*>|[A-Z]:\\.*>|[\w.-]+@[^$#]*[$#] )/;

export function containsIr(text: string): boolean {
  return IR_LINE.test(text);
}

/** Lines `from` up to but not including `to`, counted from 0. */
interface LineRange {
  readonly from: number;
  readonly to: number;
}

function keepOnly(lines: readonly string[], { from, to }: LineRange): string {
  return lines.map((line, at) => (at >= from && at < to ? line : '')).join('\n');
}

/** Keeps what lies between an offset and the next `closer`, or the end. */
function keepBetween(text: string, from: number, closer: string): string {
  const to = text.indexOf(closer, from);
  return text.slice(0, from).replace(/./g, ' ') + text.slice(from, to < 0 ? undefined : to);
}

/** Keeps the first range that defines a function, or else the first with any IR. */
function keepFirstIr(lines: readonly string[], ranges: readonly LineRange[]): string | undefined {
  const firstWith = (pattern: RegExp): LineRange | undefined =>
    ranges.find(({ from, to }) => lines.slice(from, to).some((line) => pattern.test(line)));
  const chosen = firstWith(DEFINITION) ?? firstWith(IR_LINE);
  return chosen && keepOnly(lines, chosen);
}

export function unstamp(text: string): string {
  return text.replace(STAMPED, (stamp) => ' '.repeat(stamp.length));
}

/** `> ` before each line, as in a reply. */
export function unquote(text: string): string | undefined {
  if (!/^>[> ]*(?:define|declare|target) /m.test(text) || containsIr(text)) return undefined;
  return text.replace(/^(>[> ]*)?(.*)/gm, (_, marks: string | undefined, rest: string) =>
    marks ? ' '.repeat(marks.length) + rest : '',
  );
}

export function unfence(text: string): string | undefined {
  // Chat programs let a block start on its fence's line.
  const tight = /```(?=define |declare |target |source_filename|;)/.exec(text);
  if (tight) return keepBetween(text, tight.index + tight[0].length, '```');
  const fence = /^[ \t]*(?:```|~~~)/m;
  if (!fence.test(text)) return undefined;
  const lines = text.split('\n');
  const fences = [...lines.keys()].filter((at) => fence.test(lines[at]));
  const blocks: LineRange[] = [];
  for (let at = 0; at < fences.length; at += 2) {
    blocks.push({ from: fences[at] + 1, to: fences[at + 1] ?? lines.length });
  }
  // A selection may have begun inside the block, which leaves only the closing fence.
  return keepFirstIr(lines, [...blocks, { from: 0, to: fences[0] }]);
}

/** The text after a patch is applied: its added and unchanged lines. */
export function unpatch(text: string): string | undefined {
  const hasHunks = /^@@ -\d+(?:,\d+)? \+\d+/m.test(text);
  if (!hasHunks && !/^[ \t]*\+[ \t]*(?:(?:define|declare|target) |%\S+ = )/m.test(text)) return undefined;
  const lines = text.split('\n');
  const headers = [...lines.keys()].filter((at) => lines[at].startsWith('+++ '));
  const files = headers.map((header, index) => ({ from: header + 1, to: headers[index + 1] ?? lines.length }));
  const patched = lines.map((line) => (/^[+ \t]/.test(line) ? line.replace(/^(\s*)\+/, '$1 ') : ''));
  for (const header of headers) patched[header] = '';
  return keepFirstIr(patched, files.length > 0 ? files : [{ from: 0, to: lines.length }]);
}

/** `dxc -Fh` writes the disassembly between `#if 0` and `#endif`, and then the same shader as a C array. */
export function unwrapHeader(text: string): string | undefined {
  if (!/^#if 0\b/m.test(text)) return undefined;
  const lines = text.split('\n');
  const from = lines.findIndex((line) => line.startsWith('#if 0')) + 1;
  const to = lines.findIndex((line) => line.startsWith('#endif'));
  return keepFirstIr(lines, [{ from, to: to < 0 ? lines.length : to }]);
}

/** A `.mir` file starts with its module, as a YAML document. */
export function unwrapMachineIr(text: string): string | undefined {
  const opening = /^--- \|$/m.exec(text);
  return opening ? keepBetween(text, opening.index + opening[0].length, '\n...') : undefined;
}

function isProse(line: string): boolean {
  if (SHELL_PROMPT.test(line) || SENTENCE.test(line)) return true;
  return /^[^\s"[\]<>()!]/.test(line) && !CODE_LIKE.test(line) && !TOP_LEVEL_LINE.test(line) && !/^\S+[,)]/.test(line);
}

/** Sentences and shell prompts above and below the IR. Anything that might be mistyped IR stays, and gets its error. */
export function trimProse(text: string): string | undefined {
  if (!containsIr(text)) return undefined;
  const lines = text.split('\n');
  const isCode = (line: string): boolean => line.trim() !== '' && !isProse(line);
  const from = lines.findIndex(isCode);
  const to = lines.findLastIndex(isCode) + 1;
  const outside = [...lines.slice(0, from), ...lines.slice(to)];
  return outside.some(isProse) ? keepOnly(lines, { from, to }) : undefined;
}
