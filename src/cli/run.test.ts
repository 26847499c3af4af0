import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { decode } from 'fast-png';
import { afterAll, describe, expect, it } from 'vitest';
import { reconverge } from '../testing/product/command-line.ts';
import { PASTES_FOLDER } from '../testing/product/pastes.ts';

const folder = mkdtempSync(join(tmpdir(), 'reconverge-run-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, content: string | object) {
  writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  return join(folder, name);
}

const source = file(
  'scale.ll',
  `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @scale(ptr addrspace(1) %data, i32 %factor) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %old = load i32, ptr addrspace(1) %slot
  %new = mul i32 %old, %factor
  store i32 %new, ptr addrspace(1) %slot
  ret void
}
`,
);
const LAUNCH = {
  workgroupSize: [3],
  args: [
    { type: 'i32', buffer: [1, 2, 3] },
    { type: 'i32', value: -2 },
  ],
};
const launch = file('scale.json', LAUNCH);
const SCALED = { code: 0, out: '{"buffers": {"0": [-2, -4, -6]}}\n', err: '' };

describe('run', () => {
  it.each([[[]], [['-passes=default<O2>']], [['-mcpu=gfx1100']], [['-mcpu=tahiti', '-O0']]])(
    'with %j',
    async (flags) => {
      expect(await reconverge('run', source, '--launch', launch, ...flags)).toEqual(SCALED);
    },
  );

  it.each(['k<float, 2>', 'a\\22b: (c'])('emulates symbols that need quotes, like %s', async (name) => {
    const quoted = file(
      'quoted.ll',
      `@"${name}.g" = addrspace(1) global i32 7
      define amdgpu_kernel void @"${name}"(ptr addrspace(1) %out, i32 %n) {
        %x = load i32, ptr addrspace(1) @"${name}.g"
        store i32 %x, ptr addrspace(1) %out
        ret void
      }`,
    );
    const { out } = await reconverge('run', quoted, '--launch', launch, '-mcpu=gfx900');
    expect(out).toBe('{"buffers": {"0": [7, 2, 3]}}\n');
  });

  it('emulates a file of assembly', async () => {
    const assembly = file('scale.s', (await reconverge('llc', source, '-mcpu=gfx900')).out);
    expect(await reconverge('run', assembly, '--launch', launch, '-mcpu=gfx900')).toEqual(SCALED);
    expect(await reconverge('run', assembly)).toMatchObject({ code: 0, out: expect.stringContaining('buffers') });
  });

  it('runs the machine code of a .mir file, and not the IR at its top', async () => {
    const text = readFileSync(new URL('../testing/fixtures/machine/call.mir', import.meta.url), 'utf8');
    const right = await reconverge('run', file('right.mir', text));
    const wrong = await reconverge(
      'run',
      file('wrong.mir', text.replace('V_ADD_U32', 'V_SUB_U32').replace('V_XOR_B32', 'V_OR_B32')),
    );
    expect([right.code, wrong.code]).toEqual([0, 0]);
    expect(wrong.out).not.toBe(right.out);
  });

  it('says what a disassembly lacks', async () => {
    const text = 'Disassembly of section .text:\n0000000000000100 <k>:\n\ts_endpgm // 000000000100: BF810000\n';
    expect((await reconverge('run', file('k.txt', text))).err).toContain('-mcpu');
    expect((await reconverge('run', file('k.txt', text), '-mcpu=gfx900')).err).toContain('-D prints it');
  });

  it('prints the launch that it makes up', async () => {
    const printed = file('seeded.json', (await reconverge('run', source, '-print-launch')).out);
    expect(await reconverge('run', source, '--launch', printed)).toEqual({
      ...(await reconverge('run', source)),
      code: 0,
    });
  });

  it.each([
    [{ ...LAUNCH, workgroupSize: [4] }, 'scale.ll:5:3: error: out of bounds: load of 4 bytes at offset 12'],
    [{ ...LAUNCH, expect: { 0: [-2, 4] } }, 'element 1 of argument 0 is -4, but the launch expects 4'],
    ['{\n  "args": [1 2]\n}', 'bad.json:2:14: error: the launch is not valid JSON'],
  ])('fails on %j', async (content, message) => {
    const result = await reconverge('run', source, '--launch', file('bad.json', content));
    expect(result).toMatchObject({ code: 1, err: expect.stringContaining(message) });
  });
});

describe('run --png', () => {
  const png = join(folder, 'picture.png');

  it('saves a draw, with discarded pixels clear and NaN marked', async () => {
    const shader = file(
      'strip.hlsl',
      'float4 main(float4 at : SV_Position) : SV_Target { clip(at.x - 1); return float4(sqrt(2.5 - at.x), 0.2, -1, 0); }',
    );
    const result = await reconverge('run', shader, '--png', png, '--size', '4x1');
    expect(result).toMatchObject({ code: 0, out: '', err: expect.stringContaining('in 1 of 4 pixels') });
    expect([...decode(readFileSync(png)).data]).toEqual([0, 0, 0, 0, 255, 51, 0, 255, 0, 51, 0, 255, 255, 0, 255, 255]);
  });

  it('saves a written texture', async () => {
    const shader = file(
      'ramp.hlsl',
      'RWTexture2D<uint> Out; [numthreads(2, 1, 1)] void main(uint2 id : SV_DispatchThreadID) { Out[id] = 1 + 4 * id.y; }',
    );
    expect(await reconverge('run', shader, '--png', png, '--size', '1x2')).toEqual({ code: 0, out: '', err: '' });
    expect([...decode(readFileSync(png)).data]).toEqual([51, 51, 51, 255, 255, 255, 255, 255]);
  });

  it.each([
    [[], 1, 'there is no picture to save'],
    [['--size', '64'], 2, '-size takes a width and a height'],
    [['--size', '4x4', '--launch', launch], 2, 'this launch has its own'],
  ])('refuses a kernel with %j', async (flags, code, message) => {
    expect(await reconverge('run', source, '--png', png, ...flags)).toMatchObject({
      code,
      err: expect.stringContaining(message),
    });
  });
});

describe('bisect', () => {
  it('blames nothing in our own pipeline, and lists the machine steps as unknown', async () => {
    const { code, out } = await reconverge('bisect', source, '--launch', launch);
    expect(code).toBe(0);
    expect(out).toMatch(
      /^no bad pass\n  \d+ steps gave the same result.*\nunknown: our machine IR cannot be run.*\n.*amdgpu-isel.*\n$/,
    );
  });

  it("finds LLVM 22's miscompile of an irreducible cycle", { timeout: 60_000 }, async () => {
    const dump = fileURLToPath(new URL('opt22-real-miscompile.txt', PASTES_FOLDER));
    const buffer = { type: 'u32', buffer: [106, 179] };
    const { code, out } = await reconverge(
      'bisect',
      dump,
      '--launch',
      file('two.json', { workgroupSize: [2], args: [buffer, buffer] }),
    );
    expect([code, out.split('\n')[0]]).toEqual([1, 'first bad pass: FixIrreduciblePass']);
  });

  it("runs only a shader's entry point, and not the helpers that clang leaves beside it", async () => {
    const shader = file(
      'helper.ll',
      `target triple = "dxil-pc-shadermodel6.6-compute"
      define hidden i32 @helper(i32 %x) alwaysinline { ret i32 %x }
      define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" { ret void }`,
    );
    expect(await reconverge('bisect', shader)).toMatchObject({ code: 0, err: '' });
  });

  it('exits 3 when nothing could be compared', async () => {
    const text = 'declare i32 @elsewhere()\ndefine i32 @f() {\n  %v = call i32 @elsewhere()\n  ret i32 %v\n}';
    const { code, out } = await reconverge('bisect', file('no-body.ll', text));
    expect([code, out.split('\n')[0]]).toEqual([3, expect.stringMatching(/^inconclusive: no step could be run/)]);
  });

  it('refuses a launch that fits no step', async () => {
    const result = await reconverge('bisect', source, '--launch', file('empty.json', {}));
    expect(result).toMatchObject({ code: 1, out: '', err: expect.stringContaining('takes 2 arguments') });
  });
});

describe.each([
  [
    'a.hlsl',
    'float2 shift; Texture2D image; SamplerState s; float3 main() : SV_Target { return float3(shift, image.Sample(s, 0.5).r); }',
  ],
  [
    'a.frag',
    'uniform vec2 shift; uniform sampler2D image; out vec3 c; void main() { c = vec3(shift, texture(image, vec2(0.5)).r); }',
  ],
])('what a launch sets by name reaches %s', (name, text) => {
  it.each(['-O3', '-fcgl', '-mcpu=gfx1100'])('with %s', async (flag) => {
    const image = { texture: '2d', size: [1, 1], type: 'f32', buffer: [9] };
    const launch = file('named.json', {
      madeUp: true,
      draw: { size: [1, 1] },
      constants: { shift: [1, 10] },
      textures: { image },
    });
    const { out } = await reconverge(
      'run',
      file(name, `${name === 'a.frag' ? '#version 330\n' : ''}${text}`),
      '--launch',
      launch,
      flag,
    );
    expect(out).toMatch(/"out.\w+": \[1, 10, 9\]/);
  });
});

describe('a dot product that cancels', () => {
  const shader = (qualifier: string) =>
    file(
      'dot.hlsl',
      `RWStructuredBuffer<float> B;
       [numthreads(1, 1, 1)] void main() { ${qualifier} float d = dot(float2(B[0], B[1]), float2(B[0], -B[1])); B[2] = d; }`,
    );
  const launch = file('dot.json', { resources: { u0: { type: 'f32', buffer: [4097, 4097, 5] } } });

  it.each([
    ['', '-fcgl'],
    ['', '-O3'],
    ['precise', '-mcpu=gfx1100'],
  ])('rounds each product, when %j under %s', async (qualifier, flag) => {
    expect((await reconverge('run', shader(qualifier), '--launch', launch, flag)).out).toContain('[4097, 4097, 0]');
  });

  it('may be fused by the backend without blame', async () => {
    const args = [shader(''), '--launch', launch, '-mcpu=gfx1100'];
    expect((await reconverge('run', ...args)).out).toContain('[4097, 4097, -1]');
    expect((await reconverge('bisect', ...args)).out).toMatch(/^no bad pass/);
  });
});

it('bisect blames no pass for a hash of floats, and says why it cannot tell', async () => {
  const hashing = `float4 main(float4 p : SV_Position) : SV_Target {
    return step(0.8, frac(sin(dot(p.xy, float2(12.9898, 78.233))) * 43758.5453));
  }`;
  const { code, out } = await reconverge('bisect', file('hash.hlsl', hashing), '-mcpu=gfx1100');
  expect(out).toMatch(/^inconclusive[^]*rounding alone/);
  expect(code).toBe(3);
});
