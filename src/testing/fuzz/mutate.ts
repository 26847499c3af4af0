// Damages inputs at random: as people do by hand, as transfers do, and in ways that strain limits.

import { isBlock, type BitBlock, type BitRecord, type Field } from '../../compiler/bitcode/bitstream.ts';
import { readBitstream } from '../../compiler/bitcode/read-bitstream.ts';
import { writeBitstream } from '../../compiler/bitcode/write-bitstream.ts';
import type { Random } from '../../compiler/support/random.ts';

const TOKEN = /\s+|[-\w%@!#$.]+|"[^"\n]*"|[^]/g;
// prettier-ignore
const EDGE_NUMBERS = [
  '0', '1', '-1', '2', '3', '7', '33', '64', '65', '255', '256', '65536', '1048576', '8388608', '2147483647', '2147483648',
  '4294967295', '4294967296', '9007199254740993', '18446744073709551616', '1e999', '0.5', '0x7FF8000000000000', '',
];
// prettier-ignore
const ODD_TOKENS = [
  '"', '\\', '\\00', '\0', '\r', '\n', '\t', ' ', '\u00a0', '\u2028', '\ufeff', '\ufffd', '\ud800', '😀', '\x1b[31m', ';', '/*',
  '(', ')', '[', ']', '{', '}', '<', '>', '*', ',', ':', '=', '-', '+', '!', '%', '@', '#', '```', '> ', 'null', '__proto__',
  'constructor', 'toString',
];
const EDGE_FIELDS: readonly Field[] = [0, 1, 2, 63, 255, 2 ** 16, 2 ** 23, 2 ** 31, 2 ** 32 - 1, 2n ** 64n - 1n];
/** Enough to overflow the stack of a recursive reader, and to make a quadratic one take seconds. */
const FLOOD_CHARACTERS = 100_000;

/** Most inputs get one change, so that they fail late or not at all. */
function changeCount(random: Random): number {
  return random.chance(0.6) ? 1 : random.between(2, 6);
}

/** Deletes, doubles, moves, replaces or inserts one item, or drops an end. */
function rearrange<T>(items: readonly T[], donors: readonly T[], random: Random): T[] {
  if (items.length === 0) return [random.pick(donors)];
  const at = random.below(items.length);
  return random.pick([
    (): T[] => items.toSpliced(at, 1),
    (): T[] => items.toSpliced(at, 0, items[at]),
    (): T[] => items.toSpliced(at, 1).toSpliced(random.below(items.length), 0, items[at]),
    (): T[] => items.with(at, random.pick(items)),
    (): T[] => items.with(at, random.pick(donors)),
    (): T[] => items.toSpliced(at, 0, random.pick(donors)),
    (): T[] => (random.chance(0.7) ? items.slice(0, at) : items.slice(at)),
  ])();
}

function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [''];
}

/** Swaps a word for one that starts alike: a value for a value, a type for a type. The result often still parses. */
function swapAlike(text: string, donor: string, random: Random): string {
  const tokens = tokensOf(text);
  const words = [...tokens.keys()].filter((at) => /\w/.test(tokens[at]));
  if (words.length === 0) return text;
  const at = random.pick(words);
  const pool = random.chance(0.6) ? tokens : [...tokensOf(donor), tokens[at]];
  return tokens.with(at, random.pick(pool.filter((token) => token[0] === tokens[at][0]))).join('');
}

function replaceNumber(text: string, random: Random): string {
  const numbers = [...text.matchAll(/\d+/g)];
  if (numbers.length === 0) return text;
  const { index, 0: digits } = random.pick(numbers);
  return text.slice(0, index) + random.pick(EDGE_NUMBERS) + text.slice(index + digits.length);
}

function flood(text: string, random: Random): string {
  const tokens = tokensOf(text);
  const at = random.below(tokens.length);
  const unit = random.chance(0.3) ? random.pick(ODD_TOKENS) : tokens.slice(at, at + random.between(1, 6)).join('');
  return tokens.toSpliced(at, 0, unit.repeat(FLOOD_CHARACTERS / (unit.length || 1))).join('');
}

/** `donor` is another input of the same kind, from which words and lines are borrowed. */
export function mutateText(original: string, donor: string, random: Random): string {
  const changes = [
    (text: string): string => swapAlike(text, donor, random),
    (text: string): string => swapAlike(text, donor, random),
    (text: string): string => replaceNumber(text, random),
    (text: string): string => rearrange(tokensOf(text), tokensOf(donor), random).join(''),
    (text: string): string => rearrange(text.split('\n'), donor.split('\n'), random).join('\n'),
    (text: string): string => rearrange(text.split(''), ODD_TOKENS, random).join(''),
  ];
  let text = original;
  for (let left = changeCount(random); left > 0; left--) text = random.pick(changes)(text);
  return random.chance(0.02) ? flood(text, random) : text;
}

/** Only the first `reach` bytes are changed. */
export function mutateBytes(original: Uint8Array, random: Random, reach = original.length): Uint8Array {
  const bytes = Uint8Array.from(original);
  for (let left = changeCount(random); left > 0; left--) {
    const at = random.below(reach);
    if (random.chance(0.6)) bytes[at] ^= 1 << random.below(8);
    else bytes.fill(random.pick([0, 0xff, random.below(256)]), at, at + random.between(1, 8));
  }
  return random.chance(0.05) ? bytes.subarray(0, random.below(bytes.length)) : bytes;
}

/** Changes records and leaves the bitstream well formed, which a changed bit seldom does. */
export function mutateRecords(bitcode: Uint8Array, random: Random): Uint8Array {
  const root = readBitstream(bitcode);
  const blocks: BitBlock[] = [root];
  for (const block of blocks) blocks.push(...block.entries.filter(isBlock));
  const changed = ({ code, fields }: BitRecord): BitRecord => {
    if (random.chance(0.15)) return { code: random.below(48), fields };
    return { code, fields: rearrange(fields, [...EDGE_FIELDS, random.below(16), random.below(200)], random) };
  };
  for (let left = changeCount(random); left > 0; left--) {
    const { entries } = random.pick(blocks);
    const at = random.below(entries.length);
    const entry = entries.at(at);
    if (!entry) continue;
    if (!isBlock(entry) && random.chance(0.8)) entries[at] = changed(entry);
    else entries.splice(0, entries.length, ...rearrange(entries, entries, random));
  }
  return writeBitstream(root);
}
