// What the front ends for sketches share.

import { verifyModule } from '../../compiler/analysis/verifier.ts';
import type { LoweredSketch } from '../../compiler/frontend/sketch/kernel.ts';
import { Module } from '../../compiler/ir/module.ts';
import { hasErrors, InputError, type Diagnostic } from '../../compiler/support/diagnostics.ts';
import { SKETCH_TITLES, type SketchLanguage } from '../../protocol/index.ts';
import { OptionError } from '../pipelines/parse.ts';
import type { Reading, SourceInput } from './frontend.ts';

const MAX_SKETCH_BYTES = 2 ** 21;
const MAX_DIAGNOSTICS = 50;

/** A sketch whose text was read. It is lowered only if that found no errors. */
export interface ParsedSketch {
  readonly diagnostics: readonly Diagnostic[];
  readonly lower: () => LoweredSketch;
}

/** Either step may throw an `InputError`. */
export function readSketch(
  { text, flags: [flag] = [] }: SourceInput,
  language: SketchLanguage,
  parse: (text: string) => ParsedSketch,
): Reading {
  if (flag) throw new OptionError(`${flag} applies to a shader's source, and this is a sketch`);
  const description = SKETCH_TITLES[language];
  const refusal = (diagnostics: readonly Diagnostic[]): Reading => ({
    module: undefined,
    diagnostics: diagnostics.slice(0, MAX_DIAGNOSTICS),
    copy: () => new Module(),
    description,
    sketch: language,
  });
  try {
    if (text.length > MAX_SKETCH_BYTES)
      throw new InputError(`a sketch may have at most ${MAX_SKETCH_BYTES / 2 ** 20} MB`, { line: 1, column: 1 });
    const parsed = parse(text.replace(/^\ufeff/, ''));
    if (hasErrors(parsed.diagnostics)) return refusal(parsed.diagnostics);
    const { build, diagnostics } = parsed.lower();
    const module = build();
    const [problem] = verifyModule(module);
    if (problem) throw new Error(`the front end made invalid IR at line ${problem.span?.line}: ${problem.message}`);
    const remarks = [...parsed.diagnostics, ...diagnostics].slice(0, MAX_DIAGNOSTICS);
    return { module, copy: build, diagnostics: remarks, description, sketch: language };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return refusal([error.diagnostic]);
  }
}
