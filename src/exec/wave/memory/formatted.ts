/**
 * Buffer accesses that convert between registers and the descriptor's format. An entry is in range, or not, as a whole.
 */
import { channelToWord, entryBytes, oneIn, wordToChannel } from '../../launch/buffer-formats.ts';
import { decodeFormat, type DescriptorFormat, type Selector } from '../../launch/descriptor-formats.ts';
import { slotOf, type Wave } from '../wave.ts';
import { forEachActiveLane, type Locate } from './transfers.ts';
import type { Word } from './wave-memory.ts';

export interface FormattedAccess {
  readonly locate: Locate;
  /** The first SGPR of the descriptor. */
  readonly descriptor: number;
  readonly generation: number;
  readonly first: number;
  readonly count: number;
}

const ZERO: Word = { value: 0, unknown: 0 };

function formatOf(wave: Wave, { descriptor, generation }: FormattedAccess): DescriptorFormat {
  return decodeFormat(wave.require(descriptor + 3, 0, 'the buffer descriptor'), generation);
}

function converted({ value, unknown }: Word, convert: (bits: bigint) => bigint): Word {
  return { value: Number(convert(BigInt(value >>> 0))) | 0, unknown: unknown === 0 ? 0 : -1 };
}

export function loadFormatted(wave: Wave, access: FormattedAccess): void {
  if (wave.activeLanes.length === 0) return;
  const { format, selectors } = formatOf(wave, access);
  forEachActiveLane(wave, (lane) => {
    const place = format && access.locate(wave, lane, entryBytes(format), 'load');
    const read = (selector: Selector): Word => {
      if (!format || !place || selector === 'zero') return ZERO;
      if (selector === 'one') return { value: Number(oneIn(format)), unknown: 0 };
      if (selector >= format.channels || place.inRange < entryBytes(format)) return ZERO;
      const channel = wave.memory.load(place, selector * format.bytes, format.bytes);
      return converted(channel, (bits) => channelToWord(format, bits));
    };
    for (let at = 0; at < access.count; at++) {
      const { value, unknown } = read(selectors[at]);
      wave.write(access.first + at, lane, value, unknown);
    }
  });
}

/** Channels for which the instruction has no register are left alone. */
export function storeFormatted(wave: Wave, access: FormattedAccess, line: number): void {
  const format = wave.activeLanes.length > 0 ? formatOf(wave, access).format : undefined;
  if (!format) return;
  forEachActiveLane(wave, (lane) => {
    const place = access.locate(wave, lane, entryBytes(format), 'store');
    if (place.inRange < entryBytes(format)) return;
    for (let at = 0; at < Math.min(access.count, format.channels); at++) {
      const slot = slotOf(access.first + at, lane);
      const word = { value: wave.values[slot], unknown: wave.unknown[slot] };
      const channel = converted(word, (bits) => wordToChannel(format, bits));
      wave.memory.store(place, at * format.bytes, format.bytes, channel, lane, line);
    }
  });
}
