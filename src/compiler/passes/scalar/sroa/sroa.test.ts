import { expect, test } from 'vitest';
import { transformChecked } from '../../../../testing/ir/behaviour.ts';
import { transform } from '../../../../testing/ir/text.ts';
import { bodyOf, countOf } from '../../../../testing/ir/scalar.ts';

const withBody = (body: string) => `define i32 @f(i32 %x, i32 %y, i1 %c) {\nentry:\n${body}\n}`;

test.each([
  [
    'a struct stored whole and read by field',
    `%s = alloca { i32, [2 x i32] }
     %a = insertvalue { i32, [2 x i32] } zeroinitializer, i32 %x, 1, 1
     store { i32, [2 x i32] } %a, ptr %s
     %p = getelementptr i8, ptr %s, i32 8
     %v = load i32, ptr %p
     ret i32 %v`,
  ],
  [
    'a memset, then a copy with padding',
    `%a = alloca { i8, i32, float }
     %b = alloca [3 x i32]
     call void @llvm.memset.p0.i32(ptr %a, i8 7, i32 12, i1 false)
     %p = getelementptr i8, ptr %a, i32 4
     store i32 %x, ptr %p
     call void @llvm.memcpy.p0.p0.i32(ptr %b, ptr %a, i32 12, i1 false)
     %q = getelementptr i8, ptr %b, i32 2
     %v = load i32, ptr %q, align 2
     ret i32 %v`,
  ],
  [
    'a union of a float and its bytes',
    `%u = alloca float
     store i32 %x, ptr %u
     %p = getelementptr i8, ptr %u, i32 1
     %byte = trunc i32 %y to i8
     store i8 %byte, ptr %p
     %f = load float, ptr %u
     %v = bitcast float %f to i32
     ret i32 %v`,
  ],
  [
    'lanes of a vector',
    `%u = alloca <4 x i32>
     store <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr %u
     %p = getelementptr i32, ptr %u, i32 1
     %wide = sext i32 %x to i64
     store i64 %wide, ptr %p, align 4
     %three = load <3 x i32>, ptr %u
     %v = extractelement <3 x i32> %three, i32 2
     ret i32 %v`,
  ],
  [
    'a slot whose address is kept in another',
    `%a = alloca i32
     %holder = alloca ptr
     store ptr %a, ptr %holder
     %p = load ptr, ptr %holder
     store i32 %x, ptr %p
     %v = load i32, ptr %a
     ret i32 %v`,
  ],
  [
    'a choice between two slots',
    `%a = alloca i32
     %b = alloca i32
     store i32 %x, ptr %a
     store i32 %y, ptr %b
     %chosen = select i1 %c, ptr %b, ptr %a
     %first = load i32, ptr %chosen
     br i1 %c, label %side, label %join
     side:
     br label %join
     join:
     %p = phi ptr [ %a, %side ], [ %b, %entry ]
     %second = load i32, ptr %p
     %v = sub i32 %first, %second
     ret i32 %v`,
  ],
  [
    'typed pointers',
    `%s = alloca { float, float }
     %whole = bitcast { float, float }* %s to i64*
     %wide = zext i32 %x to i64
     store i64 %wide, i64* %whole, align 4
     %p = getelementptr { float, float }, { float, float }* %s, i32 0, i32 0
     %f = load float, float* %p
     %v = bitcast float %f to i32
     ret i32 %v`,
  ],
])('removes %s', (_, body) => {
  expect(countOf(transformChecked(withBody(body), 'sroa'), 'alloca')).toBe(0);
});

test('an array with a variable index stays, and the remark says why', () => {
  const body = '%a = alloca [4 x i32]\n%p = getelementptr i32, ptr %a, i32 %x\n%v = load i32, ptr %p\nret i32 %v';
  const { remarks } = transform(withBody(body), 'sroa');
  expect(remarks).toMatchObject([{ kind: 'missed', message: expect.stringContaining('indexed by a variable') }]);
});

test('a volatile field stays in memory and its neighbour does not', () => {
  const body = `%s = alloca { i32, i32 }
    %p = getelementptr i8, ptr %s, i32 4
    store volatile i32 %x, ptr %s, align 4
    store i32 %y, ptr %p
    %v = load i32, ptr %p
    ret i32 %v`;
  expect(bodyOf(transformChecked(withBody(body), 'sroa')).slice(2)).toEqual([
    'store volatile i32 %x, ptr %s, align 4',
    'ret i32 %y',
  ]);
});

test("a copy keeps its offsets in DXC's layout, where an i8 takes four bytes", () => {
  const source = `target datalayout = "e-p:32:32-i8:32"
  ${withBody(`%a = alloca [2 x i32]
    %b = alloca [2 x i32]
    %from = getelementptr [2 x i32], ptr %a, i32 0, i32 1
    %to = getelementptr [2 x i32], ptr %b, i32 0, i32 1
    store i32 %x, ptr %from
    call void @llvm.memcpy.p0.p0.i32(ptr %b, ptr %a, i32 8, i1 false)
    %v = load i32, ptr %to
    ret i32 %v`)}`;
  expect(bodyOf(transformChecked(source, 'sroa')).at(-1)).toBe('ret i32 %x');
});

test("a copy does not move a struct's padding byte by byte", () => {
  const source = `define void @f(ptr %from, ptr %to) {
    %s = alloca { float, [4 x i8], double }
    call void @llvm.memcpy.p0.p0.i32(ptr align 8 %s, ptr align 8 %from, i32 16, i1 false)
    store float 1.0, ptr %s
    call void @llvm.memcpy.p0.p0.i32(ptr align 8 %to, ptr align 8 %s, i32 16, i1 false)
    ret void
  }`;
  expect(transformChecked(source, 'sroa').text).not.toMatch(/alloca|load i8/);
});
