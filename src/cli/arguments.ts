// LLVM's flag spellings on top of `parseArgs`: one dash or two, `-flag=value`, and `-flag=0` for a boolean.

import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { didYouMean } from '../compiler/support/nearest.ts';
import { DXC_FLAGS, type DxcFlag } from '../engine/frontends/dxc-flags.ts';
import { OptionError } from '../engine/pipelines/parse.ts';
import { takeDxcFlags } from './shader-flags.ts';

export interface FlagSpec {
  /** What stands for its value in the help: `N` for a whole number. A flag without one is a boolean. */
  readonly value?: string;
  /** A flag without a summary is left out of the help. */
  readonly summary?: string;
}

export type FlagTable = Readonly<Record<string, FlagSpec>>;

export interface Command {
  /** What follows `reconverge` in the help. */
  readonly usage: string;
  readonly summary: string;
  readonly flags: FlagTable;
  /** Flags of its own that are spelled as DXC spells them. */
  readonly dxcFlags?: FlagTable;
  /** Whether the words after `--` are a command of the user's. */
  readonly takesCommand?: boolean;
  /** Resolves to the exit code. */
  run(args: Arguments): Promise<number>;
}

export class Arguments {
  /** The one file that every command takes. */
  readonly file: string | undefined;
  /** In the order given. A boolean without a value has `true`. */
  readonly flags: readonly { readonly name: string; readonly value: string }[];

  /** The words of DXC's flags, which every command takes for a shader's source. */
  readonly shaderFlags: readonly string[];
  /** Words after the input that name no file. DXC passes over them, so a line of DXC's flags may have some. */
  readonly strayWords: readonly string[];

  /** The user's own command, with its arguments. */
  readonly command: readonly string[];

  constructor(
    args: readonly string[],
    { flags: table, dxcFlags = {}, takesCommand }: Pick<Command, 'flags' | 'dxcFlags' | 'takesCommand'>,
  ) {
    const own = takesCommand ? beforeDashes(args) : args;
    this.command = args.slice(own.length + 1);
    const { taken, rest } = takeDxcFlags(own, table, dxcFlags);
    const isOwn = ({ name }: DxcFlag): boolean => Object.hasOwn(dxcFlags, name);
    this.shaderFlags = taken.filter((flag) => !isOwn(flag)).flatMap(({ words }) => words);
    const tokens = tokenize(rest, table);
    const files = tokens.filter((token) => token.kind === 'positional').map((token) => token.value);
    this.file = files.at(0);
    this.strayWords = files.slice(1);
    const second = this.strayWords.find((word) => this.shaderFlags.length === 0 || existsSync(word));
    if (second !== undefined) throw new OptionError(`expected one input, but got '${this.file}' and '${second}'`);
    this.flags = tokens
      .filter((token) => token.kind === 'option')
      .map(({ name, value }) => ({ name, value: checkedValue(name, value, table) }))
      .concat(taken.filter(isOwn).map(({ name, value }) => ({ name, value: dxcFlags[name].value ? value : 'true' })));
  }

  /** The last value given. */
  value(name: string): string | undefined {
    return this.flags.findLast((flag) => flag.name === name)?.value;
  }

  isSet(name: string): boolean {
    const value = this.value(name);
    return value === 'true' || value === '1';
  }

  integer(name: string, least: number, most: number): number | undefined {
    const value = this.value(name);
    if (value === undefined) return undefined;
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new OptionError(`-${name} takes a whole number from ${least} to ${most}, not '${value}'`);
  }
}

export function beforeDashes(args: readonly string[]): readonly string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
}

type Token = NonNullable<ReturnType<typeof parseArgs>['tokens']>[number];

function tokenize(args: readonly string[], table: FlagTable): Token[] {
  const takesValue = Object.keys(table).filter((name) => table[name].value);
  const isValue = (at: number): boolean => at > 0 && takesValue.includes(args[at - 1].replace(/^--?/, ''));
  const end = beforeDashes(args).length;
  return parseArgs({
    args: args.map((arg, at) => (at < end && !isValue(at) ? arg.replace(/^-(?=[^-])/, '--') : arg)),
    options: Object.fromEntries(takesValue.map((name) => [name, { type: 'string' }])),
    strict: false,
    tokens: true,
  }).tokens;
}

function checkedValue(name: string, value: string | undefined, table: FlagTable): string {
  if (!Object.hasOwn(table, name)) throw new OptionError(`unknown flag '-${name}'${hintFor(name, table)}`);
  if (table[name].value) {
    if (value === undefined) throw new OptionError(`-${name} needs a value`);
    if (table[name].value === 'N' && !/^\d+$/.test(value))
      throw new OptionError(`-${name} takes a whole number, not '${value}'`);
  } else if (value !== undefined && !['true', 'false', '1', '0'].includes(value)) {
    throw new OptionError(`-${name} takes true, false, 1 or 0, not '${value}'`);
  }
  return value ?? 'true';
}

function hintFor(unknown: string, table: FlagTable): string {
  // By spelling alone, the nearest to `-Os` is `-O0`: the opposite of what was asked for.
  if (/^O[\dsz]$/.test(unknown) && Object.hasOwn(table, 'O0')) return '; it optimises unless given -O0';
  return didYouMean(unknown, Object.keys(table), { prefix: '-' });
}

export function helpFor({ usage, summary, flags, dxcFlags }: Command): string {
  const own = columns([...helpRows(dxcFlags ?? {}, ' '), ...helpRows(flags, '=')]);
  const forShaders = dxcFlags ? columns(helpRows(DXC_FLAGS, ' ')) : "  The flags of 'reconverge dxc --help'\n";
  return `usage: reconverge ${usage}\n\n${summary}.\n\n${own}\nFor a shader's source:\n${forShaders}`;
}

function helpRows(table: FlagTable, joiner: string): string[][] {
  return Object.entries(table).flatMap(([name, { value, summary }]) =>
    summary ? [[value ? `-${name}${joiner}${value}` : `-${name}`, summary]] : [],
  );
}

/** Two aligned columns, indented. */
export function columns(rows: readonly (readonly string[])[]): string {
  const width = Math.max(...rows.map(([first]) => first.length));
  return rows.map(([first, second]) => `  ${first.padEnd(width)}  ${second}\n`).join('');
}
