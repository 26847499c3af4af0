/** DirectX's intrinsics that only compute, and what Direct3D defines where LLVM would give poison. */
import { convertFloat, floatToNumber, numberToFloat, roundTo } from '../../support/float.ts';
import { allOnes, countLeadingZeros, countTrailingZeros, toSigned, wrap } from '../../support/integer.ts';
import { Flag, type Opcode } from '../opcodes.ts';
import { fromBoolean, type Datum } from './datum.ts';
import { formatted } from './float-rules.ts';
import { numeric, operandWidth, type Operation, type RuleMaker, type RuleTable } from './rule.ts';

/** DXC puts these on nearly every instruction, yet shaders count on NaNs, infinities and wrapping. */
const PROMISES = Flag.nnan | Flag.ninf | Flag.nsw | Flag.nuw;

/** The rules that replace those of opcodes. No module calls the last two. */
const TOTAL_FORMS: Partial<Record<Opcode, string>> = {
  fptosi: 'llvm.fptosi.sat',
  fptoui: 'llvm.fptoui.sat',
  udiv: 'direct3d.udiv',
  urem: 'direct3d.urem',
};

/** An operation as a GPU runs it under Direct3D. */
export function underDirect3d<O extends Operation>(operation: O): O {
  const { opcode, intrinsic, flags } = operation;
  return { ...operation, intrinsic: TOTAL_FORMS[opcode] ?? intrinsic, flags: flags & ~PROMISES };
}

/** A rule that is told the width of the first operand. */
export function integral(compute: (width: number, a: bigint, b: bigint, c: bigint, d: bigint) => Datum): RuleMaker {
  return (operation) => {
    const width = operandWidth(operation);
    return (a, b, c, d) => compute(width, a, b, c, d);
  };
}

export function bytesOf(word: bigint, isSigned: boolean): bigint[] {
  return [0n, 8n, 16n, 24n].map((shift) => (isSigned ? toSigned : wrap)(8, word >> shift));
}

const NOT_FOUND = allOnes(32);

function firstFromTop(width: number, bits: bigint): bigint {
  return bits === 0n ? NOT_FOUND : BigInt(countLeadingZeros(width, bits));
}

function dotOfBytes(isSigned: boolean): RuleMaker {
  return integral((width, start, a, b) => {
    const factors = bytesOf(b, isSigned);
    return wrap(
      width,
      bytesOf(a, isSigned).reduce((sum, byte, at) => sum + byte * factors[at], start),
    );
  });
}

function maskedDifferences(width: number, reference: bigint, source: bigint, start: bigint): bigint {
  const sources = bytesOf(source, false);
  const differences = bytesOf(reference, false).map((byte, at) => (byte === 0n ? 0n : byte - sources[at]));
  return wrap(
    width,
    differences.reduce((sum, each) => sum + (each < 0n ? -each : each), start),
  );
}

const multiplyAdd = integral((width, a, b, c) => wrap(width, a * b + c));

export const APPROXIMATE_DIRECT3D_INTRINSICS: RuleTable = {
  'llvm.dx.rsqrt': numeric((a) => 1 / Math.sqrt(a)),
  'llvm.dx.frac': numeric((a, _b, _c, format) => roundTo(format, a - Math.floor(a), 'toward-zero')),
};

export const DIRECT3D_RULES: RuleTable = {
  ...APPROXIMATE_DIRECT3D_INTRINSICS,
  'direct3d.udiv': integral((width, a, b) => (b === 0n ? allOnes(width) : a / b)),
  'direct3d.urem': integral((width, a, b) => (b === 0n ? allOnes(width) : a % b)),
  'llvm.dx.saturate': numeric((a) => (a > 0 ? Math.min(a, 1) : 0)),
  'llvm.dx.isnan': formatted((format, a) => fromBoolean(Number.isNaN(floatToNumber(format, a)))),
  'llvm.dx.isinf': formatted((format, a) => fromBoolean(Math.abs(floatToNumber(format, a)) === Infinity)),
  'llvm.dx.splitdouble': () => (a) => [wrap(32, a), a >> 32n],
  'llvm.dx.asdouble': () => (low, high) => (high << 32n) | low,
  'llvm.dx.legacyf16tof32': () => (a) => convertFloat('half', 'float', wrap(16, a)),
  'llvm.dx.legacyf32tof16': formatted((format, a) =>
    numberToFloat('half', roundTo('half', floatToNumber(format, a), 'toward-zero')),
  ),
  'llvm.dx.firstbitlow': integral((width, a) => (a === 0n ? NOT_FOUND : BigInt(countTrailingZeros(width, a)))),
  'llvm.dx.firstbituhigh': integral(firstFromTop),
  'llvm.dx.firstbitshigh': integral((width, a) => firstFromTop(width, toSigned(width, a) < 0n ? wrap(width, ~a) : a)),
  'llvm.dx.imad': multiplyAdd,
  'llvm.dx.umad': multiplyAdd,
  'llvm.dx.msad': integral(maskedDifferences),
  'llvm.dx.dot4add.i8packed': dotOfBytes(true),
  'llvm.dx.dot4add.u8packed': dotOfBytes(false),
};
