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

const MODE_ID = 1;
const SCRATCH_BASE_IDS = [20, 21];
const IDS: ReadonlyMap<string, number> = new Map([
  ['HW_REG_MODE', MODE_ID],
  ['HW_REG_WAVE_MODE', MODE_ID],
  ['HW_REG_FLAT_SCR_LO', SCRATCH_BASE_IDS[0]],
  ['HW_REG_FLAT_SCR_HI', SCRATCH_BASE_IDS[1]],
]);

interface RegisterField extends Field {
  readonly text: string;
  readonly id: number | undefined;
}

export function decodeHardwareRegister(reader: OperandReader): Instruction | undefined {
  switch (reader.statement.mnemonic) {
    case 's_getreg_b32':
      return getMode(reader);
    case 's_setreg_b32': {
      const field = readField(reader);
      const half = SCRATCH_BASE_IDS.findIndex((id) => id === field.id && field.width === WHOLE_WORD.width);
      return half < 0 ? setMode(reader, ofMode(field)) : setScratchBase(reader, FLAT_SCRATCH + half);
    }
    case 's_setreg_imm32_b32':
      return setMode(reader, ofMode(readField(reader)));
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
  reader.requireThat(reader.processor.hasScratchBaseRegister, 'this hardware register');
  const { first } = reader.source('scalar', 1);
  return reader.finish('scalar', (wave) => wave.write(register, 0, wave.values[first], wave.unknown[first]));
}

/** Either `hwreg(…)`, or the number that it stands for. */
function readField(reader: OperandReader): RegisterField {
  const text = reader.text();
  const evaluate = (expression: string): number => Number(reader.image.evaluate(expression));
  const inner = /^hwreg\((.*)\)$/.exec(text)?.[1];
  if (inner === undefined) {
    const bits = evaluate(text);
    const [id, offset, width] = [unsignedField(bits, 0, 6), unsignedField(bits, 6, 5), unsignedField(bits, 11, 5) + 1];
    return { text, id, offset, width };
  }
  const [name, ...numbers] = splitOutsideBrackets(inner, ',');
  const [offset = WHOLE_WORD.offset, width = WHOLE_WORD.width] = numbers.map(evaluate);
  return { text, id: name.startsWith('HW_REG_') ? IDS.get(name) : evaluate(name), offset, width };
}

function ofMode(field: RegisterField): Field {
  return field.id === MODE_ID ? field : refuse(`the emulator does not model the hardware register ${field.text}`);
}

function getMode(reader: OperandReader): Instruction {
  const { first } = reader.destination('scalar', 1);
  const { offset, width } = ofMode(readField(reader));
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
