/** Makes up a launch from a function's signature or a shader's resources, so that pasted code runs with one click. */
import { flatWorkgroupSizes, requiredWorkgroupSize } from '../../compiler/analysis/workgroup-size.ts';
import { asGep, memoryAccess } from '../../compiler/ir/addressing.ts';
import { findAttribute, hasAttribute, MADE_UP } from '../../compiler/ir/attributes.ts';
import { calledFunction } from '../../compiler/ir/calls.ts';
import type { Argument, Func } from '../../compiler/ir/function.ts';
import { I1, I32, I8, scalarOf, type Type } from '../../compiler/ir/types.ts';
import type { Value } from '../../compiler/ir/value.ts';
import { reachableFrom } from '../../compiler/graph/orders.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { Random } from '../../compiler/support/random.ts';
import { elementSize, type Element, type ElementType } from '../launch/elements.ts';
import { volume, type Dimensions, type Launch, type LaunchArgument } from '../launch/launch.ts';
import { DEFINED, type Region } from '../launch/memory.ts';
import { RunError } from '../launch/run-error.ts';
import { LOCAL } from './address-spaces.ts';
import { referencedType } from './arguments.ts';
import { seededShaderLaunch } from './dxil/seeded/launch.ts';
import type { PictureSize } from './dxil/seeded/plan.ts';
import { shaderOf } from './dxil/shader-launch.ts';
import { elementTypeFor } from './element-types.ts';
import { defaultWaveSize, defaultWorkgroupSize, isKernel } from './entry.ts';
import { interpret } from './interpret.ts';
import { dynamicLdsBytes } from './launch-limits.ts';
import { copiesOf } from './promises/pointer-arguments.ts';
import { statedRange } from './promises/values.ts';
import { SCALES, TRIAL_STEP_BUDGET, makeElement, type Scale } from './seeded-elements.ts';
import { tellingGrids } from './seeded-grids.ts';
import { TOO_LARGE_TO_HOLD, canHold } from './stored-values.ts';
import type { Shader } from '../../compiler/targets/dxil/shader.ts';

/** For square workgroups: matrices that hold a whole number of the usual tiles. */
const TILED: Scale = { bufferLength: 1024, largestElement: 7, scalars: [32, 32] };

/**
 * The first of a few launches under which the function runs to its end, or else the first that was only slow or short.
 * `picture` is the size of a pixel shader's draw, or of the textures that a compute shader writes.
 */
export function seededLaunch(
  fn: Func,
  waveSize: 32 | 64 = defaultWaveSize(fn),
  seed: number = 1,
  shader: Shader | undefined = shaderOf(fn),
  picture?: PictureSize,
): Launch {
  if (shader) return seededShaderLaunch({ fn, shader, waveSize, seed }, picture);
  const make = (scale: Scale, size: Dimensions = defaultWorkgroupSize(fn)): Launch => ({
    ...makeLaunch(fn, size, scale, new Random(seed)),
    waveSize,
  });
  for (const { size, workgroups, isPlanar } of tellingGrids(fn)) {
    for (const scale of isPlanar ? [TILED] : SCALES.slice(0, 2)) {
      const launch = { ...make(scale, size), workgroups };
      if (storesOnlyDefinedValues(fn, launch)) return launch;
    }
  }
  let imperfect: Launch | undefined;
  for (const scale of SCALES) {
    const launch = make(scale);
    try {
      if (!interpret(fn.module, { ...launch, stepBudget: TRIAL_STEP_BUDGET }).doubts?.has('bounds')) return launch;
      imperfect ??= launch;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!(error instanceof RunError) || error.kind === 'unsupported') break;
      if (error.kind === 'step-budget') imperfect ??= launch;
    }
  }
  return imperfect ?? make(SCALES[0]);
}

/** A workgroup that is smaller than the kernel's tile runs too, but computes with LDS that nothing has filled. */
function storesOnlyDefinedValues(fn: Func, launch: Launch): boolean {
  try {
    const { buffers, doubts } = interpret(fn.module, { ...launch, stepBudget: TRIAL_STEP_BUDGET });
    const storedStates = ({ states, writers }: Region): number[] => [...states].filter((_, byte) => writers?.[byte]);
    const stored = [...buffers.values()].flatMap(({ region }) => storedStates(region));
    return !doubts?.has('bounds') && stored.length > 0 && stored.every((state) => state === DEFINED);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function makeLaunch(fn: Func, size: Dimensions, scale: Scale, random: Random): Launch {
  // A plain function that shares no memory can try many inputs at once, one in each lane.
  const isSelfContained = fn.module.variables.size === 0 && fn.arguments.every(({ type }) => type.kind !== 'pointer');
  const statesSize = requiredWorkgroupSize(fn) !== undefined || flatWorkgroupSizes(fn)[1] < 16;
  const workgroupSize =
    volume(size) === 1 && !statesSize && !isKernel(fn) && isSelfContained && fn.arguments.length > 0
      ? ([16, 1, 1] as const)
      : size;
  const args = fn.arguments.map((argument) => makeArgument(argument, volume(workgroupSize), scale, random));
  return {
    kernel: fn.name || undefined,
    workgroupSize,
    workgroups: [1, 1, 1],
    dynamicLdsBytes: dynamicLdsBytes(fn, { args }),
    args,
    resources: {},
  };
}

function makeArgument(argument: Argument, lanes: number, scale: Scale, random: Random): LaunchArgument {
  const { layout } = argument.parent.module;
  const list = (type: ElementType, length: number, low: number, high: number): Element[] =>
    Array.from({ length }, () => makeElement(type, low, high, random));
  const valueType = referencedType(argument) ?? argument.type;
  if (valueType.kind === 'pointer' && valueType.addressSpace === LOCAL)
    return { localBytes: Math.min(65536, 16 * scale.bufferLength) };
  const stated = Number(/^\d{1,5}$/.exec(findAttribute(argument.attributes, MADE_UP)?.value ?? '')?.[0]);
  if (stated > 0 && valueType.kind === 'pointer') return { type: 'i32', buffer: Array<Element>(stated).fill(0) };
  if (stated >= 0 && (valueType === I32 || (valueType === I1 && stated < 2)))
    return { type: elementTypeFor(valueType, layout), value: stated };
  if (valueType.kind === 'pointer' || isBufferDescriptor(argument)) {
    const type = elementTypeFor(accessedType(argument), layout);
    return { type, buffer: list(type, scale.bufferLength, 1, scale.largestElement) };
  }
  if (!canHold(valueType)) throw new RunError('unsupported', TOO_LARGE_TO_HOLD, argument.parent.origin.span);
  const type = elementTypeFor(valueType, layout);
  const length = layout.allocSize(valueType) / elementSize(type);
  const isBoolean = layout.sizeInBits(scalarOf(valueType)) === 1;
  const range = statedRange(argument.attributes);
  const within = (low: number, high: number): [number, number] =>
    range && range[0] < range[1] && (low < range[0] || high >= range[1])
      ? [Number(range[0]), Math.min(Number(range[0]) + high, Number(range[1]) - 1)]
      : [low, high];
  if (lanes > 1 && !isKernel(argument.parent) && !hasAttribute(argument.attributes, 'inreg')) {
    const [low, high] = isBoolean ? [0, 1] : scale === SCALES[0] ? [0, 7] : scale.scalars;
    return { type, value: list(type, length * lanes, ...within(low, high)), perLane: true };
  }
  const elements = isBoolean ? list(type, length, 0, 1) : list(type, length, ...within(...scale.scalars));
  return { type, value: length === 1 ? elements[0] : elements };
}

function isBufferDescriptor(argument: Argument): boolean {
  const { type } = argument;
  if (type.kind !== 'vector' || type.element !== I32 || type.length !== 4) return false;
  return argument.users().some((user) => calledFunction(user)?.name.includes('.buffer.'));
}

/** What the function loads or stores through a pointer argument, going by the first access that it leads to. */
function accessedType(argument: Argument): Type {
  for (const pointer of reachableFrom<Value>([argument], copiesOf)) {
    for (const user of pointer.users()) {
      const access = memoryAccess(user);
      if (access?.pointer === pointer && access.type.kind !== 'pointer') return access.type;
      const indexed = asGep(user)?.sourceType;
      if (indexed && indexed !== I8) return indexed;
    }
  }
  return I32;
}
