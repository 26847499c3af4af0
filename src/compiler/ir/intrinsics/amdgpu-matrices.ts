// AMDGPU's matrix instructions. The lists may also make names that LLVM lacks.

import { divergent, variants, type Row } from './row.ts';

const SPREAD = divergent('crossLane');
const DENSE = 'a * b + c for matrices that are spread over the lanes';
const SPARSE = `${DENSE}, where a is sparse`;

/** The operands' types, where they are not cut off as if they were suffixes. */
const FP8 = '- fp8 bf8.fp8 fp8.fp8';
const PACKED = `${FP8} iu4 iu8 f8f6f4 f16.tied bf16.tied`;

// prettier-ignore
export const amdgpuMatrixRows = (): Row[] => [
  [variants('mfma.f32', '4x4x1f32 16x16x1f32 16x16x4f32 32x32x1f32 32x32x2f32 16x16x8.xf32 32x32x4.xf32'), SPREAD, DENSE],
  [variants('mfma.f32', '4x4x4f16 16x16x4f16 16x16x16f16 32x32x4f16 32x32x8f16'), SPREAD, DENSE],
  [variants('mfma.f32', '4x4x2bf16 16x16x2bf16 16x16x8bf16 32x32x2bf16 32x32x4bf16'), SPREAD, DENSE],
  [variants('mfma.f32', '4x4x4bf16 16x16x4bf16 16x16x16bf16 32x32x4bf16 32x32x8bf16', '1k'), SPREAD, DENSE],
  [variants('mfma.f32', '16x16x32 32x32x16', FP8), SPREAD, DENSE],
  [variants('mfma.f64', '4x4x4f64 16x16x4f64'), SPREAD, DENSE],
  [variants('mfma.i32', '4x4x4i8 16x16x4i8 16x16x16i8 32x32x4i8 32x32x8i8 16x16x32 16x16x64 32x32x16 32x32x32'), SPREAD, DENSE],
  [variants('mfma.scale.f32', '16x16x128 32x32x64', 'f8f6f4'), SPREAD, DENSE],
  [variants('wmma', 'f16 bf16 bf16f32 f32 i32', '16x16x4 16x16x16 16x16x32 16x16x64 16x16x128 32x16x128', PACKED), SPREAD, DENSE],
  [variants('wmma', 'scale scale16', 'f32', '16x16x128.f8f6f4 32x16x128'), SPREAD, DENSE],
  [variants('smfmac', 'f32 i32', '16x16x32 16x16x64 16x16x128 32x32x16 32x32x32 32x32x64', FP8), SPREAD, SPARSE],
  [variants('swmmac', 'f16 bf16 bf16f32 f32 i32', '16x16x32 16x16x64 16x16x128', PACKED), SPREAD, SPARSE],
];
