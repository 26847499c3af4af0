/** What llc's own IR passes take and leave. */
import { expect, test } from 'vitest';
import { runIr } from '../../testing/ir/behaviour.ts';

function results(body: string, rest = '', header = '', lanes = 4) {
  const text = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out) ${header} {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ${body}
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %slot
  ret void
}
${rest}`;
  return runIr(text, { workgroupSize: [lanes, 1, 1], args: [{ type: 'i32', buffer: Array(lanes).fill(0) }] })[0];
}

test('a cast that need not care for null', () => {
  const body = `%a = alloca i32, addrspace(5)
    %p = call ptr @llvm.amdgcn.addrspacecast.nonnull.p0.p5(ptr addrspace(5) %a)
    store i32 %id, ptr %p
    %r = load i32, ptr addrspace(5) %a`;
  expect(results(body)).toEqual([0, 1, 2, 3]);
});

test("a function finds its kernel's number", () => {
  const f = 'define i32 @f() {\n%n = call i32 @llvm.amdgcn.lds.kernel.id()\nret i32 %n\n}';
  expect(results('%r = call i32 @f()', f, '!llvm.amdgcn.lds.kernel.id !{i32 3}', 1)).toEqual([3]);
});

test('hidden arguments that are preloaded come from the grid', () => {
  const hidden = ['i32 %x', 'i32 %y', 'i32 %z', 'i16 %size'].map((each) =>
    each.replace(' ', ' inreg "amdgpu-hidden-argument" '),
  );
  const text = `define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, ${hidden.join(', ')}) {
    store i16 %size, ptr addrspace(1) %out
    ret void
  }`;
  expect(runIr(text, { workgroupSize: [5, 1, 1], args: [{ type: 'i16', buffer: [0] }] })[0]).toEqual([5]);
});

test('a barrier in two halves', () => {
  const body = `%own = getelementptr i32, ptr addrspace(3) @lds, i32 %id
    store i32 %id, ptr addrspace(3) %own
    call void @llvm.amdgcn.s.barrier.signal(i32 -1)
    call void @llvm.amdgcn.s.barrier.wait(i16 -1)
    %r = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @lds, i32 64)`;
  expect(results(body, '@lds = internal addrspace(3) global [65 x i32] poison', '', 65)[0]).toBe(64);
});

test('variadic arguments each start a word', () => {
  const f = `define i32 @f(i32 %n, ...) {
    %list = alloca ptr, addrspace(5)
    call void @llvm.va_start.p5(ptr addrspace(5) %list)
    %byte = va_arg ptr addrspace(5) %list, i8
    %rest = load ptr, ptr addrspace(5) %list
    %past = getelementptr i8, ptr %rest, i32 8
    %word = load i32, ptr %past
    %wide = zext i8 %byte to i32
    %r = add i32 %wide, %word
    ret i32 %r
  }`;
  expect(results('%r = call i32 (i32, ...) @f(i32 0, i8 10, i64 -1, i32 %id)', f)).toEqual([10, 11, 12, 13]);
});

test('lanes that are switched off take part in whole-wave mode', () => {
  const body = `%all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %id, i32 9)
    %more = add i32 %all, 1
    %shifted = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %more, i32 257, i32 15, i32 15, i1 false)
    %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %shifted)`;
  expect(results(body)).toEqual([2, 3, 4, 10]);
});
