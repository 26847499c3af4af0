import { expect, test } from 'vitest';
import { transformChecked } from '../../../../testing/ir/behaviour.ts';
import { transform } from '../../../../testing/ir/text.ts';
import { bodyOf, countOf } from '../../../../testing/ir/scalar.ts';

const combine = (signature: string, body: string) =>
  transformChecked(`define ${signature} {\n${body}\n}`, 'instcombine');

test('rules chain, keep the name, and show in the remarks', () => {
  const result = combine('i32 @f(i32 %x)', '%a = mul i32 4, %x\n%b = shl i32 %a, 1\nret i32 %b');
  expect(bodyOf(result)).toEqual(['%b = shl i32 %x, 3', 'ret i32 %b']);
  expect(result.remarks.at(-1)?.message).toContain('Rewrote %b by the rule (x << A) << B → x << (A + B)');
});

test('a rule does not fire if it would add an instruction', () => {
  const body =
    '%a = xor i32 %x, -1\n%b = xor i32 %y, -1\n%c = and i32 %a, %b\n%d = udiv i32 %a, 7\n%e = mul i32 %b, %d\n%f = mul i32 %c, %e\nret i32 %f';
  expect(bodyOf(combine('i32 @f(i32 %x, i32 %y)', body))).toEqual(body.split('\n'));
});

test('rules apply to splats', () => {
  const body = '%a = urem <2 x i8> %x, splat (i8 4)\nret <2 x i8> %a';
  expect(bodyOf(combine('<2 x i8> @f(<2 x i8> %x)', body))[0]).toBe('%a = and <2 x i8> %x, splat (i8 3)');
});

test('a truncated 64-bit computation is done in 32 bits', () => {
  const body =
    '%a = zext i32 %x to i64\n%b = sext i32 %y to i64\n%c = mul i64 %a, 72\n%d = add nsw i64 %c, %b\n%e = trunc i64 %d to i32\nret i32 %e';
  expect(combine('i32 @f(i32 %x, i32 %y)', body).text).not.toContain('i64');
});

test('skipping a mask drops the flags that relied on it', () => {
  const body = '%a = and i8 %x, 15\n%b = shl nuw i8 %a, 4\nret i8 %b';
  expect(bodyOf(combine('i8 @f(i8 %x)', body))[0]).toBe('%b = shl i8 %x, 4');
});

test('floats are regrouped only with the flags for it', () => {
  const sum = (flags: string) => `%a = fadd ${flags} float %x, 1.0\n%b = fadd ${flags} float %a, 2.0\nret float %b`;
  const adds = (flags: string) => countOf(combine('float @f(float %x)', sum(flags)), 'fadd');
  expect([adds(''), adds('reassoc nsz')]).toEqual([2, 1]);
});

test("DXC's dialect gets neither intrinsics nor fneg", () => {
  const body =
    '%c = icmp slt i32 %x, 7\n%m = select i1 %c, i32 %x, i32 7\n%f = sitofp i32 %m to float\n%n = fsub float -0.0, %f\nret float %n';
  const source = `define float @f(i32 %x) {\n${body}\n}`;
  expect(transform(source, 'instcombine').text).toMatch(/llvm\.smin[^]*fneg/);
  expect(transform(`target triple = "dxil-ms-dx"\n${source}`, 'instcombine').text).not.toMatch(/smin|fneg/);
});

test('lanes that are gathered one by one become a shuffle', () => {
  const body = `%a = extractelement <2 x i32> %v, i32 1
    %b = extractelement <2 x i32> %v, i32 0
    %c = insertelement <2 x i32> poison, i32 %a, i32 0
    %d = insertelement <2 x i32> %c, i32 %b, i32 1
    ret <2 x i32> %d`;
  expect(bodyOf(combine('<2 x i32> @f(<2 x i32> %v)', body))[0]).toBe(
    '%d = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 0>',
  );
});

test('a constant offset leaves the index only if the sum cannot wrap', () => {
  const source = (flag: string) => `define ptr @f(ptr %p, i32 %i) {
    %next = add ${flag} i32 %i, 1
    %wide = sext i32 %next to i64
    %q = getelementptr float, ptr %p, i64 %wide
    ret ptr %q
  }`;
  expect(['nsw', 'nuw'].map((flag) => countOf(transform(source(flag), 'instcombine'), 'getelementptr'))).toEqual([
    2, 1,
  ]);
});

test('a copy of a constant table is not made', () => {
  const source = `@table = constant [4 x i32] [i32 2, i32 3, i32 5, i32 7], align 4
  define i32 @f(i32 %i) {
    %copy = alloca [4 x i32], align 4
    call void @llvm.memcpy.p0.p0.i32(ptr %copy, ptr @table, i32 16, i1 false)
    %index = and i32 %i, 3
    %p = getelementptr [4 x i32], ptr %copy, i32 0, i32 %index
    %v = load i32, ptr %p
    ret i32 %v
  }`;
  expect(countOf(transformChecked(source, 'instcombine'), 'alloca')).toBe(0);
});

test('the outcome of a cmpxchg is not worked out again', () => {
  const source = `define i1 @f(ptr %p, i32 %expected) {
    %pair = cmpxchg ptr %p, i32 %expected, i32 1 monotonic monotonic
    %old = extractvalue { i32, i1 } %pair, 0
    %ok = extractvalue { i32, i1 } %pair, 1
    %seen = select i1 %ok, i32 %expected, i32 %old
    %same = icmp eq i32 %seen, %expected
    ret i1 %same
  }`;
  expect(bodyOf(transform(source, 'instcombine')).slice(1)).toEqual([
    '%same = extractvalue { i32, i1 } %pair, 1',
    'ret i1 %same',
  ]);
});
