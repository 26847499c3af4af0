/** Decodes access to the hardware registers that compute code uses: MODE, and gfx10's scratch base. */
import { lowMask, unsignedField } from '../alu/bits.ts';
import { WHOLE_WORD, type Field } from '../alu/datapath.ts';
import { splitOutsideBrackets } from '../assembly/operands.ts';
import { refuse } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import { FLAT_SCRATCH, MODE } from '../registers.ts';
import type { Wave } from '../wave.ts';
import type { OperandReader } from './reader.ts';

const ROUNDING: Field = { offset: 0, width: 4 };
const DENORMALS: Field = { offset: 4, width: 4 };

const SCRATCH_BASE_HALVES = ['hwreg(HW_REG_FLAT_SCR_LO)', 'hwreg(HW_REG_FLAT_SCR_HI)'];

export function decodeHardwareRegister(reader: OperandReader): Instruction | undefined {
  switch (reader.statement.mnemonic) {
    case 's_getreg_b32':
      return getMode(reader);
    case 's_setreg_b32': {
      const half = SCRATCH_BASE_HALVES.findIndex((name) => reader.accept(name));
      return half < 0 ? setMode(reader, readModeField(reader)) : setScratchBase(reader, FLAT_SCRATCH + half);
    }
    case 's_setreg_imm32_b32':
      return setMode(reader, readModeField(reader));
    case 's_denorm_mode':
      return setMode(reader, DENORMALS);
    case 's_round_mode':
      return setMode(reader, ROUNDING);
    default:
      return undefined;
  }
}

/** A kernel that never touches scratch may set an undefined base, so this is a plain copy. */
function setScratchBase(reader: OperandReader, register: number): Instruction {
  reader.requireThat(reader.generation >= 10, 'this hardware register');
  const { first } = reader.source('scalar', 1);
  return reader.finish('scalar', (wave) => wave.write(register, 0, wave.values[first], wave.unknown[first]));
}

function readModeField(reader: OperandReader): Field {
  const text = reader.text();
  const [name, ...numbers] = splitOutsideBrackets(/^hwreg\((.*)\)$/.exec(text)?.[1] ?? '', ',');
  if (name !== 'HW_REG_MODE' && name !== '1') refuse(`the emulator does not model ${text}`);
  const [offset, width] = numbers.map((number) => Number(reader.image.evaluate(number)));
  return numbers.length === 0 ? WHOLE_WORD : { offset, width };
}

function getMode(reader: OperandReader): Instruction {
  const { first } = reader.destination('scalar', 1);
  const { offset, width } = readModeField(reader);
  reader.read({ first: MODE, count: 1 });
  return reader.finish('scalar', (wave) => wave.write(first, 0, unsignedField(wave.values[MODE], offset, width)));
}

function setMode(reader: OperandReader, { offset, width }: Field): Instruction {
  const value = reader.scalarValue('the new mode');
  reader.write({ first: MODE, count: 1 });
  function run(wave: Wave): void {
    wave.write(MODE, 0, value.get(wave) << offset, 0, lowMask(width) << offset);
    const rounding = unsignedField(wave.values[MODE], ROUNDING.offset, ROUNDING.width);
    if (rounding !== 0) refuse('the emulator rounds only to nearest even');
  }
  return reader.finish('scalar', run);
}
