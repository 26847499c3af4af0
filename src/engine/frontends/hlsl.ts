// HLSL as a front end: it is checked to a tree once, and each copy of the module is lowered from that.

import { verifyModule } from '../../compiler/analysis/verifier.ts';
import { checkHlsl, preprocessHlsl, type CheckedHlsl } from '../../compiler/frontend/hlsl/index.ts';
import { lowerProgram } from '../../compiler/frontend/lower/lower.ts';
import type { SourceFile, SourceFiles } from '../../compiler/frontend/source-files.ts';
import type { ShaderProgram } from '../../compiler/frontend/tree/program.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { defined } from '../../compiler/support/assert.ts';
import { hasErrors, InputError, type Diagnostic } from '../../compiler/support/diagnostics.ts';
import { MAX_SOURCE_BYTES, UNNAMED_SOURCE, type ShaderSummary } from '../../protocol/index.ts';
import { OptionError } from '../pipelines/parse.ts';
import { flagsOfRunLine, hlslOptionsOf, withWarningsAsAsked } from './dxc-flags.ts';
import { isTailOf } from './find-among.ts';
import type { Frontend, Reading, SourceInput } from './frontend.ts';
import { hlslQueries } from './hlsl-queries.ts';

export const hlslFrontend: Frontend = {
  read: readHlsl,
  queries(source) {
    const { checked, shader } = checkDespiteFlags(source);
    return hlslQueries(checked.analysis, shader);
  },
};

interface Check {
  readonly checked: CheckedHlsl;
  readonly shader: ShaderSummary;
  readonly notes: readonly Diagnostic[];
}

const checks = new WeakMap<SourceInput, Check>();

/** `used` gathers the paths that were found, if only by `__has_include`. */
function filesOf(
  { text, name = UNNAMED_SOURCE, findFile, searchFile }: SourceInput,
  used = new Set<string>(),
): SourceFiles {
  const noted = (file: SourceFile | undefined): SourceFile | undefined => {
    if (file && file.path !== name) used.add(file.path);
    return file;
  };
  return {
    main: { path: name, text },
    read: (path) => noted(findFile?.(path)),
    search: (header, includers) => noted(searchFile?.(header, includers)),
  };
}

/** The text after the preprocessor. */
export function preprocess(source: SourceInput): { text: string; diagnostics: readonly Diagnostic[] } {
  return preprocessHlsl(filesOf(source), hlslOptionsOf(source.flags ?? []));
}

function check(source: SourceInput): Check {
  const known = checks.get(source);
  if (known) return known;
  const given = source.flags ?? [];
  const runLine = flagsOfRunLine(source.text, given);
  const used = new Set<string>();
  const checked = checkHlsl(filesOf(source, used), hlslOptionsOf([...(runLine?.flags ?? []), ...given]));
  const { program, entryPoints, needsEntry, profile, analysis } = checked;
  const [includedFiles, missingFiles] = [[...used], [...analysis.source.missingFiles]];
  const result = {
    checked,
    shader: { includedFiles, missingFiles, entryPoints, needsEntry, entry: program?.entry?.function.name, profile },
    notes: [...(runLine ? [runLine.note] : []), ...(source.searchFile ? notesOnGuesses(checked) : [])],
  };
  checks.set(source, result);
  return result;
}

/** A flag that is half typed must not take the editor's answers away. */
function checkDespiteFlags(source: SourceInput): Check {
  try {
    return check(source);
  } catch (error) {
    if (!(error instanceof OptionError)) throw error;
    // A profile also sets a RUN line aside, in case the fault is there.
    return check({ ...source, flags: ['-T', 'ps_6_6'] });
  }
}

function notesOnGuesses({ analysis }: CheckedHlsl): Diagnostic[] {
  const guesses = analysis.source.inclusions.filter(({ name, path }) => !isTailOf(name, path));
  const firstOfEach = guesses.filter(({ name }, at) => guesses.findIndex((other) => other.name === name) === at);
  return firstOfEach.map(({ name, path, span }) => ({
    severity: 'note',
    message: `'${name}' is taken to be ${path}`,
    span,
  }));
}

function readHlsl(source: SourceInput): Reading {
  if (source.text.length > MAX_SOURCE_BYTES) {
    const message = `the source is over the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MB`;
    return { ...lowered(undefined), diagnostics: [{ severity: 'error', message }], description: 'HLSL' };
  }
  const { checked, shader, notes } = check(source);
  const problems = withWarningsAsAsked(checked.diagnostics, source.flags ?? []);
  const program = hasErrors(problems) ? undefined : checked.program;
  const { module, diagnostics, copy } = lowered(program);
  return {
    module,
    copy,
    diagnostics: [...problems, ...diagnostics, ...notes],
    description: program?.entry ? `HLSL, ${shader.profile}` : 'HLSL',
    shader,
  };
}

function lowered(program: ShaderProgram | undefined): Pick<Reading, 'module' | 'diagnostics' | 'copy'> {
  const copy = (): Module => lowerProgram(defined(program, 'a program without errors'));
  if (!program) return { module: undefined, diagnostics: [], copy };
  try {
    const module = copy();
    const [problem] = verifyModule(module);
    if (problem) throw new Error(`the front end made invalid IR at line ${problem.span?.line}: ${problem.message}`);
    return { module, diagnostics: [], copy };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { module: undefined, diagnostics: [error.diagnostic], copy };
  }
}
