/** Lays out a launch's arguments in the kernel-argument segment, with the hidden ones that the metadata asks for. */
import type { Driver } from '../driver/driver.ts';
import { elementSize, elementsToBytes } from '../launch/elements.ts';
import { MAX_LOCAL_BYTES, valueElements, type Launch, type LaunchArgument } from '../launch/launch.ts';
import { LOCAL_APERTURE, PRIVATE_APERTURE, type Memory, type Region } from '../launch/memory.ts';
import type { BoundBuffer } from '../launch/results.ts';
import { dimensionCount, type Grid } from '../launch/runtime-data.ts';
import { alignUp } from './assembly/data.ts';
import type { Kernel } from './assembly/kernel.ts';
import type { ArgumentMetadata } from './assembly/metadata.ts';
import { refuse } from './faults.ts';

export interface ArgumentContext extends Grid {
  readonly buffers: ReadonlyMap<string, BoundBuffer>;
  readonly memory: Memory;
  readonly driver: Driver;
  readonly queue: Region;
}

export interface KernelArguments {
  readonly segment: Region;
  /** The kernel's own LDS and that of its arguments. */
  readonly localBytes: number;
}

const SEGMENT_ALIGNMENT = 16;

export function layOutArguments(kernel: Kernel, launch: Launch, context: ArgumentContext): KernelArguments {
  const slots = kernel.metadata?.args ?? naturalSlots(launch.args);
  const explicit = slots.filter(({ kind }) => !kind.startsWith('hidden_'));
  const args: readonly LaunchArgument[] = launch.args.length === 0 ? context.driver.kernelArguments() : launch.args;
  if (explicit.length !== args.length) {
    refuse(`${kernel.name} takes ${explicit.length} arguments, but the launch gives ${args.length}`);
  }
  const end = slots.reduce((size, slot) => Math.max(size, slot.offset + slot.size), 0);
  const declared = kernel.descriptor.kernarg_size;
  if (declared > 0 && declared < end)
    refuse(`the arguments take ${end} bytes, but .amdhsa_kernarg_size is ${declared}`);
  const segment = context.memory.allocate('the kernel arguments', alignUp(declared || end, SEGMENT_ALIGNMENT), {
    readOnly: true,
  });

  const fixedLocalBytes = kernel.descriptor.group_segment_fixed_size;
  let localBytes = fixedLocalBytes + dynamicLdsBytes(kernel, launch);
  args.forEach((argument, index) => {
    const slot = explicit[index];
    checkArgument(argument, slot, index);
    if ('value' in argument) {
      segment.writeBytes(slot.offset, elementsToBytes(argument.type, valueElements(argument)));
    } else if ('localBytes' in argument) {
      const start = alignUp(localBytes, slot.pointeeAlignment || SEGMENT_ALIGNMENT);
      segment.write(slot.offset, 4, start);
      localBytes = start + argument.localBytes;
    } else {
      segment.writeBits(slot.offset, 8, BigInt(context.buffers.get(String(index))?.region.base ?? 0));
    }
  });
  const hidden = hiddenValues(context, localBytes - fixedLocalBytes);
  for (const { kind, offset, size } of slots) {
    // The services behind the remaining ones, such as printf and the heap, are absent, so their pointers are null.
    if (kind.startsWith('hidden_')) segment.writeBits(offset, size, BigInt(hidden.get(kind) ?? 0));
  }
  return { segment, localBytes };
}

/** It comes straight after the kernel's own. Only a hidden argument shows that a kernel has a use for it. */
function dynamicLdsBytes({ descriptor, metadata }: Kernel, launch: Launch): number {
  const given = launch.args.flatMap((argument) => ('localBytes' in argument ? argument.localBytes : []));
  const taken = given.reduce(
    (total, size) => total + alignUp(size, SEGMENT_ALIGNMENT),
    descriptor.group_segment_fixed_size,
  );
  const usual = metadata?.args.some(({ kind }) => kind === 'hidden_dynamic_lds_size') ? MAX_LOCAL_BYTES : 0;
  return Math.min(launch.dynamicLdsBytes ?? usual, Math.max(0, MAX_LOCAL_BYTES - taken));
}

function sizeOf(argument: LaunchArgument): number {
  if ('value' in argument) return elementSize(argument.type) * valueElements(argument).length;
  return 'buffer' in argument ? 8 : 4;
}

/** Without metadata, each argument is aligned to its size. */
function naturalSlots(args: readonly LaunchArgument[]): ArgumentMetadata[] {
  let end = 0;
  return args.map((argument) => {
    const size = 2 ** Math.ceil(Math.log2(sizeOf(argument) || 1));
    const offset = alignUp(end, size);
    end = offset + size;
    return { offset, size, kind: 'by_value', pointeeAlignment: undefined };
  });
}

function checkArgument(argument: LaunchArgument, { size }: ArgumentMetadata, index: number): void {
  const given = sizeOf(argument);
  // A vector of three elements, or a struct, may be followed by padding.
  const mayBePadded = 'value' in argument && typeof argument.value === 'object';
  if (given === size || (mayBePadded && given < size)) return;
  const what = 'buffer' in argument ? 'a buffer, whose address takes 8' : String(given);
  refuse(`argument ${index} takes ${size} bytes, but the launch gives ${what}`);
}

function hiddenValues(context: ArgumentContext, dynamicLocalBytes: number): Map<string, number> {
  const values = new Map([
    ['hidden_grid_dims', dimensionCount(context)],
    ['hidden_shared_base', LOCAL_APERTURE],
    ['hidden_private_base', PRIVATE_APERTURE],
    ['hidden_queue_ptr', context.queue.base],
    ['hidden_dynamic_lds_size', dynamicLocalBytes],
  ]);
  ['x', 'y', 'z'].forEach((name, axis) => {
    values.set(`hidden_block_count_${name}`, context.workgroups[axis]);
    values.set(`hidden_group_size_${name}`, context.workgroupSize[axis]);
  });
  return values;
}
