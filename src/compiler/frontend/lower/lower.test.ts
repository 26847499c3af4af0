import { describe, expect, test } from 'vitest';
import { parsePipeline } from '../../../engine/pipelines/parse.ts';
import { generateShader } from '../../../testing/generator/hlsl/program.ts';
import { compileHlsl, lowerHlsl, runModule, STAGES } from '../../../testing/shaders/hlsl-runs.ts';
import { runToEnd } from '../../pass/driver.ts';
import { printModule } from '../../text/printer.ts';

const integers = (...buffer: number[]) => ({ type: 'i32', buffer });
const counting = (length: number) => Array.from({ length }, (_, at) => at);
const dxil = (text: string) => printModule(compileHlsl(text));

/** `Out` after every stage has run `body`. `In[i]` is i, and nothing can know that. */
function results(declarations: string, body: string, wanted: number[], { resources = {}, lanes = 1 } = {}) {
  const { copy } = lowerHlsl(`
    RWStructuredBuffer<int> Out : register(u0);
    StructuredBuffer<int> In : register(t0);
    ${declarations}
    [numthreads(${lanes}, 1, 1)] void main(uint lane : SV_GroupIndex) { ${body} }`);
  const launch = { resources: { u0: integers(...wanted.map(() => -1)), t0: integers(...counting(8)), ...resources } };
  for (const [stage, request] of Object.entries(STAGES))
    expect(runModule(copy(), launch, request).u0, stage).toEqual(wanted);
}

describe('gives one result at every stage', () => {
  test('arguments are copied in and out', () => {
    const functions = `
      static int total;
      int both(inout int a, inout int b) { a = 5; int seen = b; b = 5; return seen; }
      int grow(inout int v) { v += 4; return total; }
      int spoil(int copy[2], inout int same[2]) { same[0] = 50; return copy[0]; }`;
    const body = `
      int x = In[1]; Out[0] = both(x, x);
      total = In[3]; Out[1] = grow(total); Out[2] = total;
      int list[2] = { In[6], 0 }; Out[3] = spoil(list, list); Out[4] = list[0];`;
    results(functions, body, [1, 3, 7, 6, 50]);
  });

  test('a constant buffer has its members in rows', () => {
    const buffer = `
      struct Light { int2 a; int b[2]; };
      cbuffer C : register(b0) { int3 v; int2 straddles; int2x2 byColumns; row_major int2x3 byRows; Light lights[2]; int last; };
      Light pick(Light all[2], int i) { return all[i]; }`;
    const body = `
      Out[0] = straddles.x; Out[1] = byColumns[0][1]; Out[2] = byRows[In[1]][2];
      Out[3] = pick(lights, In[1]).b[In[1]]; Out[4] = last;`;
    results(buffer, body, [4, 12, 22, 44, 45], { resources: { b0: integers(...counting(48)) } });
  });

  test('a matrix in a buffer lies as its type says, and by rows if it is loaded by itself', () => {
    const buffers = `
      struct S { int2x2 byColumns; row_major int2x2 byRows; };
      StructuredBuffer<S> Structs : register(t1);
      ByteAddressBuffer Bytes : register(t2);`;
    const body = `Out[0] = Structs[0].byColumns[0][1]; Out[1] = Structs[0].byRows[In[0]][1]; Out[2] = Bytes.Load<int2x2>(0)._m01;`;
    results(buffers, body, [2, 5, 1], { resources: { t1: integers(...counting(8)), t2: integers(...counting(4)) } });
  });

  test('lanes that write different components of a shared vector keep them all', () => {
    const body = 'shared_[lane] = lane + 7; GroupMemoryBarrierWithGroupSync(); Out[lane] = shared_[3 - lane];';
    results('groupshared int4 shared_;', body, [10, 9, 8, 7], { lanes: 4 });
  });

  test('a load sets its status even if its value is dropped', () => {
    results('', 'uint status = 0; In.Load(1, status); Out[0] = CheckAccessFullyMapped(status);', [1]);
  });

  test('bit-fields wrap and keep their neighbours', () => {
    const body =
      'B b = { 1, 2, 3 }; b.low = In[7] + 2; b.middle = In[7]; Out[0] = b.low; Out[1] = b.middle; Out[2] = b.high;';
    results('struct B { uint low : 3; int middle : 3; uint high : 26; };', body, [1, -1, 3]);
  });

  test('a static variable in a function is initialised once', () => {
    results('int next() { static int n = In[5]; return n++; }', 'Out[0] = next(); Out[1] = next();', [5, 6]);
  });

  test('[unroll(n)] ends a loop after n iterations', () => {
    results('', 'int n = 0; [unroll(3)] for (int i = 0; i < In[7]; i++) n++; Out[0] = n;', [3]);
  });

  test('a wave operation before a break sees only the lanes of its iteration', () => {
    const body = 'for (;;) if (lane % 2 == WaveReadLaneFirst(lane % 2)) { Out[lane] = WaveActiveSum(lane); break; }';
    results('', body, [2, 4, 2, 4], { lanes: 4 });
  });

  test.each([0, 1, 2, 3, 4, 5])('generated program %i', (seed) => {
    const { text, flags, launch } = generateShader(seed, 1);
    const { copy } = lowerHlsl(text, flags);
    const [first, ...others] = Object.values(STAGES).map((request) => runModule(copy(), launch, request));
    expect(first.u0.every((hash) => typeof hash === 'number' && hash !== 0)).toBe(true);
    for (const other of others) expect(other).toEqual(first);
  });
});

test("the first IR has the source's names, and a copy has the same ids", () => {
  const { module, copy } = lowerHlsl(
    'int sum(int n) { int total = 0; for (int i = 0; i < n; i++) total += i; return total; }',
  );
  expect(printModule(module)).toMatch(/define i32 @sum\(i32 %n\)[^]*%total = alloca i32[^]*for\.cond:[^]*for\.body:/);
  const ids = (each: typeof module) => each.definitions().flatMap((fn) => fn.instructions().map(({ id }) => id));
  expect(ids(copy())).toEqual(ids(module));
});

test('a table that is passed by value is read where it lies', () => {
  const text = dxil(`
    struct Frame { float4 colours[256]; };
    ConstantBuffer<Frame> frame;
    Frame getFrame() { return frame; }
    float4 main(uint i : I) : SV_Target { return getFrame().colours[i]; }`);
  expect(text).not.toContain('alloca');
  expect(text.match(/call .*cbufferLoadLegacy/g)).toHaveLength(1);
});

test('precise reaches back through calls, and no further', () => {
  const text = dxil(`
    float scale(float x) { return x * 3; }
    float2 main(float2 p : P) : SV_Target { precise float x = scale(p.x) + 1; return float2(x, p.y * 5); }`);
  expect(text).toMatch(/fmul float %\S+, 3\.0/);
  expect(text).toMatch(/fmul fast float %\S+, 5\.0/);
});

test('the exit of an unrolled loop is unrolled with it, so it can choose a resource', () => {
  const text = dxil(`
    Buffer<float> a, b;
    float main(uint n : N) : SV_Target {
      Buffer<float> both[] = { a, b };
      [unroll] for (uint i = 0; i < 2; i++) if (i == n) return both[i][0];
      return 0;
    }`);
  expect(text.match(/call .*bufferLoad/g)).toHaveLength(2);
});

test('the switches of an unrolled loop are left for dxil-remove-dead-blocks to fold', () => {
  const { module } = lowerHlsl(`
    float main(float x : X) : SV_Target {
      for (int i = 0; i < 3; i++) switch (i) { case 0: case 2: x = sin(x); break; case 1: x = cos(x); }
      return x;
    }`);
  const folds = runToEnd({ module, machine: undefined }, parsePipeline('default<shader>')).flatMap(
    ({ scheduled, remarks }) =>
      remarks.filter(({ message }) => message.startsWith('The switch')).map(() => scheduled.pass.name),
  );
  expect(folds).toEqual(counting(3).map(() => 'dxil-remove-dead-blocks'));
});

test('an input is interpolated again through calls and swizzles', () => {
  const text = dxil(`
    float2 atCentre(float2 v) { return EvaluateAttributeCentroid(v); }
    float2 main(float4 p : P) : SV_Target { return atCentre(p.wy); }`);
  expect(Array.from(text.matchAll(/call .*evalCentroid.*i8 (\d)/g), ([, column]) => column)).toEqual(['3', '1']);
});

test('a plain function with vectors and intrinsics runs as IR and compiles to GCN', () => {
  const text = 'float shade(float3 n, float k) { return saturate(dot(normalize(n), float3(0, 0, 1)) * k) + frac(k); }';
  const args = [
    { type: 'f32', value: [0, 0, 4] },
    { type: 'f32', value: 0.25 },
  ];
  expect(runModule(lowerHlsl(text).module, { args, workgroupSize: [1] }, { target: 'none' }).return).toEqual([0.5]);
  expect(() => compileHlsl(text, { target: 'gfx1100' })).not.toThrow();
});

test.each([
  [
    'int f(int n) { return n ? f(n - 1) : 0; }\nint main(int n : N) : SV_Target { return f(n); }',
    /^1: a shader cannot be recursive/,
  ],
  ['int f();\nint main() : SV_Target { return f(); }', /^2: 'f' is declared but has no body/],
  ['float2 v; float main() : SV_Target { int i = 2; return v[i]; }', /index 2 is out of bounds/],
  ['float main(float x) : SV_Target { return x; }', /^1: 'x' .* needs a semantic/],
  ['[numthreads(1, 1, 1)] void main(uint x : TEXCOORD) {}', /a compute shader has no input 'TEXCOORD'/],
  [
    'int main(int n : N) : SV_Target { int s = 1; [unroll] for (int i = 0; i < n; i++) s *= 3; return s; }',
    /cannot be unrolled/,
  ],
  ['float main(float x : X) : SV_Target { return EvaluateAttributeCentroid(x * 2); }', /needs an input of the shader/],
])('refuses what only shows in the whole program (%#)', (text, message) => {
  expect(() => compileHlsl(text)).toThrow(message);
});
