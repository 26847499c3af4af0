import { expect, test } from 'vitest';
import { transformChecked } from '../../../../testing/ir/behaviour.ts';
import { transform } from '../../../../testing/ir/text.ts';

test('names and orders lanes as LLVM does', () => {
  const source = `
    define <2 x float> @f(<2 x float> %a) {
      %r = call fast <2 x float> @llvm.sqrt.v2f32(<2 x float> %a)
      ret <2 x float> %r
    }`;
  expect(transform(source, 'scalarizer').text).toContain(`
  %a.i0 = extractelement <2 x float> %a, i64 0
  %r.i0 = call fast float @llvm.sqrt.f32(float %a.i0)
  %a.i1 = extractelement <2 x float> %a, i64 1
  %r.i1 = call fast float @llvm.sqrt.f32(float %a.i1)
  %r.upto0 = insertelement <2 x float> poison, float %r.i0, i64 0
  %r = insertelement <2 x float> %r.upto0, float %r.i1, i64 1
`);
});

test('splits phis, shuffles, variable indices and intrinsics that return structs', () => {
  const source = `
    define i32 @f(i32 %x) {
    entry:
      %lane = and i32 %x, 1
      %start = insertelement <2 x i32> <i32 3, i32 -5>, i32 %x, i32 %lane
      br label %loop
    loop:
      %v = phi <2 x i32> [ %start, %entry ], [ %sum, %loop ]
      %again = phi i1 [ true, %entry ], [ false, %loop ]
      %swapped = shufflevector <2 x i32> %v, <2 x i32> %start, <2 x i32> <i32 1, i32 2>
      %pair = call { <2 x i32>, <2 x i1> } @llvm.uadd.with.overflow.v2i32(<2 x i32> %v, <2 x i32> %swapped)
      %sum = extractvalue { <2 x i32>, <2 x i1> } %pair, 0
      br i1 %again, label %loop, label %exit
    exit:
      %r = extractelement <2 x i32> %sum, i32 %lane
      ret i32 %r
    }`;
  const [fn] = transformChecked(source, 'scalarizer').module.definitions();
  expect(fn.instructions().filter(({ type }) => type.kind === 'vector')).toEqual([]);
});

test.each([
  ['scalarizer<load-store>', '', 'ptr', 2],
  ['scalarizer<load-store>', '', '<2 x i32>*', 2],
  ['scalarizer<load-store>', 'volatile', 'ptr', 0],
  ['scalarizer', '', 'ptr', 0],
])('%s on a %s load through %s', (pipeline, volatile, pointer, loads) => {
  const source = `
    define <2 x i32> @f(${pointer} %p) {
      %v = load ${volatile} <2 x i32>, ${pointer} %p, align 8
      ret <2 x i32> %v
    }`;
  const { text } = transform(source, pipeline);
  expect(text.match(/load i32.*/g)?.map((line) => line.at(-1)) ?? []).toEqual(['8', '4'].slice(0, loads));
});
