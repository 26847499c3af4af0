// What the shading languages share: a source is checked to a tree once, and each copy of the module is lowered from
// that.

import { verifyModule } from '../../compiler/analysis/verifier.ts';
import type { Preprocessed } from '../../compiler/frontend/c-family/preprocess/preprocessor.ts';
import { lowerProgram } from '../../compiler/frontend/lower/lower.ts';
import type { SourceFile, SourceFiles } from '../../compiler/frontend/source-files.ts';
import type { ShaderProgram } from '../../compiler/frontend/tree/program.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { defined } from '../../compiler/support/assert.ts';
import { InputError, type Diagnostic } from '../../compiler/support/diagnostics.ts';
import { MAX_SOURCE_BYTES, UNNAMED_SOURCE } from '../../protocol/index.ts';
import { isTailOf } from './find-among.ts';
import type { Reading, SourceInput } from './frontend.ts';

/** `used` gathers the paths that were found, if only by `__has_include`. */
export function filesOf(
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

export function notesOnGuesses({ inclusions }: Preprocessed): Diagnostic[] {
  const guesses = inclusions.filter(({ name, path }) => !isTailOf(name, path));
  const firstOfEach = guesses.filter(({ name }, at) => guesses.findIndex((other) => other.name === name) === at);
  return firstOfEach.map(({ name, path, span }) => ({
    severity: 'note',
    message: `'${name}' is taken to be ${path}`,
    span,
  }));
}

export function lowered(program: ShaderProgram | undefined): Pick<Reading, 'module' | 'diagnostics' | 'copy'> {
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

/** Undefined if the source is within the limit. */
export function refusedForSize({ text }: SourceInput, description: string): Reading | undefined {
  if (text.length <= MAX_SOURCE_BYTES) return undefined;
  const message = `the source is over the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MB`;
  return { ...lowered(undefined), diagnostics: [{ severity: 'error', message }], description };
}
