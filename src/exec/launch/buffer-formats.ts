/** The formats of typed buffers: which one a launch's buffer has, and how its channels convert to and from 32 bits. */
import { convertFloat, floatToNumber, numberToFloat, roundToIntegral } from '../../compiler/support/float.ts';
import { allOnes, saturateSigned, saturateUnsigned, toSigned, wrap } from '../../compiler/support/integer.ts';
import { elementFormat, elementSize } from './elements.ts';
import type { BoundBuffer } from './results.ts';

export type NumberFormat = 'unorm' | 'snorm' | 'uscaled' | 'sscaled' | 'uint' | 'sint' | 'float';

export interface BufferFormat {
  readonly channels: number;
  /** Of each channel: 1, 2 or 4. */
  readonly bytes: number;
  readonly numbers: NumberFormat;
}

export const ALPHA_CHANNEL = 3;

/** What a `tbuffer` is read through. */
export const ROW_FORMAT: BufferFormat = { channels: 4, bytes: 4, numbers: 'uint' };

/** The launch gives the sizes. `component` is the shader's type as DXIL names it: `f32`, `u16`, `unorm_f32`… */
export function formatOfBuffer({ type, channels = 1 }: BoundBuffer, component: string = type): BufferFormat {
  const bytes = elementSize(type);
  // No format has 64-bit channels, so DXC reads and writes them as pairs of words.
  if (bytes === 8) return { channels: 2 * channels, bytes: 4, numbers: 'uint' };
  const hasComponentSize = component.endsWith(String(8 * bytes)) && !component.includes('norm');
  const isSigned = /^(i|snorm)/.test(hasComponentSize || component.includes('norm') ? component : type);
  if (!component.includes('f')) return { channels, bytes, numbers: isSigned ? 'sint' : 'uint' };
  if (bytes === 4 || hasComponentSize || elementFormat(type)) return { channels, bytes, numbers: 'float' };
  return { channels, bytes, numbers: isSigned ? 'snorm' : 'unorm' };
}

export function entryBytes({ channels, bytes }: BufferFormat): number {
  return channels * bytes;
}

/** What an alpha channel that the format lacks reads as. */
export function oneIn({ numbers }: BufferFormat): bigint {
  return numbers.endsWith('int') ? 1n : numberToFloat('float', 1);
}

/** The integer that stands for 1.0. */
function scaleOf({ bytes, numbers }: BufferFormat): number {
  return numbers.endsWith('scaled') ? 1 : Number(allOnes(8 * bytes - Number(numbers === 'snorm')));
}

export function channelToWord(format: BufferFormat, bits: bigint): bigint {
  const { bytes, numbers } = format;
  if (bytes === 4) return bits;
  if (numbers === 'float') return convertFloat('half', 'float', bits);
  const integer = numbers.startsWith('s') ? toSigned(8 * bytes, bits) : bits;
  if (numbers.endsWith('int')) return wrap(32, integer);
  const value = Number(integer) / scaleOf(format);
  return numberToFloat('float', numbers === 'snorm' ? Math.max(-1, value) : value);
}

/** A value that the channel cannot hold is clamped. */
export function wordToChannel(format: BufferFormat, word: bigint): bigint {
  const { bytes, numbers } = format;
  if (bytes === 4) return word;
  if (numbers === 'float') return convertFloat('float', 'half', word);
  const saturate = numbers.startsWith('s') ? saturateSigned : saturateUnsigned;
  if (numbers.endsWith('int')) return saturate(8 * bytes, numbers === 'sint' ? toSigned(32, word) : word);
  const limit = numbers.endsWith('norm') ? 1 : 2 ** 16;
  const value = Math.min(limit, Math.max(-limit, floatToNumber('float', word) || 0));
  return saturate(8 * bytes, BigInt(roundToIntegral(value * scaleOf(format))));
}
