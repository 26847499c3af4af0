/** What the names and argument lists of buffer and image intrinsics say. */
import { callArguments, intrinsicName } from '../../ir/calls.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { I32, vectorType } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';

export interface BufferCall {
  /** `load`, `store`, or the name of an atomic. */
  readonly operation: string;
  /** Who converts the data: nobody, the descriptor's format or the instruction's. */
  readonly conversion: 'none' | 'descriptor' | 'instruction';
  readonly data: readonly Value[];
  readonly resource: Value;
  readonly index: Value | undefined;
  readonly offset: Value;
  readonly scalarOffset: Value;
  readonly format: Value | undefined;
  readonly cachePolicy: Value;
}

export interface ImageCall {
  /** Such as `sample.c.lz` or `atomic.add`. */
  readonly operation: string;
  readonly dimension: string;
  readonly data: readonly Value[];
  /** Atomics have none. */
  readonly channelMask: Value | undefined;
  readonly address: readonly Value[];
  readonly resource: Value;
  readonly sampler: Value | undefined;
  readonly isUnnormalized: Value | undefined;
  readonly failureControl: Value;
  readonly cachePolicy: Value;
}

/** The attribute with which a pixel shader asks for helper lanes to count in its wave operations. */
export const WAVES_INCLUDE_HELPERS = 'waveops-include-helper-lanes';

const BUFFER = /^llvm\.amdgcn\.(raw|struct)(?:\.ptr)?\.(t?)buffer\.(?:(load|store)(\.format)?|atomic\.(\w+))$/;
const IMAGE = /^llvm\.amdgcn\.image\.(.+)\.([123]d(?:array)?(?:msaa)?|cube)$/;

function dataCount(operation: string): number {
  if (operation.endsWith('cmpswap')) return 2;
  return /^(load|sample|gather|get)/.test(operation) ? 0 : 1;
}

export function asBufferCall(inst: Instruction): BufferCall | undefined {
  const match = BUFFER.exec(intrinsicName(inst) ?? '');
  if (!match || !inst.is('call')) return undefined;
  const [, addressing, typed, transfer, formatted, atomic] = match;
  const operation = transfer ?? atomic;
  const args = callArguments(inst);
  const data = args.splice(0, dataCount(operation));
  const [index] = addressing === 'struct' ? args.splice(1, 1) : [];
  const [format] = typed ? args.splice(3, 1) : [];
  if (args.length !== 4) return undefined;
  const [resource, offset, scalarOffset, cachePolicy] = args;
  const conversion = typed ? 'instruction' : formatted ? 'descriptor' : 'none';
  return { operation, conversion, data, resource, index, offset, scalarOffset, format, cachePolicy };
}

export function asImageCall(inst: Instruction): ImageCall | undefined {
  const match = IMAGE.exec(intrinsicName(inst) ?? '');
  if (!match || !inst.is('call')) return undefined;
  const [, operation, dimension] = match;
  const args = callArguments(inst);
  const data = args.splice(0, dataCount(operation));
  const [channelMask] = operation.startsWith('atomic') ? [] : args.splice(0, 1);
  const addressLength = args.findIndex(({ type }) => type === vectorType(I32, 8));
  const address = args.splice(0, Math.max(0, addressLength));
  const [sampler, isUnnormalized] = /^(sample|gather|getlod)/.test(operation) ? args.splice(1, 2) : [];
  if (address.length === 0 || args.length !== 3) return undefined;
  const [resource, failureControl, cachePolicy] = args;
  return {
    operation,
    dimension,
    data,
    channelMask,
    address,
    resource,
    sampler,
    isUnnormalized,
    failureControl,
    cachePolicy,
  };
}

/** Whether it reads the other lanes of each 2×2 quad of pixels, which must then run even if they are not drawn. */
export function readsQuad(inst: Instruction): boolean {
  const name = intrinsicName(inst) ?? '';
  if (name === 'llvm.amdgcn.wqm' || name === 'llvm.amdgcn.lds.param.load') return true;
  const operation = name.startsWith('llvm.amdgcn.image') ? asImageCall(inst)?.operation : undefined;
  return operation !== undefined && /^(sample|gather4|getlod)/.test(operation) && !/\.(l|lz|c?d)(\.|$)/.test(operation);
}

/**
 * The positions in a sample's address that are compared across the quad to choose a level. A layer is not among them.
 */
export function differencedCoordinates({ operation, dimension, address }: ImageCall): number[] {
  const first = operation.split('.').filter((part) => ['o', 'b', 'c'].includes(part)).length;
  const count = dimension === 'cube' ? 3 : Number.parseInt(dimension);
  return [...address.keys()].slice(first, first + count);
}
