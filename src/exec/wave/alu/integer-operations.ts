/** The vector ALU's integer and bit operations, under the names of gfx9. */
import {
  clampTo,
  countBits,
  fieldMask,
  leadingSignBits,
  leadingZeros,
  lowMask,
  lowestBit,
  multiplyHigh,
  packHalves,
  reverseWord,
  signedField,
  unsignedField,
} from './bits.ts';
import { operation, reversed, withOverflow, type Operation, type OperationTable } from './operation.ts';

type Field = (word: number, offset: number, width: number) => number;

function words1(compute: (a: number) => number): Operation {
  return operation('i32', ['i32'], compute);
}

function words2(compute: (a: number, b: number) => number): Operation {
  return operation('i32', ['i32', 'i32'], compute);
}

function words3(compute: (a: number, b: number, c: number) => number): Operation {
  return operation('i32', ['i32', 'i32', 'i32'], compute);
}

function arithmetic(type: 'i16' | 'u16' | 'i32' | 'u32'): OperationTable {
  const subtract = operation(type, [type, type], (a, b) => a - b);
  const ternary = (compute: (a: number, b: number, c: number) => number): Operation =>
    operation(type, [type, type, type], compute);
  return {
    [`v_add_${type}`]: operation(type, [type, type], (a, b) => a + b),
    [`v_sub_${type}`]: subtract,
    [`v_subrev_${type}`]: reversed(subtract),
    [`v_min_${type}`]: operation(type, [type, type], (a, b) => Math.min(a, b)),
    [`v_max_${type}`]: operation(type, [type, type], (a, b) => Math.max(a, b)),
    [`v_min3_${type}`]: ternary((a, b, c) => Math.min(a, b, c)),
    [`v_max3_${type}`]: ternary((a, b, c) => Math.max(a, b, c)),
    [`v_med3_${type}`]: ternary((a, b, c) => clampTo(c, Math.min(a, b), Math.max(a, b))),
    [`v_minmax_${type}`]: ternary((a, b, c) => Math.max(Math.min(a, b), c)),
    [`v_maxmin_${type}`]: ternary((a, b, c) => Math.min(Math.max(a, b), c)),
  };
}

function carrying(): OperationTable {
  const subtract = withOverflow(operation('u32', ['u32', 'u32'], (a, b) => a - b));
  const borrow = withOverflow(operation('u32', ['u32', 'u32', 'bit'], (a, b, c) => a - b - c));
  return {
    v_add_co_u32: withOverflow(operation('u32', ['u32', 'u32'], (a, b) => a + b)),
    v_addc_co_u32: withOverflow(operation('u32', ['u32', 'u32', 'bit'], (a, b, c) => a + b + c)),
    v_sub_co_u32: subtract,
    v_subrev_co_u32: reversed(subtract),
    v_subb_co_u32: borrow,
    v_subbrev_co_u32: reversed(borrow),
  };
}

function multiplies(): OperationTable {
  const signed24 = (a: number, b: number): number => signedField(a, 0, 24) * signedField(b, 0, 24);
  const unsigned24 = (a: number, b: number): number => (a & 0xffffff) * (b & 0xffffff);
  return {
    v_mul_lo_u16: operation('u16', ['u16', 'u16'], (a, b) => a * b),
    v_mul_lo_u32: words2(Math.imul),
    v_mul_lo_i32: words2(Math.imul),
    v_mul_hi_u32: operation('u32', ['u32', 'u32'], multiplyHigh),
    v_mul_hi_i32: words2(multiplyHigh),
    v_mul_i32_i24: words2(signed24),
    v_mul_u32_u24: operation('u32', ['i32', 'i32'], unsigned24),
    v_mul_hi_i32_i24: words2((a, b) => Math.floor(signed24(a, b) / 2 ** 32)),
    v_mul_hi_u32_u24: words2((a, b) => Math.floor(unsigned24(a, b) / 2 ** 32)),
    v_mad_i32_i24: words3((a, b, c) => signed24(a, b) + c),
    v_mad_u32_u24: operation('u32', ['i32', 'i32', 'u32'], (a, b, c) => unsigned24(a, b) + c),
    v_mad_i16: operation('i16', ['i16', 'i16', 'i16'], (a, b, c) => a * b + c),
    v_mad_u16: operation('u16', ['u16', 'u16', 'u16'], (a, b, c) => a * b + c),
    v_mad_i32_i16: operation('i32', ['i16', 'i16', 'i32'], (a, b, c) => a * b + c),
    v_mad_u32_u16: operation('u32', ['u16', 'u16', 'u32'], (a, b, c) => a * b + c),
    v_mad_u64_u32: withOverflow(operation('u64', ['u32', 'u32', 'u64'], (a, b, c) => BigInt(a) * BigInt(b) + c)),
    v_mad_i64_i32: {
      ...operation('i64', ['i32', 'i32', 'i64'], (a, b, c) => BigInt(a) * BigInt(b) + c),
      // The flag is bit 64 of the sum, which is its sign.
      flag: (_a, _b, _c, sum) => sum < 0,
    },
  };
}

function shifts(): OperationTable {
  const forward: OperationTable = {
    v_lshl_b16: operation('u16', ['u16', 'u16'], (a, b) => a << (b & 15)),
    v_lshr_b16: operation('u16', ['u16', 'u16'], (a, b) => a >> (b & 15)),
    v_ashr_i16: operation('i16', ['i16', 'u16'], (a, b) => a >> (b & 15)),
    v_lshl_b32: words2((a, b) => a << b),
    v_lshr_b32: words2((a, b) => a >>> b),
    v_ashr_i32: words2((a, b) => a >> b),
    v_lshl_b64: operation('u64', ['u64', 'i32'], (a, b) => a << BigInt(b & 63)),
    v_lshr_b64: operation('u64', ['u64', 'i32'], (a, b) => a >> BigInt(b & 63)),
    v_ashr_i64: operation('i64', ['i64', 'i32'], (a, b) => a >> BigInt(b & 63)),
  };
  const backward = Object.entries(forward).map(([name, shift]) => [name.replace(/_\w\d+$/, 'rev$&'), reversed(shift)]);
  return { ...forward, ...Object.fromEntries(backward) };
}

/** The low word of `high:low` shifted right. */
function alignBits(high: number, low: number, amount: number): number {
  return (amount & 31) === 0 ? low : (low >>> amount) | (high << (32 - (amount & 31)));
}

/** Each byte of the selectors picks a byte of `high:low`, the sign of one of its halves, or a constant. */
function permuteBytes(high: number, low: number, selectors: number): number {
  const byteAt = (index: number): number => unsignedField(index < 4 ? low : high, 8 * (index & 3), 8);
  let result = 0;
  for (let offset = 0; offset < 32; offset += 8) {
    const selector = unsignedField(selectors, offset, 8);
    let byte = selector === 12 ? 0 : 0xff;
    if (selector < 8) byte = byteAt(selector);
    else if (selector < 12) byte = byteAt(2 * (selector - 8) + 1) & 0x80 ? 0xff : 0;
    result |= byte << offset;
  }
  return result;
}

function bitOperations(): OperationTable {
  return {
    v_mov_b16: operation('u16', ['u16'], (a) => a),
    v_not_b16: operation('u16', ['u16'], (a) => ~a),
    v_and_b16: operation('u16', ['u16', 'u16'], (a, b) => a & b),
    v_or_b16: operation('u16', ['u16', 'u16'], (a, b) => a | b),
    v_xor_b16: operation('u16', ['u16', 'u16'], (a, b) => a ^ b),
    v_cndmask_b16: operation('u16', ['u16', 'u16', 'bit'], (a, b, condition) => (condition ? b : a)),
    v_cndmask_b32: operation('i32', ['i32', 'i32', 'bit'], (a, b, condition) => (condition ? b : a)),
    v_mov_b32: words1((a) => a),
    v_mov_b64: operation('u64', ['u64'], (a) => a),
    v_lshl_add_u64: operation('u64', ['u64', 'i32', 'u64'], (a, b, c) => (a << BigInt(b & 7)) + c),
    v_not_b32: words1((a) => ~a),
    v_and_b32: words2((a, b) => a & b),
    v_or_b32: words2((a, b) => a | b),
    v_xor_b32: words2((a, b) => a ^ b),
    v_xnor_b32: words2((a, b) => ~(a ^ b)),
    v_or3_b32: words3((a, b, c) => a | b | c),
    v_xor3_b32: words3((a, b, c) => a ^ b ^ c),
    v_and_or_b32: words3((a, b, c) => (a & b) | c),
    v_lshl_or_b32: words3((a, b, c) => (a << b) | c),
    v_add3_u32: words3((a, b, c) => a + b + c),
    v_xad_u32: words3((a, b, c) => (a ^ b) + c),
    v_lshl_add_u32: words3((a, b, c) => (a << b) + c),
    v_add_lshl_u32: words3((a, b, c) => (a + b) << c),
    v_bfe_u32: words3((a, offset, width) => unsignedField(a, offset, width & 31)),
    v_bfe_i32: words3((a, offset, width) => signedField(a, offset, width & 31)),
    v_bfi_b32: words3((mask, a, b) => (mask & a) | (~mask & b)),
    v_bfm_b32: words2(fieldMask),
    v_bfrev_b32: words1(reverseWord),
    v_alignbit_b32: words3(alignBits),
    v_alignbyte_b32: words3((high, low, bytes) => alignBits(high, low, 8 * (bytes & 3))),
    v_perm_b32: words3(permuteBytes),
    v_bcnt_u32_b32: words2((a, b) => countBits(a) + b),
    v_ffbh_u32: words1(leadingZeros),
    v_ffbh_i32: words1(leadingSignBits),
    v_ffbl_b32: words1(lowestBit),
    v_mbcnt_lo_u32_b32: operation(
      'i32',
      ['i32', 'i32', 'lane'],
      (mask, b, lane) => countBits(mask & lowMask(lane)) + b,
    ),
    v_mbcnt_hi_u32_b32: operation('i32', ['i32', 'i32', 'lane'], (mask, b, lane) =>
      lane < 32 ? b : countBits(mask & lowMask(lane - 32)) + b,
    ),
  };
}

/** Sums a function of the corresponding fields of two words. */
function sumFields(
  a: number,
  b: number,
  width: number,
  term: (x: number, y: number, offset: number) => number,
): number {
  let sum = 0;
  for (let offset = 0; offset < 32; offset += width) {
    sum += term(unsignedField(a, offset, width), unsignedField(b, offset, width), offset);
  }
  return sum;
}

export function dotProduct(type: 'i32' | 'u32', width: number, fieldOfA: Field, fieldOfB: Field = fieldOfA): Operation {
  const product = (x: number, y: number): number => fieldOfA(x, 0, width) * fieldOfB(y, 0, width);
  return operation(type, ['i32', 'i32', type], (a, b, c) => sumFields(a, b, width, product) + c);
}

/** Any function of three bits, by its truth table. The first source is the highest bit of the index. */
export function tableLogic(type: 'u16' | 'u32', table: number): Operation {
  return operation(type, [type, type, type], (a, b, c) => {
    let result = 0;
    for (let row = 0; row < 8; row++)
      if ((table >> row) & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
  });
}

function packedOperations(): OperationTable {
  const distance = (x: number, y: number): number => Math.abs(x - y);
  const accumulating = (sum: (a: number, b: number) => number): Operation =>
    operation('u32', ['u32', 'u32', 'u32'], (a, b, c) => sum(a, b) + c);
  const toByte = (word: number, offset: number): number => clampTo(signedField(word, offset, 16), 0, 0xff);
  const toShort = (word: number): number => clampTo(word, -0x8000, 0x7fff);
  return {
    v_sad_u8: accumulating((a, b) => sumFields(a, b, 8, distance)),
    v_sad_hi_u8: accumulating((a, b) => sumFields(a, b, 8, distance) * 0x10000),
    v_sad_u16: accumulating((a, b) => sumFields(a, b, 16, distance)),
    v_sad_u32: accumulating(distance),
    v_msad_u8: accumulating((a, b) => sumFields(a, b, 8, (x, y) => (y === 0 ? 0 : distance(x, y)))),
    v_lerp_u8: words3((a, b, c) => sumFields(a, b, 8, (x, y, at) => ((x + y + ((c >> at) & 1)) >> 1) << at)),
    v_dot2_i32_i16: dotProduct('i32', 16, signedField),
    v_dot2_u32_u16: dotProduct('u32', 16, unsignedField),
    v_dot2c_i32_i16: { ...dotProduct('i32', 16, signedField), accumulates: true },
    v_dot8c_i32_i4: { ...dotProduct('i32', 4, signedField), accumulates: true },
    v_dot4_i32_i8: dotProduct('i32', 8, signedField),
    v_dot4c_i32_i8: { ...dotProduct('i32', 8, signedField), accumulates: true },
    v_dot4_u32_u8: dotProduct('u32', 8, unsignedField),
    v_dot8_i32_i4: dotProduct('i32', 4, signedField),
    v_dot8_u32_u4: dotProduct('u32', 4, unsignedField),
    v_pack_b32_f16: operation('i32', ['u16', 'u16'], packHalves),
    v_cvt_i32_i16: operation('i32', ['i16'], (a) => a),
    v_cvt_u32_u16: operation('u32', ['u16'], (a) => a),
    v_cvt_pk_u16_u32: operation('i32', ['u32', 'u32'], (a, b) => packHalves(Math.min(a, 0xffff), Math.min(b, 0xffff))),
    v_cvt_pk_i16_i32: words2((a, b) => packHalves(toShort(a), toShort(b))),
    v_sat_pk_u8_i16: operation('u16', ['i32'], (a) => toByte(a, 0) | (toByte(a, 16) << 8)),
  };
}

export function integerOperations(): OperationTable {
  return {
    ...arithmetic('i16'),
    ...arithmetic('u16'),
    ...arithmetic('i32'),
    ...arithmetic('u32'),
    ...carrying(),
    ...multiplies(),
    ...shifts(),
    ...bitOperations(),
    ...packedOperations(),
  };
}
