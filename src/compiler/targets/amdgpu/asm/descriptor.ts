/** A kernel's descriptor, from which the hardware learns how to start it. */
import { codeObjectVersion } from '../../../analysis/code-object-version.ts';
import { alignTo } from '../../../ir/data-layout.ts';
import { clampsNanToZero, denormalFields, quietsSignallingNans } from '../float-mode.ts';
import { AGPR_START_ALIGNMENT } from '../isa/occupancy.ts';
import type { Preload } from '../mir/abi.ts';
import { layOutInputs } from '../mir/convention.ts';
import type { MachineFunction } from '../mir/function.ts';
import { preloadedWords } from './preload-header.ts';
import { reservedVgprs } from './summary.ts';
import { spellSymbol } from './symbols.ts';

export function kernelDescriptor(fn: MachineFunction): string[] {
  const fields = Object.entries(descriptorFields(fn)).filter(([, value]) => value !== undefined);
  return [
    '\t.section\t.rodata,"a",@progbits',
    '\t.p2align\t6, 0x0',
    `\t.amdhsa_kernel ${spellSymbol(fn.source)}`,
    ...fields.map(([name, value]) => `\t\t.amdhsa_${name} ${Number(value)}`),
    '\t.end_amdhsa_kernel',
    '\t.text',
  ];
}

/** A field that the target lacks is undefined. */
function descriptorFields(fn: MachineFunction): Record<string, number | boolean | undefined> {
  const { subtarget, usage } = fn;
  const { preloads, userSgprs } = layOutInputs(fn);
  const has = (preload: Preload): boolean => preloads.has(preload);
  const where = (exists: boolean, value: number | boolean): number | boolean | undefined =>
    exists ? value : undefined;
  const hasScratchBuffer = !subtarget.hasArchitectedScratch;
  return {
    group_segment_fixed_size: fn.lds.size,
    private_segment_fixed_size: usage.scratchBytes,
    kernarg_size: fn.kernelArguments.size,
    user_sgpr_count: userSgprs,
    user_sgpr_private_segment_buffer: where(hasScratchBuffer, has('privateSegmentBuffer')),
    user_sgpr_dispatch_ptr: has('dispatchPointer'),
    user_sgpr_queue_ptr: has('queuePointer'),
    user_sgpr_kernarg_segment_ptr: has('kernargPointer'),
    user_sgpr_dispatch_id: has('dispatchId'),
    user_sgpr_flat_scratch_init: where(hasScratchBuffer, has('flatScratchInit')),
    user_sgpr_kernarg_preload_length: where(subtarget.preloadsArguments, preloadedWords(fn)),
    wavefront_size32: where(subtarget.hasWorkgroupProcessors, subtarget.waveSize === 32),
    uses_dynamic_stack: where(codeObjectVersion(fn.source.module) >= 5, usage.hasDynamicStack),
    system_sgpr_private_segment_wavefront_offset: where(hasScratchBuffer, usage.usesScratch),
    enable_private_segment: where(!hasScratchBuffer, usage.usesScratch),
    system_sgpr_workgroup_id_x: has('workgroupIdX'),
    system_sgpr_workgroup_id_y: has('workgroupIdY'),
    system_sgpr_workgroup_id_z: has('workgroupIdZ'),
    system_vgpr_workitem_id: Number(has('workitemIdY')) + Number(has('workitemIdZ')),
    next_free_vgpr: Math.max(1, reservedVgprs(fn)),
    next_free_sgpr: usage.sgprs,
    accum_offset: where(subtarget.hasAgprs, alignTo(Math.max(1, usage.vgprs), AGPR_START_ALIGNMENT)),
    reserve_vcc: usage.usesVcc,
    reserve_flat_scratch: where(hasScratchBuffer && subtarget.hasFlatMemory, has('flatScratchInit')),
    float_denorm_mode_32: denormalFields(fn.source).single,
    float_denorm_mode_16_64: denormalFields(fn.source).other,
    dx10_clamp: where(subtarget.hasIeeeMode, clampsNanToZero(fn.source)),
    ieee_mode: where(subtarget.hasIeeeMode, quietsSignallingNans(fn.source)),
    workgroup_processor_mode: where(subtarget.hasWorkgroupProcessors, subtarget.spansComputeUnits),
    memory_ordered: where(subtarget.hasWorkgroupProcessors, true),
  };
}
