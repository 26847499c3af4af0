/** The scalar ALU, under the names of gfx9. An operation's flag is SCC, and so is a `bit` source. */
import { float16ToNumber } from '../../../compiler/support/float.ts';
import { countLeadingZeros, countOnes, countTrailingZeros, reverseBits } from '../../../compiler/support/integer.ts';
import {
  countBits,
  fieldMask,
  leadingSignBits,
  leadingZeros,
  lowestBit,
  multiplyHigh,
  packHalves,
  reverseWord,
  signedField,
  unsignedField,
} from './bits.ts';
import { operation, withOverflow, type Operation, type OperationTable } from './operation.ts';

const ACCUMULATES = { accumulates: true };

/** Sets SCC when the result is not zero. */
function testing(base: Operation): Operation {
  return {
    ...base,
    flag: (_a, _b, _c, result) => (typeof result === 'bigint' ? BigInt.asUintN(64, result) !== 0n : (result | 0) !== 0),
  };
}

/** A bitwise operation on words and on pairs. */
function bitwise(
  name: string,
  narrow: (a: number, b: number) => number,
  wide: (a: bigint, b: bigint) => bigint,
): OperationTable {
  return {
    [`s_${name}_b32`]: testing(operation('i32', ['i32', 'i32'], narrow)),
    [`s_${name}_b64`]: testing(operation('u64', ['u64', 'u64'], wide)),
  };
}

/** SCC says that the first source was chosen. */
function extremes(type: 'i32' | 'u32'): OperationTable {
  return {
    [`s_min_${type}`]: { ...operation(type, [type, type], (a, b) => Math.min(a, b)), flag: (a, b) => a < b },
    [`s_max_${type}`]: { ...operation(type, [type, type], (a, b) => Math.max(a, b)), flag: (a, b) => a > b },
  };
}

function shiftAdd(shift: number): Operation {
  return withOverflow(operation('u32', ['u32', 'u32'], (a, b) => a * 2 ** shift + b));
}

function amount(word: number): bigint {
  return BigInt(word & 63);
}

/** The width that a bit-field operand holds above its offset. */
function fieldWidth(field: number): number {
  return (field >> 16) & 0x7f;
}

function wideLeadingZeros(bits: bigint): number {
  return bits === 0n ? -1 : countLeadingZeros(64, bits);
}

/** Sets all four bits of each group of four in which one is set. */
function wholeQuads(bits: bigint): bigint {
  return ((bits | (bits >> 1n) | (bits >> 2n) | (bits >> 3n)) & 0x1111111111111111n) * 15n;
}

export function scalarOperations(): OperationTable {
  return {
    s_mov_b32: operation('i32', ['i32'], (a) => a),
    s_mov_b64: operation('u64', ['u64'], (a) => a),
    s_movk_i32: operation('i32', ['i16'], (a) => a),
    s_cselect_b32: operation('i32', ['i32', 'i32', 'bit'], (a, b, scc) => (scc ? a : b)),
    s_cselect_b64: operation('u64', ['u64', 'u64', 'bit'], (a, b, scc) => (scc ? a : b)),
    s_cmov_b32: operation('i32', ['i32', 'i32', 'bit'], (a, old, scc) => (scc ? a : old), ACCUMULATES),
    s_cmov_b64: operation('u64', ['u64', 'u64', 'bit'], (a, old, scc) => (scc ? a : old), ACCUMULATES),
    s_cmovk_i32: operation('i32', ['i16', 'i32', 'bit'], (a, old, scc) => (scc ? a : old), ACCUMULATES),

    s_add_u32: withOverflow(operation('u32', ['u32', 'u32'], (a, b) => a + b)),
    s_add_i32: withOverflow(operation('i32', ['i32', 'i32'], (a, b) => a + b)),
    s_addk_i32: withOverflow(operation('i32', ['i16', 'i32'], (a, old) => a + old, ACCUMULATES)),
    s_addc_u32: withOverflow(operation('u32', ['u32', 'u32', 'bit'], (a, b, carry) => a + b + carry)),
    s_sub_u32: withOverflow(operation('u32', ['u32', 'u32'], (a, b) => a - b)),
    s_sub_i32: withOverflow(operation('i32', ['i32', 'i32'], (a, b) => a - b)),
    s_subb_u32: withOverflow(operation('u32', ['u32', 'u32', 'bit'], (a, b, borrow) => a - b - borrow)),
    s_lshl1_add_u32: shiftAdd(1),
    s_lshl2_add_u32: shiftAdd(2),
    s_lshl3_add_u32: shiftAdd(3),
    s_lshl4_add_u32: shiftAdd(4),
    s_add_u64: operation('u64', ['u64', 'u64'], (a, b) => a + b),
    s_sub_u64: operation('u64', ['u64', 'u64'], (a, b) => a - b),
    s_mul_u64: operation('u64', ['u64', 'u64'], (a, b) => a * b),
    s_cvt_hi_f32_f16: operation('f32', ['u32'], (a) => float16ToNumber(a >>> 16)),
    s_mul_i32: operation('i32', ['i32', 'i32'], Math.imul),
    s_mulk_i32: operation('i32', ['i16', 'i32'], Math.imul, ACCUMULATES),
    s_mul_hi_i32: operation('i32', ['i32', 'i32'], multiplyHigh),
    s_mul_hi_u32: operation('u32', ['u32', 'u32'], multiplyHigh),
    s_abs_i32: testing(operation('i32', ['i32'], Math.abs)),
    s_absdiff_i32: testing(operation('i32', ['i32', 'i32'], (a, b) => Math.abs((a - b) | 0))),
    ...extremes('i32'),
    ...extremes('u32'),

    s_not_b32: testing(operation('i32', ['i32'], (a) => ~a)),
    s_not_b64: testing(operation('u64', ['u64'], (a) => ~a)),
    ...bitwise(
      'and',
      (a, b) => a & b,
      (a, b) => a & b,
    ),
    ...bitwise(
      'or',
      (a, b) => a | b,
      (a, b) => a | b,
    ),
    ...bitwise(
      'xor',
      (a, b) => a ^ b,
      (a, b) => a ^ b,
    ),
    ...bitwise(
      'nand',
      (a, b) => ~(a & b),
      (a, b) => ~(a & b),
    ),
    ...bitwise(
      'nor',
      (a, b) => ~(a | b),
      (a, b) => ~(a | b),
    ),
    ...bitwise(
      'xnor',
      (a, b) => ~(a ^ b),
      (a, b) => ~(a ^ b),
    ),
    ...bitwise(
      'andn2',
      (a, b) => a & ~b,
      (a, b) => a & ~b,
    ),
    ...bitwise(
      'orn2',
      (a, b) => a | ~b,
      (a, b) => a | ~b,
    ),
    s_wqm_b32: testing(operation('u32', ['u32'], (a) => Number(wholeQuads(BigInt(a))))),
    s_wqm_b64: testing(operation('u64', ['u64'], wholeQuads)),

    s_lshl_b32: testing(operation('i32', ['i32', 'i32'], (a, b) => a << b)),
    s_lshr_b32: testing(operation('i32', ['i32', 'i32'], (a, b) => a >>> b)),
    s_ashr_i32: testing(operation('i32', ['i32', 'i32'], (a, b) => a >> b)),
    s_lshl_b64: testing(operation('u64', ['u64', 'i32'], (a, b) => a << amount(b))),
    s_lshr_b64: testing(operation('u64', ['u64', 'i32'], (a, b) => a >> amount(b))),
    s_ashr_i64: testing(operation('i64', ['i64', 'i32'], (a, b) => a >> amount(b))),

    s_bfm_b32: operation('i32', ['i32', 'i32'], fieldMask),
    s_bfm_b64: operation('u64', ['i32', 'i32'], (width, offset) => ((1n << amount(width)) - 1n) << amount(offset)),
    s_bfe_u32: testing(operation('i32', ['i32', 'i32'], (a, field) => unsignedField(a, field, fieldWidth(field)))),
    s_bfe_i32: testing(operation('i32', ['i32', 'i32'], (a, field) => signedField(a, field, fieldWidth(field)))),
    s_bfe_u64: testing(
      operation('u64', ['u64', 'i32'], (a, field) => BigInt.asUintN(fieldWidth(field), a >> amount(field))),
    ),
    s_bfe_i64: testing(
      operation('i64', ['i64', 'i32'], (a, field) => BigInt.asIntN(fieldWidth(field), a >> amount(field))),
    ),
    s_sext_i32_i8: operation('i32', ['i32'], (a) => signedField(a, 0, 8)),
    s_sext_i32_i16: operation('i32', ['i32'], (a) => signedField(a, 0, 16)),
    s_bitset0_b32: operation('i32', ['i32', 'i32'], (bit, old) => old & ~(1 << bit), ACCUMULATES),
    s_bitset1_b32: operation('i32', ['i32', 'i32'], (bit, old) => old | (1 << bit), ACCUMULATES),
    s_bitset0_b64: operation('u64', ['i32', 'u64'], (bit, old) => old & ~(1n << amount(bit)), ACCUMULATES),
    s_bitset1_b64: operation('u64', ['i32', 'u64'], (bit, old) => old | (1n << amount(bit)), ACCUMULATES),
    s_pack_ll_b32_b16: operation('i32', ['i32', 'i32'], packHalves),
    s_pack_lh_b32_b16: operation('i32', ['i32', 'i32'], (a, b) => packHalves(a, b >>> 16)),
    s_pack_hl_b32_b16: operation('i32', ['i32', 'i32'], (a, b) => packHalves(a >>> 16, b)),
    s_pack_hh_b32_b16: operation('i32', ['i32', 'i32'], (a, b) => packHalves(a >>> 16, b >>> 16)),

    s_brev_b32: operation('i32', ['i32'], reverseWord),
    s_brev_b64: operation('u64', ['u64'], (a) => reverseBits(64, a)),
    s_bcnt0_i32_b32: testing(operation('i32', ['i32'], (a) => countBits(~a))),
    s_bcnt1_i32_b32: testing(operation('i32', ['i32'], countBits)),
    s_bcnt0_i32_b64: testing(operation('i32', ['u64'], (a) => 64 - countOnes(a))),
    s_bcnt1_i32_b64: testing(operation('i32', ['u64'], countOnes)),
    s_ff0_i32_b32: operation('i32', ['i32'], (a) => lowestBit(~a)),
    s_ff1_i32_b32: operation('i32', ['i32'], lowestBit),
    s_ff0_i32_b64: operation('i32', ['i64'], (a) => (a === -1n ? -1 : countTrailingZeros(64, BigInt.asUintN(64, ~a)))),
    s_ff1_i32_b64: operation('i32', ['u64'], (a) => (a === 0n ? -1 : countTrailingZeros(64, a))),
    s_flbit_i32_b32: operation('i32', ['i32'], leadingZeros),
    s_flbit_i32_b64: operation('i32', ['u64'], wideLeadingZeros),
    s_flbit_i32: operation('i32', ['i32'], leadingSignBits),
    s_flbit_i32_i64: operation('i32', ['i64'], (a) => wideLeadingZeros(a < 0n ? ~a : a)),
  };
}
