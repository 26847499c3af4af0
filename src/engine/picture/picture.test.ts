import { describe, expect, test } from 'vitest';
import { isUnavailable, passOf, PixelState, Reach, type Answer, type PictureRequest } from '../../protocol/index.ts';
import { openWorkspace } from '../../testing/product/workspace.ts';
import { Compiler } from '../compiler.ts';
import { Studio } from './studio.ts';
import { surfaceOf } from './surface.ts';

function answered<T extends object>(answer: Answer<T>): T {
  if (isUnavailable(answer)) throw new Error(answer.unavailable);
  return answer;
}

async function open(source: string, defaults: Partial<PictureRequest> = {}) {
  const opened = await openWorkspace({ source });
  expect(opened.summary.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  const usual = { step: 0, function: 'main', launch: null, budget: null, output: null, probe: null, ...defaults };
  const request = (change: Partial<PictureRequest> = {}) => ({ size: [16, 8] as const, ...usual, ...change });
  const draw = async (change: Partial<PictureRequest> = {}) => {
    for (;;) {
      const frame = answered(await opened.engine.picture(request(change)));
      if (frame.progress === 1) return frame;
    }
  };
  const stepOf = (name: string) => opened.steps.findLastIndex((step) => passOf(step) === name);
  const line = (number: number) => ({ id: opened.engine.valueAt({ line: number, column: 1 }).id!, wholeLine: true });
  return { ...opened, request, draw, stepOf, line };
}

const at = ({ values, channels }: { values: Float64Array; channels: number }, x: number, y: number, width = 16) => [
  ...values.subarray((y * width + x) * channels, (y * width + x + 1) * channels),
];
const setting = (constants: object) => JSON.stringify({ madeUp: true, constants });

const BRANCHES = `float4 main(float4 p : SV_Position) : SV_Target {
  float3 c = p.xyx * float3(1, 2, 3);
  [branch] if (p.x < 3)
    c.z = sqrt(p.y * p.x);
  return float4(c, 1);
}`;

test('every step that runs draws the same picture', async () => {
  const { draw, steps, stepOf, summary } = await open(BRANCHES);
  expect(summary.picture).toBe('pixels');
  for (const step of [0, stepOf('dxil-op-lower'), steps.length - 1]) {
    const frame = await draw({ step });
    expect(at(frame.image, 9, 5)).toEqual([9.5, 11, 28.5, 1]);
    expect(at(frame.image, 2, 2)).toEqual([2.5, 5, 2.5, 1]);
  }
});

test('a picture is not disturbed by views that replay other steps meanwhile', async () => {
  const { engine, request, draw, stepOf } = await open(BRANCHES, { size: [128, 128] });
  const first = engine.picture(request());
  engine.moduleText(stepOf('dxil-op-lower'));
  await first;
  expect(at((await draw()).image, 2, 2, 128)).toEqual([2.5, 5, 2.5, 1]);
  expect((await draw()).image.states.every((state) => state === PixelState.final)).toBe(true);
});

test('a preview spans the positions of the whole picture, in IR and in assembly', async () => {
  const compiler = new Compiler();
  const options = { revision: 0, target: null, waveSize: null, pipeline: '' };
  await compiler.compile({ ...options, input: { kind: 'source', text: BRANCHES } }, () => {});
  const studio = new Studio(compiler.steps!);
  for (const step of [0, studio.steps.summaries.length - 1]) {
    const [preview] = studio.previews(step, { function: null, launch: null, budget: null, size: [512, 128] });
    while (preview.progress < 1) preview.advance();
    const { width, height, read } = surfaceOf(preview, 'out.SV_Target0')!;
    expect([width, height, ...at(read(), 63, 15, width).slice(0, 2)]).toEqual([64, 16, 508, 2 * 124]);
  }
});

test('discarded, undefined and NaN pixels are told apart', async () => {
  const { draw } = await open(`float4 main(float4 p : SV_Position) : SV_Target {
    if (p.x < 1) discard;
    float4 c;
    c.xzw = sqrt(3 - p.x);
    [branch] if (p.y < 1) c.y = p.x;
    return c;
  }`);
  const { image } = await draw();
  expect([...image.states.subarray(0, 2)]).toEqual([PixelState.final | PixelState.absent, PixelState.final]);
  expect(image.states[17]).toBe(PixelState.final | (PixelState.undefined << 1));
  expect(at(image, 5, 0)[0]).toBeNaN();
});

test('a loop that never ends stops the drawing at its first wave', async () => {
  const { draw } = await open(
    'float4 main(float4 p : SV_Position) : SV_Target { float x = p.x; while (x > 0) x += 1; return x; }',
  );
  const { fault, image } = await draw({ budget: 500 });
  expect(fault?.spentBudget).toBe(500);
  expect(image.states.filter((state) => state & PixelState.faulted)).toHaveLength(32);
});

describe('overlays', async () => {
  const { draw, stepOf, line } = await open(BRANCHES);
  const dxil = stepOf('dxil-op-lower');

  test('a wave that takes both ways runs more, with fewer lanes', async () => {
    const counts = (await draw({ probe: { kind: 'instructions' } })).probed!;
    const shares = (await draw({ probe: { kind: 'activity' } })).probed!;
    expect(at(counts, 7, 0)[0]).toBeGreaterThan(at(counts, 8, 0)[0]);
    expect(at(shares, 7, 0)[0]).toBeLessThan(1);
    expect(at(shares, 8, 0)).toEqual([1]);
  });

  test.each([0, dxil])('a line ran, was masked off or was skipped, at step %i', async (step) => {
    const { probed, subject } = await draw({ step, probe: { kind: 'ran', selection: line(4) } });
    expect(subject).toBe('line 4');
    expect([2, 3, 8].flatMap((x) => at(probed!, x, 1))).toEqual([Reach.ran, Reach.waited, Reach.skipped]);
  });

  test('a line’s value is what it assigns, and a vector keeps its parts', async () => {
    const vector = (await draw({ probe: { kind: 'value', selection: line(2) } })).probed!;
    expect(at(vector, 9, 5)).toEqual([9.5, 11, 28.5]);
    const root = (await draw({ step: dxil, probe: { kind: 'value', selection: line(4) } })).probed!;
    expect(at(root, 2, 2)).toEqual([2.5]);
    expect(root.states[9] & PixelState.absent).not.toBe(0);
  });

  test('the pinned source is drawn on the same inputs', async () => {
    const source = { text: BRANCHES.replace('1, 2, 3', '1, 4, 3') };
    const origin = { source, target: null, waveSize: null, pipeline: '' };
    const { image, probed } = await draw({ step: dxil, probe: { kind: 'pinned', origin } });
    expect([at(image, 9, 5)[1], at(probed!, 9, 5)[1]]).toEqual([11, 22]);
  });
});

test('a pixel’s wave is stepped by itself, on that pixel’s lane', async () => {
  const { engine, request } = await open(BRANCHES);
  const wave = { ...request(), wave: 0, pixel: { x: 201, y: 102, size: [256, 256] as const } };
  const { pixel, ids } = answered(await engine.timeline(wave));
  const { registers } = answered(await engine.waveState({ ...wave, position: ids.length }));
  expect(registers.slice(0, 3).map(({ values }) => values[pixel!.lane])).toEqual(['201.5', '205', '604.5']);
  const [target] = answered(await engine.run(wave)).buffers;
  expect(target.places?.[pixel!.lane]).toBe('(201, 102)');
  expect(target.after).toHaveLength(4 * 32);
});

test('a compute shader shows the texels that it wrote, and which thread wrote each', async () => {
  const { draw, engine, request, summary } = await open(`RWTexture2D<float2> Out;
    [numthreads(8, 8, 1)] void main(uint2 id : SV_DispatchThreadID) { if (id.y != 1) Out[id] = id; }`);
  expect(summary.picture).toBe('texture');
  const { image, threads, outputs } = await draw();
  expect(outputs).toEqual([{ key: 'u0', title: 'Out' }]);
  expect(at(image, 11, 6).slice(0, 2)).toEqual([11, 6]);
  expect([image.states[16] & PixelState.absent, threads![16]]).toEqual([PixelState.absent, -1]);
  const pixel = { x: 11, y: 6, size: [16, 8] as const, thread: threads![6 * 16 + 11] };
  expect(answered(await engine.timeline({ ...request(), wave: 0, pixel }))).toMatchObject({
    wave: 1,
    pixel: { lane: 19 },
  });
});

describe('settings by name', () => {
  const shader = (fields: string, result: string) =>
    `cbuffer C { ${fields} };\nfloat4 main() : SV_Target { return ${result}; }`;

  test.each(['float2 a; int n; float2x2 m;', 'row_major float2x2 m; float4 pad[3]; int n; float2 a;'])(
    'follow their fields in “%s”',
    async (fields) => {
      const { draw, engine, request } = await open(shader(fields, 'float4(a.y, n, m[0][1], m[1][0])'));
      const launch = setting({ a: [1, 0.25], n: -3, m: [1, 2, 3, 4] });
      expect(at((await draw({ launch })).image, 0, 0)).toEqual([0.25, -3, 2, 3]);
      const { constants } = answered(engine.shaderInputs(request({ launch })));
      expect(constants.find(({ name }) => name === 'm')?.values).toEqual([1, 2, 3, 4]);
    },
  );

  test('are reported when they fit nothing, and bisect refuses them', async () => {
    const { engine, request } = await open(
      `cbuffer Idle { float idle; };${shader('float b; int n;', 'b + n + float2(0, idle).x')}`,
    );
    const launch = setting({ a: 1, b: [1, 2], n: 0.5, idle: 1 });
    expect(answered(engine.shaderInputs(request({ launch }))).strays.map(({ problem }) => problem)).toEqual([
      'the launch sets a, but the shader uses no constant of that name',
      'the launch sets b, but it takes 1 number, not 2',
      'the launch sets n, but 0.5 is not an integer',
    ]);
    expect(JSON.stringify(await engine.bisect(request({ launch }), () => {}))).toContain('no constant of that name');
  });

  test('keep an image on its texture when registers move', async () => {
    const image = { texture: '2d', size: [1, 1], type: 'f32', channels: 1, buffer: [7] };
    const launch = JSON.stringify({ madeUp: true, textures: { B: image } });
    for (const result of ['B[int2(0, 0)]', 'float4(B[int2(0, 0)], A[int2(0, 0)].xxx)']) {
      const { draw } = await open(`Texture2D<float> A, B;\nfloat4 main() : SV_Target { return ${result}; }`);
      expect(at((await draw({ launch })).image, 0, 0)[0]).toBe(7);
    }
  });
});
