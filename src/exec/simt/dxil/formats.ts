/** Conversions between what a buffer holds and what the shader loads or stores. */
import { POISON, partlyKnown, someBits, type Datum, type Scalar } from '../../../compiler/ir/fold/datum.ts';
import { computableFormat } from '../../../compiler/ir/fold/rule.ts';
import { I32, floatType, intType, type Type } from '../../../compiler/ir/types.ts';
import type { DataLayout } from '../../../compiler/ir/data-layout.ts';
import { convertFloat, floatToNumber, numberToFloat, roundToIntegral } from '../../../compiler/support/float.ts';
import { allOnes, saturateSigned, saturateUnsigned, toSigned, wrap } from '../../../compiler/support/integer.ts';
import { elementFormat, elementSize, type ElementType } from '../../launch/elements.ts';
import type { BufferView } from './views.ts';

/** How one component lies in memory. */
export interface Format {
  readonly stored: Type;
  readonly size: number;
  readonly load: (stored: Datum) => Datum;
  readonly store: (value: Datum) => Datum;
}

/** A typed buffer's entries, whose format is the launch's `type` and `channels`. */
export interface Entries {
  readonly type: ElementType;
  readonly channels: number;
  readonly stride: number;
}

export function entriesOf({ shape, buffer: { type, channels = 1 } }: BufferView): Entries {
  if (shape === 'TBuffer') return { type: 'u32', channels: 4, stride: 16 };
  const stride = channels * elementSize(type);
  // No format has 64-bit channels, so DXC reads and writes them as pairs of words.
  return elementSize(type) === 8 ? { type: 'u32', channels: 2 * channels, stride } : { type, channels, stride };
}

function whereDefined(width: number, convert: (bits: bigint) => bigint): (datum: Datum) => Datum {
  return (datum) => {
    if (typeof datum === 'bigint') return convert(datum);
    return datum === POISON ? POISON : partlyKnown(convert(someBits(datum as Scalar)), allOnes(width));
  };
}

function unconverted(stored: Type, size: number): Format {
  return { stored, size, load: (datum) => datum, store: (datum) => datum };
}

/** The format of an element type as the shader's `type` sees it. Integers seen as floats are normalised. */
export function channelFormat(element: ElementType, type: Type, layout: DataLayout, isNormalised: boolean): Format {
  const [size, width] = [elementSize(element), layout.sizeInBits(type)];
  const [from, to] = [elementFormat(element), computableFormat(type)];
  const [storedWidth, isSigned] = [8 * size, element.startsWith('i')];
  if (storedWidth === width && !(isNormalised && !from)) return unconverted(type, size);
  const converting = (load: (bits: bigint) => bigint, store: (bits: bigint) => bigint): Format => ({
    stored: from ? floatType(from) : intType(storedWidth),
    size,
    load: whereDefined(width, load),
    store: whereDefined(storedWidth, store),
  });
  const integer = (bitCount: number, bits: bigint): bigint => (isSigned ? toSigned(bitCount, bits) : bits);
  if (!to) {
    const saturate = isSigned ? saturateSigned : saturateUnsigned;
    return converting(
      (bits) => wrap(width, integer(storedWidth, bits)),
      (bits) => saturate(storedWidth, integer(width, bits)),
    );
  }
  if (from) {
    return converting(
      (bits) => convertFloat(from, to, bits),
      (bits) => convertFloat(to, from, bits),
    );
  }
  const scale = Number(allOnes(isSigned ? storedWidth - 1 : storedWidth));
  const clamp = (value: number): number => Math.min(1, Math.max(isSigned ? -1 : 0, value || 0));
  return converting(
    (bits) => numberToFloat(to, clamp(Number(integer(storedWidth, bits)) / scale)),
    (bits) => wrap(storedWidth, BigInt(roundToIntegral(clamp(floatToNumber(to, bits)) * scale))),
  );
}

/** Outside typed buffers values lie as they are, except that minimum-precision types and booleans take a whole word. */
export function plainFormat(type: Type, layout: DataLayout): Format {
  const size = layout.allocSize(type);
  if (size !== layout.storeSize(I32) || size === layout.storeSize(type)) return unconverted(type, size);
  return channelFormat(type.kind === 'float' ? 'f32' : 'i32', type, layout, false);
}
