import { describe, expect, test } from 'vitest';
import { computeShader } from '../../testing/shaders/dxil.ts';
import { paste, shaderFile } from '../../testing/product/pastes.ts';
import { available, openSession, type OpenedSession } from '../../testing/product/session.ts';
import { shaderText } from '../../testing/shaders/dxil-text.ts';

const SEEDED = { function: 'main', launch: null, budget: null };

async function bisected({ engine, steps }: OpenedSession) {
  const { verdicts, firstBadStep } = available(await engine.bisect(SEEDED, () => {}));
  const same = verdicts.filter(({ mark }) => mark === 'same').map(({ step }) => steps[step].name);
  return { same, blamed: firstBadStep === null ? undefined : steps[firstBadStep].name };
}

describe('a compute shader on a seeded launch', () => {
  test.each(['gfx900', 'gfx1100'])('runs alike as DXIL, as amdgcn IR and as assembly for %s', async (target) => {
    const session = await openSession(shaderFile('compact.cs.dxil'), { target });
    const { engine, steps } = session;
    const stepNamed = (name: string) => steps.findIndex((step) => step.name === name);
    const runAt = async (step: number) => available(await engine.run({ ...SEEDED, step }));
    const first = await runAt(0);
    expect(first.fault).toBeUndefined();
    expect(first.buffers.some(({ before, after }) => String(before) !== String(after))).toBe(true);
    for (const step of [stepNamed('amdgpu-dxil-resources'), stepNamed('amdgpu-dxil-finish'), steps.length - 1])
      expect(await runAt(step)).toEqual(first);

    const judged = steps.filter(({ kind }) => kind !== 'machine').map(({ name }) => name);
    expect(await bisected(session)).toEqual({ same: judged, blamed: undefined });
  });
});

test.each(['dxil', 'gfx900'])('modern IR is compared at every step of its way to %s', async (target) => {
  const text = computeShader({ body: 'store i32 7, ptr %data', threads: 4 });
  const session = await openSession(text, { target });
  const { same, blamed } = await bisected(session);
  expect([same[0], same.at(-1), blamed]).toEqual(['input', session.steps.at(-1)?.name, undefined]);
});

describe("DXC's dump", () => {
  const dump = new TextDecoder().decode(paste('dxc-after-all.txt').bytes);

  test('is compared from dxilgen on', async () => {
    const { same, blamed } = await bisected(await openSession(dump));
    expect([same[0], blamed]).toEqual(['dxilgen', undefined]);
    expect(same).toEqual(expect.arrayContaining(['gvn', 'hlsl-dxilemit']));
  });

  test('has a planted fault blamed on its pass', async () => {
    const start = dump.search(/^.*IR Dump After .*\(gvn\)/m);
    const broken = dump.slice(0, start) + dump.slice(start).replaceAll('fadd fast', 'fsub fast');
    expect((await bisected(await openSession(broken))).blamed).toBe('gvn');
  });
});

describe('a pixel shader', () => {
  const text = shaderText(
    { stage: 'ps', inputs: [{ columns: 1 }], outputs: [{ semantic: 'Target', columns: 1 }] },
    `%u = call float @LoadInput.f32(i32 0, i32 0, i8 0, i32 undef)
    %hidden = fcmp oeq float %u, 4.0
    call void @Discard(i1 %hidden)
    %slope = call float @DerivFineX.f32(float %u)
    call void @StoreOutput.f32(i32 0, i32 0, i8 0, float %slope)`,
  );
  const launch = JSON.stringify({ workgroupSize: [4], inputs: { Arbitrary0: { type: 'f32', buffer: [1, 4, 2, 9] } } });

  test('takes derivatives from a neighbour that was discarded', async () => {
    const { engine } = await openSession(text);
    const { buffers } = available(await engine.run({ ...SEEDED, launch, step: 0 }));
    expect(Object.fromEntries(buffers.map(({ key, after }) => [key, after.join(' ')]))).toMatchObject({
      'out.SV_Target0': '3 undef 7 7',
      discarded: '0 1 0 0',
    });
  });

  test('runs as assembly too', async () => {
    const { engine, steps } = await openSession(text, { target: 'gfx900' });
    const [first, last] = await Promise.all(
      [0, steps.length - 1].map(async (step) => available(await engine.run({ ...SEEDED, launch, step }))),
    );
    expect(last.fault).toBeUndefined();
    expect(last.buffers).toEqual(first.buffers);
  });
});
