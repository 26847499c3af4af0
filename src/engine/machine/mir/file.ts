// Reads a `.mir` file: the module's IR, and then a YAML document for each function, whose body is machine IR.

import { sourceOrigin } from '../../../compiler/ir/origin.ts';
import type { Module } from '../../../compiler/ir/module.ts';
import type { Listing } from '../../../compiler/text/listing.ts';
import { NO_CHECKS } from '../../../exec/wave/checks/hazards.ts';
import type { Answer } from '../../../protocol/index.ts';
import { scanFunction } from '../../diff/scan.ts';
import { listText } from '../../diff/text-listing.ts';
import { spanOfLine } from '../assembly/read.ts';
import { remembering, type Code } from '../code.ts';
import { mirCode } from './code.ts';
import { blockNumberOf, parseFunction } from './function.ts';

/** A line as a dump would print it, and the row of the file that it comes from. */
type Placed = readonly [text: string, row: number];

export interface MirFile {
  readonly code: Code;
  /** The processor that the text names, if it does. */
  readonly statedCpu: string | undefined;
  readonly checksWaits: boolean;
}

const STATED_CPU = /"target-cpu"="(gfx\w+)"|^#\s*RUN:.*?-mcpu=(\w+)/m;

/** The IR at the top, if there is any. */
export function irOfMirFile(text: string): string | undefined {
  return /^--- \|[ \t]*\n([^]*?)^(?:\.\.\.|---)/m.exec(text)?.[1].replace(/^ {2}/gm, '');
}

export function readMirFile(text: string, module: Answer<Module>, cpu: string | undefined): MirFile {
  const lines = text.replace(/\n$/, '').split('\n');
  const functions = new Map(findFunctions(lines));
  const textOf = (name: string): string[] => functions.get(name)?.map(([line]) => line) ?? [];
  const listing = remembering((name: string): Listing => {
    const placed = functions.get(name) ?? [];
    // The IR's ids are fewer than its characters, and a function has at most two lines here for each of the file's.
    const listed = listText(scanFunction(textOf(name).join('\n'), 'mir'), undefined, text.length + 2 * placed[0][1]);
    const origins = placed.map(([, row], at) => (listed.ids[at] ? sourceOrigin(spanOfLine(lines, row)) : undefined));
    return { ...listed, origins };
  });
  const [, attributed, tested] = STATED_CPU.exec(text) ?? [];
  const statedCpu = attributed ?? tested;
  // The file does not say which passes have run. Only the one that adds waits leaves them all as these.
  const checksWaits = /\bS_WAIT(?:CNT|_\w+CNT) /.test(text) && !/_soft | = COPY |@llvm\.amdgcn\.s\.wait/.test(text);
  const code = mirCode({
    lines,
    functionNames: [...functions.keys()],
    parsed: remembering((name: string) => (functions.has(name) ? parseFunction(name, textOf(name)) : undefined)),
    listing,
    lineOf: (name, row) => (functions.get(name)?.[row][1] ?? 0) + 1,
    module,
    cpu: statedCpu ?? cpu,
    lacksCpu: 'This code does not name its processor. Choose a target.',
    checks: { ...NO_CHECKS, waits: checksWaits },
    caveat: 'LLVM’s machine IR.',
  });
  return { code, statedCpu, checksWaits };
}

function* findFunctions(lines: readonly string[]): Generator<[string, Placed[]]> {
  const starts = [...lines.keys()].filter((row) => /^name:\s/.test(lines[row]));
  for (const [position, start] of starts.entries()) {
    const document = lines.slice(start, starts.at(position + 1));
    const body = document.findIndex((line) => /^body:\s*\|/.test(line));
    if (body < 0) continue;
    const name = document[0].replace(/^name:\s+['"]?|['"]?\s*$/g, '');
    const end = document.findIndex((line, row) => row > body && /^\S/.test(line));
    const code = document.slice(body + 1, end < 0 ? undefined : end);
    const indent = code.find((line) => blockNumberOf(line) !== undefined)?.search(/\S/) ?? 0;
    const placed = code.map((line, row): Placed => [
      line.slice(Math.min(indent, line.search(/\S|$/))),
      start + body + 1 + row,
    ]);
    const header = [`# Machine code for function ${name}:`, ...headerOf(document.slice(0, body).join('\n'))];
    yield [name, [...header.map((line): Placed => [line, start]), ...withSuccessors(placed)]];
  }
}

function headerOf(yaml: string): string[] {
  const section = (key: string): string => new RegExp(String.raw`^${key}:.*((?:\n[ -].*)*)`, 'm').exec(yaml)?.[1] ?? '';
  const frame = Array.from(section('stack').matchAll(/\{([^}]*)\}/g), ([, fields]) => {
    const number = (key: string): string => new RegExp(String.raw`(?<![\w-])${key}:\s*(\d+)`).exec(fields)?.[1] ?? '0';
    const extent = fields.includes('variable-sized') ? 'variable sized' : `size=${number('size')}`;
    return `  fi#${number('id')}: ${extent}, align=${number('alignment')}`;
  });
  const liveIns = section('liveins').match(/\$\w+/g);
  return [
    ...(frame.length > 0 ? ['Frame Objects:', ...frame] : []),
    ...(liveIns ? [`Function Live Ins: ${liveIns.join(', ')}`] : []),
  ];
}

/** A block may leave its successors for the reader to find in its branches. */
function withSuccessors(placed: readonly Placed[]): Placed[] {
  const labels = [...placed.keys()].filter((at) => blockNumberOf(placed[at][0]) !== undefined);
  return labels.flatMap((start, position) => {
    const [label, ...body] = placed.slice(start, labels.at(position + 1));
    const code = body.map(([line]) => line.replace(/;.*/, '')).filter((line) => line.trim() !== '');
    if (code.some((line) => /^\s*successors:/.test(line))) return [label, ...body];
    const targets = code
      .filter((line) => !/\b(?:G_)?PHI\b/.test(line))
      .flatMap((line) => line.match(/%bb\.\d+/g) ?? []);
    const leaves = /\b(?:S_BRANCH|G_BR|S_ENDPGM|S_SETPC_B64\w*|SI_(?:TC)?RETURN\w*)\b/.test(code.at(-1) ?? '');
    const next = labels.at(position + 1);
    if (!leaves && next !== undefined) targets.push(`%bb.${blockNumberOf(placed[next][0])}`);
    const successors: Placed = [`  successors: ${[...new Set(targets)].join(', ')}`, label[1]];
    return targets.length > 0 ? [label, successors, ...body] : [label, ...body];
  });
}
