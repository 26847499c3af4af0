import { expect, test } from 'vitest';
import { transformChecked } from '../../../../testing/ir/behaviour.ts';
import { CHECKING_TREES } from '../../../../testing/ir/cases.ts';
import { findUnstructuredBranch } from '../../../analysis/structure.ts';

const ARMS = 60;
const each = (piece: (arm: number) => string, separator = '\n') =>
  Array.from({ length: ARMS }, (_, arm) => piece(arm)).join(separator);

/** `choice` sends the lane to an arm or to the join, which is also the latch of a loop. */
const kernel = (choice: string, direct: string) => `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @choose(ptr addrspace(1) %out, i32 %uniform) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %header
header:
  %round = phi i32 [ 0, %entry ], [ %next, %join ]
  %sum = phi i32 [ 0, %entry ], [ %total, %join ]
  %key = add i32 %lane, %round
${choice}
${each((arm) => `arm${arm}:\n  %value${arm} = mul i32 %key, ${arm + 2}\n  br label %join`)}
join:
  %value = phi i32 ${direct}, ${each((arm) => `[ %value${arm}, %arm${arm} ]`, ', ')}
  %half = phi i32 ${direct}, ${each((arm) => `[ ${arm >> 5}, %arm${arm} ]`, ', ')}
  %both = xor i32 %value, %half
  %total = add i32 %sum, %both
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %header, label %exit
exit:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %total, ptr addrspace(1) %slot
  ret void
}`;

const switchOn = (key: string) =>
  kernel(
    `  switch i32 ${key}, label %join [\n${each((arm) => `i32 ${arm + (arm >> 3)}, label %arm${arm}`)}\n]`,
    '[ 7, %header ]',
  );

const elseIfs = kernel(
  `  br label %test0\n${each(
    (arm) =>
      `test${arm}:\n  %is${arm} = icmp eq i32 %key, ${arm}\n  br i1 %is${arm}, label %arm${arm}, label %test${arm + 1}`,
  )}\ntest${ARMS}:\n  br i1 true, label %join, label %join`,
  `[ 7, %test${ARMS} ], [ 7, %test${ARMS} ]`,
);

function structurized(source: string) {
  const args = [{ type: 'u32', buffer: Array(64).fill(0) } as const, { type: 'u32', value: 9 } as const];
  const pipeline = 'lower-switch,structurizecfg<skip-uniform-regions>';
  return transformChecked(
    source,
    pipeline,
    { workgroupSize: [64, 1, 1], args },
    CHECKING_TREES,
  ).module.definitions()[0];
}

test.each([
  ['a switch', switchOn('%key')],
  ['a chain of else-ifs', elseIfs],
])('the many regions of %s are structured, and give the same results', (_, source) => {
  expect(findUnstructuredBranch(structurized(source))).toBeUndefined();
});

test('a uniform switch gets no flow blocks', () => {
  expect([...structurized(switchOn('%uniform')).blocks].filter(({ name }) => name.startsWith('Flow'))).toEqual([]);
});
