import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { available } from '../../testing/product/session.ts';
import { openWorkspace } from '../../testing/product/workspace.ts';
import { shaderFile } from '../../testing/product/pastes.ts';
import { decodeText } from '../paste/read-source.ts';
import { drawCfg, MAX_DRAWN_BLOCKS } from './drawing.ts';

const KERNEL = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %limit) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %dead = add i32 %limit, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %lane
  br i1 %again, label %loop, label %done
done:
  %twice = shl i32 %next, 1
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %twice, ptr addrspace(1) %slot
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
`;

const WHOLE = { namesOnly: false, around: null, foldedLoops: [], revealed: [] };

async function open(source: string, pipeline = '', target = 'none') {
  const { engine, place, steps } = await openWorkspace({ source, pipeline, target });
  const lines = available(engine.listing(place)).lines;
  const idOf = (start: string) => lines.find(({ text }) => text.trim().startsWith(start))!.id!;
  const cfgAt = (step: number) => available(engine.cfg({ ...place, step, base: null }));
  return { engine, place, steps, idOf, cfgAt };
}

describe('the graph', () => {
  test('keeps what a step removed, and shows the loss of one of two twin edges', async () => {
    const source = `define void @f() {
entry:
  switch i32 1, label %gone [ i32 1, label %done
                              i32 2, label %done ]
gone:
  br label %done
done:
  ret void
}`;
    const { blocks } = (await open(source, 'dxil-remove-dead-blocks')).cfgAt(1);
    const edges = blocks[0].edges.map(({ to, change }) => `${blocks[to].name} ${change}`);
    expect(edges.toSorted()).toEqual(['done removed', 'done same', 'gone removed']);
    expect(blocks.find(({ name }) => name === 'gone')?.change).toBe('removed');
  });

  test('does not call a block new or changed when it only moved in the text', async () => {
    const [entry, first, second] = [
      'entry:\n  br label %a\n',
      'a:\n  call void @f()\n  br label %b\n',
      'b:\n  ret void\n',
    ];
    const step = (title: string, body: string) => `*** IR Dump ${title} ***\ndefine void @f() {\n${entry}${body}}\n`;
    const { cfgAt } = await open(step('At Start', first + second) + step('After Shuffle on f', second + first));
    expect(cfgAt(1).blocks.map(({ change }) => change)).toEqual(['same', 'moved', 'same']);
  });

  test('folds a loop into its header, which takes over its exit', async () => {
    const { cfgAt, idOf } = await open(KERNEL);
    const { blocks } = available(drawCfg(cfgAt(0), { ...WHOLE, foldedLoops: [idOf('loop:')] }));
    expect(blocks.map(({ name, edges }) => [name, ...edges.map(({ to }) => blocks[to].name)].join(' '))).toEqual([
      'entry loop',
      'loop done',
      'done',
    ]);
  });

  test('is drawn whole up to the limit, and around the selection beyond it', () => {
    const chain = (size: number) => ({
      kind: 'ir' as const,
      blocks: Array.from({ length: size }, (_, id) => ({
        id,
        name: `b${id}`,
        change: 'same' as const,
        divergent: false,
        lines: [],
        edges: id + 1 < size ? [{ to: id + 1, label: '', change: 'same' as const }] : [],
      })),
    });
    expect(available(drawCfg(chain(MAX_DRAWN_BLOCKS), WHOLE)).omitted).toBe(0);
    const part = available(drawCfg(chain(MAX_DRAWN_BLOCKS + 1), { ...WHOLE, around: 2000 }));
    expect(part.omitted).toBeGreaterThan(0);
    expect(part.blocks.map(({ id }) => id)).toEqual(expect.arrayContaining([1999, 2000, 2001]));
  });
});

test('a history names the passes that changed and removed a value', async () => {
  const { engine, idOf } = await open(KERNEL, 'dce,lcssa');
  const events = (start: string) =>
    available(engine.history({ function: 'k', id: idOf(start), steps: [0, 1, 2] })).map(
      ({ step, event }) => `${step} ${event}`,
    );
  expect(events('%dead')).toEqual(['0 made', '1 removed']);
  expect(events('%twice')).toEqual(['0 made', '2 changed']);
});

test('divergence is traced back to its source', async () => {
  const { engine, place, idOf } = await open(KERNEL);
  const explain = (start: string) => available(engine.facts({ ...place, id: idOf(start) })).divergence.join('\n');
  expect(explain('%next')).toContain('uniform');
  expect(explain('%twice')).toMatch(
    /^%twice.*after a loop.*\nThe branch in %latch.*uses %lane, by way of %again.\n%lane is divergent/,
  );
});

test('an instruction shows its line of an embedded shader', async () => {
  const source = `define void @f() {
  ret void, !dbg !2
}
!dx.source.contents = !{!3}
!0 = !DIFile(filename: "a.hlsl", directory: "")
!1 = distinct !DISubprogram(name: "f", file: !0)
!2 = !DILocation(line: 2, scope: !1)
!3 = !{!"a.hlsl", !"void f() {\\0D\\0A  return; // gr\\C3\\BCn\\0D\\0A}"}`;
  const { engine, place, idOf, steps } = await open(source, '', 'gfx900');
  const { shaderLine } = available(engine.facts({ ...place, id: idOf('ret') }));
  expect(shaderLine).toEqual({ file: 'a.hlsl', line: 2, text: 'return; // grün' });
  const machineInstruction = {
    ...place,
    step: steps.length - 1,
    id: available(engine.assembly({ function: 'f' })).lines.findLast(({ sourceLine }) => sourceLine === 2)!.id!,
  };
  expect(available(engine.facts(machineInstruction)).shaderLine).toEqual(shaderLine);
});

test('the DXIL output keeps the ids and source lines of its instructions', async () => {
  const { engine, idOf } = await open(decodeText(shaderFile('compact.cs.ll').bytes), '', 'dxil');
  const line = available(engine.assembly({ function: 'main' })).lines.find(({ text }) => text.includes('ret void'));
  expect(line).toMatchObject({ id: idOf('ret void'), sourceLine: expect.any(Number) });
});

test('a value is live from its definition to its last use, and round the loop that needs it', async () => {
  const { engine, place, idOf } = await open(KERNEL);
  const { liveIn } = available(engine.liveness(place));
  expect(liveIn.get(idOf('entry:'))).toEqual(['%out', '%limit']);
  expect(liveIn.get(idOf('loop:'))).toEqual(['%out', '%lane']);
  expect(liveIn.get(idOf('latch:'))).toEqual(['%out', '%lane', '%i']);
  expect(liveIn.get(idOf('done:'))).toEqual(['%out', '%lane', '%next']);
});

describe('the stepper', () => {
  const launch = JSON.stringify({
    workgroupSize: [4],
    args: [
      { type: 'i32', buffer: [9, 9, 9, 9] },
      { type: 'i32', value: 0 },
    ],
  });

  test('shows lanes leaving a loop one by one', async () => {
    const { engine, place } = await open(KERNEL);
    const { visits, laneCount } = available(await engine.timeline({ ...place, launch, budget: null, wave: 0 }));
    expect(laneCount).toBe(4);
    expect(visits.filter(({ block }) => block === 'latch').map(({ lanes }) => lanes)).toEqual([
      0b1111n,
      0b1100n,
      0b1000n,
    ]);
    expect(visits.at(-1)).toMatchObject({ block: 'done', lanes: 0b1111n });
  });

  test('gives each defined element of a vector a row', async () => {
    const { engine, place } = await open(
      'define void @k() {\n  %v = insertelement <3 x float> <float 1.5, float poison, float 0.0>, float 2.5, i32 2\n  ret void\n}',
    );
    const { registers } = available(
      await engine.waveState({ ...place, launch: null, budget: null, wave: 0, position: 1 }),
    );
    expect(registers.map(({ name, values }) => `${name} ${values[0]}`)).toEqual(['%v[0] 1.5', '%v[2] 2.5']);
  });

  test.each([
    ['gfx900', /^s\[\d+:\d+\]$/],
    ['gfx1030', /^s\d+$/],
  ])('shows the mask that %s saves with a bit under each lane', async (target, registers) => {
    const source = readFileSync(new URL('../../ui/examples/sources/if-else.ll', import.meta.url), 'utf8');
    const { engine, place, steps } = await open(source, '', target);
    const request = { ...place, step: steps.length - 1, launch: null, budget: null, wave: 0 };
    const { start, lanes } = available(await engine.timeline(request)).visits.find(({ block }) =>
      block.endsWith('halve'),
    )!;
    const saved = available(await engine.waveState({ ...request, position: start })).registers.find(
      (row) => row.isMask,
    )!;
    expect(saved.name).toMatch(registers);
    expect(saved.values).toEqual(saved.values.map((_, lane) => String(1n - ((lanes >> BigInt(lane)) & 1n))));
  });

  test.each(['input', 'assembly'])('goes forwards and backwards through the %s', async (which) => {
    const { engine, place, steps } = await open(KERNEL, '', 'gfx900');
    const request = { ...place, step: which === 'input' ? 0 : steps.length - 1, launch, budget: null, wave: 0 };
    const at = async (position: number) => available(await engine.waveState({ ...request, position }));
    const early = await at(2);
    expect(early.next?.blockId).toBeDefined();
    expect((await at(available(await engine.timeline(request)).ids.length)).memory[0].after).toEqual([
      '2',
      '2',
      '4',
      '6',
    ]);
    expect(await at(2)).toEqual(early);
    expect(early.memory[0].after).toEqual(['9', '9', '9', '9']);
  });
});
