import { describe, expect, test } from 'vitest';
import { parseFunction } from '../../testing/ir/text.ts';
import type { Instruction } from '../ir/instruction.ts';
import { uniformity } from './uniformity.ts';

/** The kind of cause of each named value that is divergent. */
function causes(text: string, triple = 'amdgcn--') {
  const fn = parseFunction(`target triple = "${triple}"\n${text}`);
  const result = uniformity(fn);
  const divergent = [...fn.arguments, ...fn.instructions()].filter((value) => value.name && result.isDivergent(value));
  return Object.fromEntries(divergent.map((value) => [value.name, result.causeOf(value)?.kind]));
}

const shader = (body: string) => `define amdgpu_ps void @f(i1 inreg %same, i1 %lane) {\nentry:\n${body}\n}`;

describe('control flow', () => {
  const diamond = (condition: string) =>
    shader(`  br i1 ${condition}, label %side, label %join
side:
  br label %join
join:
  %differs = phi i32 [ 0, %entry ], [ 1, %side ]
  %agrees = phi i32 [ undef, %entry ], [ 1, %side ]
  ret void`);

  test('a phi is divergent where the sides of a divergent branch meet', () => {
    expect(causes(diamond('%lane'))).toEqual({ lane: 'source', differs: 'join' });
    expect(causes(diamond('%same'))).toEqual({ lane: 'source' });
  });

  const loop = shader(`  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %lane, label %side, label %latch
side:
  br i1 %same, label %exit, label %latch
latch:
  %next = add i32 %i, 1
  br label %loop
exit:
  %after = add i32 %i, 1
  ret void`);

  test('a counter is uniform in its loop, and divergent after an exit that only some lanes reach', () => {
    expect(causes(loop)).toEqual({ lane: 'source', after: 'loop-exit' });
    const fn = parseFunction(loop);
    const uses = (fn.locals.get('i') as Instruction).uses();
    expect(uses.filter((use) => uniformity(fn).isDivergentUse(use)).map((use) => use.user.name)).toEqual(['after']);
  });

  test('all of an irreducible cycle is divergent if lanes enter it apart', () => {
    const cycle = (condition: string) =>
      shader(`  br i1 ${condition}, label %a, label %b
a:
  %constant = add i32 1, 2
  br label %b
b:
  br i1 %same, label %a, label %exit
exit:
  ret void`);
    expect(causes(cycle('%lane'))).toEqual({ lane: 'source', constant: 'irreducible' });
    expect(causes(cycle('%same'))).toEqual({ lane: 'source' });
  });
});

describe('sources', () => {
  const kernel = (suffix: string) => `define amdgpu_kernel void @f(ptr addrspace(1) %global, ptr %flat) ${suffix} {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %wave = lshr i32 %x, 6
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  %shared = load i32, ptr addrspace(1) %global
  %own = load i32, ptr %flat
  %ticket = atomicrmw add ptr addrspace(1) %global, i32 1 monotonic
  %pair = call { i32, i32 } asm "", "=s,=v"()
  %scalar = extractvalue { i32, i32 } %pair, 0
  ret void
}
!0 = !{i32 128, i32 2, i32 1}`;
  const always = ['x', 'own', 'ticket', 'pair'];

  test('AMDGPU', () => {
    expect(Object.keys(causes(kernel(''))).sort()).toEqual([...always, 'y', 'wave'].sort());
  });

  test('a required workgroup size keeps each wave in one row', () => {
    expect(Object.keys(causes(kernel('!reqd_work_group_size !0')))).toEqual(always);
  });

  test('nothing diverges with one lane, or on a CPU', () => {
    expect(causes(kernel('"amdgpu-flat-work-group-size"="1,1"'))).toEqual({});
    expect(causes(kernel(''), 'x86_64--')).toEqual({});
  });

  test('DXIL', () => {
    const text = `define void @main() {
  %thread = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %group = call i32 @dx.op.groupId.i32(i32 94, i32 0)
  %first = call i32 @dx.op.waveReadLaneFirst.i32(i32 118, i32 %thread)
  %sum = add i32 %thread, %group
  ret void
}
declare i32 @dx.op.threadId.i32(i32, i32)
declare i32 @dx.op.groupId.i32(i32, i32)
declare i32 @dx.op.waveReadLaneFirst.i32(i32, i32)`;
    expect(causes(text, 'dxil-ms-dx')).toEqual({ thread: 'source', sum: 'operand' });
  });

  test('IGC', () => {
    const text = `define spir_kernel void @k(i32 %count, i16 %localIdX) {
  %lane = call i16 @llvm.genx.GenISA.simdLaneId()
  ret void
}
declare i16 @llvm.genx.GenISA.simdLaneId()`;
    expect(causes(text, 'spir64-unknown-unknown')).toEqual({ localIdX: 'source', lane: 'source' });
  });
});

test('a call marked nodivergencesource follows its operands', () => {
  const body = `  %plain = call i1 @g(i1 %same)
  %promised = call i1 @g(i1 %same) nodivergencesource
  %declared = call i1 @h(i1 %same)
  %followed = call i1 @h(i1 %lane)
  ret void`;
  const declarations = 'declare i1 @g(i1)\ndeclare i1 @h(i1) nodivergencesource';
  expect(causes(`${shader(body)}\n${declarations}`)).toEqual({ lane: 'source', plain: 'source', followed: 'operand' });
});
