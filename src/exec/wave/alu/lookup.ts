/** Finds the operation behind a mnemonic, whichever generation's name it goes by. */
import type { Processor } from '../processors.ts';
import { scalarCompares, vectorCompares } from './compares.ts';
import { divisionOperations } from './division.ts';
import { floatOperations } from './float-operations.ts';
import { integerOperations } from './integer-operations.ts';
import type { Operation } from './operation.ts';
import { scalarOperations } from './scalar-operations.ts';

/** On gfx6 every vector add writes a carry. Later generations reuse some of these names for adds that do not. */
const GFX6_NAMES: ReadonlyMap<string, string> = new Map([
  ['v_add_i32', 'v_add_co_u32'],
  ['v_sub_i32', 'v_sub_co_u32'],
  ['v_subrev_i32', 'v_subrev_co_u32'],
  ['v_addc_u32', 'v_addc_co_u32'],
  ['v_subb_u32', 'v_subb_co_u32'],
  ['v_subbrev_u32', 'v_subbrev_co_u32'],
]);

const OTHER_NAMES: ReadonlyMap<string, string> = new Map([
  ['s_and_not1_b32', 's_andn2_b32'],
  ['s_and_not1_b64', 's_andn2_b64'],
  ['s_or_not1_b32', 's_orn2_b32'],
  ['s_or_not1_b64', 's_orn2_b64'],
  ['s_ctz_i32_b32', 's_ff1_i32_b32'],
  ['s_ctz_i32_b64', 's_ff1_i32_b64'],
  ['s_clz_i32_u32', 's_flbit_i32_b32'],
  ['s_clz_i32_u64', 's_flbit_i32_b64'],
  ['s_cls_i32', 's_flbit_i32'],
  ['s_cls_i32_i64', 's_flbit_i32_i64'],
  ['s_movrels_b32', 's_mov_b32'],
  ['s_movrels_b64', 's_mov_b64'],
  ['s_movreld_b32', 's_mov_b32'],
  ['s_movreld_b64', 's_mov_b64'],
  ['v_movrels_b32', 'v_mov_b32'],
  ['v_movreld_b32', 'v_mov_b32'],
  ['v_movrelsd_b32', 'v_mov_b32'],
  ['v_add_co_ci_u32', 'v_addc_co_u32'],
  ['v_sub_co_ci_u32', 'v_subb_co_u32'],
  ['v_subrev_co_ci_u32', 'v_subbrev_co_u32'],
  ['v_clz_i32_u32', 'v_ffbh_u32'],
  ['v_cls_i32', 'v_ffbh_i32'],
  ['v_ctz_i32_b32', 'v_ffbl_b32'],
  ['v_rcp_iflag_f32', 'v_rcp_f32'],
  ['v_mad_legacy_i16', 'v_mad_i16'],
  ['v_mad_legacy_u16', 'v_mad_u16'],
  ['v_mad_legacy_f16', 'v_mad_f16'],
  ['v_fma_legacy_f16', 'v_fma_f16'],
  ['v_div_fixup_legacy_f16', 'v_div_fixup_f16'],
  ['v_mul_dx9_zero_f32', 'v_mul_legacy_f32'],
  ['v_fma_dx9_zero_f32', 'v_fma_legacy_f32'],
  ['v_fmac_dx9_zero_f32', 'v_fmac_legacy_f32'],
  ['v_cvt_floor_i32_f32', 'v_cvt_flr_i32_f32'],
  ['v_cvt_nearest_i32_f32', 'v_cvt_rpi_i32_f32'],
  ['v_cvt_pk_rtz_f16_f32', 'v_cvt_pkrtz_f16_f32'],
  ['v_cvt_pk_norm_i16_f32', 'v_cvt_pknorm_i16_f32'],
  ['v_cvt_pk_norm_u16_f32', 'v_cvt_pknorm_u16_f32'],
  ['v_dot2acc_f32_f16', 'v_dot2c_f32_f16'],
  ['v_accvgpr_read_b32', 'v_mov_b32'],
  ['v_accvgpr_write_b32', 'v_mov_b32'],
  ['v_accvgpr_mov_b32', 'v_mov_b32'],
  ['v_mad_co_u64_u32', 'v_mad_u64_u32'],
  ['v_mad_co_i64_i32', 'v_mad_i64_i32'],
  ['s_add_co_u32', 's_add_u32'],
  ['s_add_co_i32', 's_add_i32'],
  ['s_add_co_ci_u32', 's_addc_u32'],
  ['s_addk_co_i32', 's_addk_i32'],
  ['s_sub_co_u32', 's_sub_u32'],
  ['s_sub_co_i32', 's_sub_i32'],
  ['s_sub_co_ci_u32', 's_subb_u32'],
]);

/** These do what their namesakes on the vector unit do. */
const SCALAR_FLOAT =
  /^s_((add|sub|mul|min|max|minimum|maximum|fmac|fmaak|fmamk|ceil|floor|trunc|rndne|cmp_[a-z]+)_f(16|32)|cvt_(f32_(f16|[iu]32)|(f16|[iu]32|pk_rtz_f16)_f32))$/;

/** Built on first use, so that commands which run no assembly do not pay for it. */
let operations: ReadonlyMap<string, Operation> | undefined;

function allOperations(): ReadonlyMap<string, Operation> {
  const tables = [
    scalarOperations,
    scalarCompares,
    integerOperations,
    floatOperations,
    divisionOperations,
    vectorCompares,
  ];
  return new Map(tables.flatMap((table) => Object.entries(table())));
}

/** Takes a mnemonic without its encoding suffix. */
export function findOperation(mnemonic: string, processor: Processor): Operation | undefined {
  operations ??= allOperations();
  const renamed = (processor.addsAlwaysCarry ? GFX6_NAMES.get(mnemonic) : undefined) ?? OTHER_NAMES.get(mnemonic);
  const plain = renamed ?? mnemonic.replace(/_(nc|num)_/, '_');
  const name = processor.hasScalarFloats && SCALAR_FLOAT.test(plain) ? `v${plain.slice(1)}` : plain;
  const found = operations.get(OTHER_NAMES.get(name) ?? name);
  if (found && processor.extremesKeepDenormals && /^v_(min|max|med)3?_f32$/.test(name))
    return { ...found, denormals: 'keep' };
  if (found && processor.limitsAngles && /^v_(sin|cos)_f32$/.test(name)) return withLimitedRange(found);
  return found;
}

/** Before gfx10, an angle of more than 256 turns counts as zero. */
function withLimitedRange(base: Operation): Operation {
  const limit = (turns: number): number => (Number.isFinite(turns) && Math.abs(turns) > 256 ? 0 : turns);
  return { ...base, compute: (a, b, c, d) => base.compute?.(limit(Number(a)), b, c, d) ?? 0 };
}
