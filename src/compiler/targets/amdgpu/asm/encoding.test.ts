import { expect, test } from 'vitest';
import { compileToGcn } from '../../../../testing/amdgpu/compile.ts';

const PAL = 'amdgcn-amd-amdpal';
const EXPORT =
  'call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %r, float poison, float poison, float poison, i1 true, i1 true)';

const INTERPOLATES = `define amdgpu_ps void @main(i32 inreg %m0, float %i, float %j) {
  %a = call float @llvm.amdgcn.interp.p1(float %i, i32 0, i32 0, i32 %m0)
  %b = call float @llvm.amdgcn.interp.p2(float %a, float %j, i32 0, i32 0, i32 %m0)
  %c = call float @llvm.amdgcn.interp.mov(i32 2, i32 1, i32 0, i32 %m0)
  %r = fadd float %b, %c
  ${EXPORT}
  ret void
}`;
const LOADS_ATTRIBUTE = `define amdgpu_ps void @main(i32 inreg %m0, float %i) {
  %p = call float @llvm.amdgcn.lds.param.load(i32 0, i32 0, i32 %m0)
  %r = call float @llvm.amdgcn.interp.inreg.p10(float %p, float %i, float %p)
  ${EXPORT}
  ret void
}`;
const RETURNS_TWICE = `define amdgpu_vs float @main(i1 inreg %c, float %x) {
  br i1 %c, label %one, label %other
one:
  %y = fmul float %x, 3.0
  ret float %y
other:
  ret float 1.0
}`;
const TAKES_ADDRESS = `@table = internal addrspace(4) constant [2 x float] [float 1.0, float 2.0]
define amdgpu_vs float @main(i32 inreg %i) {
  %p = getelementptr float, ptr addrspace(4) @table, i32 %i
  %r = load float, ptr addrspace(4) %p
  ret float %r
}`;
const READS_APERTURE = `define i1 @main(ptr %p) {
  %r = call i1 @llvm.amdgcn.is.shared(ptr %p)
  ret i1 %r
}`;
const PACKS_HALVES = `define amdgpu_vs <2 x half> @main(float %x, float %y) {
  %r = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %x, float %y)
  ret <2 x half> %r
}`;

// The sizes are those that llvm-mc 22 gives this code.
test.each([
  ['attributes and an export', 'gfx900', INTERPOLATES, 36],
  ['an attribute load', 'gfx1100', LOADS_ATTRIBUTE, 40],
  ['a return that is not last', 'gfx1030', RETURNS_TWICE, 24],
  ['an aperture', 'gfx900', READS_APERTURE, 24],
  ['a conversion that is long', 'gfx900', PACKS_HALVES, 8],
  ['a conversion that is short again', 'gfx1030', PACKS_HALVES, 4],
  ['relocations', 'gfx900', TAKES_ADDRESS, 52],
])('the code size counts %s on %s', (_, target, source, bytes) => {
  expect(compileToGcn(source, { target, triple: PAL })).toContain(`codeLenInByte = ${bytes}\n`);
});

test.each([
  ['v_cvt_f32_f16', 'half', 'float', 'fpext half %x to float'],
  ['v_cvt_f16_f32', 'float', 'half', 'fptrunc float %x to half'],
  ['v_add_f16', 'half', 'half', 'fadd half %x, %x'],
  ['v_floor_f16', 'half', 'half', 'call half @llvm.floor.f16(half %x)'],
  ['v_cmp_lt_f16', 'half', 'i1', 'fcmp olt half %x, %first'],
])('%s is short on gfx1100 only up to v127', (mnemonic, from, to, operation) => {
  const formWith = (padding: number, target: string) => {
    const unused = Array.from({ length: padding }, () => 'i32, ').join('');
    const source = `define amdgpu_vs float @main(${from} %first, ${unused}${from} %x) {
      %r = ${operation}
      %bits = bitcast ${to} %r to i${{ half: 16, float: 32, i1: 1 }[to]}
      %wide = uitofp i${{ half: 16, float: 32, i1: 1 }[to]} %bits to float
      ret float %wide
    }`;
    return new RegExp(`${mnemonic}_(e\\d\\d)`).exec(compileToGcn(source, { target, triple: PAL }))?.[1];
  };
  expect([formWith(126, 'gfx1100'), formWith(127, 'gfx1100'), formWith(127, 'gfx1030')]).toEqual(['e32', 'e64', 'e32']);
});

test('a gfx600 kernel declares no more SGPRs than the assembler accepts', () => {
  const names = Array.from({ length: 120 }, (_, at) => `%a${at}`);
  const source = `define amdgpu_kernel void @k(ptr addrspace(1) %out, ${names.map((name) => `i32 ${name}`).join(', ')}) {
    ${names.map((name) => `store volatile i32 ${name}, ptr addrspace(1) %out`).join('\n')}
    ret void
  }`;
  expect(compileToGcn(source, { target: 'gfx600', optLevel: 0 })).toContain('.amdhsa_next_free_sgpr 100\n');
});
