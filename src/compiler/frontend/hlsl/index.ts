// HLSL's side of the front end: from text to a checked tree.

import type { Diagnostic } from '../../support/diagnostics.ts';
import type { SourceFiles } from '../source-files.ts';
import type { ShaderProgram } from '../tree/program.ts';
import { builtinNameKind } from './check/builtin-names.ts';
import { Checker } from './check/checker.ts';
import type { Recursion } from './check/checker.ts';
import { instantiateType } from './check/class-templates.ts';
import { checkDeclaration } from './check/declarations.ts';
import { assembleProgram, listEntryPoints } from './check/entry.ts';
import type { EntryCandidate } from './check/entry.ts';
import { checkExpression } from './check/expressions.ts';
import { resolveType } from './check/names.ts';
import { declareEnum, declareRecord } from './check/records.ts';
import type { Analysis } from './editor/analysis.ts';
import { DEFAULT_MINOR, parseProfile, profileName } from './options.ts';
import type { HlslOptions, Target } from './options.ts';
import { predefinedMacros, TARGET_MACROS } from './predefined.ts';
import { preprocess, type Preprocessed } from '../c-family/preprocess/preprocessor.ts';
import { printPreprocessed } from '../c-family/preprocess/print.ts';
import { Reporter } from '../c-family/reporter.ts';
import { KnownNames } from './syntax/known-names.ts';
import type { Declaration } from './syntax/nodes.ts';
import { parse } from './syntax/parse.ts';

export type { Analysis } from './editor/analysis.ts';
export { completions, signatureHelp } from './editor/completion.ts';
export { hover } from './editor/hover.ts';
export { definition, outline, references } from './editor/navigation.ts';
export { rename } from './editor/rename.ts';
export type { HlslOptions, HlslVersion } from './options.ts';

export interface CheckedHlsl {
  /** Undefined if there are errors. With an entry point, it has only the functions that are reached. */
  readonly program: ShaderProgram | undefined;
  readonly diagnostics: Diagnostic[];
  readonly includedFiles: string[];
  readonly entryPoints: EntryCandidate[];
  /** Whether it stopped for want of a choice among them. */
  readonly needsEntry: boolean;
  /** As given or inferred. */
  readonly profile: string | undefined;
  /** What the editor's queries read. */
  readonly analysis: Analysis;
}

const RECURSION: Recursion = {
  expression: checkExpression,
  type: resolveType,
  definedType: (c, node) => (node.kind === 'record' ? declareRecord(c, node) : declareEnum(c, node)),
  declaration: checkDeclaration,
  instance: instantiateType,
};

const UNKNOWN_TARGET: Target = { stage: undefined, minor: DEFAULT_MINOR };

function targetOf({ profile, has16BitTypes }: HlslOptions, reporter: Reporter): Target | undefined {
  const target = profile === undefined ? undefined : parseProfile(profile);
  if (typeof target === 'string') {
    reporter.fatal(undefined, target);
    return undefined;
  }
  if (target && target.minor < 2 && has16BitTypes)
    reporter.error(undefined, '-enable-16bit-types needs shader model 6.2');
  return target;
}

function preprocessFor(target: Target, files: SourceFiles, options: HlslOptions, reporter: Reporter): Preprocessed {
  const defines = [...predefinedMacros(options, target), ...(options.defines ?? [])];
  return preprocess(files, { defines, includeDirectories: options.includeDirectories }, reporter);
}

export function preprocessHlsl(files: SourceFiles, options: HlslOptions): { text: string; diagnostics: Diagnostic[] } {
  const reporter = new Reporter();
  const source = preprocessFor(targetOf(options, reporter) ?? UNKNOWN_TARGET, files, options, reporter);
  return { text: printPreprocessed(source, files.main.path), diagnostics: reporter.diagnostics };
}

/** `assumed` is what the predefined macros say if there is no profile. */
function checkOnce(files: SourceFiles, options: HlslOptions, assumed: Target): CheckedHlsl {
  const reporter = new Reporter();
  const target = targetOf(options, reporter);
  const source = preprocessFor(target ?? assumed, files, options, reporter);
  const c = new Checker(options, target, reporter, RECURSION);
  const declarations: Declaration[] = [];
  for (const declaration of parse(source, new KnownNames(builtinNameKind), c.year >= 2021, reporter)) {
    declarations.push(declaration);
    c.declaration(declaration);
  }
  // The list grows as the instances call others.
  for (const instantiate of c.instantiations) instantiate();
  const program = assembleProgram(c);
  return {
    program,
    diagnostics: reporter.diagnostics,
    includedFiles: [...new Set(source.inclusions.map(({ path }) => path))].filter((path) => path !== files.main.path),
    entryPoints: listEntryPoints(c),
    needsEntry: c.needsEntry,
    profile: program?.entry ? profileName(program.entry.stage, program.minor) : options.profile,
    analysis: {
      source,
      declarations,
      index: c.index,
      fileScope: c.fileScope,
      globals: c.globals,
      looseUniforms: c.looseUniforms,
    },
  };
}

export function checkHlsl(files: SourceFiles, options: HlslOptions = {}): CheckedHlsl {
  const first = checkOnce(files, options, UNKNOWN_TARGET);
  const asksForTarget = first.analysis.source.macroUses.some(({ symbol }) => TARGET_MACROS.includes(symbol.name));
  if (options.profile !== undefined || !asksForTarget) return first;
  // The source depends on the stage that is to be inferred from it, so look for one that agrees with itself.
  for (const stage of ['pixel', 'vertex', 'compute'] as const) {
    const result = stage === 'pixel' ? first : checkOnce(files, options, { stage, minor: DEFAULT_MINOR });
    if (result.program?.entry?.stage !== stage) continue;
    const { minor } = result.program;
    return minor === DEFAULT_MINOR ? result : checkOnce(files, options, { stage, minor });
  }
  return first;
}
