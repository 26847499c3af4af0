import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { float32ToNumber, floatToNumber, numberToFloat, numberToFloat32 } from '../../compiler/support/float.ts';
import { computeLanes, runSnippet } from '../../testing/amdgpu/emulate.ts';
import { multiplyHigh } from './alu/bits.ts';

describe('scalar instructions', () => {
  it.each([
    ['s_min_u32 s4, 7, 9', 7],
    ['s_max_i32 s4, -7, -9', -7],
    ['s_add_u32 s5, -1, 1 / s_addc_u32 s4, 2, 3', 6],
    ['s_add_i32 s5, -1, 1 / s_cselect_b32 s4, 1, 0', 0],
    ['s_add_i32 s5, 0x7fffffff, 1 / s_cselect_b32 s4, 1, 0', 1],
    ['s_movk_i32 s4, 0xff00 / s_addk_i32 s4, 0x10', -240],
    ['s_bfe_i32 s4, 0xf00, 0x40008', -1],
    ['s_lshl_b64 s[6:7], 3, 31 / s_mov_b32 s4, s7', 1],
    ['s_mov_b64 s[6:7], 0x80000000 / s_mov_b32 s4, s7', 0],
    ['s_flbit_i32_b64 s4, 1', 63],
    ['s_ff1_i32_b32 s4, 0', -1],
    ['s_and_saveexec_b64 s[4:5], -1', 1],
    ['s_mov_b32 s9, 42 / s_mov_b32 m0, 1 / s_nop 0 / s_movrels_b32 s4, s8', 42],
  ])('%s', (code, expected) => {
    expect(computeLanes(`${code} / v_mov_b32 v1, s4`, { words: [0] })).toEqual([expected >>> 0]);
  });
});

describe('vector instructions', () => {
  it.each([
    ['gfx900', 'v_subrev_u32 v1, 3, v1', 10, 7],
    ['gfx900', 'v_sub_u32_e64 v1, v1, 11 clamp', 10, 0],
    ['gfx900', 'v_add_i32 v1, v1, v1 clamp', 0x7fff0000, 0x7fffffff],
    ['gfx600', 'v_add_i32 v1, vcc, -1, v1 / v_addc_u32 v1, vcc, 0, v1, vcc', 10, 10],
    ['gfx900', 'v_med3_i32 v1, v1, -2, 5', 0xfffffff0, 0xfffffffe],
    ['gfx900', 'v_perm_b32 v1, v1, v1, 0x0c0d0900', 0x80000012, 0x00ffff12],
    ['gfx900', 'v_bfe_i32 v1, v1, 28, 8', 0x80000000, 0xfffffff8],
    ['gfx900', 'v_mad_u64_u32 v[0:1], s[4:5], v1, v1, 0', 0xffffffff, 0xfffffffe],
    ['gfx900', 'v_add_u16 v1, 1, v1', 0x1234ffff, 0],
    ['gfx1030', 'v_add_nc_u16 v1, 1, v1', 0x1234ffff, 0x12340000],
    ['gfx1100', 'v_add_nc_u16 v1.h, v1.l, 1', 0x12340005, 0x00060005],
    ['gfx900', 'v_mad_u16 v1, v1, 2, 1 op_sel:[1,0,0,1]', 0x00030005, 0x00070005],
    [
      'gfx900',
      'v_mov_b32_sdwa v1, sext(v1) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1',
      0x8001,
      0xff808001,
    ],
    ['gfx900', 'v_pk_sub_i16 v1, v1, v1 op_sel:[0,1] op_sel_hi:[1,0]', 0x00030005, 0xfffe0002],
    ['gfx900', 'v_pk_mul_f16 v1, v1, 2.0 op_sel_hi:[1,0] neg_hi:[1,0]', 0x3c003c00, 0xc0004000],
    ['gfx1030', 'v_fma_mix_f32 v1, v1, 2.0, v1 op_sel:[1,0,0] op_sel_hi:[1,0,1]', 0x40003c00, 0x40a00000],
    ['gfx1100', 'v_mov_b32 v2, 5 / v_dual_mov_b32 v2, v1 :: v_dual_add_nc_u32 v1, v2, v1', 10, 15],
    ['gfx1100', 'v_dot4_i32_iu8 v1, v1, v1, 0 neg_lo:[1,0,0]', 0xff, -255],
    ['gfx900', 'v_cvt_i32_f32 v1, v1', 0xff800000, 0x80000000],
    ['gfx900', 'v_cvt_u32_f32 v1, v1', 0x7fc00000, 0],
    ['gfx900', 'v_add_f32_e64 v1, -|v1|, 0.5 clamp', 0x3f800000, 0],
    ['gfx900', 'v_max_f32 v1, 1.0, v1', 0x7fc00000, 0x3f800000],
    ['gfx900', 'v_max_f32 v1, 1.0, v1', 0x7f800001, 0x7fc00000],
    ['gfx900', 'v_cmp_class_f32 vcc, v1, 1 / v_cndmask_b32 v1, 0, v1, vcc', 0x7f800001, 0x7f800001],
    ['gfx900', 'v_add_f64 v[0:1], 0x40590000, 0', 0, 0x40590000],
    ['gfx900', 'v_mul_f32 v1, 1.0, v1', 1, 0],
    ['gfx1030', 's_denorm_mode 15 / v_mul_f32 v1, 1.0, v1', 1, 1],
    ['gfx600', 'v_mov_b32 v5, 9 / s_mov_b32 m0, 3 / v_movrels_b32 v1, v2', 0, 9],
    ['gfx900', 's_set_gpr_idx_on 1, gpr_idx(DST) / v_mov_b32 v0, 9 / s_set_gpr_idx_off', 0, 9],
  ])('%s: %s of %i', (cpu, code, input, expected) => {
    expect(computeLanes(code, { cpu, words: [input] })).toEqual([expected >>> 0]);
  });

  it('finds the high word of any product', () => {
    const word = fc.integer({ min: 0, max: 2 ** 32 - 1 });
    const holds = (a: number, b: number) => multiplyHigh(a, b) === Number((BigInt(a) * BigInt(b)) >> 32n);
    fc.assert(
      fc.property(word, word, (a, b) => holds(a, b) && holds(a | 0, b | 0)),
      { seed: 1 },
    );
  });
});

describe('instructions across lanes', () => {
  it.each([
    ['gfx900', 'v_mbcnt_lo_u32_b32 v1, 5, 0', [0, 1, 1, 2]],
    ['gfx900', 'v_readlane_b32 s4, v1, 2 / v_writelane_b32 v1, s4, 0', [12, 11, 12, 13]],
    ['gfx900', 'v_mov_b32_dpp v1, v1 row_shr:1 row_mask:0xf bank_mask:0xf', [10, 10, 11, 12]],
    ['gfx900', 'v_add_u32_dpp v1, v1, v1 row_shl:2 row_mask:0xf bank_mask:0xf bound_ctrl:1', [22, 24, 12, 13]],
    ['gfx1030', 'v_mov_b32_dpp v1, v1 quad_perm:[3,2,1,0] row_mask:0xf bank_mask:0xf', [13, 12, 11, 10]],
    ['gfx1030', 'v_permlane16_b32 v1, v1, 0x1032, 0', [12, 13, 10, 11]],
    ['gfx900', 'ds_bpermute_b32 v1, v15, v1 offset:4 / s_waitcnt lgkmcnt(0)', [11, 12, 13, 0]],
    ['gfx900', 'ds_permute_b32 v1, v15, v1 offset:4 / s_waitcnt lgkmcnt(0)', [0, 10, 11, 12]],
    ['gfx600', 'ds_swizzle_b32 v1, v1 offset:swizzle(BITMASK_PERM,"000pi") / s_waitcnt lgkmcnt(0)', [11, 10, 13, 12]],
    ['gfx1030', 'v_cmpx_lt_u32 1, v0 / v_mov_b32 v1, 0 / s_mov_b32 exec_lo, 15', [10, 11, 0, 0]],
  ])('%s: %s', (cpu, code, expected) => {
    expect(computeLanes(code, { cpu, words: [10, 11, 12, 13] })).toEqual(expected);
  });

  it('reaches the upper half of a wave64', () => {
    const code = 'v_cmp_lt_u32 vcc, 39, v0 / v_mbcnt_lo_u32_b32 v1, vcc_lo, 0 / v_mbcnt_hi_u32_b32 v1, vcc_hi, v1';
    const result = computeLanes(code, { cpu: 'gfx1030', lanes: 64, descriptor: { wavefront_size32: 0 } });
    expect(result).toEqual(Array.from({ length: 64 }, (_, lane) => Math.max(0, lane - 40)));
  });
});

describe('the division sequence', () => {
  /** Each lane divides the first of its two values by the second. */
  function divide(type: string, words: number[]) {
    const size = type === 'f32' ? 1 : 2;
    const [a, b, d, n, r, e, q] = [2, 4, 6, 8, 10, 12, 14].map((at) => (size === 1 ? `v${at}` : `v[${at}:${at + 1}]`));
    const suffix = size === 1 ? 'dword' : 'dwordx2';
    const code = `s_load_dwordx2 s[4:5], s[0:1], 0
      v_mul_u32_u24 v0, ${8 * size}, v0
      s_waitcnt lgkmcnt(0)
      global_load_${suffix} ${a}, v0, s[4:5]
      global_load_${suffix} ${b}, v0, s[4:5] offset:${4 * size}
      s_waitcnt vmcnt(0)
      v_div_scale_${type} ${d}, s[6:7], ${b}, ${b}, ${a}
      v_div_scale_${type} ${n}, vcc, ${a}, ${b}, ${a}
      v_rcp_${type} ${r}, ${d}
      v_fma_${type} ${e}, -${d}, ${r}, 1.0
      v_fma_${type} ${r}, ${e}, ${r}, ${r}
      v_mul_${type} ${q}, ${n}, ${r}
      v_fma_${type} ${e}, -${d}, ${q}, ${n}
      v_fma_${type} ${q}, ${e}, ${r}, ${q}
      v_fma_${type} ${e}, -${d}, ${q}, ${n}
      v_div_fmas_${type} ${q}, ${e}, ${r}, ${q}
      v_div_fixup_${type} ${q}, ${q}, ${b}, ${a}
      global_store_${suffix} v0, ${q}, s[4:5]`;
    return runSnippet(code, { words, lanes: words.length / (2 * size), descriptor: { float_denorm_mode_32: 3 } });
  }

  const anyWord = fc.noBias(fc.integer({ min: 0, max: 2 ** 32 - 1 }));
  const tiny = anyWord.map((word) => word >>> 9);
  const nearOne = anyWord.map((word) => 0x40000000 + (word >>> 9));
  const word = fc.oneof(anyWord, anyWord, tiny, nearOne, fc.constantFrom(0, 1, 0x7f800000, 0x7ff00000, 0x7f7fffff));
  const sample = (count: number) => fc.sample(word, { seed: 1, numRuns: count });

  it('rounds floats correctly, denormals included', () => {
    const words = sample(2048);
    const expected = words.map((bits, at) =>
      at % 2 ? bits : numberToFloat32(float32ToNumber(bits) / float32ToNumber(words[at + 1])),
    );
    expect(divide('f32', words)).toEqual(expected);
  });

  it('rounds doubles correctly, denormals included', () => {
    const words = sample(4096);
    const pairs = new BigUint64Array(Uint32Array.from(words).buffer);
    const expected = pairs.map((bits, at) =>
      at % 2 ? bits : numberToFloat('double', floatToNumber('double', bits) / floatToNumber('double', pairs[at + 1])),
    );
    expect(divide('f64', words)).toEqual([...new Uint32Array(expected.buffer)]);
  });
});
