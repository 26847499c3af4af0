// Machine IR has no kernel descriptor yet. This works out, from the IR, the one that its compiler will write.

import { findAttribute, hasAttribute } from '../../../compiler/ir/attributes.ts';
import { alignTo } from '../../../compiler/ir/data-layout.ts';
import type { Func } from '../../../compiler/ir/function.ts';
import { globalsUsedBy } from '../../../compiler/ir/global-references.ts';
import { addressSpaceOf } from '../../../compiler/ir/types.ts';
import { InputError } from '../../../compiler/support/diagnostics.ts';
import { AddressSpace } from '../../../compiler/targets/amdgpu/address-spaces.ts';
import { clampsNanToZero, denormalFields, quietsSignallingNans } from '../../../compiler/targets/amdgpu/float-mode.ts';
import type { Subtarget } from '../../../compiler/targets/amdgpu/isa/subtarget.ts';
import { layOutKernelArguments } from '../../../compiler/targets/amdgpu/isel/rules/kernel-arguments.ts';
import { MachineFunction } from '../../../compiler/targets/amdgpu/mir/function.ts';
import type { Processor } from '../../../exec/wave/processors.ts';
import { functionsReached } from '../../bisect/subjects.ts';
import { wordsOf } from './instruction.ts';

export interface KernelFacts {
  readonly source: Func;
  readonly subtarget: Subtarget;
  readonly processor: Processor;
  readonly liveIns: readonly string[];
  /** The fields that the code itself decides: its registers and its stack. */
  readonly needs: Readonly<Record<string, number>>;
}

/** A field of the descriptor that asks for SGPRs, and how many. */
type Input = readonly [field: string, words: number];

/** Some processors need this many SGPRs to be filled at the start. */
const PADDED_SGPRS = 16;

/** The descriptor as assembly, and the kernel's entry in the metadata. */
export function describeKernel(facts: KernelFacts): { descriptor: string[]; metadata: object } {
  const { source, subtarget, needs } = facts;
  const fn = new MachineFunction(source, subtarget);
  const { list, size } = layOutKernelArguments(fn, uses(source, 'implicitarg-ptr'), false);
  const fields = {
    ...inputFields(facts, size > 0, preloadedWords(source, list)),
    group_segment_fixed_size: ldsBytesOf(source),
    kernarg_size: size,
    wavefront_size32: Number(subtarget.waveSize === 32),
    system_vgpr_workitem_id: uses(source, 'workitem-id-z') ? 2 : Number(uses(source, 'workitem-id-y')),
    float_denorm_mode_32: denormalFields(source).single,
    float_denorm_mode_16_64: denormalFields(source).other,
    dx10_clamp: Number(clampsNanToZero(source)),
    ieee_mode: Number(quietsSignallingNans(source)),
    ...needs,
  };
  const name = JSON.stringify(source.name);
  return {
    descriptor: [
      `.amdhsa_kernel ${name}`,
      ...Object.entries(fields).map(([field, value]) => `.amdhsa_${field} ${value}`),
      '.end_amdhsa_kernel',
    ],
    metadata: {
      '.symbol': `${source.name}.kd`,
      '.args': list.map((slot) => ({ '.offset': slot.offset, '.size': slot.size, '.value_kind': slot.valueKind })),
    },
  };
}

function uses({ attributes }: Func, input: string): boolean {
  return !hasAttribute(attributes.function, `amdgpu-no-${input}`);
}

/** Versions of LLVM differ on two of the inputs, so the layout is the first one that explains the code's live-ins. */
function inputFields(facts: KernelFacts, hasArguments: boolean, preloaded: number): Record<string, number> {
  const { source, subtarget, processor } = facts;
  const hasBuffer = !subtarget.hasArchitectedScratch;
  const when = (isPresent: boolean, ...input: Input): Input[] => (isPresent ? [input] : []);
  const ids = ['x', 'y', 'z'].flatMap((axis) =>
    when(axis === 'x' || uses(source, `workgroup-id-${axis}`), `system_sgpr_workgroup_id_${axis}`, 1),
  );
  const usual = uses(source, 'flat-scratch-init');
  for (const [hasQueue, hasFlatScratch] of [true, false].flatMap((queue) =>
    [usual, !usual].map((flat) => [queue, flat]),
  )) {
    const user = [
      ...when(hasBuffer, 'user_sgpr_private_segment_buffer', 4),
      ...when(uses(source, 'dispatch-ptr'), 'user_sgpr_dispatch_ptr', 2),
      ...when(hasQueue && uses(source, 'queue-ptr'), 'user_sgpr_queue_ptr', 2),
      ...when(hasArguments, 'user_sgpr_kernarg_segment_ptr', 2),
      ...when(uses(source, 'dispatch-id'), 'user_sgpr_dispatch_id', 2),
      ...when(hasFlatScratch && hasBuffer && subtarget.hasFlatMemory, 'user_sgpr_flat_scratch_init', 2),
    ];
    const system = [
      ...(processor.hasArchitectedWorkgroupIds ? [] : ids),
      ...when(hasBuffer, 'system_sgpr_private_segment_wavefront_offset', 1),
    ];
    const fixed = user.reduce((sum, [, words]) => sum + words, 0);
    const isPadded = subtarget.padsUserSgprs && subtarget.waveSize === 32;
    const count = Math.max(fixed + preloaded, isPadded ? PADDED_SGPRS - ids.length : 0);
    const places = [...placesOf(user, 0), ...placesOf(system, count)];
    const isExplained = (words: readonly string[]): boolean =>
      places.includes(words.join()) ||
      words.every((word) => Number(word.slice(1)) >= fixed && Number(word.slice(1)) < count);
    const scalars = facts.liveIns.filter((register) => /^s[\d[]/.test(register)).map(wordsOf);
    if (!scalars.every(isExplained)) continue;
    return {
      ...Object.fromEntries([...user, ...ids, ...system].map(([field]) => [field, 1])),
      user_sgpr_count: count,
      user_sgpr_kernarg_preload_length: preloaded,
    };
  }
  throw new InputError(`the registers that @${source.name} starts with do not follow from its attributes`);
}

function placesOf(inputs: readonly Input[], start: number): string[] {
  let next = start;
  return inputs.map(([, words]) => Array.from({ length: words }, () => `s${next++}`).join());
}

function preloadedWords(source: Func, slots: readonly { offset: number; size: number }[]): number {
  if (source.arguments.some(({ attributes }) => hasAttribute(attributes, 'amdgpu-hidden-argument')))
    throw new InputError(`@${source.name} has hidden arguments preloaded, which only its assembly can describe`);
  const last = slots[source.arguments.findLastIndex(({ attributes }) => hasAttribute(attributes, 'inreg'))];
  return last ? Math.ceil((last.offset + last.size) / 4) : 0;
}

/** What LLVM has laid out, and then the variables that were made later, such as promoted allocas. */
export function ldsBytesOf(kernel: Func): number {
  const stated = Number.parseInt(findAttribute(kernel.attributes.function, 'amdgpu-lds-size')?.value ?? '') || 0;
  const { layout } = kernel.module;
  let size = stated;
  for (const global of new Set(functionsReached(kernel).flatMap((fn) => [...globalsUsedBy(fn)]))) {
    if (global.kind !== 'variable' || addressSpaceOf(global.type) !== AddressSpace.local) continue;
    if (stated > 0 && global.attachments.some(({ name }) => name === 'absolute_symbol')) continue;
    size = alignTo(size, global.align ?? layout.abiAlign(global.valueType)) + layout.allocSize(global.valueType);
  }
  return size;
}
