// Helpers for tests that prove a transformation by running it.

import type { Options, Pass } from '../../compiler/pass/pass.ts';
import { Reference } from '../../engine/bisect/reference.ts';
import type { Element } from '../../exec/launch/elements.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { parseLaunch } from '../../exec/launch/parse-launch.ts';
import { resultElements } from '../../exec/launch/results.ts';
import { entryCandidates } from '../../exec/simt/entry.ts';
import { interpret } from '../../exec/simt/interpret.ts';
import { seededLaunch } from '../../exec/simt/seeded-launch.ts';
import { parseIr, transform, type Transformed } from './text.ts';

/** A launch as a file would hold it, so anything with a default may be left out. */
export function launchOf(fields: Partial<Launch>): Launch {
  return parseLaunch(JSON.stringify(fields));
}

/** The buffers after a run, by argument index; what a function returned is under `return`. Throws if the run fails. */
export function runIr(text: string, launch: Partial<Launch> = {}): Record<string, Element[]> {
  return resultElements(interpret(parseIr(text), launchOf(launch)));
}

/**
 * Like `transform`, but also runs the code before and after, and throws unless the results are the same. Without a
 * launch, each kernel (or else each function that nothing calls) is run on a seeded one.
 */
export function transformChecked(
  text: string,
  pipeline: string | Pass,
  launch?: Partial<Launch>,
  options: Options = {},
): Transformed {
  const original = parseIr(text);
  original.triple = options.triple ?? original.triple;
  const transformed = transform(text, pipeline, options);
  const launches = launch
    ? [launchOf(launch)]
    : entryCandidates(original).map((fn) => seededLaunch(fn, options.waveSize));
  for (const each of launches) {
    const { mark, reason } = new Reference(() => original, each).judge((same) => interpret(transformed.module, same));
    if (mark !== 'same') throw new Error(`${mark}: ${reason}\n${transformed.text}`);
  }
  return transformed;
}
