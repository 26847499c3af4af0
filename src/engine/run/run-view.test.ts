import { expect, test } from 'vitest';
import type { RunRequest } from '../../protocol/index.ts';
import { available, openSession } from '../../testing/product/session.ts';

const kernel = (name: string, value: number) =>
  `define amdgpu_kernel void @${name}(ptr addrspace(1) %out) {\n  store i32 ${value}, ptr addrspace(1) %out\n  ret void\n}\n`;

async function open(waveSize: 32 | 64) {
  const { engine, steps } = await openSession(kernel('a', -1082130432) + kernel('b', 2), {
    target: 'gfx1030',
    waveSize,
  });
  const request = { step: steps.length - 1, function: 'a', launch: null, budget: null };
  return {
    engine,
    request,
    run: async (more: Partial<RunRequest> = {}) => available(await engine.run({ ...request, ...more })),
  };
}

const ARGS = [{ type: 'i32', buffer: [0] }];

test('a run names the kernel of its launch, and says that the expected values were met', async () => {
  const launch = JSON.stringify({ kernel: 'b', args: ARGS, expect: { 0: [2] } });
  expect(await (await open(32)).run({ launch })).toMatchObject({ kernel: 'b', expectationsMet: 1 });
});

test('a made-up launch and the last wave survive a change of wave size', async () => {
  const { launch } = await (await open(32)).run();
  const { engine, request, run } = await open(64);
  expect((await run({ launch })).fault).toBeUndefined();
  expect(await engine.timeline({ ...request, launch, wave: 1 })).toMatchObject({
    wave: 0,
    waveCount: 1,
    laneCount: 64,
  });
});

test('a launch that insists on another wave size comes with one that does not', async () => {
  const { run } = await open(64);
  const { waveSizeClash } = await run({ launch: JSON.stringify({ waveSize: 32, args: ARGS }) });
  expect((await run({ launch: waveSizeClash!.launch })).buffers).toHaveLength(1);
});

test.each([
  ['signed', '-1082130432'],
  ['unsigned', '3212836864'],
  ['hex', '0xbf800000'],
  ['float', '-1'],
] as const)('buffers and registers can be read as %s', async (numberFormat, text) => {
  const { engine, request, run } = await open(32);
  expect((await run({ numberFormat })).buffers[0].after[0]).toBe(text);
  const state = available(await engine.waveState({ ...request, numberFormat, wave: 0, position: 1000 }));
  expect(state.memory[0].after[0]).toBe(text);
  expect(state.registers.map(({ values }) => values[0])).toContain(text);
});

const LONG_LOOP = `define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %slot = alloca i64, addrspace(5)
  store i64 0, ptr addrspace(5) %slot
  br label %loop
loop:
  %i = load i64, ptr addrspace(5) %slot
  %next = add i64 %i, 1
  store i64 %next, ptr addrspace(5) %slot
  %again = icmp ult i64 %next, 20000
  br i1 %again, label %loop, label %done
done:
  store i64 %next, ptr addrspace(1) %out
  ret void
}`;

test('a long run lets other requests through, and is not disturbed by the passes that they replay', async () => {
  const { engine, steps } = await openSession(LONG_LOOP, { target: 'gfx1030' });
  const launch = JSON.stringify({ workgroupSize: [1, 1, 1], args: [{ type: 'i64', buffer: [0] }] });
  const request = { step: 0, function: 'k', launch, budget: null };
  let isOver = false;
  const run = engine.run(request).finally(() => (isOver = true));
  await new Promise(setImmediate);
  expect(isOver).toBe(false);
  available(await engine.run({ ...request, step: steps.length - 1 }));
  expect(available(await run).buffers[0].after).toEqual(['20000']);
});
