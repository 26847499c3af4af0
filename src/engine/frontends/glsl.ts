// GLSL as a front end. Of DXC's flags it heeds those that make sense, and a profile gives only the stage.

import * as editor from '../../compiler/frontend/glsl/editor/queries.ts';
import { describeDialect, stageName } from '../../compiler/frontend/glsl/dialect.ts';
import { checkGlsl, type CheckedGlsl, type GlslOptions } from '../../compiler/frontend/glsl/index.ts';
import { parseProfile } from '../../compiler/frontend/hlsl/options.ts';
import { hasErrors } from '../../compiler/support/diagnostics.ts';
import type { ShaderSummary } from '../../protocol/index.ts';
import { OptionError } from '../pipelines/parse.ts';
import { hlslOptionsOf, specialisationsOf, withWarningsAsAsked } from './dxc-flags.ts';
import type { Frontend, Reading, SourceInput } from './frontend.ts';
import { shaderQueries } from './shader-queries.ts';
import { filesOf, lowered, notesOnGuesses, refusedForSize } from './shader-source.ts';

export const glslFrontend: Frontend = {
  read: readGlsl,
  queries(source) {
    const { checked, shader } = checkDespiteFlags(source);
    return shaderQueries(editor, checked.analysis, shader);
  },
};

interface Check {
  readonly checked: CheckedGlsl;
  readonly shader: ShaderSummary;
}

const checks = new WeakMap<SourceInput, Check>();

function optionsOf(flags: readonly string[]): GlslOptions {
  const { profile, ...options } = hlslOptionsOf(flags);
  const target = profile === undefined ? undefined : parseProfile(profile);
  if (typeof target === 'string') throw new OptionError(target);
  if (options.isRowMajor) throw new OptionError("-Zpr is for HLSL; in GLSL, write 'layout(row_major) uniform;'");
  return { ...options, stage: target?.stage, specialisations: specialisationsOf(flags) };
}

function check(source: SourceInput): Check {
  const known = checks.get(source);
  if (known) return known;
  const used = new Set<string>();
  const checked = checkGlsl(filesOf(source, used), optionsOf(source.flags ?? []));
  const { program, stage, analysis } = checked;
  const entry = program?.entry?.function.name;
  const shader: ShaderSummary = {
    language: 'GLSL',
    includedFiles: [...used],
    missingFiles: [...analysis.source.missingFiles],
    entryPoints: [],
    needsEntry: false,
    entry,
    profile: stageName(stage),
  };
  checks.set(source, { checked, shader });
  return { checked, shader };
}

/** A flag that is half typed must not take the editor's answers away. */
function checkDespiteFlags(source: SourceInput): Check {
  try {
    return check(source);
  } catch (error) {
    if (!(error instanceof OptionError)) throw error;
    return check({ ...source, flags: [] });
  }
}

function readGlsl(source: SourceInput): Reading {
  const refusal = refusedForSize(source, 'GLSL');
  if (refusal) return refusal;
  const { checked, shader } = check(source);
  const problems = withWarningsAsAsked(checked.diagnostics, source.flags ?? []);
  const { module, diagnostics, copy } = lowered(hasErrors(problems) ? undefined : checked.program);
  return {
    module,
    copy,
    diagnostics: [...problems, ...diagnostics, ...(source.searchFile ? notesOnGuesses(checked.analysis.source) : [])],
    description: describeDialect(checked.dialect),
    shader,
  };
}
