import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { verifyModule } from '../../compiler/analysis/verifier.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { hasErrors, type Diagnostic } from '../../compiler/support/diagnostics.ts';
import { parseModule } from '../../compiler/text/parser.ts';

export interface Source {
  /** Verified. Undefined exactly when a diagnostic is an error. */
  readonly module: Module | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

export function readSource(text: string): Source {
  const parsed = parseModule(text);
  if (!parsed.module || hasErrors(parsed.diagnostics)) return { module: undefined, diagnostics: parsed.diagnostics };
  const diagnostics = [...parsed.diagnostics, ...verifyModule(parsed.module)];
  return { module: hasErrors(diagnostics) ? undefined : parsed.module, diagnostics };
}
