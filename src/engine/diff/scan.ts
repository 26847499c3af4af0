// Reads printed IR or machine IR line by line, without parsing it. Text from someone else's compiler then has names,
// blocks and edges even where our parser would stop.

import type { ListedEdge, Listing } from '../../compiler/text/listing.ts';
import { essence, replaceNumbered, scopedName } from './spelling.ts';

export interface ScannedLine {
  /** The value, label, global or node that it defines, with its sigil and scope. */
  readonly defines: string | undefined;
  /** Whether that name is a number that may shift. */
  readonly isNumbered: boolean;
  readonly isLabel: boolean;
  /** The line with such numbers blanked. Undefined for a line that stands for nothing, such as a blank one. */
  readonly shape: string | undefined;
  /** The numbered names that it uses, in order. */
  readonly uses: readonly string[];
}

export interface ScannedBlock {
  /** With its `%`. An entry block without a label has the number that phis know it by. */
  readonly name: string;
  readonly hasLabel: boolean;
  readonly start: number;
  end: number;
}

export interface ScannedText {
  readonly language: Listing['language'];
  readonly lines: readonly string[];
  readonly scanned: readonly ScannedLine[];
  /** Set for a whole module. */
  readonly scopes: readonly string[] | undefined;
  /** Numbered arguments and entry blocks, which no line defines. They stand for the same thing in every version. */
  readonly implicitNames: readonly string[];
  readonly blocks: readonly ScannedBlock[];
}

const NAME = String.raw`(?:"[^"]*"|[-\w.$\\]+)`;
const GLOBAL_HEADER = new RegExp(`^(?:define|declare) [^@]*?(@${NAME})\\(`);
const DEFINITION = new RegExp(`^(?:\\s*|attributes )([%@!#$]${NAME}) = `);
const LABEL = new RegExp(`^%?(${NAME}):`);
const BRANCH_TARGET = new RegExp(`(?:(?<!\\S)(\\S+), )?label (%${NAME})`, 'g');
const MIR_LABEL = /^(%bb\.\d+)\b[^=]*:$/;
/** With slot indexes, each line of machine IR starts with its position. */
const SLOT_INDEX = /^(\d+B)?\t/;

export function scanFunction(text: string, language: Listing['language']): ScannedText {
  return scan(text, language, false);
}

export function scanModule(text: string, language: Listing['language']): ScannedText {
  return scan(text, language, true);
}

/** The name in a `define` or `declare` line, as printed, with its `@`. */
export function headerName(line: string): string | undefined {
  return GLOBAL_HEADER.exec(line)?.[1];
}

export function textLines(text: string, language: Listing['language']): string[] {
  return text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => (language === 'mir' ? line.replace(SLOT_INDEX, '') : line));
}

function scan(text: string, language: Listing['language'], isModule: boolean): ScannedText {
  const lines = textLines(text, language);
  const scanned: ScannedLine[] = [];
  const scopes: string[] = [];
  const implicitNames: string[] = [];
  const blocks: ScannedBlock[] = [];
  let scope = '';
  let open: ScannedBlock | undefined;

  lines.forEach((line, at) => {
    const isHeader = line.startsWith('define ');
    if (isModule && (isHeader || line.startsWith('# Machine code for'))) scope = headerName(line) ?? line.split(':')[0];
    scopes.push(scope);
    const entry = scanLine(line, language, scope);
    scanned.push(entry);

    if (isHeader) {
      const count = unnamedArgumentCount(line);
      const hasLabel = LABEL.test(essence(lines.at(at + 1) ?? ''));
      for (let number = 0; number < count + (hasLabel ? 0 : 1); number++)
        implicitNames.push(scopedName(scope, `%${number}`));
      if (!hasLabel) blocks.push((open = { name: `%${count}`, hasLabel, start: at + 1, end: at + 1 }));
    } else if (entry.isLabel && entry.defines) {
      blocks.push((open = { name: entry.defines, hasLabel: true, start: at, end: at + 1 }));
    } else if (line === '}' || line.startsWith('# End machine code')) {
      open = undefined;
      scope = '';
    } else if (open && line.trim() !== '') {
      open.end = at + 1;
    }
  });
  return { language, lines, scanned, scopes: isModule ? scopes : undefined, implicitNames, blocks };
}

function scanLine(line: string, language: Listing['language'], scope: string): ScannedLine {
  const text = essence(line);
  const label = language === 'llvm' ? LABEL.exec(text)?.[1] : MIR_LABEL.exec(text)?.[1].slice(1);
  const name = label ? `%${label}` : language === 'llvm' ? (DEFINITION.exec(text)?.[1] ?? headerName(text)) : undefined;
  const uses: string[] = [];
  const shape = replaceNumbered(text, language, (used) => {
    uses.push(scopedName(scope, used));
    return used[0];
  });
  const defines = name && scopedName(scope, name);
  const isNumbered = defines !== undefined && uses[0] === defines;
  const isContent = /^\s*[^\s;}\]]/.test(text);
  return {
    defines,
    isNumbered,
    isLabel: label !== undefined,
    shape: isContent ? shape : undefined,
    uses: uses.slice(isNumbered ? 1 : 0),
  };
}

/** Old printers leave an unnamed argument's number out, so the arguments have to be counted. */
function unnamedArgumentCount(header: string): number {
  const list = header.slice(GLOBAL_HEADER.exec(header)?.[0].length).replace(/"[^"]*"/g, 'quoted');
  const parameters = [''];
  let depth = 0;
  for (const character of list) {
    if ('([{<'.includes(character)) depth++;
    else if (')]}>'.includes(character) && --depth < 0) break;
    if (character === ',' && depth === 0) parameters.push('');
    else parameters[parameters.length - 1] += character;
  }
  return parameters
    .map((text) => text.trim())
    .filter((text) => text !== '' && text !== '...' && !/ %[-a-zA-Z$._][-\w.$]*$/.test(text)).length;
}

/** The edges out of each block, or undefined if one leads to a block that the text lacks. */
export function scanEdges({ language, lines, blocks }: ScannedText): ListedEdge[][] | undefined {
  const indexOf = new Map(blocks.map(({ name }, index) => [name, index]));
  const edges = blocks.map(({ start, end }) => {
    const body = lines.slice(start, end);
    const targets = language === 'llvm' ? irTargets(body) : machineTargets(body);
    return targets.map(({ name, label }) => ({ target: indexOf.get(name) ?? -1, label }));
  });
  return edges.some((list) => list.some(({ target }) => target < 0)) ? undefined : edges;
}

interface Target {
  readonly name: string;
  readonly label: string;
}

function irTargets(body: readonly string[]): Target[] {
  const terminator = body.filter((line) => line.includes('label %')).join('\n');
  const matches = [...terminator.matchAll(BRANCH_TARGET)];
  const opcode = /^\s*(\w+)/.exec(terminator)?.[1];
  return matches.map(([, value, name], at) => {
    if (opcode === 'switch') return { name, label: at === 0 ? 'default' : value };
    return { name, label: opcode === 'br' && matches.length === 2 ? String(at === 0) : '' };
  });
}

function machineTargets(body: readonly string[]): Target[] {
  const successors = body.find((line) => /^\s*successors:/.test(line))?.split(';')[0] ?? '';
  return (successors.match(/%bb\.\d+/g) ?? []).map((name) => ({ name, label: '' }));
}
