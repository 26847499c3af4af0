import type { Func } from '../ir/function.ts';
import { Memo } from '../support/memo.ts';

/** A function of a `Func` whose result is remembered until the code that it depends on changes. */
export interface Analysis<T> {
  (fn: Func): T;
  /** Records a result that the caller has kept up to date through its own edits. */
  keep(fn: Func, result: T): void;
}

/**
 * Results are keyed by the function's version, so no pass has to say what it invalidates and none can get that wrong.
 * `cfg` results survive edits that leave blocks and edges alone.
 */
export function cachedAnalysis<T>(dependsOn: 'cfg' | 'code', compute: (fn: Func) => T): Analysis<T> {
  const results = new Memo<Func, { version: number; result: T }>();
  const versionOf = (fn: Func): number => (dependsOn === 'cfg' ? fn.cfgVersion : fn.version);

  function keep(fn: Func, result: T): void {
    results.set(fn, { version: versionOf(fn), result });
  }

  function analyse(fn: Func): T {
    const entry = results.get(fn);
    if (entry?.version === versionOf(fn)) return entry.result;
    const result = compute(fn);
    keep(fn, result);
    return result;
  }

  return Object.assign(analyse, { keep });
}
