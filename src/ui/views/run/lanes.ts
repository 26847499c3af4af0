/** Lane masks: bit `n` is lane `n`. */

export function hasLane(mask: bigint, lane: number): boolean {
  return ((mask >> BigInt(lane)) & 1n) === 1n;
}

export function countLanes(mask: bigint): number {
  return mask.toString(2).replaceAll('0', '').length;
}

/** Each run of neighbouring lanes. */
export function laneRuns(mask: bigint): { first: number; count: number }[] {
  const bits = mask.toString(2).split('').reverse().join('');
  return Array.from(bits.matchAll(/1+/g), (run) => ({ first: run.index, count: run[0].length }));
}
