import { describe, expect, test } from 'vitest';
import type { CompileSummary, Source, StepSummary } from '../protocol/index.ts';
import { textFile } from '../testing/product/pastes.ts';
import { available } from '../testing/product/session.ts';
import { createSession } from './session.ts';

async function compile(source: Source) {
  const engine = createSession();
  const steps: StepSummary[] = [];
  const request = {
    revision: 1,
    input: { kind: 'source' as const, ...source },
    target: null,
    waveSize: null,
    pipeline: '',
  };
  const summary: CompileSummary = await engine.compile(request, (batch) => steps.push(...batch));
  return { engine, steps, ...summary };
}

const PAIR = `float4 vs(float4 p : POSITION) : SV_Position { return p; }
float4 ps(float4 p : SV_Position) : SV_Target { return p * GAIN; }`;
const including = (name: string) => `#include "${name}"\nfloat4 main() : SV_Target { return tint(); }`;
const header = (path: string) => ({ path, text: 'float4 tint() { return 1; }' });

describe('options', () => {
  test('several entry points are offered, and a chosen one goes to GCN', async () => {
    const open = await compile({ text: PAIR, defines: 'GAIN=2' });
    expect(open.shader).toMatchObject({
      needsEntry: true,
      entryPoints: [{ name: 'vs' }, { name: 'ps', stage: 'pixel' }],
    });
    const chosen = await compile({ text: PAIR, defines: '-D "GAIN=1 + 1"', entry: 'ps' });
    expect(chosen).toMatchObject({ diagnostics: [], resolved: { target: 'gfx1100' }, shader: { profile: 'ps_6_6' } });
  });

  test.each([
    { flags: '-Zrp' },
    { flags: '-HV 1999' },
    { entry: 'pz' },
    { profile: 'ps_7_0' },
    { defines: 'GAIN=2 9' },
  ])('%o is blamed on the flags, and the editor still answers', async (options) => {
    const source = { text: PAIR, entry: 'ps', defines: 'GAIN=2', ...options };
    const { engine, diagnostics } = await compile(source);
    expect(diagnostics).toMatchObject([{ severity: 'error', option: 'flags' }]);
    expect(await engine.hover(source, { line: 1, column: 55 })).toMatchObject({
      code: expect.stringContaining('float4 p'),
    });
  });

  test('-Od and -fcgl run fewer passes', async () => {
    const names = async (flags: string) =>
      (await compile({ text: PAIR, entry: 'ps', defines: 'GAIN', flags })).steps.map(({ name }) => name);
    expect(await names('')).toContain('gvn');
    expect(await names('-Od')).not.toContain('gvn');
    expect(await names('-fcgl')).toEqual(['input']);
  });

  test('IR ignores what a shader left behind', async () => {
    const ir = await compile({ text: 'define void @f() {\n  ret void\n}', name: 'a.hlsl', entry: 'ps', flags: '-Zpr' });
    expect(ir).toMatchObject({ outcome: 'compiled', diagnostics: [], shader: undefined });
  });
});

describe('includes', () => {
  test.each([
    ['..\\Lib\\TINT.hlsli', 'lib/tint.hlsli', 0],
    ['lib/tint.hlsli', 'engine/include/lib/tint.hlsli', 0],
    ['/Engine/Private/tint.hlsli', 'Shaders/Private/tint.hlsli', 1],
  ])('%s finds %s', async (name, path, notes) => {
    const files = [header('other/tint.hlsli'), header(path)];
    const { diagnostics, shader } = await compile({ text: including(name), name: 'post/a.hlsl', files });
    expect(shader?.includedFiles).toEqual([path]);
    expect(diagnostics.map(({ severity }) => severity)).toEqual(Array(notes).fill('note'));
  });

  test('of two that fit equally, neither is taken until -I says which', async () => {
    const source = { text: including('tint.hlsli'), files: [header('a/tint.hlsli'), header('b/tint.hlsli')] };
    expect((await compile(source)).shader?.missingFiles).toEqual(['tint.hlsli']);
    expect((await compile({ ...source, flags: '-I b' })).shader?.includedFiles).toEqual(['b/tint.hlsli']);
  });

  test('a file that is only asked after counts as used', async () => {
    const source = { text: '#if __has_include("a.h")\n#endif\nfloat4 x;', files: [header('a.h'), header('b.h')] };
    expect(await createSession().includedFiles(source)).toEqual(['a.h']);
  });
});

describe('several files', () => {
  test('are a shader, whose main file is one that nothing includes', async () => {
    const files = [
      textFile('a.hlsl', 'float4 main() : SV_Target { return 1; }'),
      textFile('notes.md', ''),
      textFile('z/b.hlsl', '#include "../A.hlsl"'),
    ];
    const opened = available(await createSession().open(files));
    expect(opened).toMatchObject({ kind: 'source', name: 'z/b.hlsl', files: [{ path: 'a.hlsl' }] });
  });

  test('are a dump if its steps outnumber the shaders', () => {
    expect(createSession().filesToOpen(['a.hlsl', '1.ll', '2.ll', 'a.png'])).toEqual(['1.ll', '2.ll']);
  });
});

test('a plain function has a graph, and runs', async () => {
  const { engine, steps } = await compile({
    text: 'int sum(int n) {\n int s = 0;\n for (int i = 0; i < n; i++) s += i;\n return s;\n}',
  });
  expect(steps.at(-1)?.failure).toBeUndefined();
  expect(JSON.stringify(available(engine.cfg({ step: 0, base: null, function: 'sum' })))).toContain('for.body');
  available(await engine.run({ step: 0, function: 'sum', launch: null, budget: null }));
});
