// Tells what the text under a banner holds, by looking only for the lines where functions start and end.

import { unescapeBytes } from '../../compiler/text/escapes.ts';
import { headerName } from '../diff/scan.ts';
import { withoutComment } from '../diff/spelling.ts';
import type { Section } from './sections.ts';

/**
 * `ir` and `machine` are whole functions. `blocks` is a loop or a region, `patch` is `-print-changed=diff`'s output
 * without a header, and `cut` is a function that the log ends in the middle of.
 */
export type PieceForm = 'ir' | 'machine' | 'blocks' | 'patch' | 'cut';

export interface Piece {
  readonly form: PieceForm;
  /** Undefined when the text does not say whose it is. */
  readonly functionName: string | undefined;
  readonly text: string;
  /** For a patch, the blocks that it was made against. */
  readonly patched?: string;
}

export interface Contents {
  readonly pieces: readonly Piece[];
  /** The whole module, if that is what was printed. A function that it lacks no longer exists. */
  readonly module?: string;
}

const MODULE_START = /^\s*(?:; ModuleID = |source_filename = |target (?:triple|datalayout) = )/;
/** Where a printed module ends and a log line, a warning, a stack dump or a prompt begins. */
const NOT_OF_A_MODULE = /\n(?![\n!;@%^]|\$\S|(?:declare|attributes|source_filename|target|module|uselistorder\w*) )/;
const MACHINE_START = '# Machine code for function ';
const MACHINE_END = '\n# End machine code';
/** A line of a diff that only a diff would hold. */
const PATCH_LINE = /^[-+](?: {2}\S|[\w."$-]+:|bb\.|#)/m;
const BLOCK_LINE = /^(?: {2}\S|[-\w.$]+:(?:\s+;.*)?$|"[^"]*":|; (?:<label>|Preheader|Loop|Exit blocks)|$)/;

export function readContents({ body, isFile = false }: Section): Contents {
  const opening = body.slice(0, 256);
  if (isFile || MODULE_START.test(opening)) return readModule(body, isFile);
  const text = withoutFinalOutput(body);
  if (/^\n\n?(?:[-+ ](?:\n| {2}|\S)|\n?\*\*\* IR for function)/.test(opening) && PATCH_LINE.test(text))
    return { pieces: readPatches(text) };
  const pieces = text.includes(MACHINE_START) ? machineFunctions(text) : irFunctions(text);
  return { pieces: pieces.length > 0 ? pieces : readBlocks(text) };
}

/** With `2>&1`, the tool's own output follows the last dump. */
function withoutFinalOutput(body: string, from = 0): string {
  const output = body.indexOf('\n; ModuleID = ', from);
  return output < 0 ? body : body.slice(0, output + 1);
}

function readModule(body: string, isFile: boolean): Contents {
  const module = withoutFinalOutput(body, body.indexOf('; ModuleID = ') + 1);
  const pieces = irFunctions(module);
  const last = pieces.at(-1);
  if (last?.form === 'cut') return { pieces };
  const tail = last ? last.start + last.text.length : module.search(/\S/);
  const otherOutput = isFile ? -1 : module.slice(tail).search(NOT_OF_A_MODULE);
  return { pieces, module: otherOutput < 0 ? module : module.slice(0, tail + otherOutput + 1) };
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

/** The parts of a module before, between and after its function bodies. */
export function outsideFunctions(module: string): string[] {
  let from = 0;
  const parts = irFunctions(module).map(({ start, text }) => {
    const part = module.slice(from, start);
    from = start + text.length;
    return part;
  });
  return [...parts, module.slice(from)];
}

/** Each function with its `; Function Attrs:` comment. */
export function irFunctions(text: string): (Piece & { readonly start: number })[] {
  const pieces: (Piece & { start: number })[] = [];
  const nextHeader = (from: number): number => {
    const found = text.indexOf('\ndefine ', from);
    return found < 0 ? found : found + 1;
  };
  for (let header = text.startsWith('define ') ? 0 : nextHeader(0); header >= 0;) {
    const lineBefore = text.lastIndexOf('\n', header - 2) + 1;
    const start = text.startsWith('; Function Attrs:', lineBefore) ? lineBefore : header;
    const brace = text.indexOf('\n}', header);
    const end = brace < 0 ? text.length : brace + 2;
    const printed = headerName(text.slice(header, endOfLine(text, header)));
    const functionName = printed && unescapeBytes(printed.replace(/^@"?|"$/g, ''));
    pieces.push({ form: brace < 0 ? 'cut' : 'ir', functionName, text: text.slice(start, end), start });
    header = nextHeader(end);
  }
  return pieces;
}

function machineFunctions(text: string): Piece[] {
  const pieces: Piece[] = [];
  for (let start = text.indexOf(MACHINE_START); start >= 0;) {
    const last = text.indexOf(MACHINE_END, start);
    const end = last < 0 ? text.length : endOfLine(text, last + 1);
    const piece = text.slice(start, end);
    const functionName = /^# Machine code for function (.*?):(?: |$)/m.exec(piece)?.[1];
    pieces.push({ form: last < 0 ? 'cut' : 'machine', functionName, text: piece });
    start = text.indexOf(MACHINE_START, end);
  }
  return pieces;
}

/** The blocks end where other output, such as a stack dump, begins. */
function readBlocks(text: string): Piece[] {
  if (!/^ {2}\S/m.test(text) || /^\s*(; Function Attrs|declare |Printing <null>)/.test(text)) return [];
  const lines = text.split('\n');
  const end = lines.findIndex((line) => !BLOCK_LINE.test(line) && !/^ {4}\S/.test(line));
  const blocks = lines
    .slice(0, end < 0 ? undefined : end)
    .join('\n')
    .replace(/^\n+|(?<!\n)\n+$/g, '');
  return blocks === '' ? [] : [{ form: 'blocks', functionName: undefined, text: blocks }];
}

/** A patch for a module or an SCC has a part for each function, but its banners do not name them reliably. */
function readPatches(text: string): Piece[] {
  const parts = text.split(/^\*\*\* IR for function .*$/m).filter((part) => part.trim() !== '');
  return parts.flatMap((patch): Piece[] => {
    const side = (marks: string): string =>
      patch
        .split('\n')
        .filter((line) => marks.includes(line.charAt(0)))
        .map((line) => line.slice(1))
        .join('\n')
        .replace(/^\n+/, '')
        .trimEnd();
    const after = side(' +');
    if (after.includes(MACHINE_START)) return machineFunctions(after);
    return [{ form: 'patch', functionName: undefined, text: after, patched: side(' -') }];
  });
}

/** A function's blocks without its header and closing brace, which is all that a patch holds. */
export function bodyOf({ form, text }: { readonly form: string; readonly text: string }): string {
  return form === 'ir' ? text.slice(headerOf(text).length + 1, -'\n}'.length) : text;
}

/** Everything up to the opening brace. */
export function headerOf(functionText: string): string {
  return functionText.slice(0, endOfLine(functionText, functionText.search(/^define /m)));
}

/**
 * Apart from comments, and unless `numbersCount`, from metadata and attribute groups, which each print numbers afresh.
 */
export function isSameCode(a: string, b: string, numbersCount: boolean = false): boolean {
  if (a === b) return true;
  const code = (line: string): string =>
    numbersCount ? withoutComment(line) : withoutComment(line).replace(/([!#])\d+/g, '$1');
  let [inA, inB] = [0, 0];
  while (inA < a.length && inB < b.length) {
    const [lineA, lineB] = [a.slice(inA, endOfLine(a, inA)), b.slice(inB, endOfLine(b, inB))];
    if (lineA !== lineB && code(lineA) !== code(lineB)) return false;
    inA += lineA.length + 1;
    inB += lineB.length + 1;
  }
  return inA >= a.length && inB >= b.length;
}
