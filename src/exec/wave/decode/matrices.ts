/** Decodes MFMA and WMMA. */
import { numberToFloat } from '../../../compiler/support/float.ts';
import { findProduct, type LaneBits } from '../../matrix/product.ts';
import type { Operand } from '../assembly/operands.ts';
import { refuse } from '../faults.ts';
import type { Instruction } from '../instruction.ts';
import type { RegisterRange } from '../registers.ts';
import type { Wave } from '../wave.ts';
import { asRegister, type OperandReader } from './reader.ts';

export function decodeMatrixProduct(reader: OperandReader, name: string): Instruction | undefined {
  const { processor, waveSize } = reader;
  const isMfma = name.startsWith('v_mfma');
  reader.requireThat(isMfma ? processor.hasAgprs : processor.wmmaFactorWords !== undefined);
  const [target, a, b] = [0, 1, 2].map(() => anyTuple(reader.operand()));
  const c = reader.operand();
  const fields = isMfma
    ? { cbsz: reader.number('cbsz'), abid: reader.number('abid'), blgp: reader.number('blgp') }
    : { half: reader.list('op_sel')?.at(2) };
  const product = findProduct(name, { waveSize, factorBits: 32 * a.count, sumBits: 32 * target.count, ...fields });
  if (!product) return undefined;
  if (b.count !== a.count || (!isMfma && a.count !== processor.wmmaFactorWords?.[waveSize / 32 - 1]))
    refuse(`the factors of ${name} have the wrong size for ${processor.name}`);
  const factors = [...reader.read(a), ...reader.read(b)];
  if (c.kind === 'register') reader.read(asRegister(c, 'vector', target.count));
  reader.write(target);
  const constant = c.kind === 'register' ? undefined : everywhere(c, name, target.count);

  function run(wave: Wave): void {
    if (!product || wave.activeLanes.length < wave.size)
      refuse(`a matrix product needs all ${wave.size} lanes of the wave active`);
    const lanesOf = (range: RegisterRange): LaneBits[] => wave.activeLanes.map((lane) => readBits(wave, range, lane));
    const addends =
      c.kind === 'register' ? lanesOf(c) : wave.activeLanes.map(() => ({ bits: constant ?? 0n, unknown: 0n }));
    product.multiply(lanesOf(a), lanesOf(b), addends).forEach(({ bits, unknown }, lane) => {
      for (let at = 0; at < target.count; at++) {
        const word = (all: bigint): number => Number(BigInt.asIntN(32, all >> BigInt(32 * at)));
        wave.write(target.first + at, lane, word(bits), word(unknown), word(product.written));
      }
    });
  }
  const waitStates = isMfma ? mfmaWaitStates(reader, name, target.count) : 0;
  return reader.finish('vector', run, { matrix: { factors, waitStates } });
}

function anyTuple(operand: Operand): RegisterRange {
  return asRegister(operand, 'vector', operand.kind === 'register' ? operand.count : 1);
}

/** An inline constant stands for every element of the sum. */
function everywhere(constant: Exclude<Operand, { kind: 'register' }>, name: string, words: number): bigint {
  const format = name.startsWith('v_wmma_f16') ? 'half' : name.startsWith('v_wmma_bf16') ? 'bfloat' : 'float';
  const width = format === 'float' ? 32 : 16;
  const bits =
    constant.kind === 'float' ? numberToFloat(format, constant.value) : BigInt.asUintN(width, constant.value);
  return BigInt(
    `0x${bits
      .toString(16)
      .padStart(width / 4, '0')
      .repeat((32 * words) / width)}`,
  );
}

function readBits(wave: Wave, { first, count }: RegisterRange, lane: number): LaneBits {
  let [bits, unknown] = [0n, 0n];
  for (let register = first + count - 1; register >= first; register--) {
    const word = wave.read(register, lane);
    bits = (bits << 32n) | BigInt(word.value >>> 0);
    unknown = (unknown << 32n) | BigInt(word.unknown >>> 0);
  }
  return { bits, unknown };
}

/** A product takes a pass for every two rows, or every four where narrow factors go through a wider unit. */
function mfmaWaitStates({ processor }: OperandReader, name: string, sumWords: number): number {
  const rows = Number(/(\d+)x/.exec(name)?.[1]);
  const hasOneBlock = 64 * sumWords === rows * rows;
  if (!processor.hasWideMatrixUnit) return rows / 2 + 3;
  return name.endsWith('f32') ? rows / 2 + 2 : rows / (hasOneBlock ? 4 : 2) + 3;
}
