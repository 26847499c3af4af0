import { describe, expect, test } from 'vitest';
import type { PlanRequest } from '../../../../../engine/plan.ts';
import { resultElements } from '../../../../../exec/launch/results.ts';
import { emulate } from '../../../../../exec/wave/emulate.ts';
import { compileToGcn, laneKernel, laneLaunch } from '../../../../../testing/amdgpu/compile.ts';
import { launchOf, runIr } from '../../../../../testing/ir/behaviour.ts';

/** The interpreter runs no assembly, so each case also says in IR what it means. */
function expectSame(body: string, meaning: string, request: PlanRequest): string {
  const assembly = compileToGcn(laneKernel(body), request);
  const result = emulate(assembly, launchOf(laneLaunch()), { cpu: request.target });
  expect(resultElements(result)).toEqual(runIr(laneKernel(meaning), laneLaunch()));
  return assembly;
}

const CASES = {
  'banks and constants': [
    `%s = call i32 asm "s_xor_b32 $0, $1, $2", "=s,s,i"(i32 %n, i32 1000)
     %r = call i32 asm "v_and_b32 $0, \${1}, $2", "=v,s,v"(i32 %s, i32 %x)`,
    '%s = xor i32 %n, 1000  %r = and i32 %s, %x',
  ],
  'a tied input that lives on': [
    '%t = call i32 asm "v_or_b32 $0, $0, $2", "=v,0,v"(i32 %x, i32 %y)  %r = sub i32 %t, %x',
    '%t = or i32 %x, %y  %r = sub i32 %t, %x',
  ],
  'an early clobber': [
    '%r = call i32 asm "v_mov_b32 $0, 5\\0Av_xor_b32 $0, $0, $1\\0Av_xor_b32 $0, $0, $2", "=&v,v,v"(i32 %x, i32 %y)',
    '%t = xor i32 %x, 5  %r = xor i32 %t, %y',
  ],
  'named registers, two outputs and clobbers': [
    `%p = call { i32, i32 } asm "v_mov_b32 v0, 0\\0Av_mov_b32 v1, 0\\0Av_mov_b32 v2, 0\\0Av_not_b32 v9, v7\\0Av_mov_b32 $1, $3",
       "={v9},=v,{v7},v,~{v[0:1]},~{v2},~{vcc}"(i32 %x, i32 %y)
     %a = extractvalue { i32, i32 } %p, 0  %b = extractvalue { i32, i32 } %p, 1  %r = sub i32 %a, %b`,
    '%a = xor i32 %x, -1  %r = sub i32 %a, %y',
  ],
  'a pair': [
    `%w = zext i32 %x to i64  %t = call i64 asm "v_lshlrev_b64 $0, 20, $1", "=v,v"(i64 %w)
     %h = lshr i64 %t, 32  %r = trunc i64 %h to i32`,
    '%r = lshr i32 %x, 12',
  ],
  'a lane read between vector instructions': [
    `%t = xor i32 %x, %y  %s = call i32 asm "s_nop 0\\0Av_readfirstlane_b32 $0, $1", "=s,v"(i32 %t)  %r = sub i32 %x, %s`,
    '%t = xor i32 %x, %y  %s = call i32 @llvm.amdgcn.readfirstlane(i32 %t)  %r = sub i32 %x, %s',
  ],
};

describe.each<PlanRequest>([
  { target: 'gfx900', flags: { 'amdgpu-max-vgprs': '3' } },
  { target: 'gfx942' },
  { target: 'gfx1201' },
])('on $target', (request) => {
  test.each(Object.entries(CASES))('%s', (_, [body, meaning]) => {
    expect(expectSame(body, meaning, request)).toContain(';;#ASMSTART');
  });
});

test('AGPRs are given on request, and counted', () => {
  const body = '%r = call i32 asm "v_accvgpr_mov_b32 $0, $1", "=a,a,~{a7}"(i32 %x)';
  expect(expectSame(body, '%r = add i32 %x, 0', { target: 'gfx90a' })).toContain('NumAgprs: 8');
});

test('the stack pointer is not given away', () => {
  const text = 'define void @f() {\n  call void asm sideeffect "s_mov_b32 s32, 0", "~{s32}"()\n  ret void\n}';
  expect(() => compileToGcn(text)).toThrow('cannot have s32');
});
