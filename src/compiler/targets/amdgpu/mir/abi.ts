/** What the hardware and the runtime hand to a function when it starts. */
import type { Bank } from '../isa/opcode.ts';

/**
 * In the order in which the hardware fills registers. Where `hasPackedWorkitemIds`, ask only for `workitemIdX`, which
 * then holds all three fields, and for the highest other id needed, which enables it and is not to be read.
 */
export const PRELOADS = {
  privateSegmentBuffer: { bank: 'sgpr', width: 4 },
  dispatchPointer: { bank: 'sgpr', width: 2 },
  queuePointer: { bank: 'sgpr', width: 2 },
  kernargPointer: { bank: 'sgpr', width: 2 },
  dispatchId: { bank: 'sgpr', width: 2 },
  flatScratchInit: { bank: 'sgpr', width: 2 },
  workgroupIdX: { bank: 'sgpr', width: 1 },
  workgroupIdY: { bank: 'sgpr', width: 1 },
  workgroupIdZ: { bank: 'sgpr', width: 1 },
  scratchWaveOffset: { bank: 'sgpr', width: 1 },
  workitemIdX: { bank: 'vgpr', width: 1 },
  workitemIdY: { bank: 'vgpr', width: 1 },
  workitemIdZ: { bank: 'vgpr', width: 1 },
  returnAddress: { bank: 'sgpr', width: 2 },
} as const satisfies Record<string, { bank: Bank; width: number }>;

export type Preload = keyof typeof PRELOADS;

/** One entry of a kernel's `.args` metadata. */
export interface KernelArgument {
  readonly name?: string;
  readonly offset: number;
  readonly size: number;
  /** `by_value`, `global_buffer`, `dynamic_shared_pointer`, `hidden_block_count_x` and so on. */
  readonly valueKind: string;
  /** For pointers: `global`, `constant`, `local`, `private` or `generic`. */
  readonly addressSpace?: string;
}

export interface KernelArguments {
  /** Of the whole segment, hidden arguments included. */
  readonly size: number;
  readonly align: number;
  readonly list: readonly KernelArgument[];
}
