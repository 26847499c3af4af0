/** The note from which the HSA runtime learns each kernel's arguments, limits and needs. */
import { codeObjectVersion } from '../../../analysis/code-object-version.ts';
import { findAttribute, hasAttribute } from '../../../ir/attributes.ts';
import { loaderKernelKind } from '../../../ir/constructors.ts';
import type { Argument, Func } from '../../../ir/function.ts';
import { integersOf, type MetadataNode } from '../../../ir/metadata.ts';
import type { Module } from '../../../ir/module.ts';
import { recordedInterface } from '../../../ir/shader/driver-interface.ts';
import { scalarOf } from '../../../ir/types.ts';
import { vectorRegisters } from '../isa/occupancy.ts';
import type { KernelArgument } from '../mir/abi.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { Summary } from './summary.ts';
import { yamlDocument, type YamlMap } from './yaml.ts';

const NO_WORKGROUP_LIMIT = 2 ** 32 - 1;
const INTEGER_NAMES: Partial<Record<number, string>> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' };

export function hsaMetadata(
  module: Module,
  summaries: ReadonlyMap<MachineFunction, Summary>,
  targetId: string,
): string[] {
  const root = {
    'amdhsa.kernels': [...summaries].flatMap(([fn, summary]) =>
      fn.kind === 'kernel' ? [kernelMetadata(fn, summary)] : [],
    ),
    'amdhsa.printf': module.namedMetadata.get('llvm.printf.fmts')?.flatMap((node) => textAt(node, 0) ?? []),
    'amdhsa.target': targetId,
    'amdhsa.version': [1, codeObjectVersion(module) >= 5 ? 2 : 1],
    'reconverge.interface': recordedInterface(module),
  };
  return ['\t.amdgpu_metadata', ...yamlDocument(root), '\t.end_amdgpu_metadata'];
}

function kernelMetadata(fn: MachineFunction, summary: Summary): YamlMap {
  const { source, subtarget } = fn;
  const { list, size, align } = fn.kernelArguments;
  const attribute = (name: string): string | undefined => findAttribute(source.attributes.function, name)?.value;
  const sinceVersion5 = <T>(value: T): T | undefined => (codeObjectVersion(source.module) >= 5 ? value : undefined);
  const openCl = source.module.namedMetadata.get('opencl.ocl.version')?.at(0);
  const sizeHint = attached(source, 'work_group_size_hint');
  const [mostX, mostY, mostZ] = (attribute('amdgpu-max-num-workgroups')?.split(',') ?? [])
    .map(Number)
    .map((count) => (count > 0 && count < NO_WORKGROUP_LIMIT ? count : undefined));
  return {
    '.agpr_count': subtarget.hasAgprs ? summary.agprs : undefined,
    '.args': list.map((slot, index) => argumentMetadata(slot, source.arguments.at(index))),
    '.group_segment_fixed_size': summary.ldsBytes,
    '.kernarg_segment_align': align,
    '.kernarg_segment_size': size,
    '.kind': loaderKernelKind(source),
    '.language': openCl && 'OpenCL C',
    '.language_version': openCl && integersOf(openCl),
    '.max_flat_workgroup_size': fn.maxWorkgroupSize,
    '.max_num_workgroups_x': mostX,
    '.max_num_workgroups_y': mostY,
    '.max_num_workgroups_z': mostZ,
    '.name': fn.name,
    '.private_segment_fixed_size': summary.scratchBytes,
    '.reqd_workgroup_size': fn.requiredWorkgroupSize,
    '.sgpr_count': summary.sgprs,
    '.sgpr_spill_count': summary.spilledSgprs,
    '.symbol': `${fn.name}.kd`,
    '.uniform_work_group_size': sinceVersion5(attribute('uniform-work-group-size') === 'true' ? 1 : undefined),
    '.uses_dynamic_stack': sinceVersion5(fn.usage.hasDynamicStack),
    '.vec_type_hint': vectorTypeHint(source),
    '.vgpr_count': vectorRegisters(summary),
    '.vgpr_spill_count': summary.spilledVgprs,
    '.wavefront_size': subtarget.waveSize,
    '.workgroup_processor_mode': sinceVersion5(
      subtarget.hasWorkgroupProcessors ? Number(subtarget.spansComputeUnits) : undefined,
    ),
    '.workgroup_size_hint': sizeHint && integersOf(sizeHint),
  };
}

/** A hidden slot has no `argument`. What OpenCL says of the others is in the kernel's `!kernel_arg_*` lists. */
function argumentMetadata(slot: KernelArgument, argument: Argument | undefined): YamlMap {
  const stated = (what: string): string | undefined =>
    argument && textAt(attached(argument.parent, `kernel_arg_${what}`), argument.index);
  const is = (qualifier: string): true | undefined => stated('type_qual')?.split(' ').includes(qualifier) || undefined;
  const objectKind = is('pipe') ? 'pipe' : /^(image|sampler|queue)\w*_t$/.exec(stated('base_type') ?? '')?.[1];
  const access = stated('access_qual');
  const pointeeAlign = Number(findAttribute(argument?.attributes, 'align')?.value ?? 1);
  return {
    '.access': access === 'none' ? undefined : access,
    '.actual_access': argument && actualAccess(argument),
    '.address_space': objectKind ? undefined : slot.addressSpace,
    '.is_const': is('const'),
    '.is_pipe': is('pipe'),
    '.is_restrict': is('restrict'),
    '.is_volatile': is('volatile'),
    '.name': stated('name') ?? slot.name,
    '.offset': slot.offset,
    '.pointee_align': slot.valueKind === 'dynamic_shared_pointer' ? pointeeAlign : undefined,
    '.size': slot.size,
    '.type_name': stated('type'),
    '.value_kind': objectKind ?? slot.valueKind,
  };
}

/** Another pointer could reach the same buffer, unless this one is `noalias`. */
function actualAccess({ attributes }: Argument): string | undefined {
  if (!hasAttribute(attributes, 'noalias')) return undefined;
  if (hasAttribute(attributes, 'readonly') || hasAttribute(attributes, 'readnone')) return 'read_only';
  return hasAttribute(attributes, 'writeonly') ? 'write_only' : undefined;
}

/** As OpenCL spells it: `uint4`. The node holds a value of the type, and whether that is signed. */
function vectorTypeHint(kernel: Func): string | undefined {
  const node = attached(kernel, 'vec_type_hint');
  const sample = node?.operands.at(0);
  if (sample?.kind !== 'value') return undefined;
  const { type } = sample.value;
  const [element, length] = [scalarOf(type), type.kind === 'vector' ? type.length : ''];
  if (element.kind !== 'int') return element.kind === 'float' ? `${element.format}${length}` : undefined;
  return `${integersOf(node).at(-1) ? '' : 'u'}${INTEGER_NAMES[element.bits] ?? `i${element.bits}`}${length}`;
}

function attached({ attachments }: Func, name: string): MetadataNode | undefined {
  return attachments.find((attachment) => attachment.name === name)?.node;
}

function textAt(node: MetadataNode | undefined, index: number): string | undefined {
  const operand = node?.operands.at(index);
  return operand?.kind === 'string' && operand.text !== '' ? operand.text : undefined;
}
