import { describe, expect, test } from 'vitest';
import { emulate } from '../../../../exec/wave/emulate.ts';
import { compileChecked, compileToGcn, laneKernel, laneLaunch } from '../../../../testing/amdgpu/compile.ts';
import { launchOf } from '../../../../testing/ir/behaviour.ts';
import { TestKernel } from '../../../../testing/amdgpu/machine-code.ts';
import { sizeOf } from '../asm/code-size.ts';
import type { MachineBuilder } from '../mir/builder.ts';
import { immediate, label, OFF, physicalTuple, slice, symbol, vccOf } from '../mir/operand.ts';
import { expandPseudos } from './expand-pseudos.ts';
import { fixHazards } from './hazards.ts';
import { insertWaits } from './insert-waits.ts';
import { relaxBranches } from './relax-branches.ts';
import { removeRedundantMoves } from './remove-redundant-moves.ts';
import { removeSkips } from './remove-skips.ts';
import { shrinkInstructions } from './shrink.ts';

const v = (first: number, width = 1) => physicalTuple('vgpr', first, width);
const s = (first: number, width = 1) => physicalTuple('sgpr', first, width);
const kernelOn = (cpu: string, waveSize?: 32 | 64) => new TestKernel({ cpu, waveSize }, 'physical');
const load = (code: MachineBuilder, into: number) => code.append('global_load_dword', [v(into)], [v(0, 2), OFF]);
const read = (code: MachineBuilder, from: number) => code.append('v_not_b32', [v(9)], [v(from)]);
const starting = (kernel: TestKernel, prefix: string) => kernel.lines().filter((line) => line.startsWith(prefix));

describe('waits', () => {
  test('leave younger loads running', () => {
    const kernel = kernelOn('gfx900');
    const code = kernel.addBlock();
    for (const register of [2, 3, 4]) load(code, register);
    for (const register of [3, 2, 2, 2, 2, 4]) read(code, register);
    kernel.run([insertWaits]);
    expect(starting(kernel, 's_waitcnt')).toEqual(['s_waitcnt vmcnt(1)', 's_waitcnt vmcnt(0)']);
  });

  test('join when they are close, but not across another load', () => {
    const kernel = kernelOn('gfx900');
    const code = kernel.addBlock();
    for (const register of [2, 3, 4]) load(code, register);
    for (const register of [2, 3]) read(code, register);
    load(code, 5);
    read(code, 5);
    kernel.run([insertWaits]);
    expect(starting(kernel, 's_waitcnt')).toEqual(['s_waitcnt vmcnt(1)', 's_waitcnt vmcnt(0)']);
  });

  test('cover a load that the previous iteration started', () => {
    const kernel = kernelOn('gfx900');
    const [, loop, exit] = [kernel.addBlock(), kernel.addBlock(), kernel.addBlock()];
    read(loop, 2);
    load(loop, 2);
    loop.branch('s_cbranch_execnz', loop.block);
    exit.emit('s_endpgm');
    kernel.run([insertWaits]);
    expect(kernel.lines()[0]).toBe('s_waitcnt vmcnt(0)');
  });

  test('drain the counter while a scalar load may overtake LDS', () => {
    const kernel = kernelOn('gfx900');
    const code = kernel.addBlock();
    code.append('ds_read_b32', [v(2)], [v(0)]);
    code.append('s_load_dword', [s(2)], [s(0, 2), OFF]);
    read(code, 2);
    kernel.run([insertWaits]);
    expect(starting(kernel, 's_waitcnt')).toEqual(['s_waitcnt lgkmcnt(0)']);
  });
});

describe('hazards', () => {
  test('are seen across blocks, and count the instructions between', () => {
    const kernel = kernelOn('gfx900');
    const [first, second] = [kernel.addBlock(), kernel.addBlock()];
    first.append('v_readfirstlane_b32', [s(2)], [v(0)]);
    read(first, 0);
    second.append('global_load_dword', [v(1)], [v(0), s(2, 2)]);
    kernel.run([fixHazards]);
    expect(starting(kernel, 's_nop')).toEqual(['s_nop 3']);
  });

  test('include a branch on a VCC that was reloaded in halves', () => {
    const kernel = kernelOn('gfx900');
    const [reloading, comparing, exit] = [kernel.addBlock(), kernel.addBlock(), kernel.addBlock()];
    const vcc = vccOf(kernel.fn.subtarget);
    for (const half of [0, 1]) reloading.append('v_readlane_b32', [slice(vcc, half)], [v(0), immediate(half)]);
    comparing.append('v_cmp_lt_i32', [vcc], [v(0), v(1)]);
    for (const code of [reloading, comparing]) code.append('s_cbranch_vccnz', [], [label(exit.block), vcc]);
    exit.emit('s_endpgm');
    kernel.run([insertWaits]);
    expect(starting(kernel, 's_mov')).toEqual(['s_mov_b64 vcc, vcc']);
    expect(kernel.lines()[2]).toBe('s_mov_b64 vcc, vcc');
  });

  test('outlast a load into the mask that the vector unit read', () => {
    const kernel = kernelOn('gfx1100', 64);
    const code = kernel.addBlock();
    code.append('v_cndmask_b32', [v(0)], [v(1), v(2), s(4, 2)]);
    code.append('s_load_dword', [s(4)], [s(0, 2), OFF]);
    code.append('s_mov_b32', [s(4)], [immediate(1)]);
    kernel.run([fixHazards]);
    expect(kernel.lines().at(-1)).toBe('s_waitcnt_depctr 0xfffe');
  });

  test('keep an address right when a pause splits it', () => {
    const kernel = kernelOn('gfx1100', 64);
    const code = kernel.addBlock();
    code.append('v_cndmask_b32', [v(0)], [v(1), v(2), s(4, 2)]);
    code.append('global_address', [s(4, 2)], [symbol('table')]);
    kernel.run([expandPseudos, fixHazards]);
    expect(kernel.lines().slice(2)).toEqual([
      's_waitcnt_depctr 0xfffe',
      's_add_u32 s4, s4, table@rel32@lo+8',
      's_addc_u32 s5, s5, table@rel32@hi+16',
    ]);
  });
});

test('shrinking swaps sources and uses the in-place and 16-bit forms', () => {
  const kernel = kernelOn('gfx1030');
  const code = kernel.addBlock();
  code.append('v_cmp_lt_i32', [vccOf(kernel.fn.subtarget)], [v(0), immediate(3)]);
  code.append('v_cmp_lt_i32', [s(0)], [v(0), v(1)]);
  code.append('v_fma_f32', [v(2)], [v(0), s(1), v(2)]);
  code.append('s_cmp_lt_u32', [], [immediate(0x9000), s(1)]);
  code.append('s_cmp_lt_i32', [], [s(1), immediate(0x9000)]);
  kernel.run([shrinkInstructions]);
  expect(kernel.lines()).toEqual([
    'v_cmp_gt_i32_e32 vcc_lo, 3, v0',
    'v_cmp_lt_i32_e64 s0, v0, v1',
    'v_fmac_f32_e32 v2, s1, v0',
    's_cmpk_gt_u32 s1, 0x9000',
    's_cmp_lt_i32 s1, 0x9000',
  ]);
});

test('a constant is trusted after a branch, but not round a loop', () => {
  const kernel = kernelOn('gfx900');
  const [entry, next, loop] = [kernel.addBlock(), kernel.addBlock(), kernel.addBlock()];
  for (const code of [entry, next, loop]) code.append('s_mov_b32', [s(0)], [immediate(5)]);
  loop.append('s_not_b32', [s(0)], [s(0)]);
  loop.branch('s_branch', loop.block);
  kernel.run([removeRedundantMoves]);
  expect(starting(kernel, 's_mov')).toHaveLength(2);
  expect(next.block.instructions).toEqual([]);
});

test.each([
  ['arithmetic', 0, (arm: MachineBuilder) => read(arm, 0)],
  ['a scalar load', 1, (arm: MachineBuilder) => arm.append('s_load_dword', [s(2)], [s(0, 2), OFF])],
  ['a lane read', 1, (arm: MachineBuilder) => arm.append('v_readfirstlane_b32', [s(2)], [v(0)])],
])('an arm of %s keeps %i skips', (_, skips, fill) => {
  const kernel = kernelOn('gfx900');
  const [head, arm, join] = [kernel.addBlock(), kernel.addBlock(), kernel.addBlock()];
  head.branch('s_cbranch_execz', join.block);
  fill(arm);
  kernel.run([removeSkips]);
  expect(starting(kernel, 's_cbranch_execz')).toHaveLength(skips);
});

test('a far branch reaches its target in hops that are each in range', () => {
  const kernel = kernelOn('gfx900');
  const [head, long, exit] = [kernel.addBlock(), kernel.addBlock(), kernel.addBlock()];
  let branch = head.branch('s_cbranch_execz', exit.block);
  for (let count = 0; count < 26000; count++) read(long, 0);
  exit.emit('s_endpgm');
  kernel.run([relaxBranches], { verifyMachineCode: false });

  const { fn } = kernel;
  let next = 0;
  const addresses = new Map(fn.instructions().map((instr) => [instr, (next += sizeOf(instr, fn.subtarget))]));
  for (; branch.target; branch = branch.target.instructions[0]) {
    expect(addresses.get(branch.target.instructions[0])! - addresses.get(branch)!).toBeLessThan(4 * 0x7fff);
  }
  expect(branch.name).toBe('s_endpgm');
});

test('waits when the vector unit overwrites a wave64 mask that it has just read, and the emulator insists', () => {
  const kernel = laneKernel(`%p = icmp ult i32 %x, %y
    %a = select i1 %p, i32 7, i32 %y
    %q = icmp ugt i32 %a, %x
    %r = select i1 %q, i32 9, i32 %x`);
  const assembly = compileChecked(kernel, { target: 'gfx1100', waveSize: 64 }, laneLaunch());
  const unguarded = assembly.replaceAll(/s_waitcnt_depctr 0x(fffd|f1ff)/g, '');
  expect(() => emulate(unguarded, launchOf(laneLaunch()))).toThrow(/used it as a mask; it needs .*depctr_va_/);
  expect(compileToGcn(kernel, { target: 'gfx1100' })).not.toContain('depctr');
});
