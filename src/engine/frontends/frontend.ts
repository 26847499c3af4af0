// The seam between a source language and the rest. Everything after it sees only a module.

import type { SourceFile } from '../../compiler/frontend/source-files.ts';
import type { Module } from '../../compiler/ir/module.ts';
import type { Diagnostic } from '../../compiler/support/diagnostics.ts';

/** What a user gave us to compile. */
export interface SourceInput {
  readonly text: string;
  /** Its path. The ending may say the language, and includes are looked for beside it. */
  readonly name?: string;
  /** As DXC spells them, a word each. */
  readonly flags?: readonly string[];
  /** Finds a file that it includes. */
  readonly findFile?: (path: string) => SourceFile | undefined;
}

export interface Reading {
  /** Verified. Undefined exactly when a diagnostic is an error. */
  readonly module: Module | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** A fresh copy of the module, with the same ids, for replaying a pipeline. Nothing is checked again. */
  readonly copy: () => Module;
  /** What was read, for the status bar. */
  readonly description: string;
  /** Of a shader's source. */
  readonly shader?: ShaderReading;
}

export interface ShaderReading {
  /** The paths of the files that it included. */
  readonly includedFiles: readonly string[];
  /** The functions that could be compiled as the entry point. */
  readonly entryPoints: readonly { readonly name: string; readonly stage: string | undefined }[];
  /** These two are as given or inferred. */
  readonly entry: string | undefined;
  readonly profile: string | undefined;
}

export interface Frontend {
  /** Throws an `OptionError` for flags that make no sense. */
  read(source: SourceInput): Reading;
}
