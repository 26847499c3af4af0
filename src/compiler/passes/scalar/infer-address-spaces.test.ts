import { expect, test } from 'vitest';
import { transformChecked } from '../../../testing/ir/behaviour.ts';
import { transform } from '../../../testing/ir/text.ts';

function walk({ other = '%flat', volatile = '' }) {
  const source = `
    target triple = "amdgcn-amd-amdhsa"
    @shared = addrspace(3) global [4 x i32] poison
    define amdgpu_kernel void @walk(ptr addrspace(1) %out) {
    entry:
      %flat = addrspacecast ptr addrspace(1) %out to ptr
      %start = select i1 true, ptr %flat, ptr ${other}
      %end = getelementptr i32, ptr %flat, i64 4
      br label %loop
    loop:
      %p = phi ptr [ %start, %entry ], [ %next, %loop ]
      store ${volatile} i32 7, ptr %p
      %next = getelementptr i32, ptr %p, i64 1
      %done = icmp eq ptr %next, %end
      br i1 %done, label %exit, label %loop
    exit:
      ret void
    }`;
  return transformChecked(source, 'infer-address-spaces').text;
}

test('follows a pointer round a loop', () => {
  expect(walk({})).toContain('store i32 7, ptr addrspace(1) %p');
});

test('leaves volatile accesses, and pointers into two spaces, flat', () => {
  expect(walk({ volatile: 'volatile' })).toMatch(/store volatile i32 7, ptr %/);
  expect(walk({ other: 'addrspacecast (ptr addrspace(3) @shared to ptr)' })).toContain('store i32 7, ptr %p');
});

test('keeps pointee types, and renames memory intrinsics', () => {
  const source = `
    target triple = "amdgcn-amd-amdhsa"
    declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)
    define void @clear(i32 addrspace(3)* %p) {
      %flat = addrspacecast i32 addrspace(3)* %p to i8*
      call void @llvm.memset.p0i8.i64(i8* %flat, i8 0, i64 4, i1 false)
      ret void
    }`;
  expect(transform(source, 'infer-address-spaces').text).toContain('call void @llvm.memset.p3i8.i64(i8 addrspace(3)*');
});
