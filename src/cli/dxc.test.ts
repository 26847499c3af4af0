import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { reconverge } from '../testing/product/command-line.ts';

const folder = mkdtempSync(join(tmpdir(), 'reconverge-'));
afterAll(() => rmSync(folder, { recursive: true }));
mkdirSync(join(folder, 'Include'));

function file(name: string, content: string | Buffer) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

file('Include/Scale.hlsli', '#ifndef SCALE\n#define SCALE 2\n#endif\n#define SCALED(x) ((x) * SCALE)\n');
const BODY = `#include "include\\\\scale.HLSLI"
RWStructuredBuffer<int> Out;
[numthreads(2, 1, 1)] void fill(uint i : SV_GroupIndex) { Out[i] = SCALED(i + 1); }
`;
const shader = file('fill.hlsl', BODY);
const launch = file('fill.json', JSON.stringify({ resources: { u0: { type: 'i32', buffer: [0, 0] } } }));

test.each([[['-T', 'cs_6_2', '-E', 'fill']], [['/Tcs_6_2', '/E', 'fill', '/Zi']], [['-Tcs_6_2', '-Od']]])(
  "takes DXC's flags as %j",
  async (flags) => {
    const { code, out } = await reconverge('dxc', shader, ...flags);
    expect([code, out]).toEqual([0, expect.stringContaining('!"cs", i32 6, i32 2')]);
  },
);

test.each([['-fcgl'], ['-O3'], ['-mcpu=gfx1100']])(
  'runs with %s, finding an include whatever its case',
  async (flag) => {
    const { out } = await reconverge('run', shader, '-DSCALE=5', '--launch', launch, flag);
    expect(JSON.parse(out).buffers.u0).toEqual([5, 10]);
  },
);

test('warns of a stray word that DXC passes over, but refuses a second file', async () => {
  expect(await reconverge('dxc', shader, '-Tcs_6_0', 'Debug')).toMatchObject({
    code: 0,
    err: expect.stringContaining("warning: 'Debug' is neither"),
  });
  expect(await reconverge('dxc', shader, '-Tcs_6_0', launch)).toMatchObject({ code: 2, out: '' });
});

test('prints a remark at the file and line that it is about', async () => {
  file('twice.hlsli', '\nint twice(int x) { return x + x; }\n');
  const source = file('remarks.hlsl', '#include "twice.hlsli"\nint main(int a : A) : SV_Target { return twice(a); }\n');
  const { err } = await reconverge('dxc', source, '-Tps_6_0', '-print-remarks');
  expect(err).toMatch(/twice\.hlsli:2:15: note: sroa: Turned .*%x\.addr/);
});

test('writes a container that reads back, and bisects from the first step', async () => {
  const container = join(folder, 'fill.dxil');
  expect(await reconverge('dxc', shader, '-Fo', container)).toMatchObject({ code: 0, out: '' });
  expect(readFileSync(container, 'latin1')).toMatch(/^DXBC/);
  expect(JSON.parse((await reconverge('run', container, '--launch', launch)).out).buffers.u0).toEqual([2, 4]);
  const { out } = await reconverge('bisect', shader, '-mcpu=gfx1100');
  expect(out).toMatch(/^no bad pass/);
  expect(out).not.toMatch(/\b0 input/);
});

test('stops after the preprocessor or the front end', async () => {
  expect((await reconverge('dxc', shader, '-P')).out).toMatch(/\(i \+ 1\) \* 2/);
  expect((await reconverge('dxc', shader, '-fcgl')).out).toContain('%i = alloca i32');
});

test('reads a file as Windows saves it', async () => {
  const saved = file('saved.hlsl', Buffer.from(`\ufeff${BODY.replaceAll('\n', '\r\n')}`, 'utf16le'));
  expect((await reconverge('dxc', saved)).out).toBe((await reconverge('dxc', shader)).out);
});

test('points at an error, and at the macro that made it', async () => {
  const { code, err } = await reconverge('dxc', shader, '-DSCALE=missing');
  expect(code).toBe(1);
  expect(err).toMatch(/fill\.hlsl:3:\d+: error: .*'missing'[^]*Scale\.hlsli:4:\d+: note: from the macro 'SCALED'/);
});

test('compiles a test by its RUN line unless it is given a profile', async () => {
  const tested = file('tested.hlsl', `// RUN: %dxc -T cs_6_1 %s | FileCheck %s\n${BODY}`);
  expect((await reconverge('dxc', tested)).out).toContain('!"cs", i32 6, i32 1');
  expect((await reconverge('dxc', tested, '-T', 'cs_6_3')).out).toContain('!"cs", i32 6, i32 3');
});

test.each([
  [['-HV', '2030'], '-HV takes'],
  [['-T'], 'needs a value'],
  [['-spirv'], 'unknown flag'],
])('%j is wrong usage', async (flags, message) => {
  const { code, err } = await reconverge('dxc', shader, ...flags);
  expect([code, err]).toEqual([2, expect.stringContaining(message)]);
});
