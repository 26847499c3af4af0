import { describe, expect, test } from 'vitest';
import { printModule } from '../../../compiler/text/printer.ts';
import { compileToGcn } from '../../../testing/amdgpu/compile.ts';
import { compileHlsl } from '../../../testing/shaders/hlsl-runs.ts';
import { checkedLaunch } from '../../launch/parse-launch.ts';
import { resultElements } from '../../launch/results.ts';
import { emulate } from '../emulate.ts';

const RESOURCES = 'Texture2D<float> T : register(t0); SamplerState S : register(s0);';
const pixelShader = (body: string) => `${RESOURCES} float main(float2 uv : UV) : SV_Target { ${body} }`;

/** One pixel, so that three lanes of its quad are helpers. Its `uv` is (1, 1), and grows by 2 to the next. */
// prettier-ignore
const ONE_PIXEL = {
  draw: { size: [1, 1] },
  inputs: { UV0: { type: 'f32', corners: [[0, 0], [2, 0], [0, 2]] } },
  resources: { t0: { texture: '2d', size: [2, 2], mips: 2, type: 'f32', buffer: [1, 1, 1, 1, 7] }, s0: { sampler: {} } },
};

const assemblyOf = (source: string, target: string) =>
  compileToGcn(printModule(compileHlsl(source)), { target, triple: undefined });
const run = (assembly: string, launch: object = ONE_PIXEL) => resultElements(emulate(assembly, checkedLaunch(launch)));

function changed(assembly: string, pattern: RegExp, replacement: string): string {
  expect(assembly).toMatch(pattern);
  return assembly.replace(pattern, replacement);
}

describe.each(['gfx900', 'gfx1030', 'gfx1100'])('on %s', (target) => {
  test.each([
    [
      'a derivative',
      'return ddx(uv.x * uv.y);',
      2,
      /_dpp on line \d+ reads lane 1 of its quad, which was not computed/,
    ],
    ['a sample', 'return T.Sample(S, uv * uv);', 7, /image_sample on line \d+ reads lane 1 of its quad, which was not/],
  ])('%s needs its helper lanes', (_, body, colour, message) => {
    const assembly = assemblyOf(pixelShader(body), target);
    expect(run(assembly)['out.SV_Target0']).toEqual([colour]);
    expect(() => run(changed(assembly, /s_wqm_/, 's_mov_'))).toThrow(message);
  });

  test('a derivative of what only part of a quad computed is an error', () => {
    const assembly = assemblyOf(
      pixelShader('[branch] if (uv.x < 2) return ddx(T.SampleLevel(S, uv, 0)); return 0;'),
      target,
    );
    expect(() => run(assembly)).toThrow('was not computed');
  });

  test('a vertex shader fetches its inputs and exports each output', () => {
    const source = `float4 main(float2 at : POSITION, uint id : SV_VertexID, out uint2 tag : TAG) : SV_Position {
      tag = uint2(id, 7); return float4(2 * at, 0, 1); }`;
    const inputs = { POSITION0: { type: 'f32', buffer: [1, 2, 3, 4] }, SV_VertexID0: { type: 'u32', buffer: [5, 3] } };
    expect(run(assemblyOf(source, target), { workgroupSize: [2], inputs })).toMatchObject({
      'out.SV_Position0': [2, 4, 0, 1, 6, 8, 0, 1],
      'out.TAG0': [5, 7, 3, 7],
    });
  });
});

test('a swizzle within a quad needs its helper lanes too', () => {
  const dpp = /v_mov_b32_dpp (v\d+, v\d+) quad_perm:\[([\d,]+)\].*/g;
  const swizzle = 'ds_swizzle_b32 $1 offset:swizzle(QUAD_PERM,$2)\ns_waitcnt lgkmcnt(0)';
  const assembly = changed(assemblyOf(pixelShader('return ddx(uv.x * uv.y);'), 'gfx900'), dpp, swizzle);
  expect(run(assembly)['out.SV_Target0']).toEqual([2]);
  expect(() => run(changed(assembly, /s_wqm_/, 's_mov_'))).toThrow('was not computed');
});

test.each([
  ['gfx900', /s_and_b64 exec.*/, '', 'a helper lane is still active at this export'],
  ['gfx900', / done vm/, ' vm', 'without an export that says done'],
  ['gfx900', / done vm/, ' done', 'no export has said with vm'],
  ['gfx900', /exp mrt0/, 'exp pos0', 'a pixel shader cannot export to this target'],
  ['gfx900', /s_mov_b32 m0, s\d+/, 's_mov_b32 m0, 0', 'M0 must hold the primitive mask'],
  ['gfx900', /s_mov_b32 m0, s\d+/, '$&\nv_interp_p1_f32 v2, v0, attr0.x', 'hazard'],
  ['gfx900', /s_waitcnt vmcnt\(0\)/, '', 'before the image_sample'],
  ['gfx1030', /SQ_RSRC_IMG_2D/, 'SQ_RSRC_IMG_3D', 'this addresses a 3d texture'],
  ['gfx1100', /wait_exp:0/, 'wait_exp:7', 'before the lds_param_load'],
])('on %s, changing %s to "%s" breaks a rule', (target, pattern, replacement, message) => {
  const assembly = assemblyOf(pixelShader('return T.Sample(S, uv * uv);'), target);
  expect(() => run(changed(assembly, pattern, replacement))).toThrow(message);
});

test("a kernel's bindings do not depend on what its arguments are called", () => {
  const source = `${RESOURCES} RWTexture1D<float> Out : register(u3);
    [numthreads(1, 1, 1)] void main() { Out[0] = T.SampleLevel(S, 0.5, 1); }`;
  const assembly = changed(assemblyOf(source, 'gfx1030'), /(\.name:\s+)[tus]\d.*/g, '$1renamed');
  const resources = { ...ONE_PIXEL.resources, u3: { texture: '1d', size: [1], type: 'f32' } };
  expect(run(assembly, { resources })).toEqual({ u3: [7] });
});
