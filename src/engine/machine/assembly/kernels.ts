// What assembly says of its kernels, in their descriptors and its metadata, and the launches that follow from that.

import { InputError } from '../../../compiler/support/diagnostics.ts';
import { Random } from '../../../compiler/support/random.ts';
import { elementSize, type ElementType } from '../../../exec/launch/elements.ts';
import { volume, type Dimensions, type Launch, type LaunchArgument } from '../../../exec/launch/launch.ts';
import { checkGridSize } from '../../../exec/launch/parse-launch.ts';
import { RunError, Trap } from '../../../exec/launch/run-error.ts';
import { makeElement, SCALES, TRIAL_STEP_BUDGET, type Scale } from '../../../exec/simt/seeded-elements.ts';
import { unquote } from '../../../exec/wave/assembly/expression.ts';
import { listAt, parseMetadata, textAt } from '../../../exec/wave/assembly/metadata.ts';
import type { Executable } from '../../run/executable.ts';

export interface KernelArgument {
  readonly name: string;
  readonly kind: string;
  readonly size: number;
  readonly typeName: string;
}

export interface KernelDescription {
  readonly name: string;
  /** The descriptor's fields that are plain numbers, without `.amdhsa_`. */
  readonly fields: ReadonlyMap<string, number>;
  /** These come from the metadata, which a file may lack. */
  readonly args: readonly KernelArgument[] | undefined;
  readonly requiredSize: Dimensions | undefined;
  readonly mostLanes: number | undefined;
}

const ELEMENT_TYPES: readonly (readonly [RegExp, ElementType])[] = [
  [/^float/, 'f32'],
  [/^double/, 'f64'],
  [/^half/, 'f16'],
  [/^char/, 'i8'],
  [/^uchar/, 'u8'],
  [/^short/, 'i16'],
  [/^ushort/, 'u16'],
  [/^uint/, 'u32'],
  [/^long/, 'i64'],
  [/^ulong/, 'u64'],
];
const INTEGERS_BY_SIZE: Partial<Record<number, ElementType>> = { 1: 'i8', 2: 'i16', 8: 'i64' };
const USUAL_LANES = 64;

export function describeKernels(text: string): KernelDescription[] {
  const entries = new Map(metadataEntries(text).map((entry) => [textAt(entry, '.symbol'), entry]));
  return Array.from(
    text.matchAll(/^[ \t]*\.amdhsa_kernel[ \t]+(\S+).*((?:\n(?![ \t]*\.(?:end_)?amdhsa_kernel).*)*)/gm),
    (found) => {
      const name = unquote(found[1]);
      const entry = entries.get(`${name}.kd`);
      const fields = found[2].matchAll(/^[ \t]*\.amdhsa_(\w+)[ \t]+(\d+)[ \t]*(?:;.*)?$/gm);
      const [x, y = 1, z = 1] = listAt(entry, '.reqd_workgroup_size')?.map(Number) ?? [];
      return {
        name,
        fields: new Map(Array.from(fields, ([, field, value]) => [field, Number(value)])),
        args: entry === undefined ? undefined : argumentsOf(entry),
        requiredSize: x ? [x, y, z] : undefined,
        mostLanes: Number(textAt(entry, '.max_flat_workgroup_size')) || undefined,
      };
    },
  );
}

/** A run says what is wrong with metadata that cannot be read. */
function metadataEntries(text: string): unknown[] {
  const yaml = /^[ \t]*\.amdgpu_metadata\b.*\n([^]*?)^[ \t]*\.end_amdgpu_metadata/m.exec(text)?.[1];
  try {
    return listAt(parseMetadata([yaml ?? '{}']), 'amdhsa.kernels') ?? [];
  } catch (error) {
    if (error instanceof Trap) return [];
    throw error;
  }
}

function argumentsOf(entry: unknown): KernelArgument[] {
  return (listAt(entry, '.args') ?? [])
    .map((node) => ({
      name: textAt(node, '.name') ?? '',
      kind: textAt(node, '.value_kind') ?? '',
      size: Math.min(Number(textAt(node, '.size')) || 0, 2 ** 16),
      typeName: textAt(node, '.type_name') ?? '',
    }))
    .filter(({ kind }) => !kind.startsWith('hidden_'));
}

/** The user's launch made whole, or else the first of a few made-up ones that keeps within its buffers. */
export function launchOf(kernel: KernelDescription, given: Launch | undefined, executable: Executable): Launch {
  const workgroupSize = given?.workgroupSize ??
    kernel.requiredSize ?? [Math.min(USUAL_LANES, kernel.mostLanes ?? USUAL_LANES), 1, 1];
  if (given?.madeUp) throw new InputError('a launch for assembly must give all its arguments');
  if (given) {
    checkGridSize({ ...given, workgroupSize });
    return { ...given, kernel: kernel.name, workgroupSize };
  }
  const { args } = kernel;
  if (!args) throw new InputError('without .amdgpu_metadata nothing says what the arguments are, so write a launch');
  const make = (scale: Scale): Launch => {
    const random = new Random(1);
    const made = args.map((argument) => makeArgument(argument, scale, random));
    return { kernel: kernel.name, workgroupSize, workgroups: [1, 1, 1], args: made, resources: {} };
  };
  const stepBudget = TRIAL_STEP_BUDGET * Math.ceil(volume(workgroupSize) / USUAL_LANES);
  const suits = (scale: Scale): boolean => {
    try {
      executable.run({ ...make(scale), stepBudget });
      return true;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // Any other fault is the code's, and other inputs must not hide it.
      return !(error instanceof RunError) || !['out-of-bounds', 'step-budget'].includes(error.kind);
    }
  };
  return make(SCALES.find(suits) ?? SCALES[0]);
}

function makeArgument({ kind, size, typeName }: KernelArgument, scale: Scale, random: Random): LaunchArgument {
  if (kind === 'dynamic_shared_pointer') return { localBytes: Math.min(16384, 16 * scale.bufferLength) };
  const named = ELEMENT_TYPES.find(([pattern]) => pattern.test(typeName))?.[1];
  const list = (type: ElementType, length: number, low: number, high: number): ReturnType<typeof makeElement>[] =>
    Array.from({ length }, () => makeElement(type, low, high, random));
  if (kind !== 'by_value')
    return { type: named ?? 'i32', buffer: list(named ?? 'i32', scale.bufferLength, 1, scale.largestElement) };
  const guessed = named ?? (typeName.startsWith('int') ? undefined : INTEGERS_BY_SIZE[size]) ?? 'i32';
  const type = size % elementSize(guessed) === 0 ? guessed : 'u8';
  const elements = list(type, size / elementSize(type), ...scale.scalars);
  return { type, value: elements.length === 1 ? elements[0] : elements };
}
