/** The vector ALU. Every instruction here acts on the active lanes only, unless it says otherwise. */
import { commutative, family, type Opcode, type Row, type Traits } from './opcode.ts';

type FloatType = 'f16' | 'f32' | 'f64';

const GFX9: Traits = { needs: 'gcn5' };
const CDNA2: Traits = { needs: 'cdna2' };
const DEEP_LEARNING: Traits = { needs: 'deepLearning' };
const DOT: Traits = { ...DEEP_LEARNING, isDot: true };
const SIGNED_DOT: Traits = { needs: 'signedDots', isDot: true };
const TRANSCENDENTAL: Traits = { transcendental: true };
const LONG_SINCE_GFX10: Traits = { needs: 'gcn5', shortWith: ['gcnOnly'] };

/** One row for each float type. `#` stands for the type, and `v#` for a result of that type. */
function floats(types: FloatType[], name: string, signature: string, description: string, traits: Traits = {}): Row[] {
  return types.map((type) => [
    name.replace('#', type),
    signature.replace('v#', type === 'f64' ? 'v2' : 'v1').replaceAll('#', type),
    description,
    type === 'f16' ? { ...GFX9, ...traits } : traits,
  ]);
}

/** An operation and its twin that takes the sources in the other order. */
function withReversed(
  name: string,
  reversed: string,
  signature: string,
  description: string,
  traits: Traits = {},
): Row[] {
  const respell = ([extension, mnemonic]: [string, string]): string[] => [extension, mnemonic.replace('sub', 'subrev')];
  const respellings = Object.fromEntries(Object.entries(traits.respellings ?? {}).map(respell));
  return [
    [name, signature, description, { ...traits, swapped: reversed }],
    [reversed, signature, `${description}, with the sources swapped`, { ...traits, respellings, swapped: name }],
  ];
}

/** RDNA 4 adds minima and maxima in which a NaN wins, and marks the old ones with `_num`. */
function numberSpelling(stem: string, type: string): Traits {
  return type.startsWith('f') ? { respellings: { rdna4: `${stem}_num_${type}` } } : {};
}

/** A minimum and a maximum. `#` stands for either word. */
function extremes(type: string, signature: string, description: string, traits: Traits = {}): Row[] {
  return (['min', 'max'] as const).map((which) => [
    `v_${which}_${type}`,
    signature,
    description.replace('#', `${which}imum`),
    { ...traits, ...numberSpelling(`v_${which}`, type), extreme: { which, type } },
  ]);
}

const SHIFTS = [
  { kind: 'lshl', letter: 'b', symbol: '<<', filling: '' },
  { kind: 'lshr', letter: 'b', symbol: '>>', filling: ', filling with zeros' },
  { kind: 'ashr', letter: 'i', symbol: '>>', filling: ', filling with the sign' },
] as const;

/** The three shifts of one width. Those with `rev` in their names take the amount first. */
function shifts(bits: 16 | 32 | 64, order: '' | 'rev', traits: Traits = {}): Row[] {
  const sources = [`b${bits}`, bits === 16 ? 'b16' : 'b32'];
  return SHIFTS.map(({ kind, letter, symbol, filling }) => [
    `v_${kind}${order}_${letter}${bits}`,
    `v${bits === 64 ? 2 : 1} = ${(order ? sources.toReversed() : sources).join(' ')}`,
    `${order ? `b ${symbol} a` : `a ${symbol} b`}${bits === 16 ? ', in 16 bits' : ''}${filling}`,
    {
      ...traits,
      shift: { kind, bits, amount: order ? 0 : 1 },
      swapped: bits === 32 ? `v_${kind}${order ? '' : 'rev'}_${letter}32` : undefined,
    },
  ]);
}

const FLOAT_EXTREME = 'Float #; a quiet NaN loses';
const INDEXED: Traits = { needs: 'rdna', readsM0: true, isIndexed: true };
const FACTORS_OF_24_BITS: Traits = { sourceBits: [24, 24] };

const ALL_FLOATS: FloatType[] = ['f16', 'f32', 'f64'];
const NARROW_FLOATS: FloatType[] = ['f16', 'f32'];

export const ROUNDINGS: [string, string][] = [
  ['trunc', 'Round toward zero'],
  ['ceil', 'Round up'],
  ['floor', 'Round down'],
  ['rndne', 'Round to the nearest integer, ties to even'],
];

const UNARY: Row[] = [
  ['v_nop', '', 'Do nothing', { hasSideEffects: true, shortOnly: true }],
  ['v_mov_b32', 'v1 = b32', 'Copy'],
  ['v_movrels_b32', 'v1 = v*', 'Copy from the register that is M0 further on', INDEXED],
  ['v_movreld_b32', 'v* = b32 v*', 'Copy to the register that is M0 further on', { ...INDEXED, tied: 1 }],
  ['v_mov_b64', 'v2 = b64', 'Copy a pair', { needs: 'cdna3' }],
  ['v_accvgpr_mov_b32', 'a1 = a1', 'Copy an AGPR', { ...CDNA2, shortOnly: true }],
  ['v_readfirstlane_b32', 's1 = v1', 'Read the first active lane', { crossLane: true, shortOnly: true }],
  ['v_not_b32', 'v1 = b32', 'Invert every bit'],
  ['v_bfrev_b32', 'v1 = b32', 'Reverse the bits'],
  ['v_ffbh_u32', 'v1 = b32', 'Count leading zeros; -1 for zero', { respellings: { rdna3: 'v_clz_i32_u32' } }],
  ['v_ffbl_b32', 'v1 = b32', 'Count trailing zeros; -1 for zero', { respellings: { rdna3: 'v_ctz_i32_b32' } }],
  ['v_ffbh_i32', 'v1 = b32', 'Count leading sign bits; -1 if all are equal', { respellings: { rdna3: 'v_cls_i32' } }],
  ['v_cvt_f32_i32', 'v1 = b32', 'Convert i32 to f32'],
  ['v_cvt_off_f32_i4', 'v1 = b32', 'Convert a signed 4-bit offset, in sixteenths, to f32'],
  ['v_cvt_f32_u32', 'v1 = b32', 'Convert u32 to f32'],
  ['v_cvt_i32_f32', 'v1 = f32', 'Convert f32 to i32, truncating and saturating'],
  ['v_cvt_u32_f32', 'v1 = f32', 'Convert f32 to u32, truncating and saturating'],
  ['v_cvt_f64_i32', 'v2 = b32', 'Convert i32 to f64'],
  ['v_cvt_f64_u32', 'v2 = b32', 'Convert u32 to f64'],
  ['v_cvt_i32_f64', 'v1 = f64', 'Convert f64 to i32, truncating and saturating'],
  ['v_cvt_u32_f64', 'v1 = f64', 'Convert f64 to u32, truncating and saturating'],
  ['v_cvt_f32_f64', 'v1 = f64', 'Round f64 to f32'],
  ['v_cvt_f64_f32', 'v2 = f32', 'Widen f32 to f64'],
  ['v_cvt_f16_f32', 'v1 = f32', 'Round f32 to f16', { narrows: true }],
  ['v_cvt_f32_f16', 'v1 = f16', 'Widen f16 to f32'],
  ['v_cvt_f16_i16', 'v1 = b16', 'Convert i16 to f16', GFX9],
  ['v_cvt_f16_u16', 'v1 = b16', 'Convert u16 to f16', GFX9],
  ['v_cvt_i16_f16', 'v1 = f16', 'Convert f16 to i16', GFX9],
  ['v_cvt_u16_f16', 'v1 = f16', 'Convert f16 to u16', GFX9],
  ...[0, 1, 2, 3].map((byte): Row => [`v_cvt_f32_ubyte${byte}`, 'v1 = b32', `Convert byte ${byte} to f32`]),
  ...ROUNDINGS.flatMap(([name, description]) => [
    ...floats(NARROW_FLOATS, `v_${name}_#`, 'v# = #', description),
    ...floats(['f64'], `v_${name}_#`, 'v# = #', description, GFX9),
  ]),
  ...floats(ALL_FLOATS, 'v_fract_#', 'v# = #', 'x - floor(x)'),
  ...floats(ALL_FLOATS, 'v_frexp_mant_#', 'v# = #', 'The significand, scaled into [0.5, 1)'),
  ...floats(['f32', 'f64'], 'v_frexp_exp_i32_#', 'v1 = #', 'The exponent that goes with v_frexp_mant'),
  ['v_frexp_exp_i16_f16', 'v1 = f16', 'The exponent that goes with v_frexp_mant', GFX9],
  ...floats(ALL_FLOATS, 'v_rcp_#', 'v# = #', 'Approximate 1/x', TRANSCENDENTAL),
  ...floats(ALL_FLOATS, 'v_rsq_#', 'v# = #', 'Approximate 1/sqrt(x)', TRANSCENDENTAL),
  ...floats(ALL_FLOATS, 'v_sqrt_#', 'v# = #', 'Approximate square root', TRANSCENDENTAL),
  ...floats(NARROW_FLOATS, 'v_exp_#', 'v# = #', 'Approximate 2 to the power x', TRANSCENDENTAL),
  ...floats(NARROW_FLOATS, 'v_log_#', 'v# = #', 'Approximate base-2 logarithm', TRANSCENDENTAL),
  ...floats(NARROW_FLOATS, 'v_sin_#', 'v# = #', 'Approximate sine of x turns', TRANSCENDENTAL),
  ...floats(NARROW_FLOATS, 'v_cos_#', 'v# = #', 'Approximate cosine of x turns', TRANSCENDENTAL),
  ['v_rcp_iflag_f32', 'v1 = f32', 'Approximate 1/x, for integer division', TRANSCENDENTAL],
];

const CARRY_OUT = 'v1 mask = b32 b32';
const CARRY_IN_OUT = 'v1 mask = b32 b32 mask';

const BINARY: Row[] = [
  ['v_cndmask_b32', 'v1 = f32 f32 mask', 'In each lane, mask ? b : a'],
  ...commutative([
    ['v_add_u32', 'v1 = b32 b32', 'Add', { needs: 'gcn5', respellings: { rdna: 'v_add_nc_u32' } }],
    [
      'v_add_co_u32',
      CARRY_OUT,
      'Add, with a carry out',
      { shortWith: ['gcnOnly'], respellings: { gcn1Only: 'v_add_i32' } },
    ],
    [
      'v_addc_co_u32',
      CARRY_IN_OUT,
      'Add, with a carry in and out',
      { respellings: { gcn1Only: 'v_addc_u32', rdna: 'v_add_co_ci_u32' } },
    ],
    ['v_mul_u32_u24', 'v1 = b32 b32', 'Multiply unsigned 24-bit values', FACTORS_OF_24_BITS],
    ['v_mul_i32_i24', 'v1 = b32 b32', 'Multiply signed 24-bit values', FACTORS_OF_24_BITS],
    ['v_mul_hi_u32_u24', 'v1 = b32 b32', 'High half of a product of unsigned 24-bit values', FACTORS_OF_24_BITS],
    ['v_mul_hi_i32_i24', 'v1 = b32 b32', 'High half of a product of signed 24-bit values', FACTORS_OF_24_BITS],
    ...extremes('i32', 'v1 = b32 b32', 'Signed #'),
    ...extremes('u32', 'v1 = b32 b32', 'Unsigned #'),
    ['v_and_b32', 'v1 = b32 b32', 'Bitwise and'],
    ['v_or_b32', 'v1 = b32 b32', 'Bitwise or'],
    ['v_xor_b32', 'v1 = b32 b32', 'Bitwise xor'],
    ['v_xnor_b32', 'v1 = b32 b32', 'Bitwise xnor', DEEP_LEARNING],
    ['v_add_u16', 'v1 = b16 b16', 'Add 16-bit values', { ...LONG_SINCE_GFX10, respellings: { rdna: 'v_add_nc_u16' } }],
    ['v_mul_lo_u16', 'v1 = b16 b16', 'Multiply 16-bit values', LONG_SINCE_GFX10],
    ['v_min_i16', 'v1 = b16 b16', 'Signed 16-bit minimum', LONG_SINCE_GFX10],
    ['v_min_u16', 'v1 = b16 b16', 'Unsigned 16-bit minimum', LONG_SINCE_GFX10],
    ['v_max_i16', 'v1 = b16 b16', 'Signed 16-bit maximum', LONG_SINCE_GFX10],
    ['v_max_u16', 'v1 = b16 b16', 'Unsigned 16-bit maximum', LONG_SINCE_GFX10],
    ...floats(NARROW_FLOATS, 'v_add_#', 'v# = # #', 'Add floats'),
    ...floats(NARROW_FLOATS, 'v_mul_#', 'v# = # #', 'Multiply floats'),
    ...extremes('f16', 'v1 = f16 f16', FLOAT_EXTREME, GFX9),
    ...extremes('f32', 'v1 = f32 f32', FLOAT_EXTREME),
    [
      'v_mul_legacy_f32',
      'v1 = f32 f32',
      'Multiply; zero times anything is zero',
      { shortWith: ['shortLegacyMultiply'], respellings: { rdna3: 'v_mul_dx9_zero_f32' } },
    ],
    ['v_mac_f32', 'v1 = f32 f32 v1', 'Add a rounded product in place, flushing denormals', { needs: 'mad', tied: 2 }],
    ['v_fmac_f16', 'v1 = f16 f16 v1', 'Fused multiply-add in place', { needs: 'rdna', tied: 2 }],
    ['v_fmac_f32', 'v1 = f32 f32 v1', 'Fused multiply-add in place', { ...DEEP_LEARNING, tied: 2 }],
  ]),
  ...withReversed('v_sub_u32', 'v_subrev_u32', 'v1 = b32 b32', 'Subtract', {
    needs: 'gcn5',
    respellings: { rdna: 'v_sub_nc_u32' },
  }),
  ...withReversed('v_sub_co_u32', 'v_subrev_co_u32', CARRY_OUT, 'Subtract, with a borrow out', {
    shortWith: ['gcnOnly'],
    respellings: { gcn1Only: 'v_sub_i32' },
  }),
  [
    'v_subb_co_u32',
    CARRY_IN_OUT,
    'Subtract, with a borrow in and out',
    { swapped: 'v_subbrev_co_u32', respellings: { gcn1Only: 'v_subb_u32', rdna: 'v_sub_co_ci_u32' } },
  ],
  [
    'v_subbrev_co_u32',
    CARRY_IN_OUT,
    'b - a, with a borrow in and out',
    { swapped: 'v_subb_co_u32', respellings: { gcn1Only: 'v_subbrev_u32', rdna: 'v_subrev_co_ci_u32' } },
  ],
  ...withReversed('v_sub_f32', 'v_subrev_f32', 'v1 = f32 f32', 'Subtract floats'),
  ...withReversed('v_sub_f16', 'v_subrev_f16', 'v1 = f16 f16', 'Subtract floats', GFX9),
  [
    'v_sub_u16',
    'v1 = b16 b16',
    'Subtract 16-bit values',
    { ...LONG_SINCE_GFX10, respellings: { rdna: 'v_sub_nc_u16' } },
  ],
  ...shifts(32, 'rev'),
  ...shifts(32, '', { needs: 'gcn1Only' }),
  ...shifts(16, 'rev', LONG_SINCE_GFX10),
  ['v_bcnt_u32_b32', 'v1 = b32 b32', 'Count the set bits of a, and add b', { shortWith: ['gcn1Only'] }],
  ['v_bfm_b32', 'v1 = b32 b32', 'A mask of a ones, shifted left by b', { shortWith: ['gcn1Only'] }],
  [
    'v_mbcnt_lo_u32_b32',
    'v1 = b32 b32',
    'Count the bits of a below this lane, of lanes 0-31, and add b',
    { shortWith: ['gcn1Only'] },
  ],
  [
    'v_mbcnt_hi_u32_b32',
    'v1 = b32 b32',
    'Count the bits of a below this lane, of lanes 32-63, and add b',
    { shortWith: ['gcn1Only'] },
  ],
  ['v_ldexp_f32', 'v1 = f32 b32', 'a times 2 to the power b', { shortWith: ['gcn1Only'] }],
  ['v_ldexp_f16', 'v1 = f16 b16', 'a times 2 to the power b', GFX9],
  [
    'v_cvt_pkrtz_f16_f32',
    'v1 = f32 f32',
    'Pack two f32 as f16, rounding toward zero',
    { shortWith: ['gcn1Only', 'rdna'], respellings: { rdna3: 'v_cvt_pk_rtz_f16_f32' } },
  ],
  ['v_cvt_pk_i16_i32', 'v1 = b32 b32', 'Pack two i32 as i16, saturating', { shortWith: ['gcn1Only'] }],
  ['v_cvt_pk_u16_u32', 'v1 = b32 b32', 'Pack two u32 as u16, saturating', { shortWith: ['gcn1Only'] }],
  ...['i16', 'u16'].map((type): Row => [
    `v_cvt_pknorm_${type}_f32`,
    'v1 = f32 f32',
    `Pack two f32 as normalised ${type}`,
    { shortWith: ['gcn1Only'], respellings: { rdna3: `v_cvt_pk_norm_${type}_f32` } },
  ]),
  ['v_madak_f32', 'v1 = f32 v1 k', 'a * b + a literal, flushing denormals', { needs: 'mad', shortOnly: true }],
  ['v_madmk_f32', 'v1 = f32 k v1', 'a * a literal + c, flushing denormals', { needs: 'mad', shortOnly: true }],
  ['v_fmaak_f32', 'v1 = f32 v1 k', 'Fused a * b + a literal', { needs: 'literalFma', shortOnly: true }],
  ['v_fmamk_f32', 'v1 = f32 k v1', 'Fused a * a literal + c', { needs: 'literalFma', shortOnly: true }],
];

/** These have a 32-bit form only on RDNA 4. */
const WIDE_BINARY: Row[] = [
  ...commutative([
    ['v_add_f64', 'v2 = f64 f64', 'Add floats'],
    ['v_mul_f64', 'v2 = f64 f64', 'Multiply floats'],
    ...extremes('f64', 'v2 = f64 f64', FLOAT_EXTREME),
  ]),
  shifts(64, 'rev', GFX9)[0],
];

const THREE_INTEGERS = 'v1 = b32 b32 b32';

const LONG: Row[] = [
  ...commutative([
    ['v_mul_lo_u32', 'v1 = b32 b32', 'Low half of a product', { isQuarterRate: true }],
    ['v_mul_hi_u32', 'v1 = b32 b32', 'High half of an unsigned product', { isQuarterRate: true }],
    ['v_mul_hi_i32', 'v1 = b32 b32', 'High half of a signed product', { isQuarterRate: true }],
    ['v_mad_u32_u24', THREE_INTEGERS, 'a * b + c, with unsigned 24-bit factors', FACTORS_OF_24_BITS],
    ['v_mad_i32_i24', THREE_INTEGERS, 'a * b + c, with signed 24-bit factors', FACTORS_OF_24_BITS],
    [
      'v_mad_u64_u32',
      'v2 mask = b32 b32 b64',
      'Unsigned 32-bit factors, a 64-bit sum',
      { isQuarterRate: true, needs: 'gcn5', respellings: { rdna4: 'v_mad_co_u64_u32' }, earlyClobber: true },
    ],
    [
      'v_mad_i64_i32',
      'v2 mask = b32 b32 b64',
      'Signed 32-bit factors, a 64-bit sum',
      { isQuarterRate: true, needs: 'gcn5', respellings: { rdna4: 'v_mad_co_i64_i32' }, earlyClobber: true },
    ],
    [
      'v_add_i32',
      'v1 = b32 b32',
      'Signed add, which saturates with clamp',
      { needs: 'gcn5', respellings: { rdna: 'v_add_nc_i32' } },
    ],
    ['v_mad_f32', 'v1 = f32 f32 f32', 'a * b + c, rounded twice and flushing denormals', { needs: 'mad' }],
    ['v_mad_f16', 'v1 = f16 f16 f16', 'a * b + c, rounded twice and flushing denormals', { needs: 'gcn5Only' }],
    ...floats(ALL_FLOATS, 'v_fma_#', 'v# = # # #', 'a * b + c, rounded once'),
  ]),
  [
    'v_sub_i32',
    'v1 = b32 b32',
    'Signed subtract, which saturates with clamp',
    { needs: 'gcn5', respellings: { rdna: 'v_sub_nc_i32' } },
  ],
  ...[
    ['minmax', 'The lesser of a and b, or c if that is greater'],
    ['maxmin', 'The greater of a and b, or c if that is less'],
  ].flatMap(([name, description]): Row[] => [
    [`v_${name}_i32`, THREE_INTEGERS, description, { needs: 'rdna3' }],
    [`v_${name}_u32`, THREE_INTEGERS, description, { needs: 'rdna3' }],
    [`v_${name}_f32`, 'v1 = f32 f32 f32', description, { ...numberSpelling(`v_${name}`, 'f32'), needs: 'rdna3' }],
  ]),
  ...[
    ['min3', 'Least'],
    ['max3', 'Greatest'],
    ['med3', 'Median'],
  ].flatMap(([name, which]): Row[] => [
    [`v_${name}_i32`, THREE_INTEGERS, `${which} of three signed values`],
    [`v_${name}_u32`, THREE_INTEGERS, `${which} of three unsigned values`],
    ...NARROW_FLOATS.flatMap((type) =>
      floats([type], `v_${name}_#`, 'v# = # # #', `${which} of three floats`, numberSpelling(`v_${name}`, type)),
    ),
  ]),
  ['v_bfe_u32', THREE_INTEGERS, 'Extract c bits of a from bit b, unsigned'],
  ['v_bfe_i32', THREE_INTEGERS, 'Extract c bits of a from bit b, signed'],
  ['v_bfi_b32', THREE_INTEGERS, '(a & b) | (~a & c)'],
  ['v_alignbit_b32', 'v1 = b32 b32 b16', 'The low half of a:b >> c', { sourceBits: [32, 32, 5] }],
  ['v_alignbyte_b32', 'v1 = b32 b32 b16', 'The low half of a:b >> 8c'],
  ['v_perm_b32', THREE_INTEGERS, 'Pick four bytes of a:b, as the bytes of c say', GFX9],
  ['v_sad_u32', THREE_INTEGERS, '|a - b| + c'],
  ['v_sad_u8', THREE_INTEGERS, 'Sum of the absolute differences of four bytes, plus c'],
  ['v_sad_u16', THREE_INTEGERS, 'Sum of the absolute differences of two halves, plus c'],
  ['v_msad_u8', THREE_INTEGERS, 'As v_sad_u8, skipping bytes that are zero in b'],
  ['v_lerp_u8', THREE_INTEGERS, 'Average four pairs of bytes, rounding as c says'],
  ['v_add3_u32', THREE_INTEGERS, 'a + b + c', GFX9],
  ['v_lshl_add_u32', THREE_INTEGERS, '(a << b) + c', GFX9],
  ['v_add_lshl_u32', THREE_INTEGERS, '(a + b) << c', GFX9],
  ['v_lshl_or_b32', THREE_INTEGERS, '(a << b) | c', GFX9],
  ['v_and_or_b32', THREE_INTEGERS, '(a & b) | c', GFX9],
  ['v_or3_b32', THREE_INTEGERS, 'a | b | c', GFX9],
  ['v_xad_u32', THREE_INTEGERS, '(a ^ b) + c', GFX9],
  ['v_xor3_b32', THREE_INTEGERS, 'a ^ b ^ c', { needs: 'rdna' }],
  ...shifts(64, '', { needs: 'gcn1Only' }),
  ...shifts(64, 'rev', GFX9).slice(1),
  ['v_lshl_add_u64', 'v2 = b64 b32 b64', '(a << b) + c, in 64 bits, for b up to 4', { needs: 'cdna3' }],
  ['v_accvgpr_read_b32', 'v1 = a1', 'Copy an AGPR to a VGPR', CDNA2],
  ['v_accvgpr_write_b32', 'a1 = b32', 'Copy to an AGPR', CDNA2],
  ['v_ldexp_f64', 'v2 = f64 b32', 'a times 2 to the power b'],
  ['v_trig_preop_f64', 'v2 = f64 b32', 'A segment of 2/π, for range reduction'],
  ...floats(['f32', 'f64'], 'v_div_scale_#', 'v# mask = # # #', 'Scale a side of a division away from overflow'),
  ...floats(['f32', 'f64'], 'v_div_fmas_#', 'v# = # # # vcc', 'The last fma of a division, undoing the scaling'),
  ...floats(ALL_FLOATS, 'v_div_fixup_#', 'v# = # # #', 'Give a quotient its special cases'),
  ...['id', 'sc', 'tc', 'ma'].map((part): Row => [
    `v_cube${part}_f32`,
    'v1 = f32 f32 f32',
    `Cube map coordinate: ${part}`,
  ]),
  ['v_cvt_pk_u8_f32', 'v1 = f32 b32 b32', 'Convert a to u8, and put it in byte b of c'],
  ['v_pack_b32_f16', 'v1 = f16 f16', 'Pack two f16', GFX9],
  ['v_readlane_b32', 's1 = v1 ss', 'Read one lane, active or not', { crossLane: true }],
  ['v_writelane_b32', 'v1 = ss ss v1', 'Write a to lane b, active or not', { crossLane: true, tied: 2 }],
  [
    'v_permlane16_b32',
    'v1 = v1 ss ss v1',
    'Gather within rows of 16 lanes',
    { needs: 'rdna', crossLane: true, tied: 3 },
  ],
  [
    'v_permlanex16_b32',
    'v1 = v1 ss ss v1',
    'Gather from the other row of 16 lanes',
    { needs: 'rdna', crossLane: true, tied: 3 },
  ],
  ['v_mov_b32_dpp', 'v1 = v1 v1', 'Copy from a neighbouring lane', { needs: 'gcn5', crossLane: true, tied: 1 }],
];

const ON_PAIRS = [
  ['add_u16', 'Add'],
  ['add_i16', 'Signed add'],
  ['sub_u16', 'Subtract'],
  ['sub_i16', 'Signed subtract'],
  ['mul_lo_u16', 'Multiply'],
  ['lshlrev_b16', 'b << a'],
  ['lshrrev_b16', 'b >> a, filling with zeros'],
  ['ashrrev_i16', 'b >> a, filling with the sign'],
  ['min_i16', 'Signed minimum'],
  ['max_i16', 'Signed maximum'],
  ['min_u16', 'Unsigned minimum'],
  ['max_u16', 'Unsigned maximum'],
  ['add_f16', 'Add floats'],
  ['mul_f16', 'Multiply floats'],
];

const PACKED: Row[] = [
  ...ON_PAIRS.map(([name, description]): Row => [
    `v_pk_${name}`,
    'v1 = b32 b32',
    `${description}, in both 16-bit halves`,
  ]),
  ...['min', 'max'].map((which): Row => [
    `v_pk_${which}_f16`,
    'v1 = b32 b32',
    `Float ${which}imum, in both 16-bit halves`,
    numberSpelling(`v_pk_${which}`, 'f16'),
  ]),
  ['v_pk_add_f32', 'v2 = b64 b64', 'Add floats, in both registers of a pair', CDNA2],
  ['v_pk_mul_f32', 'v2 = b64 b64', 'Multiply floats, in both registers of a pair', CDNA2],
  ['v_pk_fma_f32', 'v2 = b64 b64 b64', 'a * b + c, rounded once, in both registers of a pair', CDNA2],
  ['v_pk_fma_f16', THREE_INTEGERS, 'a * b + c, rounded once, in both 16-bit halves'],
  [
    'v_fma_mix_f32',
    'v1 = f32 f32 f32',
    'a * b + c, rounded once, where any of them may be an f16',
    { needs: 'deepLearning' },
  ],
  ['v_dot2_f32_f16', 'v1 = v1 v1 v1', 'Dot product of pairs of f16, plus c', DOT],
  ['v_dot2_i32_i16', 'v1 = v1 v1 v1', 'Dot product of pairs of i16, plus c', SIGNED_DOT],
  ['v_dot2_u32_u16', 'v1 = v1 v1 v1', 'Dot product of pairs of u16, plus c', SIGNED_DOT],
  ['v_dot4_i32_i8', 'v1 = v1 v1 v1', 'Dot product of four signed bytes, plus c', SIGNED_DOT],
  ['v_dot4_u32_u8', 'v1 = v1 v1 v1', 'Dot product of four unsigned bytes, plus c', DOT],
  ['v_dot8_i32_i4', 'v1 = v1 v1 v1', 'Dot product of eight signed nibbles, plus c', SIGNED_DOT],
  ['v_dot8_u32_u4', 'v1 = v1 v1 v1', 'Dot product of eight unsigned nibbles, plus c', DOT],
];

/** Each relation, the one that holds with its sides swapped, its opposite, and its meaning. */
const INTEGER_RELATIONS = [
  ['eq', 'eq', 'ne', 'a == b'],
  ['ne', 'ne', 'eq', 'a != b'],
  ['lt', 'gt', 'ge', 'a < b'],
  ['le', 'ge', 'gt', 'a <= b'],
  ['gt', 'lt', 'le', 'a > b'],
  ['ge', 'le', 'lt', 'a >= b'],
];

export const FLOAT_RELATIONS = [
  ...[...INTEGER_RELATIONS.filter(([relation]) => relation !== 'ne'), ['lg', 'lg', '', '(a < b or a > b)']].flatMap(
    ([relation, swapped, , meaning]) => [
      [relation, swapped, `n${relation}`, meaning],
      [`n${relation}`, `n${swapped}`, relation, `not ${meaning}`],
    ],
  ),
  ['o', 'o', 'u', 'neither is NaN'],
  ['u', 'u', 'o', 'either is NaN'],
];

function compares(relations: string[][], types: string[]): Row[] {
  return types.flatMap((type) => {
    const source = type.replace(/^[iu]/, 'b');
    return relations.map(([relation, swapped, inverse, meaning]): Row => [
      `v_cmp_${relation}_${type}`,
      `mask = ${source} ${source}`,
      `The active lanes where ${meaning}, as ${type}`,
      {
        swapped: `v_cmp_${swapped}_${type}`,
        inverse: `v_cmp_${inverse}_${type}`,
        compare: { relation, type },
        needs: type.endsWith('16') ? 'gcn5' : undefined,
      },
    ]);
  });
}

export function vectorOpcodes(): Opcode[] {
  return [
    ...family('vop1', {}, UNARY),
    ...family('vop2', {}, BINARY),
    ...family('vop2', { shortWith: ['rdna4'] }, WIDE_BINARY),
    ...family('vop3', {}, LONG),
    ...family('vop3', { needs: 'gcn5', packed: true }, PACKED),
    ...family('vopc', {}, [
      ...compares(INTEGER_RELATIONS, ['i16', 'u16', 'i32', 'u32', 'i64', 'u64']),
      ...compares(FLOAT_RELATIONS, ALL_FLOATS),
      ...floats(ALL_FLOATS, 'v_cmp_class_#', 'mask = # b32', 'The active lanes where a is in one of the classes b'),
    ]),
  ];
}
