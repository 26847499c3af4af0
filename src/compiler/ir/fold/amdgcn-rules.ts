/** The `llvm.amdgcn` intrinsics that are functions of their operands alone. */
import { frexp, fusedMultiplyAdd, maximumNumber, minimumNumber } from '../../support/float-arithmetic.ts';
import {
  FLOAT_LAYOUTS,
  floatToNumber,
  isNegative,
  numberToFloat,
  roundTo,
  type FloatFormat,
} from '../../support/float.ts';
import {
  allOnes,
  countLeadingZeros,
  funnelShiftRight,
  saturateSigned,
  saturateUnsigned,
  toSigned,
  wrap,
} from '../../support/integer.ts';
import { FLOAT_INTRINSICS, formatted } from './float-rules.ts';
import { numeric, operandWidth, resultWidth, type Rule, type RuleMaker, type RuleTable } from './rule.ts';

type Read = (width: number, bits: bigint) => bigint;

/** The hardware computes these to about one unit in the last place; we round the true value. */
export const APPROXIMATE_AMDGCN_INTRINSICS: RuleTable = {
  'llvm.amdgcn.rcp': numeric((a) => 1 / a),
  'llvm.amdgcn.rsq': numeric((a) => 1 / Math.sqrt(a)),
  'llvm.amdgcn.sqrt': numeric(Math.sqrt),
  'llvm.amdgcn.log': numeric(Math.log2),
  'llvm.amdgcn.exp2': numeric((a) => 2 ** a),
  'llvm.amdgcn.sin': numeric((turns) => Math.sin(2 * Math.PI * (turns % 1))),
  'llvm.amdgcn.cos': numeric((turns) => Math.cos(2 * Math.PI * (turns % 1))),
  'llvm.amdgcn.fdiv.fast': numeric((a, b) => a / b),
};

function multiply24(read: Read, shift: bigint): RuleMaker {
  return (operation) => (a, b) => wrap(resultWidth(operation), (read(24, a) * read(24, b)) >> shift);
}

function bitField(read: Read): RuleMaker {
  return (operation) => {
    const width = operandWidth(operation);
    const modulus = BigInt(width);
    return (a, offset, count) => wrap(width, read(Number(count % modulus), read(width, a) >> (offset % modulus)));
  };
}

/** The equal parts of a 32-bit word, lowest first. */
function parts(read: Read, width: number, word: bigint): bigint[] {
  return Array.from({ length: 32 / width }, (_, index) => read(width, word >> BigInt(index * width)));
}

function joinBytes(bytes: readonly bigint[]): bigint {
  return bytes.reduceRight((word, byte) => (word << 8n) | byte);
}

function dotProduct(read: Read, width: number): () => Rule {
  return () => (a, b, addend, clamps) => {
    const right = parts(read, width, b);
    const sum = parts(read, width, a).reduce((total, left, index) => total + left * right[index], read(32, addend));
    if (!clamps) return wrap(32, sum);
    return read === toSigned ? saturateSigned(32, sum) : saturateUnsigned(32, sum);
  };
}

/** With `skipsZeros`, a part that is zero in the second operand does not count. */
function sumOfDifferences(width: number, { skipsZeros = false } = {}): () => Rule {
  return () => (a, b, addend) => {
    const right = parts(wrap, width, b);
    const differences = parts(wrap, width, a).map((left, at) =>
      skipsZeros && right[at] === 0n ? 0n : left > right[at] ? left - right[at] : right[at] - left,
    );
    return wrap(
      32,
      differences.reduce((total, difference) => total + difference, addend),
    );
  };
}

/** Selectors 0 to 7 pick a byte, 8 to 11 spread the sign of a 16-bit half, 12 is zero and the rest are 0xff. */
function permuteByte(source: bigint, selector: bigint): bigint {
  if (selector < 8n) return wrap(8, source >> (8n * selector));
  if (selector < 12n) return ((source >> (16n * (selector - 8n) + 15n)) & 1n) * 0xffn;
  return selector === 12n ? 0n : 0xffn;
}

function flush(format: FloatFormat, value: number): number {
  const isSubnormal = Math.abs(value) < 2 ** FLOAT_LAYOUTS[format].minExponent;
  return isSubnormal ? (isNegative(value) ? -0 : 0) : value;
}

export const AMDGCN_INTRINSICS: RuleTable = {
  ...APPROXIMATE_AMDGCN_INTRINSICS,
  'llvm.amdgcn.mul.u24': multiply24(wrap, 0n),
  'llvm.amdgcn.mul.i24': multiply24(toSigned, 0n),
  'llvm.amdgcn.mulhi.u24': multiply24(wrap, 32n),
  'llvm.amdgcn.mulhi.i24': multiply24(toSigned, 32n),
  'llvm.amdgcn.ubfe': bitField(wrap),
  'llvm.amdgcn.sbfe': bitField(toSigned),
  'llvm.amdgcn.sffbh': () => (a) => {
    const signBits = countLeadingZeros(32, toSigned(32, a) < 0n ? wrap(32, ~a) : a);
    return signBits === 32 ? allOnes(32) : BigInt(signBits);
  },
  'llvm.amdgcn.alignbit': () => (high, low, bits) => funnelShiftRight(32, high, low, bits),
  'llvm.amdgcn.alignbyte': () => (high, low, bytes) => funnelShiftRight(32, high, low, 8n * bytes),
  'llvm.amdgcn.perm': () => (high, low, selectors) =>
    joinBytes(parts(wrap, 8, selectors).map((selector) => permuteByte((high << 32n) | low, selector))),
  'llvm.amdgcn.lerp': () => (a, b, rounding) => {
    const [right, round] = [parts(wrap, 8, b), parts(wrap, 8, rounding)];
    return joinBytes(parts(wrap, 8, a).map((left, at) => (left + right[at] + (round[at] & 1n)) >> 1n));
  },
  'llvm.amdgcn.sad.u8': sumOfDifferences(8),
  'llvm.amdgcn.sad.u16': sumOfDifferences(16),
  'llvm.amdgcn.msad.u8': sumOfDifferences(8, { skipsZeros: true }),
  'llvm.amdgcn.sdot4': dotProduct(toSigned, 8),
  'llvm.amdgcn.udot4': dotProduct(wrap, 8),
  'llvm.amdgcn.sdot8': dotProduct(toSigned, 4),
  'llvm.amdgcn.udot8': dotProduct(wrap, 4),
  'llvm.amdgcn.class': FLOAT_INTRINSICS['llvm.is.fpclass'],
  'llvm.amdgcn.ldexp': FLOAT_INTRINSICS['llvm.ldexp'],
  'llvm.amdgcn.frexp.mant': numeric((a) => frexp(a).fraction),
  'llvm.amdgcn.frexp.exp': formatted((format, a, _, operation) =>
    wrap(resultWidth(operation), BigInt(frexp(floatToNumber(format, a)).exponent)),
  ),
  'llvm.amdgcn.fract': numeric((a, _b, _c, format) =>
    Math.min(a - Math.floor(a), 1 - 2 ** -(FLOAT_LAYOUTS[format].fractionBits + 1)),
  ),
  'llvm.amdgcn.fmed3': numeric((a, b, c) =>
    [a, b, c].some(Number.isNaN)
      ? minimumNumber(minimumNumber(a, b), c)
      : maximumNumber(Math.min(a, b), Math.min(Math.max(a, b), c)),
  ),
  'llvm.amdgcn.fmul.legacy': numeric((a, b) => (a === 0 || b === 0 ? 0 : a * b)),
  'llvm.amdgcn.fma.legacy': numeric((a, b, c, format) =>
    a === 0 || b === 0 ? 0 + c : fusedMultiplyAdd(format, a, b, c),
  ),
  'llvm.amdgcn.fmad.ftz': numeric((a, b, c, format) => {
    const product = flush(format, roundTo(format, flush(format, a) * flush(format, b)));
    return flush(format, roundTo(format, product + flush(format, c)));
  }),
  'llvm.amdgcn.cvt.pkrtz': () => (a, b) =>
    [a, b].map((bits) => numberToFloat('half', roundTo('half', floatToNumber('float', bits), 'toward-zero'))),
};
