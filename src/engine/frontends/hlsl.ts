// HLSL as a front end.

import { checkHlsl, preprocessHlsl, type CheckedHlsl } from '../../compiler/frontend/hlsl/index.ts';
import * as editor from '../../compiler/frontend/hlsl/index.ts';
import { hasErrors, type Diagnostic } from '../../compiler/support/diagnostics.ts';
import type { ShaderSummary } from '../../protocol/index.ts';
import { OptionError } from '../pipelines/parse.ts';
import { flagsOfRunLine, hlslOptionsOf, withWarningsAsAsked } from './dxc-flags.ts';
import type { Frontend, Reading, SourceInput } from './frontend.ts';
import { shaderQueries } from './shader-queries.ts';
import { filesOf, lowered, notesOnGuesses, refusedForSize } from './shader-source.ts';

export const hlslFrontend: Frontend = {
  read: readHlsl,
  queries(source) {
    const { checked, shader } = checkDespiteFlags(source);
    return shaderQueries(editor, checked.analysis, shader);
  },
};

interface Check {
  readonly checked: CheckedHlsl;
  readonly shader: ShaderSummary;
  readonly notes: readonly Diagnostic[];
}

const checks = new WeakMap<SourceInput, Check>();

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
    notes: [...(runLine ? [runLine.note] : []), ...(source.searchFile ? notesOnGuesses(analysis.source) : [])],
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

function readHlsl(source: SourceInput): Reading {
  const refusal = refusedForSize(source, 'HLSL');
  if (refusal) return refusal;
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
