import { expect, test } from 'vitest';
import { transformChecked } from '../../../testing/ir/behaviour.ts';
import { reduceLoops } from './loop-reduce.ts';

function countedLoop({ limit = '%end', stored = '7' }) {
  const source = `
    target triple = "amdgcn-amd-amdhsa"
    declare i32 @llvm.amdgcn.workitem.id.x()
    define amdgpu_kernel void @fill(ptr addrspace(1) %out, i32 %count) {
    entry:
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      %start = mul i32 %id, 8
      %end = add i32 %start, 6
      %chosen = add i32 %start, %count
      %varying = add i32 %end, %id
      br label %loop
    loop:
      %i = phi i32 [ %start, %entry ], [ %next, %loop ]
      %slot = getelementptr i32, ptr addrspace(1) %out, i32 %i
      store i32 ${stored}, ptr addrspace(1) %slot
      %next = add nsw i32 %i, 1
      %done = icmp eq i32 ${limit}, %next
      br i1 %done, label %exit, label %loop
    exit:
      ret void
    }`;
  const args = [
    { type: 'i32', buffer: Array(32).fill(0) },
    { type: 'i32', value: 5 },
  ] as const;
  return transformChecked(source, reduceLoops, { workgroupSize: [2, 1, 1], args: [...args] }).text;
}

test('counts bytes when the variable only makes addresses', () => {
  const text = countedLoop({});
  expect(text).toMatch(/%done = icmp eq i32 %\d+, 24/);
  expect(text).not.toContain('%i = phi');
});

test('counts steps, and keeps a variable that has other uses', () => {
  const text = countedLoop({ limit: '%chosen', stored: '%i' });
  expect(text).toContain('%done = icmp eq i32 %lsr.iv.next, %count');
  expect(text).toContain('%i = phi');
});

test('leaves a loop whose lanes go round different numbers of times', () => {
  expect(countedLoop({ limit: '%varying' })).not.toContain('lsr');
});
