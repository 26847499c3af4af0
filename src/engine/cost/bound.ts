// What limits a SIMD that is full of waves. Each unit serves them in turn, and their stalls overlap.

import type { Subtarget } from '../../compiler/targets/amdgpu/isa/subtarget.ts';
import { timingOf, type Pipe } from '../../compiler/targets/amdgpu/isa/timing.ts';
import type { Operation } from './operations.ts';

export const UNITS = {
  vector: 'Vector ALU',
  quarterRate: 'Vector ALU',
  double: 'Vector ALU',
  transcendental: 'Transcendentals',
  matrix: 'Matrix unit',
  scalar: 'Scalar ALU',
  branch: 'Branches',
  scalarMemory: 'Scalar memory',
  lds: 'LDS',
  memory: 'Vector memory',
  export: 'Exports',
  none: undefined,
} as const satisfies Record<Pipe, string | undefined>;

/** What a compute unit gets through in a cycle. */
const LANES_PER_CYCLE = { sample: 4, memory: 16, lds: 32 };
const TRANSCENDENTAL_SLOWDOWN = 4;

/** For how long it keeps its unit from other waves, counting the share of the SIMDs that have one unit between them. */
export function busyCycles({ pipe, access }: Operation, subtarget: Subtarget): number {
  const { waveSize, hasWorkgroupProcessors } = subtarget;
  const sharers = hasWorkgroupProcessors ? 2 : 4;
  if (pipe === 'memory' || pipe === 'lds')
    return (sharers * waveSize) / LANES_PER_CYCLE[access === 'sample' ? access : pipe];
  if (pipe === 'transcendental') return TRANSCENDENTAL_SLOWDOWN * timingOf('vector', subtarget).issue;
  return timingOf(pipe === 'branch' ? 'scalar' : pipe, subtarget).issue;
}

/** `busy` is by unit, and `cycles` is what one wave takes alone. */
export function describeBound(busy: ReadonlyMap<string, number>, cycles: number, waves: number | undefined): string {
  const [unit, most] = [...busy].reduce((a, b) => (b[1] > a[1] ? b : a), ['', 0]);
  if (most === 0) return 'Nothing ran.';
  const needed = Math.ceil(cycles / most);
  const busiest = `${unit}, which each wave keeps busy for ${most.toLocaleString('en')} cycles`;
  if (waves === undefined) return `The busiest unit is ${busiest}.`;
  if (needed <= waves) return `Bound by ${busiest}. ${needed} of its ${waves} waves are enough to hide the stalls.`;
  return `Bound by latency: it would take ${needed} waves to hide the stalls, and ${waves} fit. The busiest unit is ${busiest}.`;
}
