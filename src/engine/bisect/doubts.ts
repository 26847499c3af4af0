/**
 * Broken promises, such as a `noalias` argument that overlaps another, as they bear on a step's mark. A pass may build
 * on a promise, so none is blamed once one is broken. Nor is a step cleared if it breaks one that the input did not.
 */
import type { Doubt, RunResult } from '../../exec/launch/results.ts';
import type { Judgement } from './reference.ts';

export class Doubts {
  private readonly ofInput: RunResult['doubts'];
  /** Those of the input and of every step since. */
  private readonly seen: Map<Doubt, string>;

  constructor(input: RunResult) {
    this.ofInput = input.doubts;
    this.seen = new Map(input.doubts);
  }

  /** A race excuses only an endless run, since other trials find the results that depend on one. */
  excusing(judgement: Judgement, isEndless: boolean = false): Judgement {
    const excuse = [...this.seen].find(([kind]) => kind !== 'race' || isEndless);
    if (judgement.mark !== 'differs' || !excuse) return judgement;
    const [kind, problem] = excuse;
    const whose = this.ofInput?.has(kind) ? 'the input' : 'an earlier step';
    return {
      mark: 'unknown',
      reason: `${judgement.reason}, but ${whose} breaks a promise that passes may rely on: ${problem}`,
    };
  }

  weighing(judgement: Judgement, { doubts }: RunResult): Judgement {
    if (judgement.mark !== 'same' || !this.ofInput || !doubts) return this.excusing(judgement);
    const added = [...doubts].filter(([kind]) => kind !== 'possible-aliasing' && !this.wasInInput(kind));
    if (added.length === 0) return judgement;
    // Of the other kinds, the input may have broken one unseen.
    const [[first, how]] = added;
    if (first === 'bounds') return this.excusing({ mark: 'differs', reason: how });
    for (const [kind, problem] of added) this.seen.set(kind, problem);
    return {
      mark: 'unknown',
      reason: `the results agree, but the code breaks a promise that the input did not: ${how}`,
    };
  }

  private wasInInput(kind: Doubt): boolean {
    return this.ofInput?.has(kind) === true || (kind === 'aliasing' && this.ofInput?.has('possible-aliasing') === true);
  }
}
