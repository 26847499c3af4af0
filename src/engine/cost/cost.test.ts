import { expect, test } from 'vitest';
import { createSubtarget } from '../../compiler/targets/amdgpu/isa/subtarget.ts';
import { isUnavailable } from '../../protocol/index.ts';
import { openWorkspace } from '../../testing/product/workspace.ts';
import { estimate } from './estimate.ts';

function costOf(text: string, cpu = 'gfx1030', waves = 16) {
  const lines = text.split(' / ').map((line, id) => ({ text: line, id }));
  return estimate(lines, createSubtarget({ cpu }), waves);
}

test('RDNA stalls for a result that it has only just started, and GCN does not', () => {
  const chain = 'v_add_f32 v1, v0, v0 / v_mul_f32 v2, v1, v1';
  expect(costOf(chain)).toMatchObject({ cycles: 6, stalls: 4 });
  expect(costOf(chain, 'gfx900')).toMatchObject({ cycles: 8, stalls: 0 });
  expect(
    costOf('v_add_f32 v1, v0, v0 / s_delay_alu instid0(VALU_DEP_1) / v_mul_f32 v2, v0, v0', 'gfx1100'),
  ).toMatchObject({
    cycles: 2,
    instructions: 2,
  });
});

test.each([
  ['gfx1030', 's_waitcnt vmcnt(1)', 's_waitcnt vmcnt(0)'],
  ['gfx1201', 's_wait_loadcnt 0x1', 's_wait_loadcnt_dscnt 0x0'],
])('a wait on %s names its load, and the stall that other work has not hidden', (cpu, forFirst, forBoth) => {
  const loads = 'global_load_b32 v2, v[0:1], off / global_load_b32 v3, v[0:1], off offset:4';
  const { waits, bound } = costOf(`${loads} / v_not_b32 v4, v0 / ${forFirst} / s_nop 9 / ${forBoth}`, cpu, 2);
  expect(waits.map(({ line, awaited, stalls }) => [line.id, awaited?.id, stalls])).toEqual([
    [3, 0, 317],
    [5, 1, 0],
  ]);
  expect(bound).toMatch(/^Bound by latency.* 2 fit.*Vector memory/);
});

test('an instruction that we do not know counts with its kind', () => {
  const { units } = costOf('v_frobnicate_f64 v[0:1], v[2:3] / image_bvh_intersect_ray v[0:3], v[4:14], s[0:3]');
  expect(units.map(({ title, cycles }) => [title, cycles])).toEqual([
    ['Vector ALU', 16],
    ['Vector memory', 1],
  ]);
});

test('a run weights loops and lines by what the wave executed', async () => {
  const source = `RWStructuredBuffer<float> Out;
    [numthreads(32, 1, 1)] void main(uint id : SV_DispatchThreadID) {
      float x = id;
      [loop] for (uint i = 0; i < id; i++)
        x = sqrt(x);
      Out[id] = x;
    }`;
  const { engine } = await openWorkspace({ source });
  const [once, ran] = await Promise.all(
    [undefined, { launch: null, budget: null, wave: 0 }].map(async (run) => {
      const cost = await engine.cost({ function: 'main', run });
      if (isUnavailable(cost)) throw new Error(cost.unavailable);
      return cost;
    }),
  );
  const roots = ({ units }: typeof once) => units.find(({ title }) => title === 'Transcendentals');
  expect(roots(once)).toMatchObject({ instructions: 1, activeShare: undefined });
  // Lane n goes round n times.
  expect(roots(ran)).toMatchObject({ instructions: 31, activeShare: 0.5 });
  expect(ran.loops.map(({ instructions }) => instructions)).toEqual([31 * once.loops[0].instructions]);
  for (const parts of [ran.blocks, ran.units, ran.sourceLines])
    expect(parts.reduce((sum, { cycles }) => sum + cycles, 0)).toBe(ran.cycles);
});
