import type { Work } from '../../exec/launch/run.ts';
import { Pacer } from '../pacer.ts';
import type { Steps } from '../steps.ts';

/** Does work on the steps' live IR, and lets the engine answer other requests in between. */
export async function paced<Result>(steps: Steps, work: Work<Result>): Promise<Result> {
  const pacer = new Pacer();
  for (;;) {
    const progress = work.next();
    if (progress.done) return progress.value;
    if (pacer.isDue) await (steps.compilation?.keepingModule(pacer.pause()) ?? pacer.pause());
  }
}

/** Drops the work at the first pause at which it is no longer wanted. */
export function* whileWanted<Result>(work: Work<Result>, isWanted: () => boolean): Work<Result | undefined> {
  while (isWanted()) {
    const progress = work.next();
    if (progress.done) return progress.value;
    yield;
  }
  return undefined;
}

/** Work that several requests wait for. Whichever has the turn takes it further, and all get its result. */
export function shared<Result>(work: Work<Result>): () => Work<Result> {
  let outcome: (() => Result) | undefined;
  return function* () {
    while (!outcome) {
      try {
        const progress = work.next();
        if (progress.done) outcome = () => progress.value;
      } catch (error) {
        outcome = () => {
          throw error;
        };
      }
      if (!outcome) yield;
    }
    return outcome();
  };
}
