import { describe, expect, test } from 'vitest';
import { formatLaunch } from '../../exec/launch/format-launch.ts';
import { STAGES, compileHlsl, lowerHlsl, runModule } from '../../testing/shaders/hlsl-runs.ts';
import { completeLaunch } from './launches.ts';

const zeros = (length: number) => ({ type: 'f32', buffer: Array<number>(length).fill(0) });
const countTo = (length: number) => Array.from({ length }, (_, index) => index);
const texel = (value: number) => ({ texture: '2d', size: [1, 1], type: 'f32', buffer: [value] });
const compute = (declarations: string, body: string, threads = 4) => `${declarations}
  RWStructuredBuffer<float> Out : register(u0);
  [numthreads(${threads}, 1, 1)] void main(uint id : SV_DispatchThreadID) { ${body} }`;

describe.each(Object.entries(STAGES))('as %s', (_, request) => {
  const run = (text: string, launch: object) =>
    runModule(lowerHlsl(text, ['-T', text.includes('numthreads') ? 'cs_6_7' : 'ps_6_7']).module, launch, request);

  test('a load out of range gives zeros, but for an alpha that the format lacks', () => {
    const text = compute(
      'Texture1DArray T : register(t0);',
      'float4 v = T.Load(int3(id, 1, 1), -1); Out[id] = v.x + v.w / 2;',
    );
    const t0 = { texture: '1darray', size: [4, 2], mips: 2, type: 'f32', buffer: countTo(12) };
    expect(run(text, { resources: { t0, u0: zeros(4) } }).u0).toEqual([0.5, 10.5, 11.5, 0.5]);
  });

  test('stores convert, atomics count, and both are dropped out of range', () => {
    const text = compute(
      'RWTexture2D<unorm float2> C : register(u1); RWTexture3D<uint> N : register(u2);',
      'C[uint2(id, 0)] = float2(id * 0.2, 7); InterlockedAdd(N[uint3(0, 0, id / 2 + 1)], id + 1);',
    );
    const u1 = { texture: '2d', size: [2, 1], type: 'u8', channels: 2 };
    const u2 = { texture: '3d', size: [1, 1, 2], type: 'u32' };
    expect(run(text, { resources: { u1, u2 } })).toMatchObject({ u1: [0, 255, 51, 255], u2: [0, 3] });
  });

  test('a multisampled texture gives its samples, and their count', () => {
    const text = compute(
      'Texture2DMS<float> T : register(t0);',
      'uint w, h, n; T.GetDimensions(w, h, n); Out[id] = T.Load(int2(1, 0), id) + 100 * n;',
    );
    const t0 = { texture: '2dms', size: [2, 1], samples: 4, type: 'f32', buffer: countTo(8) };
    expect(run(text, { resources: { t0, u0: zeros(4) } }).u0).toEqual([404, 405, 406, 407]);
  });

  test('lanes take their own elements of an unbounded array, and one that is left out is null', () => {
    const text = compute(
      'Texture2D<float> T[] : register(t2, space1); SamplerState S : register(s0);',
      'Out[id] = T[NonUniformResourceIndex(10 * id)].SampleLevel(S, 0.5, 0);',
    );
    const resources = {
      't2,space1': texel(1),
      't12,space1': texel(2),
      't32,space1': texel(4),
      s0: { sampler: {} },
      u0: zeros(4),
    };
    const result = run(text, { resources });
    expect(result.u0).toEqual([1, 2, 0, 4]);
    expect(Object.keys(result)).toEqual(['u0']);
  });

  test('lanes take their own entries of the heaps, and a written one joins the results', () => {
    const text = compute(
      '',
      `Texture2D<float> t = ResourceDescriptorHeap[NonUniformResourceIndex(id)];
      SamplerState s = SamplerDescriptorHeap[NonUniformResourceIndex(id)];
      RWTexture1D<float> o = ResourceDescriptorHeap[5];
      o[id] = t.SampleLevel(s, 3, 0);`,
      2,
    );
    const samplers = { samplerHeap0: { sampler: {} }, samplerHeap1: { sampler: { address: 'border', border: [1] } } };
    const heap5 = { texture: '1d', size: [2], type: 'f32' };
    expect(run(text, { resources: { heap0: texel(7), heap1: texel(8), heap5, ...samplers } }).heap5).toEqual([7, 1]);
  });

  test('a draw takes its level from the quad, even at the edge of the picture', () => {
    const text = `Texture2D<float> T : register(t0); SamplerState S : register(s0);
      float2 main(float2 uv : UV) : SV_Target { return float2(T.SampleBias(S, uv, -0.5), T.CalculateLevelOfDetail(S, uv)); }`;
    const t0 = { texture: '2d', size: [4, 1], mips: 3, type: 'f32', buffer: [0, 0, 0, 0, 1, 1, 2] };
    const inputs = {
      UV0: {
        type: 'f32',
        corners: [
          [0, 0],
          [1, 0],
          [0, 0],
        ],
      },
    };
    const result = run(text, { draw: { size: [1, 1] }, inputs, resources: { t0, s0: { sampler: {} } } });
    expect(result['out.SV_Target0']).toEqual([1.5, 2]);
  });
});

describe('the interpreter', () => {
  const run = (text: string, launch: object) => runModule(compileHlsl(text), launch, { target: 'none' });
  const SHADOW = compute('Texture2D T; SamplerComparisonState S;', 'Out[id] = T.SampleCmpLevelZero(S, 0, 0);');

  test.each([
    [{ t0: zeros(1), s0: { sampler: {} } }, 'the shader takes t0 for a 2d texture, but the launch gives a buffer'],
    [{ t0: texel(0) }, `the launch's "resources" have nothing for s0`],
    [{ t0: texel(0), s0: { sampler: {} } }, 'that sampler needs a "compare"'],
  ])('refuses %j', (resources, message) => {
    expect(() => run(SHADOW, { resources: { ...resources, u0: zeros(4) } })).toThrow(message);
  });

  test('leaves a sample undefined where its quad has diverged, if the level matters', () => {
    const text = `Texture2D<float> T; SamplerState S;
      float main(float4 at : SV_Position) : SV_Target { [branch] if (at.x < 1) return T.Sample(S, at.xy); return 5; }`;
    const draw = (sampler: object) =>
      run(text, { draw: { size: [2, 1] }, resources: { t0: texel(3), s0: { sampler } } })['out.SV_Target0'];
    expect([draw({}), draw({ min: 'point' })]).toEqual([
      [3, 5],
      ['undef', 5],
    ]);
  });
});

describe('a made-up launch', () => {
  /** Through its text, which must be enough to run it. */
  function madeUp(text: string, size?: [number, number]) {
    const launch = JSON.parse(formatLaunch(completeLaunch(lowerHlsl(text).module, { size })));
    return { launch, result: runModule(lowerHlsl(text).module, launch, { target: 'none' }) };
  }

  test('gives constants values by their names, and inputs that span the picture', () => {
    const { launch, result } = madeUp(
      `cbuffer Frame { float2 iResolution; float2 g_InvScreenSize; float4x4 viewProj; float3 lightDir; };
      float4 main(float4 at : SV_Position, float2 uv : TEXCOORD) : SV_Target {
        float2 error = abs(mul(viewProj, at).xy / iResolution - uv) + abs(at.xy * g_InvScreenSize - uv);
        return float4(error, round(100 * length(lightDir)), 0);
      }`,
      [4, 2],
    );
    expect(launch.draw.size).toEqual([4, 2]);
    expect(result['out.SV_Target0']).toEqual(countTo(8).flatMap(() => [0, 0, 100, 0]));
  });

  test('covers the texture that is written', () => {
    const { launch, result } = madeUp(
      `Texture2D<float> In; RWTexture2D<float> Out;
      [numthreads(8, 4, 1)] void main(uint2 id : SV_DispatchThreadID) { Out[id] = In[id]; }`,
      [20, 18],
    );
    expect(launch.workgroups).toEqual([3, 5, 1]);
    expect(result.u0.filter((value) => Number(value) > 0)).toHaveLength(20 * 18);
  });

  test('fills the heap entries that the shader reaches, each with its own kind', () => {
    const { result } = madeUp(`cbuffer Indices { uint colour; uint sky; uint material; };
      struct Material { float4 tint; };
      float main(float2 uv : TEXCOORD) : SV_Target {
        Texture2D flat = ResourceDescriptorHeap[colour];
        TextureCube cube = ResourceDescriptorHeap[sky];
        ConstantBuffer<Material> m = ResourceDescriptorHeap[material];
        SamplerState s = SamplerDescriptorHeap[0];
        return flat.Sample(s, uv).x * cube.Sample(s, float3(uv, 1)).x * m.tint.x;
      }`);
    expect(result['out.SV_Target0'].every((value) => Number(value) > 0)).toBe(true);
  });

  test('does without mips where they would leave pixels undefined', () => {
    const mipsFor = (condition: string) =>
      madeUp(`Texture2D<float> T; SamplerState S;
        float main(float2 uv : TEXCOORD) : SV_Target { [branch] if (${condition}) return T.Sample(S, uv); return 0; }`)
        .launch.resources.t0.mips;
    expect([mipsFor('uv.x < 2'), mipsFor('uv.x < uv.y')]).toEqual([5, undefined]);
  });
});
