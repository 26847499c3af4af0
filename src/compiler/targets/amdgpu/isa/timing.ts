/**
 * How long instructions take for one wave that runs alone, in clock cycles. The ALUs' figures follow AMD's guides.
 * Those of memory are typical values, since no compiler knows what a cache holds.
 */
import type { Opcode } from './opcode.ts';
import type { Subtarget } from './subtarget.ts';

/** What an instruction waits for and keeps busy. */
export type Pipe =
  | 'vector'
  | 'quarterRate'
  | 'transcendental'
  | 'double'
  | 'matrix'
  | 'scalar'
  | 'branch'
  | 'scalarMemory'
  | 'lds'
  | 'memory'
  | 'export'
  | 'none';

export interface Timing {
  /** Until the wave can start its next instruction. */
  readonly issue: number;
  /** From its start until its result can be used. */
  readonly latency: number;
}

export type Timings = Readonly<Record<Pipe, Timing>>;

const timing = (issue: number, latency: number = issue): Timing => ({ issue, latency });

/** A wave has its turn every fourth cycle, and its last result is there by then. */
export const GCN_TIMINGS: Timings = {
  vector: timing(4),
  quarterRate: timing(16),
  transcendental: timing(16),
  double: timing(64),
  matrix: timing(4, 32),
  scalar: timing(4),
  branch: timing(16),
  scalarMemory: timing(4, 24),
  lds: timing(4, 24),
  memory: timing(4, 320),
  export: timing(4, 16),
  none: timing(0),
};

export const CDNA_TIMINGS: Timings = { ...GCN_TIMINGS, double: timing(4) };

/** For wave32. A wave can start an instruction in every cycle, so it stalls for one that depends on the last. */
export const RDNA_TIMINGS: Timings = {
  vector: timing(1, 5),
  quarterRate: timing(4, 8),
  transcendental: timing(1, 10),
  double: timing(16, 22),
  matrix: timing(32),
  scalar: timing(1, 2),
  branch: timing(8),
  scalarMemory: timing(1, 20),
  lds: timing(1, 20),
  memory: timing(1, 320),
  export: timing(1, 16),
  none: timing(0),
};

export const RDNA3_TIMINGS: Timings = { ...RDNA_TIMINGS, double: timing(32, 38) };

export const VECTOR_PIPES: readonly Pipe[] = ['vector', 'quarterRate', 'transcendental', 'double', 'matrix'];

const PIPES_OF_UNITS = {
  salu: 'scalar',
  control: 'scalar',
  smem: 'scalarMemory',
  attribute: 'lds',
  lds: 'lds',
  vmem: 'memory',
  export: 'export',
} as const;

const pipes = new Map<Opcode, Pipe>();

export function pipeOf(opcode: Opcode): Pipe {
  let pipe = pipes.get(opcode);
  if (!pipe) pipes.set(opcode, (pipe = findPipe(opcode)));
  return pipe;
}

function findPipe({ unit, flow, memory, matrix, transcendental, isQuarterRate, uses }: Opcode): Pipe {
  if (flow) return 'branch';
  if (unit === 'pseudo') return memory ? 'memory' : 'none';
  if (unit !== 'valu') return PIPES_OF_UNITS[unit];
  if (matrix) return 'matrix';
  if (uses.some((slot) => slot.kind === 'source' && slot.type === 'f64')) return 'double';
  return transcendental ? 'transcendental' : isQuarterRate ? 'quarterRate' : 'vector';
}

/** RDNA runs a vector instruction of a wave64 as two halves. */
export function timingOf(pipe: Pipe, { timings, waveSize, hasWorkgroupProcessors }: Subtarget): Timing {
  const once = timings[pipe];
  const isTwice = hasWorkgroupProcessors && waveSize === 64 && VECTOR_PIPES.includes(pipe);
  return isTwice ? timing(2 * once.issue, once.latency + once.issue) : once;
}
