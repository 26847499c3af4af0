import { expect, test } from 'vitest';
import { compileChecked, laneKernel, laneLaunch, mnemonicsOf } from '../../../../../testing/amdgpu/compile.ts';

/** Each gives the float `%a` from the half `%h`. */
const WIDENINGS = [
  '%a = fpext half %h to float',
  '%g = fneg half %h\n%a = fpext half %g to float',
  '%g = fneg half %h\n%w = fpext half %g to float\n%a = fneg float %w',
  '%g = fneg half %h\n%w = fpext half %g to float\n%a = call float @llvm.fabs.f32(float %w)',
  '%g = call half @llvm.fabs.f16(half %h)\n%w = fpext half %g to float\n%a = fneg float %w',
];

test.each(['gfx906', 'gfx1030', 'gfx1201'])(
  'on %s a multiply-add widens either half itself, with its sign',
  (target) => {
    for (const widening of WIDENINGS) {
      for (const shift of [0, 16]) {
        const source = laneKernel(`%finite = and i32 %x, -1073758209
        %moved = lshr i32 %finite, ${shift}
        %bits = trunc i32 %moved to i16
        %h = bitcast i16 %bits to half
        ${widening}
        %b = sitofp i32 %y to float
        %sum = call float @llvm.fma.f32(float %b, float %a, float %b)
        %r = bitcast float %sum to i32`);
        const mnemonics = mnemonicsOf(compileChecked(source, { target }, laneLaunch()));
        expect(mnemonics.filter((name) => /fma|cvt_f32_f16|lshrrev/.test(name))).toEqual(['v_fma_mix_f32']);
      }
    }
  },
);

test.each(['gfx906', 'gfx1030', 'gfx1100'])('on %s such a multiply-add also clamps its result', (target) => {
  const source = laneKernel(`%finite = and i32 %x, -1073758209
  %moved = lshr i32 %finite, 16
  %bits = trunc i32 %moved to i16
  %h = bitcast i16 %bits to half
  %a = fpext half %h to float
  %low = and i32 %y, 3
  %b = uitofp i32 %low to float
  %sum = call float @llvm.fma.f32(float %a, float %b, float %b)
  %clamped = call float @llvm.amdgcn.fmed3.f32(float %sum, float 0.0, float 1.0)
  %r = bitcast float %clamped to i32`);
  const mnemonics = mnemonicsOf(compileChecked(source, { target }, laneLaunch()));
  expect(mnemonics.filter((name) => /fma|cvt_f32_f16|med3/.test(name))).toEqual(['v_fma_mix_f32']);
});
