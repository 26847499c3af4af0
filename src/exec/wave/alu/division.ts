/**
 * The three helpers around a Newton-Raphson division. `v_div_scale` moves the operands into a range where the
 * iteration neither overflows nor meets a denormal, `v_div_fmas` takes the last step and scales back, and
 * `v_div_fixup` supplies the special cases.
 */
import { FLOAT_LAYOUTS, exponentOf, isNegative, roundTo } from '../../../compiler/support/float.ts';
import { fusedMultiplyAdd, ldexp } from '../../../compiler/support/float-arithmetic.ts';
import { signedZero } from './bits.ts';
import { FLOAT_FORMATS, operation, type FloatType, type Operation, type OperationTable } from './operation.ts';

interface Scaling {
  readonly type: 'f32' | 'f64';
  /** The power of two by which an operand moves. */
  readonly step: number;
  /** A difference of exponents from which the quotient is near overflow. */
  readonly wideGap: number;
}

const SCALINGS: readonly Scaling[] = [
  { type: 'f32', step: 64, wideGap: 96 },
  { type: 'f64', step: 128, wideGap: 768 },
];

/** By how many steps each operand moves. Where the two differ, the quotient must be scaled back. */
function plan(
  { type, wideGap }: Scaling,
  denominator: number,
  numerator: number,
): [denominator: number, numerator: number] {
  const { minExponent, maxExponent, fractionBits } = FLOAT_LAYOUTS[FLOAT_FORMATS[type]];
  const exponent = (value: number): number =>
    Number.isFinite(value) ? Math.max(minExponent - 1, exponentOf(value)) : maxExponent + 1;
  const isTiny = (value: number): boolean => Math.abs(value) < 2 ** minExponent;
  if (numerator === 0 || denominator === 0) return [0, 0];
  if (exponent(numerator) - exponent(denominator) >= wideGap) return [1, 0];
  if (isTiny(denominator)) return [1, 1];
  const quotientIsTiny = isTiny(numerator / denominator);
  if (isTiny(1 / denominator)) return quotientIsTiny ? [-1, 0] : [-1, -1];
  if (quotientIsTiny) return [0, 1];
  return exponent(numerator) <= minExponent + fractionBits ? [1, 1] : [0, 0];
}

function divisionScale(scaling: Scaling): Operation {
  const { type, step } = scaling;
  const scale = operation(type, [type, type, type], (value, denominator, numerator) => {
    if (numerator === 0 || denominator === 0) return NaN;
    const steps = plan(scaling, denominator, numerator)[value === denominator ? 0 : 1];
    return value * 2 ** (steps * step);
  });
  return {
    ...scale,
    flag: (_value, denominator, numerator) => {
      const [below, above] = plan(scaling, Number(denominator), Number(numerator));
      return below !== above;
    },
  };
}

function lastStep({ type, step }: Scaling): Operation {
  const format = FLOAT_FORMATS[type];
  const { minExponent, fractionBits } = FLOAT_LAYOUTS[format];
  const halfSpacing = 2 ** (minExponent - fractionBits + step - 1);
  const compute = (a: number, b: number, estimate: number, scaled: number): number => {
    const quotient = fusedMultiplyAdd(format, a, b, estimate);
    if (!scaled) return quotient;
    if (Math.abs(estimate) >= 1) return ldexp(format, quotient, step);
    const result = ldexp(format, quotient, -step);
    if (Math.abs(quotient - result * 2 ** step) !== halfSpacing) return result;
    // Hardware rounds once. The first rounding here landed between two denormals, so what it dropped breaks the tie.
    const dropped = fusedMultiplyAdd('double', a, b, estimate - quotient);
    return dropped === 0 ? result : (quotient + Math.sign(dropped) * halfSpacing) * 2 ** -step;
  };
  return operation(type, [type, type, type, 'bit'], compute, { denormals: 'keep' });
}

function fixUp(type: FloatType): Operation {
  return operation(type, [type, type, type], (quotient, denominator, numerator) => {
    const exact = numerator / denominator;
    const isOrdinary = (value: number): boolean => Number.isFinite(value) && value !== 0;
    if (!isOrdinary(numerator) || !isOrdinary(denominator)) return exact;
    if (roundTo(FLOAT_FORMATS[type], 2 * exact) === 0) return signedZero(exact);
    return (isNegative(exact) ? -1 : 1) * (Number.isNaN(quotient) ? Infinity : Math.abs(quotient));
  });
}

export function divisionOperations(): OperationTable {
  const table: Record<string, Operation> = { v_div_fixup_f16: fixUp('f16') };
  for (const scaling of SCALINGS) {
    table[`v_div_scale_${scaling.type}`] = divisionScale(scaling);
    table[`v_div_fmas_${scaling.type}`] = lastStep(scaling);
    table[`v_div_fixup_${scaling.type}`] = fixUp(scaling.type);
  }
  return table;
}
