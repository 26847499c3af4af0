// DXC's flags, which start with `-` or `/` and take their values joined or apart.

import type { HlslOptions } from '../../compiler/frontend/hlsl/options.ts';
import type { Diagnostic } from '../../compiler/support/diagnostics.ts';
import { didYouMean } from '../../compiler/support/nearest.ts';
import { wordsOf } from '../../protocol/index.ts';
import { OptionError } from '../pipelines/parse.ts';

interface FlagRow {
  /** What stands for its value in the help. */
  readonly value?: string;
  /** One without a summary is accepted and changes nothing that we write. */
  readonly summary?: string;
}

const rows = (names: string, row: FlagRow): Record<string, FlagRow> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, row]));

export const DXC_FLAGS: Readonly<Record<string, FlagRow>> = {
  T: { value: 'PROFILE', summary: 'The stage and shader model, such as ps_6_0 (default: inferred)' },
  E: { value: 'NAME', summary: 'The entry point (default: inferred)' },
  D: { value: 'NAME[=TEXT]', summary: 'Define a macro' },
  I: { value: 'FOLDER', summary: 'Look for included files here too' },
  HV: { value: 'VERSION', summary: 'The language: 2018, 2021 (the default) or 202x' },
  'enable-16bit-types': { summary: 'Make half and the min16 types exactly 16 bits wide' },
  Zpr: { summary: 'Store matrices by rows unless they say otherwise' },
  Zpc: { summary: 'Store matrices by columns (the default)' },
  Gis: { summary: 'Treat all arithmetic as precise' },
  denorm: { value: 'MODE', summary: 'What becomes of subnormal floats: any, preserve or ftz' },
  spec: { value: 'ID=VALUE', summary: 'Set a specialisation constant of SPIR-V or GLSL, by its id or its name' },
  WX: { summary: 'Treat warnings as errors' },
  'no-warnings': { summary: 'Leave out warnings' },
  Od: { summary: 'Run only the passes that DXIL needs; so does -O0' },
  O3: { summary: 'Optimise (the default); so do -O1 and -O2' },
  fcgl: { summary: "Stop at the front end's IR" },
  ...rows('O0 O1 O2', {}),
  ...rows(
    `Zi Zs Zss Zsb Vd Ges Gfa Gfp Cc Ni No Lx nologo Qembed_debug Qstrip_debug Qstrip_priv Qstrip_reflect
    Qstrip_rootsignature Qsource_in_debug_module all-resources-bound all_resources_bound res-may-alias res_may_alias
    enable-lifetime-markers disable-lifetime-markers fdiagnostics-show-option fno-diagnostics-show-option`,
    {},
  ),
  ...rows('Fd validator-version rootsig-define', { value: 'TEXT' }),
};

export interface DxcFlag {
  readonly name: string;
  readonly value: string;
  /** As given: one word, or two. */
  readonly words: readonly string[];
}

/** The flag that starts at `words[at]`, if it is one of `table`. */
export function dxcFlagAt(words: readonly string[], at: number, table = DXC_FLAGS): DxcFlag | undefined {
  const word = words[at];
  const spelled = /^(?:--?|\/)(.+)$/s.exec(word)?.[1];
  if (spelled === undefined) return undefined;
  if (Object.hasOwn(table, spelled)) {
    if (!table[spelled].value) return { name: spelled, value: '', words: [word] };
    if (at + 1 >= words.length) throw new OptionError(`${word} needs a value`);
    return { name: spelled, value: words[at + 1], words: [word, words[at + 1]] };
  }
  // These turn single warnings on and off.
  if (/^W[a-z][\w=-]*$/.test(spelled)) return { name: 'W', value: spelled.slice(1), words: [word] };
  const name = Object.keys(table).find((each) => table[each].value && spelled.startsWith(each));
  return name === undefined ? undefined : { name, value: spelled.slice(name.length).replace(/^=/, ''), words: [word] };
}

/** Throws an `OptionError` at a word that is no flag. */
export function parseDxcFlags(words: readonly string[]): DxcFlag[] {
  const flags: DxcFlag[] = [];
  for (let at = 0; at < words.length; at += flags[flags.length - 1].words.length) {
    const flag = dxcFlagAt(words, at);
    if (!flag)
      throw new OptionError(
        `unknown flag '${words[at]}'${didYouMean(words[at].slice(1), Object.keys(DXC_FLAGS), { prefix: '-' })}`,
      );
    flags.push(flag);
  }
  return flags;
}

function lastOf(flags: readonly DxcFlag[], ...names: string[]): DxcFlag | undefined {
  return flags.findLast(({ name }) => names.includes(name));
}

function choiceOf<Choice extends string>(flag: DxcFlag | undefined, choices: readonly Choice[]): Choice | undefined {
  const choice = choices.find((each) => each === flag?.value);
  if (flag && !choice) throw new OptionError(`-${flag.name} takes ${choices.join(', ')}, not '${flag.value}'`);
  return choice;
}

export function hlslOptionsOf(words: readonly string[]): HlslOptions {
  const flags = parseDxcFlags(words);
  const valuesOf = (wanted: string): string[] => flags.filter(({ name }) => name === wanted).map(({ value }) => value);
  const version = choiceOf(lastOf(flags, 'HV'), ['2016', '2017', '2018', '2021', '202x']);
  return {
    entry: lastOf(flags, 'E')?.value,
    profile: lastOf(flags, 'T')?.value,
    defines: valuesOf('D'),
    includeDirectories: valuesOf('I'),
    version: version === '2016' || version === '2017' ? '2018' : version,
    has16BitTypes: lastOf(flags, 'enable-16bit-types') !== undefined,
    isRowMajor: lastOf(flags, 'Zpr', 'Zpc')?.name === 'Zpr',
    isStrict: lastOf(flags, 'Gis') !== undefined,
    subnormals: choiceOf(lastOf(flags, 'denorm'), ['any', 'preserve', 'ftz']),
  };
}

/** The values that `-spec` gives, by the id or name of their constant. */
export function specialisationsOf(words: readonly string[]): Map<string, string> {
  const settings = parseDxcFlags(words).filter(({ name }) => name === 'spec');
  return new Map(
    settings.map(({ value }) => {
      const [, key, text] = /^([^=]+)=(.*)$/s.exec(value) ?? [];
      if (!key) throw new OptionError(`-spec takes ID=VALUE or NAME=VALUE, not '${value}'`);
      return [key, text];
    }),
  );
}

/** How far the flags say to take a shader. Undefined if they do not say. */
export function effortOf(words: readonly string[]): 'front-end' | 'required' | 'optimised' | undefined {
  const flags = parseDxcFlags(words);
  if (lastOf(flags, 'fcgl')) return 'front-end';
  const level = lastOf(flags, 'Od', 'O0', 'O1', 'O2', 'O3')?.name;
  if (level === undefined) return undefined;
  return level === 'Od' || level === 'O0' ? 'required' : 'optimised';
}

/** Applies `-WX` and `-no-warnings`. */
export function withWarningsAsAsked(
  diagnostics: readonly Diagnostic[],
  words: readonly string[],
): readonly Diagnostic[] {
  const asked = lastOf(parseDxcFlags(words), 'WX', 'no-warnings')?.name;
  if (asked === 'no-warnings') return diagnostics.filter(({ severity }) => severity !== 'warning');
  return asked
    ? diagnostics.map((each) => (each.severity === 'warning' ? { ...each, severity: 'error' } : each))
    : diagnostics;
}

/** The flags that a test's first `RUN:` line gives DXC. They do not count once the user has chosen a profile. */
export function flagsOfRunLine(
  text: string,
  given: readonly string[],
): { flags: string[]; note: Diagnostic } | undefined {
  const found = lastOf(parseDxcFlags(given), 'T') ? undefined : /^\/\/ ?RUN: *(?:not )?%?dxc\b([^|\r\n]*)/m.exec(text);
  if (!found) return undefined;
  const words = wordsOf(found[1]);
  const flags: string[] = [];
  for (let at = 0; at < words.length - 1; at++) {
    const flag = dxcFlagAt(words, at);
    flags.push(...(flag?.words ?? []));
    at += (flag?.words.length ?? 1) - 1;
  }
  const span = { line: text.slice(0, found.index).split('\n').length, column: 1 };
  return flags.length > 0
    ? { flags, note: { severity: 'note', message: `compiling with this line's ${flags.join(' ')}`, span } }
    : undefined;
}
