/** The DPP modifiers, which make each lane take its first source from another. */
import type { LaneShuffle } from '../alu/datapath.ts';
import { refuse } from '../faults.ts';
import type { OperandReader } from './reader.ts';

/** The lane that a lane reads, or -1. */
type Pattern = (lane: number) => number;

const ROW = 16;

function withinRow(position: (column: number) => number): Pattern {
  return (lane) => {
    const column = position(lane % ROW);
    return column >= 0 && column < ROW ? lane - (lane % ROW) + column : -1;
  };
}

/** Patterns by the number that follows their name. Those that cross rows exist only on gfx9. */
const NUMBERED_PATTERNS: Readonly<Record<string, (amount: number) => Pattern>> = {
  row_shl: (amount) => withinRow((column) => column + amount),
  row_shr: (amount) => withinRow((column) => column - amount),
  row_ror: (amount) => withinRow((column) => (column - amount) & 15),
  row_share: (column) => withinRow(() => column),
  row_newbcast: (column) => withinRow(() => column),
  row_xmask: (mask) => withinRow((column) => column ^ mask),
  wave_shl: () => (lane) => (lane < 63 ? lane + 1 : -1),
  wave_shr: () => (lane) => lane - 1,
  wave_rol: () => (lane) => (lane + 1) & 63,
  wave_ror: () => (lane) => (lane - 1) & 63,
  row_bcast: (from) => (lane) => (from === 15 ? lane - (lane % ROW) - 1 : lane >= 32 ? 31 : -1),
};

function readPattern(reader: OperandReader): Pattern {
  for (const [name, size] of [
    ['quad_perm', 4],
    ['dpp8', 8],
  ] as const) {
    const choices = reader.list(name);
    if (!choices) continue;
    if (choices.length !== size || choices.some((choice) => choice >= size))
      refuse(`${name} takes ${size} lanes below ${size}`);
    return (lane) => lane - (lane % size) + choices[lane % size];
  }
  if (reader.flag('row_mirror')) return (lane) => lane ^ 15;
  if (reader.flag('row_half_mirror')) return (lane) => lane ^ 7;
  const name = Object.keys(NUMBERED_PATTERNS).find((each) => reader.flag(each)) ?? refuse('expected a DPP pattern');
  if (/^(wave_|row_bcast)/.test(name)) reader.requireThat(reader.processor.hasWaveDpp, name);
  return NUMBERED_PATTERNS[name](reader.number(name));
}

export function readLaneShuffle(reader: OperandReader): LaneShuffle {
  const pattern = readPattern(reader);
  const [rows, banks] = [reader.number('row_mask', 15), reader.number('bank_mask', 15)];
  const lanes = Array.from({ length: reader.waveSize }, (_, lane) => lane);
  return {
    from: lanes.map(pattern),
    enabled: lanes.map((lane) => ((rows >> (lane >> 4)) & (banks >> ((lane >> 2) & 3)) & 1) === 1),
    // For historical reasons `bound_ctrl:0` and `bound_ctrl:1` both set the bit.
    readsZero: reader.flag('bound_ctrl') || reader.flag('dpp8'),
    readsInactive: reader.number('fi') !== 0,
  };
}
