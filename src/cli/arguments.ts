// LLVM's flag spellings on top of `parseArgs`: one dash or two, `-flag=value`, and `-flag=0` for a boolean.

import { parseArgs } from 'node:util';
import { didYouMean } from '../compiler/support/nearest.ts';
import { OptionError } from '../engine/pipelines/parse.ts';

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
  /** Resolves to the exit code. */
  run(args: Arguments): Promise<number>;
}

export class Arguments {
  /** The one file that every command takes. */
  readonly file: string | undefined;
  /** In the order given. A boolean without a value has `true`. */
  readonly flags: readonly { readonly name: string; readonly value: string }[];

  constructor(args: readonly string[], table: FlagTable) {
    const tokens = tokenize(args, table);
    const files = tokens.filter((token) => token.kind === 'positional').map((token) => token.value);
    if (files.length > 1) throw new OptionError(`expected one input, but got '${files[0]}' and '${files[1]}'`);
    this.file = files.at(0);
    this.flags = tokens
      .filter((token) => token.kind === 'option')
      .map(({ name, value }) => ({ name, value: checkedValue(name, value, table) }));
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

type Token = NonNullable<ReturnType<typeof parseArgs>['tokens']>[number];

function tokenize(args: readonly string[], table: FlagTable): Token[] {
  const takesValue = Object.keys(table).filter((name) => table[name].value);
  const isValue = (at: number): boolean => at > 0 && takesValue.includes(args[at - 1].replace(/^--?/, ''));
  const end = args.includes('--') ? args.indexOf('--') : args.length;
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
  // By spelling alone, the nearest to `-O3` is `-O0`: the opposite of what was asked for.
  if (/^O[\dsz]$/.test(unknown) && Object.hasOwn(table, 'O0')) {
    return Object.hasOwn(table, 'O2') ? '; the levels are -O0 and -O2' : '; it optimises unless given -O0';
  }
  return didYouMean(unknown, Object.keys(table), '-');
}

export function helpFor(command: Command): string {
  const rows = Object.entries(command.flags)
    .filter(([, spec]) => spec.summary)
    .map(([name, spec]) => [spec.value ? `-${name}=${spec.value}` : `-${name}`, spec.summary ?? '']);
  return `usage: reconverge ${command.usage}\n\n${command.summary}.\n\n${columns(rows)}`;
}

/** Two aligned columns, indented. */
export function columns(rows: readonly (readonly string[])[]): string {
  const width = Math.max(...rows.map(([first]) => first.length));
  return rows.map(([first, second]) => `  ${first.padEnd(width)}  ${second}\n`).join('');
}
