import type { Local } from '../ir/function.ts';
import type { Global } from '../ir/globals.ts';
import { Module } from '../ir/module.ts';
import type { Diagnostic } from '../support/diagnostics.ts';
import { detectDialect } from './dialect.ts';
import { finishModule } from './parse/finish.ts';
import type { Key } from './parse/reader.ts';
import { ParseState, type MissingPolicy } from './parse/state.ts';
import { parseTopLevel } from './parse/top-level.ts';

export interface ParseOptions {
  /**
   * `assume` makes up declarations and types from their uses, drops uses of missing metadata, and adds notes that say
   * so. `assume-in-fragment` does that only for text that looks cut from a module. The default is `refuse`.
   */
  readonly missing?: MissingPolicy;
}

export interface ParseResult {
  /** After an error it holds what could be read, which is enough for an editor but not for a pass. */
  readonly module: Module;
  /** In source order. */
  readonly diagnostics: Diagnostic[];
  /** The globals that the text uses without declaring them. */
  readonly assumed: ReadonlySet<Global>;
  /** The lines whose errors need not be mistakes: they hold a word that we do not know, or pass one of our limits. */
  readonly unfamiliarLines: ReadonlySet<number>;
  /** Finds things by the name or number that the text gave them, which need not be the number that they print with. */
  readonly names: {
    global(key: Key): Global | undefined;
    local(functionKey: Key, key: Key): Local | undefined;
  };
}

/** Reads LLVM IR of any dialect. It checks names and the types written beside them; `verifyModule` checks the rest. */
export function parseModule(source: string, options: ParseOptions = {}): ParseResult {
  const { dialect, hasOpaquePointers } = detectDialect(source);
  const module = new Module(dialect);
  module.hasModernSpelling = hasOpaquePointers;

  const input = new ParseState(source, module, options.missing ?? 'refuse');
  parseTopLevel(input);
  input.runSecondPass();
  finishModule(input);

  const diagnostics = input.diagnostics.sort((a, b) => (a.span?.line ?? 0) - (b.span?.line ?? 0));
  const global = (key: Key): Global | undefined => input.globals.get(key);
  const local = (functionKey: Key, key: Key): Local | undefined => {
    const fn = global(functionKey);
    return fn?.kind === 'function' ? input.scopeOf(fn).find(key) : undefined;
  };
  const { assumedGlobals: assumed, unfamiliarLines } = input;
  return { module, diagnostics, assumed, unfamiliarLines, names: { global, local } };
}
