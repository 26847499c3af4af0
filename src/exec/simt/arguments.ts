/** Turns a launch's arguments into the values that the entry function starts with. */
import { codeObjectVersion } from '../../compiler/analysis/code-object-version.ts';
import { findAttribute, hasAttribute } from '../../compiler/ir/attributes.ts';
import { alignTo } from '../../compiler/ir/data-layout.ts';
import { members, someBits, undefDatum, unpack, type Datum, type Scalar } from '../../compiler/ir/fold/datum.ts';
import type { Argument, Func } from '../../compiler/ir/function.ts';
import {
  I32,
  addressSpaceOf,
  isAggregate,
  pointerType,
  structType,
  vectorType,
  type Type,
} from '../../compiler/ir/types.ts';
import { defined } from '../../compiler/support/assert.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { elementFormat, elementsToBytes } from '../launch/elements.ts';
import { valueElements, type Launch, type LaunchArgument, type ValueArgument } from '../launch/launch.ts';
import { Region } from '../launch/memory.ts';
import { HIDDEN_ARGUMENT_BYTES, writeHiddenArguments } from '../launch/runtime-data.ts';
import { BUFFER_FAT_POINTER, BUFFER_RESOURCE, FLAT, LOCAL, PRIVATE, bufferResource } from './address-spaces.ts';
import type { Dispatch } from './dispatch.ts';
import { isKernel } from './entry.ts';
import { readDatum, writeDatum } from './stored-values.ts';

/** Without an operating system, the grid's sizes come ahead of a kernel's own arguments. */
const BARE_ARGUMENT_OFFSET = 36;

/** What `amdgpu-lower-buffer-fat-pointers` makes of an argument. In the segment it stays a fat pointer. */
const SPLIT_FAT_POINTER = structType([pointerType(BUFFER_RESOURCE), I32]);

/** For each argument, the values that the lanes take in turn. Most have just one. */
export function bindArguments(fn: Func, launch: Launch, dispatch: Dispatch): Datum[][] {
  const { layout, driver } = dispatch;
  const args = launch.args.length === 0 && driver && isKernel(fn) ? driver.kernelArguments() : launch.args;
  if (dispatch.stage) return fn.arguments.map(() => []);
  // Until its last passes, DXC keeps the parameters of the HLSL function, which nothing reads any more.
  if (dispatch.isDirect3d && dispatch.shader && !isKernel(fn)) {
    return fn.arguments.map(({ type }) => [undefDatum(type, layout)]);
  }
  const own = fn.arguments.filter((argument) => !isHidden(argument));
  if (args.length !== own.length) {
    const takes = `${own.length} argument${own.length === 1 ? '' : 's'}`;
    throw new InputError(`@${fn.name} takes ${takes}, but the launch gives ${args.length}`, fn.origin.span);
  }
  const values = own.map((argument) => bindArgument(argument, args[argument.index], dispatch));
  const { region, hiddenOffset } = (dispatch.kernelArguments = layOutKernelArguments(fn, values, dispatch));
  let end = hiddenOffset;
  const hidden = fn.arguments.filter(isHidden).map(({ type }) => {
    const offset = alignTo(end, layout.abiAlign(type));
    end = offset + layout.allocSize(type);
    return [readDatum(region, offset, type, layout)];
  });
  return [...values, ...hidden];
}

/** `amdgpu-preload-kernel-arguments` appends the first few hidden arguments to a kernel's own. */
function isHidden({ attributes }: Argument): boolean {
  return hasAttribute(attributes, 'amdgpu-hidden-argument');
}

/** The type of what a `byref` or `byval` pointer stands for. */
export function referencedType({ attributes }: Argument): Type | undefined {
  return (findAttribute(attributes, 'byref') ?? findAttribute(attributes, 'byval'))?.type;
}

function mismatch(argument: Argument, problem: string): InputError {
  const { index, parent } = argument;
  return new InputError(`argument ${index} of @${parent.name} ${problem}`, argument.origin.span ?? parent.origin.span);
}

function bindArgument(argument: Argument, given: LaunchArgument, dispatch: Dispatch): Datum[] {
  const { spaces, layout } = dispatch;
  const { type, index } = argument;
  if ('value' in given) return bindValue(argument, given, dispatch);
  const addressSpace = type.kind === 'pointer' ? type.addressSpace : undefined;
  if ('localBytes' in given) {
    if (addressSpace !== LOCAL) throw mismatch(argument, 'does not point to LDS, but the launch gives "localBytes"');
    return [BigInt(spaces.local.allocate(`argument ${index}`, given.localBytes).base)];
  }
  const { region } = defined(dispatch.buffers.get(String(index)), "an argument's buffer");
  const resource = bufferResource(BigInt(region.base), 0n, BigInt(region.size));
  if (type === vectorType(I32, 4)) return [unpack({ bits: resource, unknown: 0n, poisoned: 0n }, type, layout)];
  if (type === SPLIT_FAT_POINTER) return [[resource, 0n]];
  if (addressSpace === undefined) throw mismatch(argument, 'is not a pointer, but the launch gives a "buffer"');
  if (addressSpace === LOCAL) throw mismatch(argument, 'points to LDS, so the launch must give "localBytes"');
  if (addressSpace === BUFFER_RESOURCE || addressSpace === BUFFER_FAT_POINTER) {
    return [spaces.cast(resource, BUFFER_RESOURCE, addressSpace)];
  }
  if (addressSpace === PRIVATE || layout.pointerBits(addressSpace) < layout.pointerBits(FLAT)) {
    throw mismatch(argument, `points to address space ${addressSpace}, where a launch cannot put a buffer`);
  }
  return [BigInt(region.base)];
}

function bindValue(argument: Argument, given: ValueArgument, { layout, spaces }: Dispatch): Datum[] {
  const referenced = referencedType(argument);
  const type = referenced ?? argument.type;
  const bytes = elementsToBytes(given.type, valueElements(given));
  const size = layout.storeSize(type);
  if (given.perLane && isKernel(argument.parent))
    throw mismatch(argument, 'is the same in all lanes, so it cannot be "perLane"');
  const isScalar = !isAggregate(type) && type.kind !== 'vector';
  // A narrow or odd integer may be given as a wider one, and anything may come with its padding.
  const fits = given.perLane ? bytes.length > 0 && bytes.length % layout.allocSize(type) === 0 : bytes.length >= size;
  if (!fits || (!given.perLane && type.kind !== 'int' && bytes.length > layout.allocSize(type))) {
    throw mismatch(argument, `takes ${size} bytes, but the launch gives ${bytes.length}`);
  }
  if (isScalar && type.kind !== 'float' && elementFormat(given.type)) {
    throw mismatch(argument, `is not a float, but the launch gives ${given.type}`);
  }
  const name = `argument ${argument.index}`;
  const region = referenced ? spaces.global.allocate(name, bytes.length) : new Region(name, 0, bytes.length);
  region.writeBytes(0, bytes);
  const stride = layout.allocSize(type);
  return Array.from({ length: given.perLane ? bytes.length / stride : 1 }, (_, lane) =>
    referenced ? BigInt(region.base + lane * stride) : readDatum(region, lane * stride, type, layout),
  );
}

/** The segment that the backend's steps load arguments from, once they no longer name them. */
function layOutKernelArguments(
  fn: Func,
  values: readonly Datum[][],
  dispatch: Dispatch,
): NonNullable<Dispatch['kernelArguments']> {
  const { layout, spaces, module } = dispatch;
  const start = /amdhsa|amdpal|mesa3d/.test(module.triple ?? '') ? 0 : BARE_ARGUMENT_OFFSET;
  let size = 0;
  const fields = (isKernel(fn) ? fn.arguments.slice(0, values.length) : []).map((argument) => {
    const referenced = referencedType(argument);
    const type = referenced ?? (argument.type === SPLIT_FAT_POINTER ? pointerType(BUFFER_FAT_POINTER) : argument.type);
    const align = (referenced && Number(findAttribute(argument.attributes, 'align')?.value)) || layout.abiAlign(type);
    const offset = alignTo(size, align);
    size = offset + layout.allocSize(type);
    return { argument, type, offset: start + offset, isReference: referenced !== undefined };
  });
  const hiddenOffset = alignTo(start + size, 8);
  const options = { zeroed: true, readOnly: true };
  const region = spaces.global.allocate('the kernel arguments', hiddenOffset + HIDDEN_ARGUMENT_BYTES, options);
  for (const { argument, type, offset, isReference } of fields) {
    let [datum] = values[argument.index];
    if (argument.type === SPLIT_FAT_POINTER) {
      const [resource, start] = members(datum).map((part) => someBits(part as Scalar));
      datum = (resource << 32n) | start;
    } else if (isReference && addressSpaceOf(argument.type) !== undefined) {
      const source = spaces.global.locate(Number(datum as bigint), layout.storeSize(type), 'load');
      datum = readDatum(source, 0, type, layout);
    }
    writeDatum(region, offset, type, datum, layout);
  }
  // Version 4 has only global offsets and the pointers to services, which are all zero here.
  if (codeObjectVersion(module) >= 5) writeHiddenArguments(region, hiddenOffset, dispatch, dispatch.dynamicLdsBytes);
  return { region, hiddenOffset };
}
