/** MFMA and WMMA, in which the lanes of a wave multiply matrices together. */
import { calledFunction } from '../../../compiler/ir/calls.ts';
import { pack, unpack } from '../../../compiler/ir/fold/datum.ts';
import { Trap } from '../../launch/run-error.ts';
import { findProduct, type LaneBits } from '../../matrix/product.ts';
import type { Behaviour, Column, Site } from '../behaviour.ts';

export function multiplyMatrices({ inst, type, operandTypes, layout, dispatch: { waveSize } }: Site): Behaviour {
  const name = calledFunction(inst)?.name ?? '';
  const [, ...operands] = inst.operands();
  const [first, abid, blgp] = operands.slice(3).map((value) => (value.kind === 'int' ? Number(value.value) : 0));
  const sizes = { waveSize, factorBits: layout.sizeInBits(operandTypes[0]), sumBits: layout.sizeInBits(type) };
  const fields = name.includes('.mfma.') ? { cbsz: first, abid, blgp } : { half: first };
  const product = findProduct(name, { ...sizes, ...fields });
  if (!product) throw new Trap('unsupported', `the interpreter cannot run @${name}`);
  const others = BigInt.asUintN(sizes.sumBits, ~product.written);
  const keepsOthers = name.includes('.tied');

  return (wave, columns, result) => {
    if (wave.lanes.length < waveSize)
      throw new Trap('unsupported', `a matrix product needs all ${waveSize} lanes of the wave active`);
    const bitsOf = (column: Column, at: number): LaneBits[] =>
      wave.lanes.map((lane) => {
        const { bits, unknown, poisoned } = pack(column[lane], operandTypes[at], layout);
        return { bits, unknown: unknown | poisoned };
      });
    const [a, b, c] = columns.slice(0, 3).map(bitsOf);
    product.multiply(a, b, c).forEach(({ bits, unknown }, lane) => {
      const rest = keepsOthers ? c[lane] : { bits: 0n, unknown: others };
      const whole = { bits: bits | (rest.bits & others), unknown: unknown | (rest.unknown & others), poisoned: 0n };
      result[lane] = unpack(whole, type, layout);
    });
  };
}
