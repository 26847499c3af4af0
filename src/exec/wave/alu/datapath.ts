/** Runs an ALU instruction: gathers each source into a latch, evaluates, and scatters the results. */
import { MODE, NEVER_WRITTEN, NULL, isVector, type RegisterRange } from '../registers.ts';
import { slotOf, type Wave } from '../wave.ts';
import { lowMask } from './bits.ts';
import { FLAG_WORD, LANE_WORDS, Latch, RESULT_WORD, type Calculation } from './latch.ts';

/** Part of a word, as chosen by SDWA, `op_sel` or a `.l` or `.h` name. */
export interface Field {
  readonly offset: number;
  readonly width: number;
}

export const WHOLE_WORD: Field = { offset: 0, width: 32 };

export interface Source {
  readonly kind: 'register' | 'constant' | 'mask' | 'lane';
  readonly register: number;
  readonly constant: readonly [low: number, high: number];
  readonly isPair: boolean;
  readonly field: Field;
  readonly signExtend: boolean;
  /** In the word that holds the sign: the bit that `abs` clears, and then the bit that `neg` flips. */
  readonly clear: number;
  readonly flip: number;
}

export interface Destination {
  readonly register: number;
  readonly isPair: boolean;
  readonly field: Field;
  /** What happens to the bits outside the field. */
  readonly rest: 'zero' | 'sign' | 'preserve';
}

/** DPP: the first source comes from another lane. */
export interface LaneShuffle {
  /** For each lane, the lane that it reads, or -1. */
  readonly from: readonly number[];
  /** Whether the row and bank masks let a lane write. */
  readonly enabled: readonly boolean[];
  /** A lane with nothing to read reads zero, rather than sitting out. */
  readonly readsZero: boolean;
  readonly readsInactive: boolean;
}

/** Most instructions have one part. Packed, dual-issue, swap and `saveexec` instructions have two. */
export interface Part extends Calculation {
  readonly sources: readonly Source[];
  readonly destination: Destination | undefined;
  /** Each receives the flag: SCC, or a lane mask that is zero in the lanes which do not run. */
  readonly flags: readonly RegisterRange[];
  readonly shuffle: LaneShuffle | undefined;
}

/** The scalar unit works as a single lane that is always active. */
export const SCALAR_LANES: readonly number[] = [0];

const LATCHES = [new Latch(), new Latch()];

/** Every part reads its sources before any writes. */
export function runParts(wave: Wave, parts: readonly Part[], activeLanes: readonly number[]): void {
  const { shuffle } = parts[0];
  const lanes = shuffle ? activeLanes.filter((lane) => takesPart(wave, shuffle, lane)) : activeLanes;
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    let unknown = 0;
    for (let position = 0; position < part.sources.length; position++) {
      unknown |= gather(wave, part, position, lanes, LATCHES[index]);
    }
    LATCHES[index].evaluate(part, lanes, wave.values[MODE], unknown !== 0);
  }
  for (let index = 0; index < parts.length; index++) {
    const { destination, flags } = parts[index];
    if (destination && destination.register !== NULL) scatter(wave, destination, lanes, LATCHES[index]);
    for (const mask of flags) scatterFlags(wave, mask, lanes, LATCHES[index]);
  }
}

function takesPart(wave: Wave, shuffle: LaneShuffle, lane: number): boolean {
  return shuffle.enabled[lane] && (shuffle.readsZero || shuffledLane(wave, shuffle, lane) >= 0);
}

function shuffledLane(wave: Wave, shuffle: LaneShuffle, lane: number): number {
  const from = shuffle.from[lane];
  return from >= 0 && (shuffle.readsInactive || wave.isActive(from)) ? from : -1;
}

/** The slot that stands for a lane which cannot be read. A shader that looks round its quad has no use for a zero. */
function missingLane({ quads }: Wave, shuffle: LaneShuffle, lane: number): number {
  if (!quads || shuffle.from[lane] >> 2 !== lane >> 2) return NULL;
  quads.noteUncomputed(lane, shuffle.from[lane]);
  return NEVER_WRITTEN;
}

/** Returns the union of the undefined bits that it latched. */
function gather(wave: Wave, part: Part, position: number, lanes: readonly number[], latch: Latch): number {
  const source = part.sources[position];
  const { kind, register, constant, isPair } = source;
  const shuffle = position === 0 ? part.shuffle : undefined;
  const { values, unknown } = wave;
  const isAltered = source.field.width < 32 || source.clear !== 0 || source.flip !== 0;
  const highSlot = isVector(register) ? 64 : 1;
  let anyUnknown = 0;
  for (const lane of lanes) {
    const at = lane * LANE_WORDS + 2 * position;
    let slot = slotOf(register, lane);
    if (shuffle) {
      const from = shuffledLane(wave, shuffle, lane);
      slot = from < 0 ? missingLane(wave, shuffle, lane) : slotOf(register, from);
    }
    if (kind === 'register') {
      latch.setSource(
        at,
        values[slot],
        unknown[slot],
        isPair ? values[slot + highSlot] : 0,
        isPair ? unknown[slot + highSlot] : 0,
      );
    } else if (kind === 'mask') {
      slot += lane >> 5;
      latch.setSource(at, (values[slot] >>> lane) & 1, (unknown[slot] >>> lane) & 1, 0, 0);
    } else {
      latch.setSource(at, kind === 'lane' ? lane : constant[0], 0, constant[1], 0);
    }
    if (isAltered) alter(source, latch, isPair ? at + 1 : at);
    anyUnknown |= latch.unknown[at] | latch.unknown[at + 1];
  }
  return anyUnknown;
}

function alter({ field, signExtend, clear, flip }: Source, { words, unknown }: Latch, at: number): void {
  words[at] = (extract(words[at], field, signExtend) & ~clear) ^ flip;
  unknown[at] = extract(unknown[at], field, signExtend) & ~clear;
}

function extract(word: number, { offset, width }: Field, signExtend: boolean): number {
  const raised = word << (32 - offset - width);
  return signExtend ? raised >> (32 - width) : raised >>> (32 - width);
}

function scatter(
  wave: Wave,
  { register, isPair, field, rest }: Destination,
  lanes: readonly number[],
  latch: Latch,
): void {
  const kept = rest === 'preserve' ? ~(lowMask(field.width) << field.offset) : 0;
  const unused = 32 - field.width;
  const spread = rest === 'sign' ? -1 : lowMask(field.width);
  const position = (word: number): number => (((word << unused) >> unused) & spread) << field.offset;
  const { values, unknown } = wave;
  for (const lane of lanes) {
    const at = lane * LANE_WORDS + RESULT_WORD;
    const slot = slotOf(register, lane);
    values[slot] = (values[slot] & kept) | position(latch.words[at]);
    unknown[slot] = (unknown[slot] & kept) | position(latch.unknown[at]);
    if (isPair) wave.write(register + 1, lane, latch.words[at + 1], latch.unknown[at + 1]);
  }
}

function scatterFlags(wave: Wave, { first, count }: RegisterRange, lanes: readonly number[], latch: Latch): void {
  if (first === NULL) return;
  const { values, unknown } = wave;
  for (let word = first; word < first + count; word++) values[word] = unknown[word] = 0;
  for (const lane of lanes) {
    const at = lane * LANE_WORDS + FLAG_WORD;
    values[first + (lane >> 5)] |= latch.words[at] << lane;
    unknown[first + (lane >> 5)] |= latch.unknown[at] << lane;
  }
}
