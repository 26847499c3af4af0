// Reads a command's input with the front end for its language.

import type { Module } from '../compiler/ir/module.ts';
import { defined } from '../compiler/support/assert.ts';
import { countBanners } from '../engine/dump/sections.ts';
import type { Frontend, Reading, SourceInput } from '../engine/frontends/frontend.ts';
import { loadFrontend } from '../engine/frontends/index.ts';
import type { Arguments } from './arguments.ts';
import { readSourceText } from './files.ts';
import { findOnDisk } from './includes.ts';
import { Reporter } from './report.ts';

export interface SourceFile {
  readonly source: SourceInput & { readonly name: string };
  readonly reporter: Reporter;
}

export interface Input {
  readonly module: Module;
  readonly reporter: Reporter;
  readonly reading: Reading;
}

export function sourceFile(name: string, text: string, args: Arguments): SourceFile {
  return { source: { name, text, flags: args.shaderFlags, findFile: findOnDisk }, reporter: new Reporter(name, text) };
}

export async function readSourceFile(args: Arguments): Promise<SourceFile> {
  const { name, text } = await readSourceText(args.file);
  return sourceFile(name, text, args);
}

/** Ends the command if the source has errors. */
export async function readModule(args: Arguments): Promise<Input> {
  return loadInput(await readSourceFile(args));
}

/** Ends the command if the source has errors. */
export async function loadInput(file: SourceFile): Promise<Input> {
  return inputOf(file, await loadFrontend(file.source));
}

export function inputOf({ source, reporter }: SourceFile, frontend: Frontend): Input {
  const reading = reporter.guard(() => frontend.read(source));
  if (!reading.module && countBanners(source.text, 2) > 1) {
    reporter.fail("this is a pass dump, not one module; give it to 'reconverge serve' or 'reconverge bisect'");
  }
  reporter.report(reading.diagnostics);
  return { module: defined(reading.module, 'the module of a source without errors'), reporter, reading };
}
