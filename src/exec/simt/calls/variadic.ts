/** Variadic functions as AMDGPU has them: a `va_list` points into a buffer, where each argument starts a word. */
import { findAttribute } from '../../../compiler/ir/attributes.ts';
import { callArguments } from '../../../compiler/ir/calls.ts';
import { alignTo } from '../../../compiler/ir/data-layout.ts';
import type { Datum } from '../../../compiler/ir/fold/datum.ts';
import type { Instruction } from '../../../compiler/ir/instruction.ts';
import { PTR, addressSpaceOf } from '../../../compiler/ir/types.ts';
import { Trap } from '../../launch/run-error.ts';
import { FLAT } from '../address-spaces.ts';
import { noEffect, perLane, type Behaviour, type CallTable, type Column, type Site } from '../behaviour.ts';
import { allocateSlot } from '../memory-instructions.ts';
import { definedBits, type Place, type Wave } from '../wave.ts';
import { copyBytes } from './generic.ts';

const SLOT_ALIGNMENT = 4;

/** Copies the current lane's further arguments of a call to its stack, and gives their flat address. */
export function packArguments(wave: Wave, call: Instruction<'call'>, args: readonly Column[]): bigint {
  const { layout } = wave.dispatch;
  let end = 0;
  const fields = callArguments(call).flatMap(({ type }, at) => {
    if (at < call.data.functionType.parameters.length) return [];
    const attributes = call.data.attributes.parameters[at];
    const copied = (findAttribute(attributes, 'byval') ?? findAttribute(attributes, 'byref'))?.type;
    const [offset, size] = [alignTo(end, SLOT_ALIGNMENT), layout.allocSize(copied ?? type)];
    end = offset + size;
    return [{ type, copied, offset, size, datum: args[at][wave.lane] }];
  });
  const { place, pointer } = allocateSlot(wave, 'the variadic arguments', end, PTR);
  for (const { type, copied, offset, size, datum } of fields) {
    if (!copied) wave.write({ ...place, offset }, type, datum);
    else copyBytes(wave, { ...place, offset }, wave.locate(datum, addressSpaceOf(type) ?? FLAT, size, 'load'), size);
  }
  return pointer;
}

function listAt(site: Site, operand: number): (wave: Wave, list: Datum) => Place {
  if (!(site.inst.function.module.triple ?? 'amdgcn').startsWith('amdgcn'))
    throw new Trap('unsupported', "the interpreter knows only AMDGPU's va_list");
  const space = addressSpaceOf(site.operandTypes[operand]) ?? FLAT;
  return (wave, list) => wave.locate(list, space, site.layout.storeSize(PTR), 'store');
}

export function nextArgument(site: Site): Behaviour {
  const [placeOf, { type }] = [listAt(site, 0), site];
  return perLane((wave, list) => {
    const place = placeOf(wave, list);
    const pointer = definedBits(wave.read(place, PTR), 'the va_list');
    wave.write(place, PTR, pointer + BigInt(alignTo(site.layout.allocSize(type), SLOT_ALIGNMENT)));
    return wave.read(wave.locate(pointer, FLAT, site.layout.storeSize(type), 'load'), type);
  });
}

export const VARIADIC_CALLS: CallTable = {
  'llvm.va_start': (site) => {
    const placeOf = listAt(site, 0);
    return perLane((wave, list) => wave.write(placeOf(wave, list), PTR, wave.furtherArguments[wave.lane] ?? 0n));
  },
  'llvm.va_copy': (site) => {
    const [destination, source] = [listAt(site, 0), listAt(site, 1)];
    return perLane((wave, to, from) => wave.write(destination(wave, to), PTR, wave.read(source(wave, from), PTR)));
  },
  'llvm.va_end': noEffect,
};
