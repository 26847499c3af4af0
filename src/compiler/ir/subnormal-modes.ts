/** What a function says about subnormal floats, in any of the spellings that LLVM and DXIL have for it. */
import type { FloatFormat } from '../support/float.ts';
import { findAttribute, type AttributeSet } from './attributes.ts';
import type { Func } from './function.ts';

/** `dynamic` is whatever the caller has. */
export type Flushing = 'ieee' | 'preserve-sign' | 'positive-zero' | 'dynamic';

export interface SubnormalMode {
  readonly output: Flushing;
  readonly input: Flushing;
}

export interface SubnormalModes {
  readonly single: SubnormalMode;
  readonly other: SubnormalMode;
}

const KEPT: SubnormalMode = { output: 'ieee', input: 'ieee' };
export const SUBNORMALS_KEPT: SubnormalModes = { single: KEPT, other: KEPT };
export const SINGLES_FLUSHED: SubnormalModes = {
  single: { output: 'preserve-sign', input: 'preserve-sign' },
  other: KEPT,
};

export const SUBNORMAL_ATTRIBUTES: readonly string[] = ['denormal-fp-math', 'denormal-fp-math-f32', 'denormal_fpenv'];

const FLUSHINGS: ReadonlyMap<string, Flushing> = new Map([
  ['preserve-sign', 'preserve-sign'],
  ['preservesign', 'preserve-sign'],
  ['positive-zero', 'positive-zero'],
  ['positivezero', 'positive-zero'],
  ['dynamic', 'dynamic'],
]);

const statedModes = new WeakMap<AttributeSet, SubnormalModes>();

export function subnormalModes(fn: Func): SubnormalModes {
  const attributes = fn.attributes.function;
  if (fn.module.triple?.startsWith('dxil')) return direct3dModes(attributes);
  let modes = statedModes.get(attributes);
  if (!modes) statedModes.set(attributes, (modes = readModes(attributes)));
  return modes;
}

/** Direct3D flushes `float`s unless the shader asks to keep them. */
export function direct3dModes(attributes: AttributeSet): SubnormalModes {
  return findAttribute(attributes, 'fp32-denorm-mode')?.value === 'preserve' ? SUBNORMALS_KEPT : SINGLES_FLUSHED;
}

function readModes(attributes: AttributeSet): SubnormalModes {
  const [general, single, environment] = SUBNORMAL_ATTRIBUTES.map((name) => findAttribute(attributes, name)?.value);
  // After LLVM 22 both are in one attribute: `denormal_fpenv(ieee|dynamic, float: preservesign)`.
  const parts = environment?.split(',').map((part) => part.split(':')) ?? [];
  const other = readMode(parts.find((part) => part.length === 1)?.[0] ?? general) ?? KEPT;
  const modes = { other, single: readMode(parts.find((part) => part.length === 2)?.[1] ?? single) ?? other };
  return isKept(modes.single) && isKept(modes.other) ? SUBNORMALS_KEPT : modes;
}

/** The output's mode comes first, and stands for both if it is alone. */
function readMode(text: string | undefined): SubnormalMode | undefined {
  if (!text) return undefined;
  const [output, input = output] = text.split(/[,|]/).map((word) => FLUSHINGS.get(word.trim()) ?? 'ieee');
  return { output, input };
}

export function isKept({ output, input }: SubnormalMode): boolean {
  return output === 'ieee' && input === 'ieee';
}

export function isSameModes(a: SubnormalModes, b: SubnormalModes): boolean {
  const groups = ['single', 'other'] as const;
  return groups.every((group) => a[group].input === b[group].input && a[group].output === b[group].output);
}

/** A GPU computes with a `bfloat` as with the `float` that it is the top half of. */
export function modeOf(modes: SubnormalModes, format: FloatFormat): SubnormalMode {
  return format === 'float' || format === 'bfloat' ? modes.single : modes.other;
}

export function mapFlushings(
  modes: SubnormalModes,
  change: (flushing: Flushing, side: keyof SubnormalMode, group: keyof SubnormalModes) => Flushing,
): SubnormalModes {
  const changed = (group: keyof SubnormalModes): SubnormalMode => ({
    output: change(modes[group].output, 'output', group),
    input: change(modes[group].input, 'input', group),
  });
  return modes === SUBNORMALS_KEPT ? modes : { single: changed('single'), other: changed('other') };
}

/** What `modes` come to in a function whose caller has `outer`. */
export function inheriting(modes: SubnormalModes, outer: SubnormalModes): SubnormalModes {
  return mapFlushings(modes, (flushing, side, group) => (flushing === 'dynamic' ? outer[group][side] : flushing));
}
