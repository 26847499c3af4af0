/** Shrinks IR for as long as a compiler goes wrong on it in the same way. */
import { formatLaunch } from '../../exec/launch/format-launch.ts';
import type { Reduction } from '../../protocol/index.ts';
import { Pacer } from '../pacer.ts';
import type { Output } from './output.ts';
import { candidateOf, readCandidate, shrink } from './shrink.ts';
import { findSymptom, type Subject } from './symptom.ts';

export interface Reduced extends Reduction {
  /** What the compiler makes of the text. */
  readonly output: Output;
}

export interface Watcher {
  /** Ends the search early, with the best so far. */
  readonly signal: AbortSignal;
  /** Called once the symptom is known, and after each try. */
  readonly onProgress: (best: Reduced) => void;
}

/** `source` must be valid IR. Throws an `InputError` if the compiler does nothing wrong with it. */
export async function reduce(source: string, subject: Subject, { signal, onProgress }: Watcher): Promise<Reduced> {
  const { findIn, widened, ...found } = await findSymptom(source, subject);
  const start = candidateOf(readCandidate(source), source);
  const { instructions } = start;
  const used = widened ?? subject.launch;
  const launch = used && formatLaunch({ ...used, expect: undefined });
  let best: Reduced = { ...found, launch, text: source, instructions, startingInstructions: instructions, tries: 0 };
  onProgress(best);

  const pacer = new Pacer();
  const search = shrink(start);
  for (let next = search.next(); !next.done && !signal.aborted;) {
    const { text, instructions: left } = next.value;
    const finding = await findIn(text);
    best = { ...best, tries: best.tries + 1, ...(finding && { ...finding, text, instructions: left }) };
    onProgress(best);
    if (pacer.isDue) await pacer.pause();
    next = search.next(finding !== undefined);
  }
  return best;
}
