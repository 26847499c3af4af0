/**
 * Where the IR allows more than one result: `freeze`, fast-math flags, approximate functions, the sign of a NaN,
 * the addresses of variables, and the order in which lanes reach memory.
 * Running again with other choices shows which outputs depend on them, and by how much.
 */
import { freezeDatum, isList, type Datum } from '../../compiler/ir/fold/datum.ts';
import { DOT_PRODUCT, isApproximate } from '../../compiler/ir/fold/evaluate.ts';
import { computableFormat, type Evaluator, type Operation } from '../../compiler/ir/fold/rule.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { Flag } from '../../compiler/ir/opcodes.ts';
import { FLOAT_LAYOUTS, floatToNumber, numberToFloat } from '../../compiler/support/float.ts';
import type { Random } from '../../compiler/support/random.ts';
import type { Memory } from '../launch/memory.ts';

export interface Latitude {
  /** Which choices are made differently. `order` runs workgroups, waves, branch arms and lanes backwards. */
  readonly varies: 'freeze' | 'rounding' | 'order';
  readonly random: Random;
  /**
   * Whether rounding errors all go outwards, all go inwards, or go either way at random. Inwards, `freeze` gives -1.
   */
  readonly direction: 1 | -1 | 0;
}

/** Where a variable or stack slot lies is as arbitrary as what `freeze` picks, so one trial varies both. */
export function shiftAddresses(memory: Memory, latitude: Latitude | undefined): void {
  if (latitude?.varies === 'freeze') memory.allocate('a gap', 0);
}

const ROUNDING_FLAGS = Flag.reassoc | Flag.arcp | Flag.contract | Flag.afn;
const ARITHMETIC = /^(f(add|sub|mul|div|rem)|llvm\.(sqrt|fma|matrix\.multiply|vector\.reduce\.f(add|mul)))$/;
const PICKS_A_ZERO = /^llvm\.(minnum|maxnum|vector\.reduce\.f(min|max))$/;
/** Their error follows the size of an operand, even where the result is near zero. */
const CANCELLING = /^(fadd|fsub|llvm\.(amdgcn\.)?(sin|cos|fma|fmuladd))$/;
/** These keep a NaN's bits. */
const BIT_EXACT = /^(fneg|select|bitcast|(extract|insert)(element|value)|shufflevector|llvm\.(fabs|copysign))$/;

/** The error that each rounding is given, in units in the last place. */
const ERROR_UNITS = 2;

/** With `absoluteError`, the operation is approximate, and may be off by that much however small its result. */
export function withLatitude(
  inst: Instruction,
  operation: Operation,
  evaluate: Evaluator,
  latitude: Latitude,
  absoluteError?: number,
): Evaluator {
  const { type, layout, flags } = operation;
  const { varies, random, direction } = latitude;
  const name = operation.intrinsic ?? operation.opcode;
  if (name === 'freeze' && varies === 'freeze') {
    return ([datum]) => freezeDatum(datum, type, layout, direction < 0 ? -1n : random.bits(layout.sizeInBits(type)));
  }
  const format = computableFormat(type);
  if (varies !== 'rounding' || !format || (BIT_EXACT.test(name) && flags === 0)) return evaluate;
  const { signMask, fractionBits } = FLOAT_LAYOUTS[format];
  const isLoose = (flags & ROUNDING_FLAGS) !== 0 || inst.attachment('fpmath') !== undefined;
  const isDot = DOT_PRODUCT.test(name);
  const mayErr = absoluteError !== undefined || isDot || isApproximate(name) || (isLoose && ARITHMETIC.test(name));
  const mayFlipZero = (flags & Flag.nsz) !== 0 || PICKS_A_ZERO.test(name);
  const cancels = isDot || CANCELLING.test(name);

  const vary = (result: Datum, operand: Datum): Datum => {
    if (isList(result)) return result.map((element, at) => vary(element, isList(operand) ? operand[at] : operand));
    if (typeof result !== 'bigint') return result;
    const value = floatToNumber(format, result);
    const outwards = direction === 0 ? random.chance(0.5) : direction > 0;
    if (Number.isNaN(value) || (value === 0 && mayFlipZero)) return outwards ? result ^ signMask : result;
    if (!mayErr || !Number.isFinite(value)) return result;
    const input = cancels && typeof operand === 'bigint' ? Math.abs(floatToNumber(format, operand)) : 0;
    const error = Math.max(Math.abs(value), input) * ERROR_UNITS * 2 ** -fractionBits + (absoluteError ?? 0);
    return numberToFloat(format, outwards === value >= 0 ? value + error : value - error);
  };
  const largestProduct = (operands: readonly Datum[]): Datum => {
    const numbers = operands.map((each) => (typeof each === 'bigint' ? floatToNumber(format, each) : 0));
    const products = numbers.slice(numbers.length / 2).map((factor, at) => Math.abs(factor * numbers[at]));
    return numberToFloat(format, Math.max(...products));
  };
  if (isDot) return (operands) => vary(evaluate(operands), largestProduct(operands));
  return (operands) => vary(evaluate(operands), operands[name.includes('.fm') ? 2 : 0] ?? 0n);
}
