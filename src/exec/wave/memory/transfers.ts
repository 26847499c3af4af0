/** Moves data between VGPRs and memory, lane by lane, whichever kind of instruction found the addresses. */
import type { Access } from '../../launch/memory.ts';
import { signedField } from '../alu/bits.ts';
import { breakRule } from '../faults.ts';
import type { Half } from '../registers.ts';
import { slotOf, type Wave } from '../wave.ts';
import type { Place } from './wave-memory.ts';

/** Finds where a lane's access lands, or traps. */
export type Locate = (wave: Wave, lane: number, size: number, access: Access) => Place;

export interface Transfer {
  /** In bytes. */
  readonly size: number;
  readonly signed: boolean;
  /** A d16 transfer moves one half of its register and leaves the other alone. */
  readonly half: Half | undefined;
}

const NAMED_SIZES: Readonly<Record<string, number>> = { byte: 1, short: 2, dword: 4 };

/** Reads the end of a mnemonic in either spelling: `ubyte_d16_hi` or `d16_hi_u8`, `dwordx4` or `b128`. */
export function parseTransfer(suffix: string): Transfer | undefined {
  const half = suffix.includes('d16_hi') ? 1 : suffix.includes('d16') ? 0 : undefined;
  const type = suffix.replace(/_?d16(_hi)?_?/, '');
  const named = /^([us]?)(byte|short|dword)(?:x(2|3|4|8|16))?$/.exec(type);
  if (named) return { size: NAMED_SIZES[named[2]] * Number(named[3] ?? 1), signed: named[1] === 's', half };
  const numbered = /^([bui])(8|16|32|64|96|128|256|512)$/.exec(type);
  return numbered ? { size: Number(numbered[2]) / 8, signed: numbered[1] === 'i', half } : undefined;
}

export function registerCount({ size }: Transfer): number {
  return Math.ceil(size / 4);
}

/** The half of its register that a store reads, if it reads only one. */
export function storedHalf({ size, half }: Transfer): Half | undefined {
  return half ?? (size < 4 ? 0 : undefined);
}

export function requireAlignment(address: number, alignment: number): void {
  if (address % alignment !== 0) breakRule(`the address 0x${address.toString(16)} must be a multiple of ${alignment}`);
}

export function forEachActiveLane(wave: Wave, action: (lane: number) => void): void {
  for (const lane of wave.activeLanes) {
    wave.currentLane = lane;
    action(lane);
  }
  wave.currentLane = undefined;
}

export function loadLane(
  wave: Wave,
  lane: number,
  place: Place,
  { size, signed, half }: Transfer,
  register: number,
): void {
  const shift = 16 * (half ?? 0);
  const field = half === undefined ? -1 : 0xffff << shift;
  const extend = (word: number): number => (signed ? signedField(word, 0, 8 * size) : word) << shift;
  for (let done = 0; done < size; done += 4) {
    const { value, unknown } = wave.memory.load(place, done, Math.min(4, size));
    wave.write(register + done / 4, lane, extend(value), extend(unknown), field);
  }
}

export function storeLane(
  wave: Wave,
  lane: number,
  place: Place,
  { size, half }: Transfer,
  register: number,
  line: number,
): void {
  const shift = 16 * (half ?? 0);
  for (let done = 0; done < size; done += 4) {
    const slot = slotOf(register + done / 4, lane);
    const word = { value: wave.values[slot] >> shift, unknown: wave.unknown[slot] >> shift };
    wave.memory.store(place, done, Math.min(4, size), word, lane, line);
  }
}
