// The editor's questions about a shading language, in the protocol's terms.

import type {
  Completion,
  Hover,
  OutlineSymbol,
  SignatureHelp,
} from '../../compiler/frontend/c-family/editor/answers.ts';
import type { Caret } from '../../compiler/frontend/c-family/editor/locate.ts';
import type { Renaming } from '../../compiler/frontend/c-family/editor/rename.ts';
import { InputError, type Span } from '../../compiler/support/diagnostics.ts';
import type { EditorQueries, ShaderSummary } from '../../protocol/index.ts';
import { asUnavailable } from '../refusals.ts';

interface Editor<Analysis> {
  hover(analysis: Analysis, at: Caret): Hover | undefined;
  definition(analysis: Analysis, at: Caret): Span | undefined;
  references(analysis: Analysis, at: Caret): Span[];
  rename(analysis: Analysis, at: Caret, newName: string): Renaming;
  completions(analysis: Analysis, at: Caret): Completion[];
  signatureHelp(analysis: Analysis, at: Caret): SignatureHelp | undefined;
  outline(analysis: Analysis, file?: string): OutlineSymbol[];
}

export function shaderQueries<Analysis>(
  editor: Editor<Analysis>,
  analysis: Analysis,
  shader: ShaderSummary,
): EditorQueries {
  const firstFunction = (): string | undefined =>
    editor.outline(analysis).find(({ kind }) => kind === 'function')?.name;
  return {
    hover: (at) => editor.hover(analysis, at) ?? null,
    definition: (at) => editor.definition(analysis, at) ?? null,
    references: (at) => editor.references(analysis, at),
    rename(at, newName) {
      const renaming = editor.rename(analysis, at, newName);
      return 'refusal' in renaming ? asUnavailable(new InputError(renaming.refusal)) : renaming.edits;
    },
    completions: (at) => editor.completions(analysis, at),
    signatureHelp: (at) => editor.signatureHelp(analysis, at) ?? null,
    outline: (file) => editor.outline(analysis, file),
    folding: () => null,
    mainFunction: () => shader.entry ?? shader.entryPoints.at(0)?.name ?? firstFunction() ?? null,
    includedFiles: () => shader.includedFiles,
  };
}
