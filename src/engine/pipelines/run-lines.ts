// Reads what a lit test's RUN lines ask of opt and llc. Nothing in them is executed.

import type { Span } from '../../compiler/support/diagnostics.ts';
import { findPass, passFlags } from '../registry.ts';

export interface RunLine {
  readonly span: Span;
  /** In `-passes=` syntax. */
  readonly pipeline: string;
  /** Whether llc is in the command. Without it the test ends at IR. */
  readonly hasBackend: boolean;
  /** The flags that we act on, by name. */
  readonly flags: Readonly<Record<string, string>>;
  /** The others, as written. */
  readonly ignored: readonly string[];
}

/** Tests have a few dozen at most, and each may cost a plan. */
const MAX_RUN_LINES = 50;
const RUN_LINE = /^[ \t]*;+[ \t]*RUN:(.*)/;
const WORD = /\|\|?|(?:[^\s'"|]|'[^']*'|"[^"]*")+/g;
const OPT = /^%?(?:opt|dxopt|igc_opt)(?:-\d+)?$/;
const LLC = /^%?llc(?:-\d+)?$/;
const VALUED_FLAGS = ['passes', 'p', 'mtriple', 'march', 'mcpu', 'mattr', 'o'];
/** They concern a tool's output or its checks of itself. */
const WITHOUT_EFFECT =
  /^(?:S|o|disable-output|asm-verbose|enable-new-pm|verify(?:-.*)?|hlsl-passes-(?:pause|resume)|(?:opaque|typed)-pointers)$/;

/** Those that run opt or llc, in order. A test that expects its tool to fail has `not` first, and is left out. */
export function readRunLines(text: string): RunLine[] {
  if (!text.includes('RUN:')) return [];
  const runs: RunLine[] = [];
  let open: { command: string; span: Span } | undefined;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const part = RUN_LINE.exec(line)?.[1].trim();
    if (part === undefined) continue;
    open ??= { command: '', span: { line: index + 1, column: line.indexOf('RUN:') + 1 } };
    open.command += ` ${part.replace(/\\$/, '')}`;
    if (part.endsWith('\\')) continue;
    const run = readCommand(open.command, open.span);
    if (run && runs.push(run) === MAX_RUN_LINES) break;
    open = undefined;
  }
  return runs;
}

function readCommand(command: string, span: Span): RunLine | undefined {
  const tools: string[][] = [[]];
  for (const [word] of command.matchAll(WORD)) {
    if (word.startsWith('|')) tools.push([]);
    else tools[tools.length - 1].push(word.replace(/['"]/g, ''));
  }
  const compilers = tools.filter(([tool = '']) => OPT.test(tool) || LLC.test(tool));
  if (compilers.length === 0) return undefined;

  const [passes, ignored]: string[][] = [[], []];
  const flags: Record<string, string> = {};
  for (const [tool, ...words] of compilers) {
    const isOpt = OPT.test(tool);
    for (const { name, value } of flagsIn(words)) {
      if (WITHOUT_EFFECT.test(name)) continue;
      if (isOpt && (name === 'passes' || name === 'p')) passes.push(value ?? '');
      else if (isOpt && /^O[0-3sz]$/.test(name)) passes.push(`default<${name}>`);
      else if (isOpt && value === undefined && findPass(name)) passes.push(name);
      else if (isKnownFlag(name)) flags[name] = value ?? 'true';
      else ignored.push(`-${name}`);
    }
  }
  const hasBackend = compilers.some(([tool]) => LLC.test(tool));
  // With no pass that we know, one of the other flags must be the pass.
  const pipeline = passes.length === 0 && !hasBackend ? ignored.map((flag) => flag.slice(1)) : passes;
  return { span, pipeline: pipeline.join(','), hasBackend, flags, ignored };
}

function isKnownFlag(name: string): boolean {
  return /^(?:mtriple|march|mcpu|mattr|O0|O2)$/.test(name) || passFlags().some((flag) => flag.name === name);
}

function* flagsIn(words: readonly string[]): Generator<{ name: string; value: string | undefined }> {
  for (let at = 0; at < words.length; at++) {
    const [, name, value] = /^--?(\w[^=]*)(?:=(.*))?$/.exec(words[at]) ?? [];
    if (name) yield { name, value: value ?? (VALUED_FLAGS.includes(name) ? words[++at] : undefined) };
  }
}
