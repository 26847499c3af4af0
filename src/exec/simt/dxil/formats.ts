/** Conversions between what a buffer holds and what the shader loads or stores. */
import type { DataLayout } from '../../../compiler/ir/data-layout.ts';
import { POISON, partlyKnown, someBits, type Datum, type Scalar } from '../../../compiler/ir/fold/datum.ts';
import { computableFormat } from '../../../compiler/ir/fold/rule.ts';
import { F16, intType, type Type } from '../../../compiler/ir/types.ts';
import { convertFloat, numberToFloat } from '../../../compiler/support/float.ts';
import { allOnes, toSigned, wrap } from '../../../compiler/support/integer.ts';
import { shaderFlagBit } from '../../../compiler/targets/dxil/enumerations.ts';
import type { Shader } from '../../../compiler/targets/dxil/shader.ts';
import { channelToWord, wordToChannel, type BufferFormat } from '../../launch/buffer-formats.ts';

/** How one component lies in memory. */
export interface Conversion {
  readonly stored: Type;
  readonly size: number;
  readonly load: (stored: Datum) => Datum;
  readonly store: (value: Datum) => Datum;
}

function whereDefined(width: number, convert: (bits: bigint) => bigint): (datum: Datum) => Datum {
  return (datum) => {
    if (typeof datum === 'bigint') return convert(datum);
    return datum === POISON ? POISON : partlyKnown(convert(someBits(datum as Scalar)), allOnes(width));
  };
}

function unconverted(stored: Type, size: number): Conversion {
  return { stored, size, load: (datum) => datum, store: (datum) => datum };
}

export function oneOf(type: Type): bigint {
  const format = computableFormat(type);
  return format ? numberToFloat(format, 1) : 1n;
}

/** Formats convert to and from 32 bits, which a narrower `type` then takes what it can of. */
export function channelConversion(format: BufferFormat, type: Type, layout: DataLayout): Conversion {
  const { bytes, numbers } = format;
  const width = layout.sizeInBits(type);
  if (width === 8 * bytes && /int|float/.test(numbers)) return unconverted(type, bytes);
  const narrow = (word: bigint): bigint => (type === F16 ? convertFloat('float', 'half', word) : wrap(width, word));
  const widen = (bits: bigint): bigint =>
    type === F16 ? convertFloat('half', 'float', bits) : wrap(32, numbers === 'sint' ? toSigned(width, bits) : bits);
  return {
    stored: intType(8 * bytes),
    size: bytes,
    load: whereDefined(width, (bits) => narrow(channelToWord(format, bits))),
    store: whereDefined(8 * bytes, (bits) => wordToChannel(format, widen(bits))),
  };
}

/** DXC's data layout tells too, but does not outlast a compilation for GCN. */
function hasNative16Bits(layout: DataLayout, shader: Shader | undefined): boolean {
  return shader ? (shader.flags & shaderFlagBit('nativeLowPrecision')) !== 0n : layout.allocSize(F16) === 2;
}

/** Outside typed buffers values lie as they are, except that minimum-precision types take a whole word. */
export function plainConversion(type: Type, layout: DataLayout, shader: Shader | undefined): Conversion {
  const size = layout.storeSize(type);
  if (size >= 4 || (size === 2 && hasNative16Bits(layout, shader))) return unconverted(type, size);
  return channelConversion({ channels: 1, bytes: 4, numbers: type.kind === 'float' ? 'float' : 'sint' }, type, layout);
}
