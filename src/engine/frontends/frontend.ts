// The seam between a source language and the rest. Everything after it sees only a module.

import type { SourceFile } from '../../compiler/frontend/source-files.ts';
import type { Module } from '../../compiler/ir/module.ts';
import type { Diagnostic } from '../../compiler/support/diagnostics.ts';
import type { Steps } from '../steps.ts';
import type { WaveSize, EditorQueries, ShaderSummary, SketchLanguage } from '../../protocol/index.ts';

/** What a user gave us to compile. */
export interface SourceInput {
  readonly text: string;
  /** Its path. The ending may say the language, and includes are looked for beside it. */
  readonly name?: string;
  /** As DXC spells them, a word each. */
  readonly flags?: readonly string[];
  /** Finds a file that it includes. */
  readonly findFile?: (path: string) => SourceFile | undefined;
  /** Finds one that is not where its `#include` says. */
  readonly searchFile?: (name: string, includers: readonly string[]) => SourceFile | undefined;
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
  readonly shader?: ShaderSummary;
  readonly sketch?: SketchLanguage;
}

/** Machine code, which no pass of ours can take. */
export interface OpenedCode {
  readonly steps: Steps;
  readonly diagnostics: readonly Diagnostic[];
  readonly description: string;
  readonly firstFunction: string | undefined;
  /** The processor that the text names, and the one that it is taken to be for. */
  readonly statedCpu: string | undefined;
  readonly cpu: string | undefined;
  readonly waveSize?: WaveSize;
}

export interface Frontend {
  /** For a language that is shown and run as it is. The target counts only if the text names no processor. */
  open?(source: SourceInput, target: string | undefined): OpenedCode;
  /** Throws an `OptionError` for flags that make no sense. */
  read(source: SourceInput): Reading;
  /** Work on one `SourceInput` is shared between these and `read`, so the caller keeps it while the text stands. */
  queries(source: SourceInput): EditorQueries;
}
