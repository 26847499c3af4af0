/** Decodes the instructions that move words between lanes, or between a lane and an SGPR. */
import { UNKNOWN_WORD } from '../../driver/attributes.ts';
import { unsignedField } from '../alu/bits.ts';
import { splitOutsideBrackets } from '../assembly/operands.ts';
import { refuse } from '../faults.ts';
import type { Instruction, InstructionTraits } from '../instruction.ts';
import type { Word } from '../memory/wave-memory.ts';
import type { Wave } from '../wave.ts';
import type { OperandReader } from './reader.ts';
import { valueSource } from './sources.ts';

const ZERO: Word = { value: 0, unknown: 0 };

/** These pass through the LDS crossbar without touching its memory. */
const THROUGH_LDS: InstructionTraits = { counted: [{ kind: 'lds', ordered: true }] };

const DECODERS: ReadonlyMap<string, (reader: OperandReader, name: string) => Instruction> = new Map([
  ['v_readlane_b32', readLane],
  ['v_readfirstlane_b32', readLane],
  ['v_writelane_b32', writeLane],
  ['v_permlane16_b32', permuteRows],
  ['v_permlanex16_b32', permuteRows],
  ['v_permlane64_b32', exchangeHalves],
  ['ds_permute_b32', permuteByAddress],
  ['ds_bpermute_b32', permuteByAddress],
  ['ds_swizzle_b32', swizzle],
]);

export function decodeCrossLane(reader: OperandReader, name: string): Instruction | undefined {
  return DECODERS.get(name)?.(reader, name);
}

function activeWordOf(wave: Wave, register: number, lane: number): Word {
  return wave.isActive(lane) ? wave.read(register, lane) : ZERO;
}

/** Reads for every active lane before writing any. A lane that gets no word keeps its old one. */
function distribute(wave: Wave, register: number, wordFor: (lane: number) => Word | undefined): void {
  const lanes = wave.activeLanes;
  lanes.map(wordFor).forEach((word, index) => {
    if (word) wave.write(register, lanes[index], word.value, word.unknown);
  });
}

function readLane(reader: OperandReader, name: string): Instruction {
  const { first: target } = reader.destination('scalar', 1);
  const { first: source } = reader.source('vector', 1);
  const select = name === 'v_readlane_b32' ? reader.scalarValue('the lane number') : undefined;
  function run(wave: Wave): void {
    const lane = select ? select.get(wave) & (wave.size - 1) : (wave.activeLanes.at(0) ?? 0);
    const { value, unknown } = wave.read(source, lane);
    wave.write(target, 0, value, unknown);
  }
  return reader.finish('vector', run, { laneSelect: select?.cells });
}

function writeLane(reader: OperandReader): Instruction {
  const { first: target } = reader.destination('vector', 1);
  const source = valueSource(reader, reader.operand(), 'i32');
  const select = reader.scalarValue('the lane number');
  function run(wave: Wave): void {
    const word = source.kind === 'constant' ? { value: source.constant[0], unknown: 0 } : wave.read(source.register, 0);
    wave.write(target, select.get(wave) & (wave.size - 1), word.value, word.unknown);
  }
  return reader.finish('vector', run, { laneSelect: select.cells });
}

/** Each lane picks, by four bits of a 64-bit selector, from its own row of 16 or from the row beside it. */
function permuteRows(reader: OperandReader, name: string): Instruction {
  reader.requireThat(reader.processor.hasRowPermutes);
  const { first: target } = reader.destination('vector', 1);
  const { first: source } = reader.source('vector', 1);
  const selectors = [reader.scalarValue('the lane selector'), reader.scalarValue('the lane selector')];
  const [readsInactive, readsZero] = reader.list('op_sel') ?? [];
  const otherRow = name === 'v_permlanex16_b32' ? 16 : 0;
  return reader.finish('vector', (wave) =>
    distribute(wave, target, (lane) => {
      const column = unsignedField(selectors[(lane >> 3) & 1].get(wave), 4 * (lane & 7), 4);
      const from = ((lane & ~15) ^ otherRow) + column;
      if (readsInactive || wave.isActive(from)) return wave.read(source, from);
      return readsZero ? ZERO : undefined;
    }),
  );
}

function exchangeHalves(reader: OperandReader): Instruction {
  reader.requireThat(reader.processor.hasPermlane64);
  const { first: target } = reader.destination('vector', 1);
  const { first: source } = reader.source('vector', 1);
  return reader.finish('vector', (wave) => {
    if (wave.size === 64) distribute(wave, target, (lane) => wave.read(source, lane ^ 32));
  });
}

/** `ds_bpermute` pulls from the lane that an address names, and `ds_permute` pushes to it. */
function permuteByAddress(reader: OperandReader, name: string): Instruction {
  reader.requireThat(reader.processor.ldsPermuteLanes > 0);
  const { first: target } = reader.destination('vector', 1);
  const { first: address } = reader.source('vector', 1);
  const { first: source } = reader.source('vector', 1);
  const offset = reader.number('offset');
  const reach = reader.processor.ldsPermuteLanes - 1;
  function run(wave: Wave): void {
    const partner = (lane: number): number =>
      (lane & ~reach) | (((wave.require(address, lane, 'the lane address') + offset) >> 2) & reach);
    if (name === 'ds_bpermute_b32')
      return distribute(wave, target, (lane) => activeWordOf(wave, source, partner(lane)));
    const pushed = new Map(wave.activeLanes.map((lane) => [partner(lane), wave.read(source, lane)]));
    distribute(wave, target, (lane) => pushed.get(lane) ?? ZERO);
  }
  return reader.finish('lds', run, THROUGH_LDS);
}

function swizzle(reader: OperandReader): Instruction {
  const { first: target } = reader.destination('vector', 1);
  const { first: source } = reader.source('vector', 1);
  const pattern = swizzlePattern(reader);
  const run = (wave: Wave): void =>
    distribute(wave, target, (lane) => {
      const from = pattern(lane);
      if (!wave.quads || wave.isActive(from) || from >> 2 !== lane >> 2) return activeWordOf(wave, source, from);
      wave.quads.noteUncomputed(lane, from);
      return UNKNOWN_WORD;
    });
  return reader.finish('lds', run, THROUGH_LDS);
}

type Pattern = (lane: number) => number;

function withinQuads(choices: readonly number[]): Pattern {
  return (lane) => (lane & ~3) | (choices[lane & 3] & 3);
}

/** Acts on the lane's number within its group of 32. */
function byMasks(and: number, or: number, xor: number): Pattern {
  return (lane) => (lane & 32) | ((((lane & and) | or) ^ xor) & 31);
}

function swizzlePattern(reader: OperandReader): Pattern {
  const macro = /^swizzle\((.*)\)$/.exec(reader.modifier('offset') ?? '');
  if (!macro) {
    const bits = reader.number('offset');
    if (bits >= 0xc000 && reader.processor.hasRotatingSwizzles)
      refuse('the emulator does not model rotating and FFT swizzles');
    return bits & 0x8000 ? withinQuads([bits, bits >> 2, bits >> 4, bits >> 6]) : byMasks(bits, bits >> 5, bits >> 10);
  }
  const [mode, ...fields] = splitOutsideBrackets(macro[1], ',');
  const numbers = fields.map(Number);
  // A bit of the lane number is forced to `0` or `1`, preserved (`p`) or inverted (`i`).
  const bitsThatAre = (letters: RegExp): number =>
    parseInt(
      fields
        .join('')
        .replaceAll(/\w/g, (letter) => (letters.test(letter) ? '1' : '0'))
        .replaceAll('"', ''),
      2,
    );
  switch (mode) {
    case 'QUAD_PERM':
      return withinQuads(numbers);
    case 'BITMASK_PERM':
      return byMasks(bitsThatAre(/[pi]/), bitsThatAre(/1/), bitsThatAre(/i/));
    case 'BROADCAST':
      return byMasks(-numbers[0], numbers[1], 0);
    case 'SWAP':
      return byMasks(31, 0, numbers[0]);
    case 'REVERSE':
      return byMasks(31, 0, numbers[0] - 1);
    default:
      return refuse(`the emulator does not model the swizzle mode ${mode}`);
  }
}
