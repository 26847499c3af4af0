/** Reads what a launch needs from the YAML between `.amdgpu_metadata` and its end. */
import { defineScalarTag, FAILSAFE_SCHEMA, load, YAMLException } from 'js-yaml';
import { refuse } from '../faults.ts';

/** Beside AMD's own keys, it says how to bind a shader that came from DXIL. */
export const INTERFACE_KEY = 'reconverge.interface';

export interface ArgumentMetadata {
  readonly offset: number;
  readonly size: number;
  /** `global_buffer`, `by_value`, `hidden_block_count_x`… */
  readonly kind: string;
  readonly pointeeAlignment: number | undefined;
}

export interface KernelMetadata {
  readonly args: readonly ArgumentMetadata[];
  readonly requiredWorkgroupSize: readonly number[] | undefined;
  readonly maxWorkgroupSize: number | undefined;
  /** By axis, with zero for no limit. */
  readonly maxWorkgroups: readonly number[];
}

/** Every scalar stays text. LLVM tags those that it would otherwise take for numbers or booleans. */
const SCHEMA = FAILSAFE_SCHEMA.withTags(defineScalarTag('!str', { resolve: (text) => text, identify: () => false }));

export function parseMetadata(lines: readonly string[]): unknown {
  try {
    return load(lines.join('\n'), { schema: SCHEMA });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return refuse(`cannot read the metadata: ${error.reason}`);
  }
}

export function fieldOf(node: unknown, key: string): unknown {
  return typeof node === 'object' && node !== null ? Reflect.get(node, key) : undefined;
}

export function listAt(node: unknown, key: string): unknown[] | undefined {
  const field = fieldOf(node, key);
  return Array.isArray(field) ? field : undefined;
}

export function textAt(node: unknown, key: string): string | undefined {
  const field = fieldOf(node, key);
  return typeof field === 'string' ? field : undefined;
}

function wholeNumber(node: unknown): number {
  const text = typeof node === 'string' ? node : JSON.stringify(node);
  return /^(\d+|0x[\da-f]+)$/i.test(text) ? Number(text) : refuse(`'${text}' is not a whole number`);
}

export function optionalNumber(node: unknown, key: string): number | undefined {
  const field = fieldOf(node, key);
  return field === undefined ? undefined : wholeNumber(field);
}

function readArgument(node: unknown): ArgumentMetadata {
  const required = (key: string): string => textAt(node, key) ?? refuse(`an argument's metadata lacks ${key}`);
  return {
    offset: wholeNumber(required('.offset')),
    size: wholeNumber(required('.size')),
    kind: required('.value_kind'),
    pointeeAlignment: optionalNumber(node, '.pointee_align'),
  };
}

export function findKernelMetadata(root: unknown, name: string): KernelMetadata | undefined {
  const kernel = listAt(root, 'amdhsa.kernels')?.find((each) => textAt(each, '.symbol') === `${name}.kd`);
  if (!kernel) return undefined;
  return {
    args: listAt(kernel, '.args')?.map(readArgument) ?? [],
    requiredWorkgroupSize: listAt(kernel, '.reqd_workgroup_size')?.map(wholeNumber),
    maxWorkgroupSize: optionalNumber(kernel, '.max_flat_workgroup_size'),
    maxWorkgroups: ['x', 'y', 'z'].map((axis) => optionalNumber(kernel, `.max_num_workgroups_${axis}`) ?? 0),
  };
}
