/** A kernel as its `.amdhsa_kernel` descriptor and its metadata describe it. */
import type { DriverInterface } from '../../../compiler/ir/shader/driver-interface.ts';
import { InputError, type Span } from '../../../compiler/support/diagnostics.ts';
import { checkedInterface } from '../../driver/interface.ts';
import { atSpan, refuse } from '../faults.ts';
import type { Image } from './image.ts';
import type { DescriptorText, Listing } from './listing.ts';
import { INTERFACE_KEY, fieldOf, findKernelMetadata, parseMetadata, type KernelMetadata } from './metadata.ts';
import type { StageArguments } from './shader.ts';

/** The fields that affect a run, each with the value that the assembler gives it when it is left out. */
export const DEFAULT_DESCRIPTOR = {
  group_segment_fixed_size: 0,
  private_segment_fixed_size: 0,
  kernarg_size: 0,
  user_sgpr_count: 0,
  user_sgpr_private_segment_buffer: 0,
  user_sgpr_dispatch_ptr: 0,
  user_sgpr_queue_ptr: 0,
  user_sgpr_kernarg_segment_ptr: 0,
  user_sgpr_dispatch_id: 0,
  user_sgpr_flat_scratch_init: 0,
  user_sgpr_private_segment_size: 0,
  user_sgpr_kernarg_preload_length: 0,
  user_sgpr_kernarg_preload_offset: 0,
  wavefront_size32: 1,
  uses_dynamic_stack: 0,
  enable_private_segment: 0,
  system_sgpr_private_segment_wavefront_offset: 0,
  system_sgpr_workgroup_id_x: 1,
  system_sgpr_workgroup_id_y: 0,
  system_sgpr_workgroup_id_z: 0,
  system_sgpr_workgroup_info: 0,
  system_vgpr_workitem_id: 0,
  next_free_vgpr: 0,
  next_free_sgpr: 0,
  accum_offset: 256,
  reserve_vcc: 1,
  reserve_flat_scratch: 1,
  float_denorm_mode_32: 0,
  float_denorm_mode_16_64: 3,
  dx10_clamp: 1,
  ieee_mode: 1,
};

/** Fields that are modelled only when they are zero. */
const MUST_BE_ZERO = /^(float_round_mode_(32|16_64)|fp16_overflow|shared_vgpr_count)$/;
const NO_EFFECT =
  /^(exception_\w+|reserve_xnack_mask|workgroup_processor_mode|memory_ordered|forward_progress|inst_pref_size|round_robin_scheduling|tg_split)$/;

/** The runtime launches these two itself, to run global constructors and destructors. */
export const INIT_KERNEL = 'amdgcn.device.init';
const LOADER_KERNELS = [INIT_KERNEL, 'amdgcn.device.fini'];

export type Descriptor = Readonly<typeof DEFAULT_DESCRIPTOR>;

export interface Kernel {
  readonly name: string;
  /** Of the `.amdhsa_kernel` line. */
  readonly span: Span;
  /** The index of its first statement. */
  readonly entry: number;
  readonly waveSize: 32 | 64;
  readonly descriptor: Descriptor;
  readonly metadata: KernelMetadata | undefined;
  /** Of a shader. */
  readonly interface?: DriverInterface;
  /** Of a pixel or vertex shader. */
  readonly arguments?: StageArguments;
}

/** The name may be left out when the file has only one kernel. */
export function findKernel(image: Image, wanted: string | undefined): Kernel {
  const { listing, processor } = image;
  const [name, text] = chooseDescriptor(listing, wanted);
  const descriptor = readDescriptor(image, text);
  const entry = listing.codeLabels.get(name);
  if (entry === undefined || entry === listing.statements.length) {
    throw new InputError(`the kernel ${name} has a descriptor but no code`, text.span);
  }
  const yaml = listing.metadata;
  const root = yaml && atSpan(yaml.span, () => parseMetadata(yaml.lines));
  const lists = fieldOf(root, INTERFACE_KEY);
  return {
    name,
    span: text.span,
    entry:
      descriptor.user_sgpr_kernarg_preload_length > 0 ? atSpan(text.span, () => entryAfterHeader(image, entry)) : entry,
    waveSize: processor.hasWave32 && descriptor.wavefront_size32 ? 32 : 64,
    descriptor,
    metadata: yaml && atSpan(yaml.span, () => findKernelMetadata(root, name)),
    interface: yaml && lists !== undefined ? atSpan(yaml.span, () => checkedInterface(lists)) : undefined,
  };
}

/** A kernel whose arguments are preloaded starts 256 bytes in, past the code that loads them on older firmware. */
function entryAfterHeader({ listing, processor }: Image, top: number): number {
  if (!processor.preloadsArguments) refuse(`${processor.name} does not preload arguments`);
  const { statements, afterPadding } = listing;
  const entry = afterPadding.find((index) => index > top && statements[index]?.function === statements[top].function);
  return entry ?? refuse('a kernel with preloaded arguments needs a header that is padded to 256 bytes');
}

function chooseDescriptor({ descriptors }: Listing, wanted: string | undefined): [string, DescriptorText] {
  const matching = [...descriptors].filter(([name]) =>
    wanted === undefined ? !LOADER_KERNELS.includes(name) : name === wanted,
  );
  if (matching.length === 1) return matching[0];
  if (descriptors.size === 0) {
    throw new InputError('there is no .amdhsa_kernel to run; compile a kernel with -mtriple=amdgcn-amd-amdhsa');
  }
  const problem = wanted === undefined ? 'the launch must name a kernel' : `there is no kernel named ${wanted}`;
  throw new InputError(`${problem}; the file has ${[...descriptors.keys()].join(', ')}`);
}

function isModelled(name: string): name is keyof Descriptor {
  return Object.hasOwn(DEFAULT_DESCRIPTOR, name);
}

function readDescriptor(image: Image, { span, fields }: DescriptorText): Descriptor {
  const descriptor = { ...DEFAULT_DESCRIPTOR };
  for (const [name, field] of fields) {
    if (NO_EFFECT.test(name)) continue;
    atSpan(field.span, () => {
      const value = Number(image.evaluate(field.text));
      if (value < 0) refuse(`.amdhsa_${name} cannot be negative`);
      if (isModelled(name)) descriptor[name] = value;
      else if (!MUST_BE_ZERO.test(name)) refuse(`the emulator does not know .amdhsa_${name}`);
      else if (value !== 0) refuse(`the emulator models .amdhsa_${name} only when it is 0`);
    });
  }
  const { hasAgprs } = image.processor;
  const missing = ['next_free_vgpr', 'next_free_sgpr', ...(hasAgprs ? ['accum_offset'] : [])].find(
    (name) => !fields.has(name),
  );
  if (missing) throw new InputError(`the descriptor lacks .amdhsa_${missing}`, span);
  if (descriptor.accum_offset > 256 || agprCount(descriptor) > (hasAgprs ? 256 : 0))
    throw new InputError(`a wave has at most 256 VGPRs${hasAgprs ? ' and 256 AGPRs' : ''}`, span);
  return descriptor;
}

/** What `.amdhsa_next_free_vgpr` counts past `.amdhsa_accum_offset`. */
export function agprCount({ next_free_vgpr, accum_offset }: Descriptor): number {
  return Math.max(0, next_free_vgpr - accum_offset);
}
