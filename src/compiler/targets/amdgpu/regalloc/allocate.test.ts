import { expect, test } from 'vitest';
import { resultElements } from '../../../../exec/launch/results.ts';
import { emulate } from '../../../../exec/wave/emulate.ts';
import { launchOf } from '../../../../testing/behaviour.ts';
import { parseIr } from '../../../../testing/ir.ts';
import { writeRandomKernel } from '../../../../testing/machine-programs.ts';
import { runToEnd } from '../../../pass/driver.ts';
import { schedule } from '../../../pass/pass.ts';
import { Random } from '../../../support/random.ts';
import { createSubtarget } from '../isa/subtarget.ts';
import { BACK_END_PASSES } from '../late/index.ts';
import { MachineModule } from '../mir/module.ts';

const LANES = 24;
const TARGETS = [
  { cpu: 'gfx600', waveSize: 64 },
  { cpu: 'gfx900', waveSize: 64 },
  { cpu: 'gfx1030', waveSize: 32 },
  { cpu: 'gfx1100', waveSize: 64 },
] as const;

function compileAndRun(seed: number, flags: Record<string, string>) {
  const target = TARGETS[seed % TARGETS.length];
  const module = parseIr('define amdgpu_kernel void @k() { ret void }');
  const machine = new MachineModule(module, createSubtarget({ ...target, triple: 'amdgcn-amd-amdhsa' }));
  const fn = machine.createFunction(module.definitions()[0]);
  const expected = writeRandomKernel(fn, new Random(seed));
  runToEnd(
    { module, machine },
    BACK_END_PASSES.map((pass) => schedule(pass)),
    { verifyMachineCode: true, flags },
  );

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
    const usage = compileAndRun(seed, { 'amdgpu-max-sgprs': '12', 'amdgpu-max-vgprs': '5' });
    expect(Math.min(usage.spilledSgprs, usage.spilledVgprs)).toBeGreaterThan(0);
    expect(usage.vgprs).toBeLessThan(10);
  }
});

test('a cap that no instruction could meet gives way', () => {
  for (let seed = 80; seed < 84; seed++) compileAndRun(seed, { 'amdgpu-max-sgprs': '0', 'amdgpu-max-vgprs': '0' });
});
