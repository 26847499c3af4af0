// The editor's questions about HLSL, in the protocol's terms.

import * as hlsl from '../../compiler/frontend/hlsl/index.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import type { EditorQueries, ShaderSummary } from '../../protocol/index.ts';
import { asUnavailable } from '../refusals.ts';

export function hlslQueries(analysis: hlsl.Analysis, shader: ShaderSummary): EditorQueries {
  const firstFunction = (): string | undefined => hlsl.outline(analysis).find(({ kind }) => kind === 'function')?.name;
  return {
    hover: (at) => hlsl.hover(analysis, at) ?? null,
    definition: (at) => hlsl.definition(analysis, at) ?? null,
    references: (at) => hlsl.references(analysis, at),
    rename(at, newName) {
      const renaming = hlsl.rename(analysis, at, newName);
      return 'refusal' in renaming ? asUnavailable(new InputError(renaming.refusal)) : renaming.edits;
    },
    completions: (at) => hlsl.completions(analysis, at),
    signatureHelp: (at) => hlsl.signatureHelp(analysis, at) ?? null,
    outline: (file) => hlsl.outline(analysis, file),
    folding: () => null,
    mainFunction: () => shader.entry ?? shader.entryPoints.at(0)?.name ?? firstFunction() ?? null,
    includedFiles: () => shader.includedFiles,
  };
}
