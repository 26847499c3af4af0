/** The arguments that the runtime appends to a kernel's own. It fills in only those that the metadata lists. */
import { codeObjectVersion } from '../../../analysis/code-object-version.ts';
import { findAttribute, hasAttribute } from '../../../ir/attributes.ts';
import type { KernelArgument } from '../mir/abi.ts';
import type { MachineFunction } from '../mir/function.ts';

/** With the `amdgpu-no-…` attribute that leaves it out, if there is one. */
type Row = readonly [name: string, offset: number, size: number, unless?: string];

function perAxis(name: string, start: number, size: number): Row[] {
  return ['x', 'y', 'z'].map((axis, at) => [`${name}_${axis}`, start + size * at, size]);
}

const VERSION_4_BYTES = 56;
const VERSION_5_BYTES = 256;

function version4Rows(prints: boolean): Row[] {
  return [
    ...perAxis('global_offset', 0, 8),
    prints ? ['printf_buffer', 24, 8] : ['hostcall_buffer', 24, 8, 'hostcall-ptr'],
    ['default_queue', 32, 8, 'default-queue'],
    ['completion_action', 40, 8, 'completion-action'],
    ['multigrid_sync_arg', 48, 8, 'multigrid-sync-arg'],
  ];
}

function version5Rows({ subtarget }: MachineFunction, prints: boolean, hasDynamicLds: boolean): Row[] {
  const when = (isPresent: boolean, ...rows: Row[]): Row[] => (isPresent ? rows : []);
  return [
    ...perAxis('block_count', 0, 4),
    ...perAxis('group_size', 12, 2),
    ...perAxis('remainder', 18, 2),
    ...perAxis('global_offset', 40, 8),
    ['grid_dims', 64, 2],
    ...when(prints, ['printf_buffer', 72, 8]),
    ['hostcall_buffer', 80, 8, 'hostcall-ptr'],
    ['multigrid_sync_arg', 88, 8, 'multigrid-sync-arg'],
    ['heap_v1', 96, 8, 'heap-ptr'],
    ['default_queue', 104, 8, 'default-queue'],
    ['completion_action', 112, 8, 'completion-action'],
    ...when(hasDynamicLds, ['dynamic_lds_size', 120, 4]),
    ...when(!subtarget.hasFlatMemory, ['private_base', 192, 4], ['shared_base', 196, 4]),
    ['queue_ptr', 200, 8, 'queue-ptr'],
  ];
}

export function hiddenArguments(
  fn: MachineFunction,
  start: number,
  hasDynamicLds: boolean,
): { size: number; list: KernelArgument[] } {
  const { module, attributes } = fn.source;
  const isOld = codeObjectVersion(module) < 5;
  const prints = module.namedMetadata.has('llvm.printf.fmts');
  const stated = Number.parseInt(findAttribute(attributes.function, 'amdgpu-implicitarg-num-bytes')?.value ?? '');
  const usual = isOld ? VERSION_4_BYTES : VERSION_5_BYTES;
  const bytes = stated >= 0 ? stated : usual;
  const list = (isOld ? version4Rows(prints) : version5Rows(fn, prints, hasDynamicLds))
    .filter(([, offset, size]) => offset + size <= bytes)
    .filter(([, , , unless]) => !unless || !hasAttribute(attributes.function, `amdgpu-no-${unless}`))
    .map(([name, offset, size]) => ({ offset: start + offset, size, valueKind: `hidden_${name}` }));
  return { size: bytes, list };
}
