/** Pointers into resources: to a copy of a constant buffer in the IR's own layout, and to an element of a buffer. */
import { finalUses } from '../../../../compiler/ir/addressing.ts';
import type { Datum } from '../../../../compiler/ir/fold/datum.ts';
import { scalarCount, scalarOf, type Type } from '../../../../compiler/ir/types.ts';
import { leavesOf } from '../../../../compiler/passes/scalar/sroa/expand.ts';
import { checkSignature } from '../../../../compiler/targets/dxil/lower/intrinsic-calls.ts';
import { MAX_MEMBERS } from '../../../../compiler/targets/dxil/lower/memory/mem-intrinsics.ts';
import { constantOffset } from '../../../../compiler/targets/dxil/lower/memory/offsets.ts';
import {
  GET_BASE_POINTER,
  GET_POINTER,
  isBinding,
} from '../../../../compiler/targets/dxil/lower/resources/bindings.ts';
import { resourceTypeAt } from '../../../../compiler/targets/dxil/lower/resources/bindings.ts';
import { cbufferMembers, offsetInBuffer } from '../../../../compiler/targets/dxil/lower/resources/cbuffer-layout.ts';
import { wholeBuffer, type ConstantData } from '../../../../compiler/targets/dxil/lower/resources/cbuffer-layout.ts';
import { entryBytes } from '../../../launch/buffer-formats.ts';
import { DEFINED, type Region } from '../../../launch/memory.ts';
import { Trap } from '../../../launch/run-error.ts';
import { evaluating, type Behaviour, type CallTable, type Site } from '../../behaviour.ts';
import type { Dispatch } from '../../dispatch.ts';
import { definedBits } from '../../wave.ts';
import { lengthOf, strideOf } from '../buffers.ts';
import { callAt } from '../operation.ts';
import type { BufferView } from '../views.ts';
import { boundHandle } from './bindings.ts';

/** What lies past the end of the launch's buffer is zero. */
function copyOut({ layout, spaces }: Dispatch, data: ConstantData, view: BufferView): Region {
  const { binding } = view;
  const bytes = view.buffer.region.bytes.subarray(0, lengthOf(view) * strideOf(view));
  const leaves = leavesOf(data.contents, layout, MAX_MEMBERS);
  if (!leaves) throw new Trap('unsupported', `the constant buffer ${binding} is too large`);
  const copy = spaces.global.allocate(binding, layout.allocSize(data.contents), { zeroed: true, readOnly: true });
  for (const { type, offset } of leaves) {
    const start = offsetInBuffer(data, constantOffset(offset), layout).constant;
    const size = type.kind === 'target' ? 0 : layout.storeSize(type);
    copy.bytes.set(bytes.subarray(start, start + size), offset);
  }
  return copy;
}

const copies = new WeakMap<BufferView, Map<Type, Region>>();

function basePointer(site: Site): Behaviour {
  const { dispatch, operandTypes } = site;
  checkSignature(callAt(site), 'pointer handle');
  const data = wholeBuffer(resourceTypeAt(callAt(site), operandTypes[0]).element);
  return evaluating(([handle]) => {
    const view = dispatch.views.open(handle);
    const own = copies.get(view) ?? new Map<Type, Region>();
    const copy = own.get(data.type) ?? copyOut(dispatch, data, view);
    copies.set(view, own.set(data.type, copy));
    return BigInt(copy.base);
  });
}

/** Clang makes each member of a constant buffer a variable, and stores the buffer's handle in another. */
export function fillConstantMembers(dispatch: Dispatch): void {
  for (const member of cbufferMembers(dispatch.module)) {
    const binding = member.buffer
      .users()
      .find((user) => user.opcode === 'store')
      ?.operand(0);
    if (binding && isBinding(binding)) {
      const view = dispatch.views.open(boundHandle(dispatch, binding, 0n));
      dispatch.globals.place(member.variable, copyOut(dispatch, member, view));
    } else if (member.variable.hasUses) {
      throw new Trap('unsupported', `nothing binds @${member.buffer.name}, which holds @${member.variable.name}`);
    }
  }
}

/** A pointer sees bytes, so the format must hold the element as memory would. */
function checkFormat({ layout }: Site, { binding, format }: BufferView, element: Type): void {
  if (!format) return;
  const isPlain = /int|float/.test(format.numbers) && format.bytes === Math.min(4, layout.storeSize(scalarOf(element)));
  if (isPlain && entryBytes(format) === scalarCount(element) * layout.storeSize(scalarOf(element))) return;
  throw new Trap(
    'unsupported',
    `the format of ${binding} converts its elements; the steps from dxil-resource-access on can run that`,
  );
}

/** Out of bounds, loads see zeros, and stores go where nothing reads them. One pointer cannot do both. */
function elementPointer(site: Site): Behaviour {
  const { dispatch, layout } = site;
  const call = callAt(site);
  checkSignature(call, 'pointer handle i32');
  const { element } = resourceTypeAt(call, site.operandTypes[0]);
  const opcodes = new Set(finalUses(call).map(({ user }) => user.opcode));
  const goesOneWay = opcodes.size === 1 && (opcodes.has('load') || opcodes.has('store'));
  let spare: Region | undefined;
  const outside = (view: BufferView, index: number): Datum => {
    if (!goesOneWay) throw new Trap('out-of-bounds', `out of bounds: element ${index} of ${view.binding}`);
    spare ??= dispatch.spaces.global.allocate(
      `what lies past ${view.binding}`,
      Math.max(16, layout.allocSize(element)),
    );
    spare.states.fill(DEFINED);
    return BigInt(spare.base);
  };
  return evaluating(([handle, position]) => {
    const view = dispatch.views.open(handle);
    const index = Number(definedBits(position, 'the address in the buffer'));
    checkFormat(site, view, element);
    return index < lengthOf(view) ? BigInt(view.buffer.region.base + index * strideOf(view)) : outside(view, index);
  });
}

export const POINTER_CALLS: CallTable = { [GET_BASE_POINTER]: basePointer, [GET_POINTER]: elementPointer };
