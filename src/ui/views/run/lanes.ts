/** Lane masks: bit `n` is lane `n`. */

export function hasLane(mask: bigint, lane: number): boolean {
  return ((mask >> BigInt(lane)) & 1n) === 1n;
}

export function countLanes(mask: bigint): number {
  return mask.toString(2).replaceAll('0', '').length;
}

/** An SVG path that fills a unit square for each lane, from lane 0 downwards. */
export function lanePath(mask: bigint): string {
  const bits = mask.toString(2).split('').reverse().join('');
  return Array.from(bits.matchAll(/1+/g), (run) => `M0 ${run.index}h1v${run[0].length}h-1z`).join('');
}
