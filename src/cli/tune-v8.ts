import { setFlagsFromString } from 'node:v8';

/** Below this many characters a run ends before V8's optimiser matters. */
const LARGE_SOURCE = 50_000;

/**
 * A compilation runs a thousand functions for a moment each and keeps most of what it allocates. By default V8 spends
 * longer optimising those functions than they take to run, and grows its nursery one copying collection at a time.
 */
const FLAGS = [
  '--no-turbo-inlining',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
  '--semi-space-growth-factor=32',
];

export function tuneV8For(source: string): void {
  if (source.length >= LARGE_SOURCE) setFlagsFromString(FLAGS.join(' '));
}
