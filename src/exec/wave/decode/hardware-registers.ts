/** Decodes access to the hardware registers that compute code uses: MODE and the scratch base. */
import { lowMask, unsignedField } from '../alu/bits.ts';
import type { Field } from '../alu/datapath.ts';
import { splitOutsideBrackets } from '../assembly/operands.ts';
import { refuse } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import { FLAT_SCRATCH } from '../registers.ts';
import type { Wave } from '../wave.ts';
import type { OperandReader } from './reader.ts';

interface HardwareRegister {
  readonly id: number;
  readonly name: string;
  readonly get: (wave: Wave) => number;
  readonly set: (wave: Wave, value: number) => void;
}

const ROUNDING: Field = { offset: 0, width: 4 };
const DENORMALS: Field = { offset: 4, width: 4 };

const MODE: HardwareRegister = {
  id: 1,
  name: 'HW_REG_MODE',
  get: ({ mode }) =>
    (mode.denormals32 << 4) |
    (mode.denormals16And64 << 6) |
    (Number(mode.clampsNaNToZero) << 8) |
    (Number(mode.ieee) << 9),
  set: ({ mode }, value) => {
    if (unsignedField(value, ROUNDING.offset, ROUNDING.width) !== 0) refuse('the emulator rounds only to nearest even');
    mode.denormals32 = unsignedField(value, 4, 2);
    mode.denormals16And64 = unsignedField(value, 6, 2);
    mode.clampsNaNToZero = unsignedField(value, 8, 1) === 1;
    mode.ieee = unsignedField(value, 9, 1) === 1;
  },
};

function scratchBase(id: number, name: string, register: number): HardwareRegister {
  return { id, name, get: (wave) => wave.values[register], set: (wave, value) => wave.write(register, 0, value) };
}

const HARDWARE_REGISTERS: readonly HardwareRegister[] = [
  MODE,
  scratchBase(20, 'HW_REG_FLAT_SCR_LO', FLAT_SCRATCH),
  scratchBase(21, 'HW_REG_FLAT_SCR_HI', FLAT_SCRATCH + 1),
];

export function decodeHardwareRegister(reader: OperandReader): Instruction | undefined {
  switch (reader.statement.mnemonic) {
    case 's_getreg_b32': {
      const { first } = reader.destination('scalar', 1);
      const [register, { offset, width }] = readSelector(reader);
      const run = (wave: Wave): void => wave.write(first, 0, unsignedField(register.get(wave), offset, width));
      return reader.finish('scalar', run, { hardwareRegister: register.id });
    }
    case 's_setreg_b32':
    case 's_setreg_imm32_b32':
      return setField(reader, ...readSelector(reader));
    case 's_denorm_mode':
      return setField(reader, MODE, DENORMALS);
    case 's_round_mode':
      return setField(reader, MODE, ROUNDING);
    default:
      return undefined;
  }
}

function readSelector(reader: OperandReader): [HardwareRegister, Field] {
  const text = reader.text();
  const [, inside] = /^hwreg\((.*)\)$/.exec(text) ?? refuse(`expected hwreg(…), not ${text}`);
  const [name, offset = '0', width = '32'] = splitOutsideBrackets(inside, ',');
  const register = HARDWARE_REGISTERS.find((each) => each.name === name || String(each.id) === name);
  const number = (expression: string): number => Number(reader.image.evaluate(expression));
  return [
    register ?? refuse(`the emulator does not model the hardware register ${name}`),
    { offset: number(offset), width: number(width) },
  ];
}

function setField(reader: OperandReader, { id, get, set }: HardwareRegister, { offset, width }: Field): Instruction {
  const value = reader.scalarValue('the new setting');
  const mask = lowMask(width) << offset;
  const run = (wave: Wave): void => set(wave, (get(wave) & ~mask) | ((value.get(wave) << offset) & mask));
  return reader.finish('scalar', run, { hardwareRegister: id });
}
