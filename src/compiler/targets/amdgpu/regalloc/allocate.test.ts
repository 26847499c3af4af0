import { expect, test } from 'vitest';
import { resultElements } from '../../../../exec/launch/results.ts';
import { emulate } from '../../../../exec/wave/emulate.ts';
import { compileChecked, laneKernel, laneLaunch, mnemonicsOf } from '../../../../testing/amdgpu/compile.ts';
import { launchOf } from '../../../../testing/ir/behaviour.ts';
import { TestKernel } from '../../../../testing/amdgpu/machine-code.ts';
import { writeRandomKernel } from '../../../../testing/amdgpu/machine-programs.ts';
import { Random } from '../../../support/random.ts';
import { BACK_END_PASSES } from '../pipeline.ts';
import { registerIndex, physicalRegister } from '../isa/registers.ts';
import { immediate, OFF } from '../mir/operand.ts';
import { findAssignmentError } from './check.ts';
import { liveValuesAt, pressureOf } from './pressure.ts';

const LANES = 24;
const TARGETS = [
  { cpu: 'gfx600', waveSize: 64 },
  { cpu: 'gfx900', waveSize: 64 },
  { cpu: 'gfx1030', waveSize: 32 },
  { cpu: 'gfx1100', waveSize: 64 },
] as const;

function compileAndRun(seed: number, flags: Record<string, string>) {
  const target = TARGETS[seed % TARGETS.length];
  const kernel = new TestKernel(target);
  const { fn, machine } = kernel;
  const expected = writeRandomKernel(fn, new Random(seed));
  kernel.run(BACK_END_PASSES, { flags });

  const args = [{ type: 'u32' as const, buffer: Array(LANES).fill(0) }];
  const launch = launchOf({ workgroupSize: [LANES, 1, 1], waveSize: target.waveSize, args });
  const [results] = Object.values(resultElements(emulate(machine.assembly!, launch, { cpu: target.cpu })));
  expect(results, `seed ${seed}`).toEqual(Array.from({ length: LANES }, (_, lane) => expected(lane)));
  return fn.usage;
}

test('random divergent programs keep every lane right, and spill nothing when registers are plenty', () => {
  for (let seed = 0; seed < 16; seed++)
    expect(compileAndRun(seed, {})).toMatchObject({ spilledSgprs: 0, spilledVgprs: 0 });
});

test('they stay right when both banks spill', () => {
  for (let seed = 40; seed < 56; seed++) {
    // The scheduler would fit a program of one block into these registers.
    const usage = compileAndRun(seed, { 'amdgpu-max-sgprs': '12', 'amdgpu-max-vgprs': '5', 'enable-misched': '0' });
    expect(Math.min(usage.spilledSgprs, usage.spilledVgprs)).toBeGreaterThan(0);
    expect(usage.vgprs).toBeLessThan(10);
  }
});

test('a cap that no instruction could meet gives way', () => {
  for (let seed = 80; seed < 84; seed++) compileAndRun(seed, { 'amdgpu-max-sgprs': '0', 'amdgpu-max-vgprs': '0' });
});

/** Stores `a + b`, where both are live at the addition. */
function sumKernel() {
  const kernel = new TestKernel({ cpu: 'gfx1100' });
  const code = kernel.addBlock();
  const [a, b] = [1, 2].map((value) => code.emit('v_not_b32', [immediate(value)]));
  const sum = code.emit('v_add_u32', [a.defs[0], b.defs[0]]);
  code.emit('private_store_dword', [OFF, sum.defs[0]]);
  code.emit('s_endpgm');
  return { kernel, a, b, sum };
}

test('the independent check sees two live values in one register', () => {
  const { fn } = sumKernel().kernel;
  const errorWith = (place: (index: number) => number) =>
    findAssignmentError(
      fn,
      (register) => physicalRegister('vgpr', place(registerIndex(register))),
      () => [],
    );
  expect(errorWith((index) => index)).toBeUndefined();
  expect(errorWith(() => 0)).toContain('v0 may not hold %v0');
});

test('the allocator can say what is live after each instruction', () => {
  const { kernel, a, b, sum } = sumKernel();
  kernel.run(BACK_END_PASSES);
  const pressure = pressureOf(kernel.fn);
  expect([a, b, sum].map((instr) => pressure.get(instr)?.vgpr)).toEqual([1, 2, 1]);
  expect(liveValuesAt(kernel.fn, b).map(({ definition }) => definition)).toEqual([a, b]);
});

test('a spilled value is reloaded once for uses that are close together', () => {
  const count = 12;
  const each = (line: (at: number) => string) => Array.from({ length: count }, (_, at) => line(at)).join('\n');
  const body = `${each((at) => `%v${at} = load volatile i32, ptr addrspace(1) %source`)}
    %s0 = add i32 %x, %y
    ${each((at) => `%a${at} = mul i32 %s${at}, %v${at}\n%b${at} = sub i32 %a${at}, %v${at}\n%s${at + 1} = mul i32 %b${at}, %v${at}`)}
    %r = add i32 %s${count}, 1`;
  const mnemonics = mnemonicsOf(
    compileChecked(laneKernel(body), { target: 'gfx1100', flags: { 'amdgpu-max-vgprs': '8' } }, laneLaunch()),
  );
  const [reloads, spills] = ['scratch_load_b32', 'scratch_store_b32'].map(
    (name) => mnemonics.filter((other) => other === name).length,
  );
  expect(spills).toBeGreaterThan(3);
  expect(reloads).toBeLessThan(2 * spills);
});

test('a value that is spilled for a crowded stretch stays in a register through a loop that has room', () => {
  const each = (line: (at: number) => string) => Array.from({ length: 14 }, (_, at) => line(at)).join('\n');
  const crowded = `${each((at) => `%v${at} = load volatile i32, ptr addrspace(1) %source`)}
    br label %busy
  busy:
    %s0 = phi i32 [ 1, %entry ], [ %s14, %busy ]
    %turn = phi i32 [ 0, %entry ], [ %nextTurn, %busy ]
    ${each((at) => `%a${at} = xor i32 %s${at}, %v${at}\n%s${at + 1} = mul i32 %a${at}, %v${at}`)}
    %nextTurn = add i32 %turn, 1
    %isBusy = icmp ult i32 %nextTurn, 3
    br i1 %isBusy, label %busy, label %between`;
  const roomy = `between:
    br label %roomy
  roomy:
    %sum = phi i32 [ %x, %between ], [ %next, %roomy ]
    %left = phi i32 [ %lane, %between ], [ %fewer, %roomy ]
    %next = udiv i32 %sum, 3
    %scaled = sub i32 %next, %y
    %fewer = add i32 %left, -3
    store volatile i32 %scaled, ptr addrspace(1) %slot
    %again = icmp sgt i32 %fewer, 0
    br i1 %again, label %roomy, label %done
  done:
    %r = xor i32 %next, %s14`;
  const request = { target: 'gfx1100', flags: { 'amdgpu-max-vgprs': '14' } };
  const assembly = compileChecked(laneKernel(`${crowded}\n${roomy}`), request, laneLaunch());
  const [, before, loop] = /%between([^]*)%roomy([^]*?)s_cbranch/.exec(assembly)!;
  expect(before).toContain('scratch_load');
  expect(loop).not.toContain('scratch_');
});
