import { describe, expect, test } from 'vitest';
import { compileHlsl, lowerHlsl, runModule, STAGES } from '../../../../../testing/shaders/hlsl-runs.ts';
import { transform } from '../../../../../testing/ir/text.ts';
import { available, openSession } from '../../../../../testing/product/session.ts';
import { printModule } from '../../../../text/printer.ts';
import { hasFlag } from '../../container/features.ts';
import { operationCalls } from '../../operation-calls.ts';
import { bindingOf, readShader } from '../../shader.ts';

const PIXEL = '[shader("pixel")] float4 main(float2 uv : UV, uint i : I) : SV_Target';
const COMPUTE = '[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex)';

const words = (buffer: number[]) => ({ type: 'u32', buffer });
const upTo = (length: number) => Array.from({ length }, (_, at) => at);

describe('registers', () => {
  test('go to the resources that optimised code uses, and to texture buffers last', () => {
    const { resources } = readShader(
      compileHlsl(`tbuffer T { float4 k; }; Texture2D dead; Texture2D pair[2]; Texture2D fixed : register(t1);
        Texture2D one; Texture2D rest[] : register(space1);
        ${PIXEL} { float4 unused = dead[i.xx]; return k + pair[i][uv] + fixed[uv] + one[uv] + rest[i][uv]; }`),
    );
    expect(resources.map((each) => `${each.name} ${bindingOf(each)}`)).toEqual([
      'one t0',
      'fixed t1',
      'pair t2',
      'T t4',
      'rest t0,space1',
    ]);
  });

  test('are the same for every step, so that one launch serves them all', async () => {
    const text = `RWStructuredBuffer<uint> dead, data;
      ${COMPUTE} { uint unused = dead[i]; data[i] = WavePrefixSum(data[i]); }`;
    const { engine, steps } = await openSession(
      { name: 'a.hlsl', bytes: new TextEncoder().encode(text) },
      { target: 'dxil' },
    );
    const launch = JSON.stringify({ resources: { u0: words([1, 2, 3, 4]) }, expect: { u0: [0, 1, 3, 6] } });
    const request = { function: 'main', launch, budget: null };
    const first = available(await engine.run({ ...request, step: 0 }));
    expect(first.buffers.map(({ after }) => after.map(Number))).toEqual([[0, 1, 3, 6]]);
    const { verdicts } = available(await engine.bisect(request, () => {}));
    expect(verdicts.map(({ mark }) => mark)).toEqual(steps.map(() => 'same'));
  });
});

test.each(['front end', 'DXIL'])('a pixel shader reads its inputs and its neighbours at the stage %s', (stage) => {
  const text = `[shader("pixel")] float3 main(uint covered : SV_Coverage, float2 uv : UV) : SV_Target {
    return float3(ddx(uv.x), lerp(2, 4, uv.y), covered);
  }`;
  const launch = { workgroupSize: [4, 1, 1], inputs: { UV0: { type: 'f32', buffer: [1, 0, 4, 0.5, 1, 1, 4, 0] } } };
  const results = runModule(lowerHlsl(text).module, launch, STAGES[stage]);
  expect(results['out.SV_Target0']).toEqual([3, 2, 1, 3, 3, 1, 3, 4, 1, 3, 2, 1]);
});

describe.each(Object.entries(STAGES))('at the stage %s', (_, request) => {
  const run = (text: string, resources: object) => runModule(lowerHlsl(text).module, { resources }, request).u0;

  test('variable indices find the rows of nested arrays in a constant buffer', () => {
    const text = `struct Light { uint3 colour; uint weights[3]; }; RWStructuredBuffer<uint> data : register(u0);
      cbuffer Scene : register(b0) { uint first; Light lights[2]; uint last; };
      ${COMPUTE} {
        Light copy = lights[i & 1];
        data[i] = 10000 * lights[i >> 1].weights[i % 3] + 100 * copy.colour[i % 3] + last;
      }`;
    // Each word holds its own position. A light takes four rows, and the lights start in the second row.
    expect(run(text, { b0: words(upTo(36)), u0: words([0, 0, 0, 0]) })).toEqual([80433, 122133, 320633, 242033]);
  });

  test('an array of structs in group-shared memory keeps its fields apart', () => {
    const text = `struct Cell { uint2 pair; double wide; uint list[2]; }; groupshared Cell cells[4];
      static const Cell seeds[2] = { { 1, 2, 3, 4, 5 }, { 6, 7, 8, 9, 10 } }; RWStructuredBuffer<uint> data : register(u0);
      ${COMPUTE} {
        cells[i] = seeds[i & 1];
        InterlockedAdd(cells[i].list[i >> 1], 10);
        GroupMemoryBarrierWithGroupSync();
        Cell other = cells[3 - i];
        data[i] = 100000 * other.pair.y + 10000 * (uint)other.wide + 100 * other.list[0] + other.list[1];
      }`;
    expect(run(text, { u0: words([0, 0, 0, 0]) })).toEqual([780920, 230415, 781910, 231405]);
  });

  test('unsigned division by a zero that unrolling uncovers gives all ones', () => {
    const text = `RWStructuredBuffer<uint> data : register(u0);
      [numthreads(1, 1, 1)] void main() { [unroll] for (uint n = 0; n < 3; n++) data[n] /= n; }`;
    expect(run(text, { u0: words([8, 8, 8]) })).toEqual([0xffffffff, 8, 4]);
  });
});

test('a choice between two members of a constant buffer reads each from its own row', () => {
  const buffer = 'target("dx.CBuffer", target("dx.Layout", { [2 x i32], i32 }, 24, 0, 20))';
  const output = 'target("dx.RawBuffer", i32, 1, 0)';
  const text = `target triple = "dxil-pc-shadermodel6.0-compute"
    @constants = external constant ${buffer}
    @data = external constant ${output}
    define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="3,1,1" {
      %i = call i32 @llvm.dx.flattened.thread.id.in.group()
      %handle = load ${buffer}, ptr @constants
      %base = call ptr addrspace(2) @llvm.dx.resource.getbasepointer(${buffer} %handle)
      %element = getelementptr [2 x i32], ptr addrspace(2) %base, i32 0, i32 %i
      %last = getelementptr i8, ptr addrspace(2) %base, i32 8
      %isPast = icmp eq i32 %i, 2
      %chosen = select i1 %isPast, ptr addrspace(2) %last, ptr addrspace(2) %element
      %value = load i32, ptr addrspace(2) %chosen
      %out = load ${output}, ptr @data
      call void @llvm.dx.resource.store.rawbuffer(${output} %out, i32 %i, i32 0, i32 %value)
      ret void
    }
    !shader.resources = !{!0, !1}
    !0 = !{ptr @constants, !"constants", i32 0, i32 0, null}
    !1 = !{ptr @data, !"data", i32 0, i32 0, null}`;
  for (const request of [STAGES['front end'], STAGES.DXIL]) {
    const launch = { resources: { b0: words(upTo(8)), u0: words([9, 9, 9]) } };
    expect(runModule(transform(text, 'verify').module, launch, request).u0).toEqual([0, 4, 5]);
  }
});

describe('textures', () => {
  const DECLARED = 'Texture2D a, b, all[4]; Texture2DArray layers; SamplerState s;';
  const callOf = (name: string, body: string) =>
    operationCalls(compileHlsl(`${DECLARED} ${PIXEL} { ${body} }`)).find((call) => call.name === name);

  test('a sample gets the coordinates and offsets of its shape, and undef for the rest', () => {
    const call = callOf('SampleBias', 'return layers.SampleBias(s, uv.xyx, 0.5);');
    const kinds = ['coord2', 'coord3', 'offset1', 'offset2', 'bias', 'clamp'].map((name) => call?.operand(name)?.kind);
    expect(kinds).toEqual(['instruction', 'undef', 'int', 'undef', 'float', 'undef']);
  });

  test('elements of one array may be chosen among, and kept in a local array', () => {
    const module = compileHlsl(`${DECLARED} ${PIXEL} { Texture2D two[2] = { all[1], all[3] }; return two[i][uv]; }`);
    const made = operationCalls(module).filter(({ name }) => name.startsWith('CreateHandle'));
    expect(made.map((call) => [call.operand('index')?.kind, call.number('nonUniformIndex')])).toEqual([
      ['instruction', 1],
    ]);
  });

  test('a heap entry is annotated, and raises its flag', () => {
    const module = compileHlsl(`${PIXEL} { Texture2D t = ResourceDescriptorHeap[i]; return t[uv]; }`);
    expect(printModule(module)).toContain('%dx.types.ResourceProperties { i32 2, i32 1033 }');
    expect(hasFlag(readShader(module), 'resourceHeapIndexing')).toBe(true);
  });

  test.each([
    ['Texture2D t = a; if (i) t = b; return t.Sample(s, uv);', 'this may be a or b'],
    ['float2 unset; return a.Sample(s, unset);', 'has not been given a value'],
  ])('refuses %s', (body, message) => {
    expect(() => callOf('Sample', body)).toThrow(message);
  });
});
