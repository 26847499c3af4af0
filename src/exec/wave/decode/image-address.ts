/** The VGPRs of an image instruction's address, and where each part of it lies in them. */
import { float16ToNumber, numberToFloat32 } from '../../../compiler/support/float.ts';
import type { Addresses } from '../../driver/image-access.ts';
import type { AddressLayout } from '../../driver/image-operations.ts';
import { parseOperand, splitOutsideBrackets } from '../assembly/operands.ts';
import { breakRule, refuse } from '../faults.ts';
import { isVector, type Half } from '../registers.ts';
import { slotOf, type Wave } from '../wave.ts';
import type { OperandReader } from './reader.ts';

/** Which parts have 16 bits, two to a register. */
export interface Packing {
  readonly coordinates: boolean;
  readonly gradients: boolean;
  /** Without a sampler they are integers. */
  readonly areFloats: boolean;
}

interface Part {
  readonly register: number;
  readonly half: Half | undefined;
}

/** One range, or a list such as `[v4, v2, v[6:7]]`. */
export function readAddressRegisters(reader: OperandReader): number[] {
  const text = reader.text();
  const isList = text.startsWith('[');
  if (isList) reader.requireThat(reader.graphics.hasAddressLists, 'addresses in registers that are not consecutive');
  return (isList ? splitOutsideBrackets(text.slice(1, -1), ',') : [text]).flatMap((piece) => {
    const range = parseOperand(piece, () => refuse(`expected VGPRs, not ${piece}`));
    if (range.kind !== 'register' || !isVector(range.first)) return refuse(`expected VGPRs, not ${piece}`);
    return Array.from({ length: range.count }, (_, at) => range.first + at);
  });
}

/** Each group of narrow parts starts a register of its own. A range may be longer than its address. */
function placeParts(registers: readonly number[], layout: AddressLayout, packing: Packing): Part[] {
  const { offsets, bias, reference, gradients, gradientAxes, length } = layout;
  const groups: [count: number, isNarrow: boolean][] = [
    [Number(offsets >= 0), false],
    [Number(bias >= 0), packing.coordinates],
    [Number(reference >= 0), false],
    [gradients < 0 ? 0 : gradientAxes, packing.gradients],
    [gradients < 0 ? 0 : gradientAxes, packing.gradients],
  ];
  groups.push([length - groups.reduce((sum, [count]) => sum + count, 0), packing.coordinates]);
  let next = 0;
  const parts = groups.flatMap(([count, isNarrow]) => {
    const first = next;
    next += isNarrow ? Math.ceil(count / 2) : count;
    return Array.from({ length: count }, (_, at): Part => {
      const register = registers[first + (isNarrow ? at >> 1 : at)];
      return { register, half: !isNarrow ? undefined : at & 1 ? 1 : 0 };
    });
  });
  if (next > registers.length) breakRule(`this address takes ${next} VGPRs, and has ${registers.length}`);
  return parts;
}

export function addressesIn(
  wave: Wave,
  registers: readonly number[],
  layout: AddressLayout,
  packing: Packing,
): Addresses {
  const parts = placeParts(registers, layout, packing);
  const own = (lane: number, position: number): number | undefined => {
    const { register, half } = parts[position];
    const slot = slotOf(register, lane);
    if (half === undefined) return wave.unknown[slot] === 0 ? wave.values[slot] : undefined;
    if ((wave.unknown[slot] >>> (16 * half)) & 0xffff) return undefined;
    const bits = (wave.values[slot] >>> (16 * half)) & 0xffff;
    return packing.areFloats ? numberToFloat32(float16ToNumber(bits)) : bits;
  };
  const beside = (lane: number, position: number, reader: number): number | undefined => {
    if (wave.quads?.isComputed(parts[position].register, lane) ?? true) return own(lane, position);
    wave.quads?.noteUncomputed(reader, [0, 1, 2].map((at) => lane + at).find((each) => !wave.isActive(each)) ?? lane);
    return undefined;
  };
  return { own, beside };
}
