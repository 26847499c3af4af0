// Helpers for tests that take IR as text.

import type { Func } from '../../compiler/ir/function.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { runToEnd } from '../../compiler/pass/driver.ts';
import type { Options, Pass, Remark } from '../../compiler/pass/pass.ts';
import { printModule } from '../../compiler/text/printer.ts';
import { readSource } from '../../engine/paste/read-source.ts';
import { parsePipeline } from '../../engine/pipelines/parse.ts';

/** Throws unless the text is a valid module. */
export function parseIr(text: string): Module {
  const { module, diagnostics } = readSource(text);
  if (!module) throw new Error(diagnostics.map(({ span, message }) => `line ${span?.line}: ${message}`).join('\n'));
  return module;
}

/** The first function with a body. */
export function parseFunction(text: string): Func {
  return parseIr(text).definitions()[0];
}

export interface Transformed {
  readonly module: Module;
  readonly text: string;
  readonly remarks: readonly Remark[];
  /** What `print<…>` passes wrote. */
  readonly printed: string;
}

/** Runs a `-passes=` pipeline, or one pass, and verifies after each step. Throws if a step fails. */
export function transform(text: string, pipeline: string | Pass, options: Options = {}): Transformed {
  const module = parseIr(text);
  module.triple = options.triple ?? module.triple;
  const passes = typeof pipeline === 'string' ? parsePipeline(pipeline) : [{ pass: pipeline, parameters: [] }];
  const reports = runToEnd({ module, machine: undefined }, passes, { verifyEach: true, ...options });
  return {
    module,
    text: printModule(module),
    remarks: reports.flatMap(({ remarks }) => remarks),
    printed: reports.map(({ printed }) => printed).join(''),
  };
}
