import { describe, expect, test } from 'vitest';
import { printModule } from '../../compiler/text/printer.ts';
import { checkedLaunch } from '../../exec/launch/parse-launch.ts';
import { compileHlsl, lowerHlsl } from '../../testing/shaders/hlsl-runs.ts';
import { lowerShader } from '../../testing/shaders/gcn-runs.ts';
import { openDump } from '../dump/open-dump.ts';
import { bisect } from './bisect.ts';
import { stepsToBisect } from './own-pipeline.ts';

const pixelShader = (declarations: string, body: string) =>
  `${declarations} SamplerState S : register(s0); float2 main(float3 at : AT) : SV_Target { ${body} }`;
const SERVING_LOOP = 'uint trips = 0; while (WaveReadLaneFirst(key) != key) trips++; return float2(key, trips);';

const SHADERS = {
  'a loop that serves one value at a time, after a discard': pixelShader(
    '',
    `uint key = at.z; if (at.x < 0.3) discard; ${SERVING_LOOP}`,
  ),
  'that loop after a sample': pixelShader(
    'Texture2D T : register(t0);',
    `uint key = 4 * T.Sample(S, at.xy).x; ${SERVING_LOOP}`,
  ),
  'samples of textures that differ within a quad': pixelShader(
    'Texture2D T[4] : register(t0);',
    'Texture2D t = T[NonUniformResourceIndex(uint(at.z))]; return float2(t.Sample(S, at.xy).x, t.Sample(S, at.yx).y);',
  ),
  'a 1D texture, a cube and a store': pixelShader(
    'Texture1D L : register(t4); TextureCube C : register(t5); RWTexture2D<uint> Hits : register(u0);',
    'InterlockedAdd(Hits[at.xy * 2], 1); return float2(L.Sample(S, at.x).x, C.SampleLevel(S, at - 0.4, 0).y);',
  ),
  'a vertex shader': `Texture2D T : register(t0); SamplerState S : register(s0);
    float4 main(float2 uv : UV, out float2 back : BACK) : SV_Position { back = uv.yx; return T.SampleLevel(S, uv, 1); }`,
};

const texture = (pattern: number, kind = '2d', size = [8, 8]) => ({
  texture: kind,
  size,
  mips: 4,
  type: 'u8',
  channels: 4,
  pattern,
});
const RESOURCES = {
  ...Object.fromEntries([0, 1, 2, 3].map((at) => [`t${at}`, texture(at)])),
  t4: texture(4, '1d', [8]),
  t5: texture(5, 'cube', [8, 8, 6]),
  u0: { texture: '2d', size: [2, 2], type: 'u32' },
  s0: { sampler: {} },
};
// prettier-ignore
const DRAW = { draw: { size: [5, 3] }, inputs: { AT0: { type: 'f32', corners: [[0, 0, 0], [1, 0, 2.5], [0, 1, 0.75]] } } };
const VERTICES = { workgroupSize: [3], inputs: { UV0: { type: 'f32', buffer: [0.1, 0.9, 0.4, 0.3, 0.8, 0.6] } } };

const stepsOf = (source: string, target: string) => stepsToBisect(lowerHlsl(source), { target }, {});
const launchOf = (source: string) =>
  checkedLaunch({ ...(source.includes('SV_Target') ? DRAW : VERTICES), resources: RESOURCES, tolerance: 1e-5 });

describe.each(['gfx900', 'gfx1100'])('on %s, every step but machine IR is judged', (target) => {
  test.each(Object.entries(SHADERS))('%s', async (_, source) => {
    const steps = stepsOf(source, target);
    const unjudged: unknown[] = [];
    const { outcome } = await bisect(steps, { launch: launchOf(source) }, ({ step, mark, reason }) => {
      const { kind, name } = steps.summaries[step];
      if (kind !== 'machine' && mark !== 'same') unjudged.push([name, reason]);
    });
    expect(unjudged).toEqual([]);
    expect(outcome).toBe('no-bad-pass');
  });
});

test('a step after lowering that interpolates the wrong channel is blamed', async () => {
  const source = pixelShader('', 'return at.xy;');
  const dxil = printModule(compileHlsl(source));
  const lowered = lowerShader(dxil, { target: 'gfx900' });
  const wrong = lowered.replace(/(interp\.p2\(float \S+ float \S+ i32) 1/, '$1 2');
  const dump = Object.entries({ 'At Start': dxil, 'After Lower': lowered, 'After Tidy': wrong })
    .map(([title, text]) => `*** IR Dump ${title} ***\n${text}`)
    .join('');
  expect(await bisect(await openDump(dump), { launch: launchOf(source) })).toMatchObject({
    firstBadStep: 2,
    finding: expect.stringContaining('out.SV_Target0'),
  });
});
