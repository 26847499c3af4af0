// HLSL as a front end: it is checked to a tree once, and each copy of the module is lowered from that.

import { verifyModule } from '../../compiler/analysis/verifier.ts';
import { checkHlsl, preprocessHlsl } from '../../compiler/frontend/hlsl/index.ts';
import { lowerProgram } from '../../compiler/frontend/lower/lower.ts';
import type { SourceFiles } from '../../compiler/frontend/source-files.ts';
import type { ShaderProgram } from '../../compiler/frontend/tree/program.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { defined } from '../../compiler/support/assert.ts';
import { hasErrors, InputError, type Diagnostic } from '../../compiler/support/diagnostics.ts';
import { MAX_SOURCE_BYTES } from '../../protocol/index.ts';
import { flagsOfRunLine, hlslOptionsOf, withWarningsAsAsked } from './dxc-flags.ts';
import type { Frontend, Reading, SourceInput } from './frontend.ts';

export const hlslFrontend: Frontend = { read: readHlsl };

function filesOf({ text, name = 'shader.hlsl', findFile = () => undefined }: SourceInput): SourceFiles {
  return { main: { path: name, text }, read: findFile };
}

/** The text after the preprocessor. */
export function preprocess(source: SourceInput): { text: string; diagnostics: readonly Diagnostic[] } {
  return preprocessHlsl(filesOf(source), hlslOptionsOf(source.flags ?? []));
}

function readHlsl(source: SourceInput): Reading {
  if (source.text.length > MAX_SOURCE_BYTES) {
    const message = `the source is over the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MB`;
    return { ...lowered(undefined), diagnostics: [{ severity: 'error', message }], description: 'HLSL' };
  }
  const given = source.flags ?? [];
  const runLine = flagsOfRunLine(source.text, given);
  const checked = checkHlsl(filesOf(source), hlslOptionsOf([...(runLine?.flags ?? []), ...given]));
  const { includedFiles, entryPoints, profile } = checked;
  const problems = withWarningsAsAsked(checked.diagnostics, given);
  const program = hasErrors(problems) ? undefined : checked.program;
  const { module, diagnostics, copy } = lowered(program);
  return {
    module,
    copy,
    diagnostics: [...problems, ...diagnostics, ...(runLine ? [runLine.note] : [])],
    description: program?.entry ? `HLSL, ${profile}` : 'HLSL',
    shader: { includedFiles, entryPoints, entry: program?.entry?.function.name, profile },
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
