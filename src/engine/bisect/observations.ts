/**
 * Two runs that leave nothing behind agree whatever the passes did. These tell such a run from one that shows
 * something.
 */
import { mayWriteMemory } from '../../compiler/ir/effects.ts';
import type { Func } from '../../compiler/ir/function.ts';
import { DEFINED, type Region } from '../../exec/launch/memory.ts';
import type { RunResult } from '../../exec/launch/results.ts';

/** The keys of the results that a run stored some defined byte to. */
export function writtenBuffers({ buffers }: RunResult): string[] {
  // A region that is too large to track its writers gets the benefit of the doubt.
  const isWritten = ({ writers, states }: Region): boolean =>
    writers?.some((writer, byte) => writer !== undefined && states[byte] === DEFINED) ?? true;
  return [...buffers].filter(([, { region }]) => isWritten(region)).map(([key]) => key);
}

/** Assembly does not say what its variables hold, so they are looked up as the reference has them. */
export function withVariables(result: RunResult, reference: RunResult): RunResult {
  const buffers = new Map(result.buffers);
  for (const [key, { type, region: like }] of reference.buffers) {
    const region = key.startsWith('@') ? result.variable?.(key.slice(1), like.size) : undefined;
    if (region) buffers.set(key, { type, region });
  }
  return { ...result, buffers };
}

/** False if no inputs could make the function store or return anything. */
export function mayLeaveResults(entry: Func): boolean {
  return entry.functionType.result.kind !== 'void' || [...entry.instructions()].some(mayWriteMemory);
}
