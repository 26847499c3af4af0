import { expect, test } from 'vitest';
import { parseFunction } from '../../testing/ir/text.ts';
import { defined } from '../support/assert.ts';
import { locationOf } from './address.ts';
import { AliasAnalysis } from './alias.ts';

/** Whether `writer` may change what `load` reads. */
function clobbers(writer: string, load: string) {
  const fn = parseFunction(`target triple = "amdgcn--"
define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) noalias %own, ptr addrspace(3) %lds, ptr %flat, i64 %i) {
  %hidden = alloca i32, addrspace(5)
  %leaked = alloca i32, addrspace(5)
  store ptr addrspace(5) %leaked, ptr %flat
  %pi = getelementptr i32, ptr addrspace(1) %p, i64 %i
  %pi.2 = getelementptr i8, ptr addrspace(1) %pi, i64 2
  %pi.4 = getelementptr i8, ptr addrspace(1) %pi, i64 4
  ${writer}
  %v = load ${load}
  ret void
}
declare void @unknown()
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}`);
  const [write, read] = fn.instructions().slice(-3);
  return new AliasAnalysis(fn).mayWrite(write, defined(locationOf(read), 'the load'));
}

test.each([
  ['store i32 0, ptr addrspace(1) %q', 'i32, ptr addrspace(1) %p', true],
  ['store i32 0, ptr addrspace(1) %own', 'i32, ptr addrspace(1) %p', false],
  ['store i32 0, ptr addrspace(1) %pi', 'i32, ptr addrspace(1) %p', true],
  ['store i32 0, ptr addrspace(1) %pi', 'i32, ptr addrspace(1) %pi.2', true],
  ['store i32 0, ptr addrspace(1) %pi', 'i32, ptr addrspace(1) %pi.4', false],
  ['store i32 0, ptr addrspace(1) %pi.4', 'i64, ptr addrspace(1) %pi', true],
  ['store i32 0, ptr addrspace(3) %lds', 'i32, ptr addrspace(1) %p', false],
  ['store i32 0, ptr addrspace(3) %lds', 'i32, ptr %flat', true],
  ['store i32 0, ptr addrspace(1) %q, !tbaa !5', 'float, ptr addrspace(1) %p, !tbaa !6', false],
  ['store i8 0, ptr addrspace(1) %q, !tbaa !4', 'float, ptr addrspace(1) %p, !tbaa !6', true],
  ['call void @unknown()', 'i32, ptr addrspace(5) %hidden', false],
  ['call void @unknown()', 'i32, ptr addrspace(5) %leaked', true],
  ['call void @llvm.amdgcn.s.barrier()', 'i32, ptr addrspace(3) %lds', true],
  ['fence acquire', 'i32, ptr addrspace(1) %own', true],
  ['%old = atomicrmw add ptr addrspace(3) %lds, i32 1 monotonic', 'i32, ptr addrspace(1) %p', false],
  ['%old = atomicrmw add ptr addrspace(3) %lds, i32 1 acquire', 'i32, ptr addrspace(1) %p', true],
])('%s, then load %s: %s', (writer, load, expected) => {
  expect(clobbers(writer, load)).toBe(expected);
});
