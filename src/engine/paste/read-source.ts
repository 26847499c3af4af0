// The one way in for IR that a user gave us, in the page and on the command line.

import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { verifyModule } from '../../compiler/analysis/verifier.ts';
import { Module } from '../../compiler/ir/module.ts';
import { hasErrors, type Diagnostic } from '../../compiler/support/diagnostics.ts';
import { parseModule, type ParseOptions, type ParseResult } from '../../compiler/text/parser.ts';
import { MAX_SOURCE_BYTES } from '../../protocol/index.ts';
import { findLostBytes, withPlainLineEnds } from './characters.ts';
import { completeDxilFragment } from './dxil-fragment.ts';
import { describeForeign } from './foreign.ts';
import { withoutProse, withoutWrappers, type TidyText } from './tidy.ts';

export interface Source {
  /** Verified. Undefined exactly when a diagnostic is an error. */
  readonly module: Module | undefined;
  /** Errors and warnings, and notes on what was set aside or assumed. Their spans point into the text as given. */
  readonly diagnostics: readonly Diagnostic[];
  /** Another module like it, without tidying or verifying again. */
  readonly copy: () => Module;
}

export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

export function readSource(text: string, options: ParseOptions = { missing: 'assume-in-fragment' }): Source {
  if (text.length > MAX_SOURCE_BYTES) {
    return refusal(
      `the source is over the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MB; cut one function out with 'llvm-extract'`,
    );
  }
  const { module, diagnostics, copy } = parsePaste(text, options);
  if (hasErrors(diagnostics)) {
    const foreign = describeForeign(text);
    return foreign ? refusal(foreign) : { module: undefined, diagnostics, copy };
  }
  if (!/\S/.test(text)) return { module, copy, diagnostics: [{ severity: 'note', message: 'the input is empty' }] };
  const problems = verifyModule(module);
  return { module: problems.length > 0 ? undefined : module, diagnostics: [...problems, ...diagnostics], copy };
}

/** Tidies only text that does not parse as it is, so valid IR is never touched and pays nothing. */
function parsePaste(text: string, options: ParseOptions): ParseResult & Pick<Source, 'copy'> {
  let paste: TidyText = { text: withPlainLineEnds(text), notes: [] };
  let parsed = parseModule(paste.text, options);
  for (const improve of [withoutWrappers, withoutProse]) {
    const better = hasErrors(parsed.diagnostics) ? improve(paste) : paste;
    if (better !== paste) parsed = parseModule(better.text, options);
    paste = better;
  }
  const notes = [...paste.notes, ...completeDxilFragment(parsed)];
  const tidied = paste.text;
  const copy = (): Module => {
    const again = parseModule(tidied, options);
    completeDxilFragment(again);
    return again.module;
  };
  return { ...parsed, copy, diagnostics: [...findLostBytes(paste.text), ...parsed.diagnostics, ...notes] };
}

function refusal(message: string): Source {
  const diagnostic: Diagnostic = { severity: 'error', message, span: { line: 1, column: 1 } };
  return { module: undefined, diagnostics: [diagnostic], copy: () => new Module() };
}
