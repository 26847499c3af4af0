import { expect, test } from 'vitest';
import { launchOf, transformChecked } from '../../testing/ir/behaviour.ts';
import { runTrial } from '../../testing/fuzz/trial.ts';

const BALLOT = 'call i64 @llvm.amdgcn.ballot.i64(i1 true)';

/** Serves the lanes one key at a time. `%serve` always leaves the loop, which a pass can find out. */
function waterfall(ending: string, work = BALLOT) {
  return `
    target triple = "amdgcn-amd-amdhsa"
    define amdgpu_kernel void @f(ptr addrspace(1) %out) {
    entry:
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      %key = and i32 %id, 3
      br label %round
    round:
      %lead = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %key)
      %mine = icmp eq i32 %lead, %key
      br i1 %mine, label %serve, label %latch
    serve:
      %lanes = ${work}
      ${ending}
      %place = getelementptr i64, ptr addrspace(1) %out, i32 %id
      store i64 %result, ptr addrspace(1) %place
      ret void
    }`;
}

const byPhi = `br label %latch
    latch:
      %served = phi i1 [ true, %serve ], [ false, %round ]
      %result = phi i64 [ %lanes, %serve ], [ 0, %round ]
      br i1 %served, label %done, label %round
    done:`;

const byBranch = (condition: string) => `%result = add i64 %lanes, 0
      br i1 ${condition}, label %done, label %latch
    latch:
      br label %round
    done:`;

const ENDINGS = { 'a phi': byPhi, 'a repeated test': byBranch('%mine'), 'a constant': byBranch('true') };
const launch = launchOf({ workgroupSize: [8, 1, 1], args: [{ type: 'u64', buffer: Array(8).fill('0') }] });

test.each(Object.entries(ENDINGS))('a ballot stays in a loop that is left by %s', (_, ending) => {
  const source = waterfall(ending);
  for (const pipeline of ['simplifycfg', 'jump-threading', 'gvn,sccp', 'default<O2>']) {
    transformChecked(source, pipeline, launch);
  }
  expect(runTrial({ source, launch, request: { target: 'gfx900' }, runsEachStep: true }).mark).toBe('same');
});

test('other work may leave the loop', () => {
  const { text } = transformChecked(waterfall(byBranch('true'), 'zext i32 %lead to i64'), 'sccp', launch);
  expect(text).not.toContain('br i1 true');
});
