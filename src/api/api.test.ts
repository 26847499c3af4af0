import { readFileSync } from 'node:fs';
import { describe, expect, expectTypeOf, test } from 'vitest';
import { TARGETS } from '../engine/targets.ts';
import type { ElementType as EngineElementType } from '../exec/launch/elements.ts';
import type { Launch as EngineLaunch } from '../exec/launch/launch.ts';
import * as api from './index.ts';
import { compile, parse, ReconvergeError, run, runPipeline, type Launch, type Target } from './index.ts';

const collatz = readFileSync('examples/collatz.ll', 'utf8');
const container = readFileSync('src/testing/fixtures/shaders/compact.cs.dxil');
const launch: Launch = { workgroupSize: [4], args: [{ type: 'i32', buffer: [1, 2, 3, 4] }] };
const plain = 'define float @same(float %x) {\n  %unused = fadd float %x, 1.0\n  ret float %x\n}\n';

function refusal(work: () => unknown): ReconvergeError {
  try {
    work();
  } catch (error) {
    if (error instanceof ReconvergeError) return error;
    throw error;
  }
  throw new Error('nothing was refused');
}

test('the exports are the promised ones, and their types keep up with the engine', () => {
  expect(Object.keys(api).sort()).toEqual(['ReconvergeError', 'bisect', 'compile', 'parse', 'run', 'runPipeline']);
  // prettier-ignore
  const promised: Target[] = [
    'gfx600', 'gfx601', 'gfx602', 'gfx900', 'gfx902', 'gfx904', 'gfx906', 'gfx909', 'gfx90c', 'gfx90a', 'gfx942', 'gfx950',
    'gfx1030', 'gfx1031', 'gfx1032', 'gfx1033', 'gfx1034', 'gfx1035', 'gfx1036',
    'gfx1100', 'gfx1101', 'gfx1102', 'gfx1103', 'gfx1150', 'gfx1151', 'gfx1152', 'gfx1153', 'gfx1200', 'gfx1201', 'dxil',
  ];
  expect(TARGETS.map(({ name }) => name)).toEqual([...promised, 'none']);
  expectTypeOf<api.ElementType>().toEqualTypeOf<EngineElementType>();
  expectTypeOf<keyof Launch>().toExtend<keyof EngineLaunch>();
});

test('results are plain data', () => {
  for (const result of [parse(collatz), runPipeline(collatz, 'default<O2>'), compile(collatz), run(collatz, launch)]) {
    expect(JSON.parse(JSON.stringify(result))).toEqual(result);
  }
});

describe('parse', () => {
  test('lists the definitions and the target, and prints text that reads back', () => {
    const parsed = parse(collatz);
    expect(parsed).toMatchObject({ functions: ['collatz'], target: 'gfx900', diagnostics: [] });
    expect(parse(parsed.ir).ir).toBe(parsed.ir);
    expect(parse(plain).target).toBeUndefined();
  });

  test('takes bytes: text or a container', () => {
    expect(parse(new TextEncoder().encode(collatz))).toEqual(parse(collatz));
    expect(parse(container).ir).toContain('@dx.op.');
  });

  test('notes what it set aside', () => {
    expect(parse('```llvm\n' + plain + '```\n').diagnostics).toMatchObject([{ severity: 'note' }]);
  });

  test('throws errors with their place', () => {
    const error = refusal(() => parse(plain.replace('ret float %x', 'ret float %y')));
    expect(error.diagnostics).toMatchObject([{ severity: 'error', line: 3, column: 13 }]);
    expect(error.message).toMatch(/^3:13: .*%y/);
  });

  test('refuses a cut container, and what is no source', () => {
    expect(refusal(() => parse(container.subarray(0, 100))).message).toContain('container');
    expect(refusal(() => parse(undefined as never)).message).toContain('a string or a Uint8Array');
  });
});

describe('runPipeline', () => {
  test('gives the IR and the remarks', () => {
    const { ir, remarks } = runPipeline(plain, 'dce');
    expect(ir).not.toContain('fadd');
    expect(remarks).toEqual([{ pass: 'dce', message: 'Removed 1 unused instruction', line: 2 }]);
  });

  test('gives what analyses print', () => {
    expect(runPipeline(collatz, 'print<uniformity>').printed).toMatch(/DIVERGENT:.*%odd/);
  });

  test('suggests the nearest pass', () => {
    expect(refusal(() => runPipeline(plain, 'mem2regs')).message).toMatch(/^unknown pass.*mem2reg'/);
  });
});

describe('compile', () => {
  test("follows the module's target, or the one given", () => {
    expect(compile(collatz)).toMatchObject({ target: 'gfx900', assembly: expect.stringContaining('s_endpgm') });
    expect(compile(collatz, { target: 'gfx1030' }).assembly).toContain('exec_lo');
    expect(compile(collatz, { target: 'gfx1030', waveSize: 64 }).assembly).toContain('saveexec_b64');
    expect(compile(container, { target: 'dxil' }).assembly).toContain('; Bindings');
  });

  test('runs the pipeline first', () => {
    expect(compile(collatz, { pipeline: 'default<O2>' }).assembly).not.toContain('saveexec');
  });

  test('refuses options that make no sense', () => {
    expect(refusal(() => compile(plain)).message).toContain('names no target');
    expect(refusal(() => compile(collatz, { waveSize: 32 })).message).toBe('gfx900 has no wave32 mode');
    expect(refusal(() => compile(collatz, { target: 'gfx9' as never })).message).toContain('unknown target');
    expect(refusal(() => compile(collatz, { optLevel: 3 as never })).message).toContain('0 or 2');
  });

  test("throws a pass's refusal at its line", () => {
    const source = 'define amdgpu_kernel void @k(ptr %p) {\n  store i32 0, ptr %p\n  ret void\n}\n';
    expect(refusal(() => compile(source, { target: 'gfx600' })).diagnostics).toMatchObject([{ line: 2 }]);
  });
});

describe('run', () => {
  test.each([undefined, 'gfx600', 'gfx1100'] as const)('gives the buffers, on target %s', (target) => {
    expect(run(collatz, launch, { target }).buffers).toEqual({ 0: [4, 1, 10, 2] });
    expect(launch.args).toEqual([{ type: 'i32', buffer: [1, 2, 3, 4] }]);
  });

  test('keeps the sign of zero', () => {
    expect(run(plain, { args: [{ type: 'f32', value: -0 }] }).buffers).toEqual({ return: [-0] });
  });

  test('throws for a bad launch, an unmet expectation and a fault', () => {
    expect(refusal(() => run(collatz, { ...launch, workgroups: [0] })).message).toContain('at workgroups[0]');
    expect(refusal(() => run(collatz, { ...launch, expect: { 0: [5] } })).message).toContain('expects 5');
    expect(refusal(() => run(collatz, { ...launch, workgroupSize: [5] })).message).toMatch(/^8:\d+: .*lane 4/);
  });
});

describe('bisect', () => {
  test('gives each of the three verdicts', async () => {
    const bad = await api.bisect(readFileSync('e2e/fixtures/miscompile.txt'));
    expect([bad.verdict, bad.steps[bad.firstBadStep ?? 0].pass]).toEqual(['bad-pass', 'OffByOnePass']);
    expect(await api.bisect(collatz, { launch, pipeline: 'gvn' })).toMatchObject({ verdict: 'no-bad-pass' });
    expect(await api.bisect(collatz, { launch: { ...launch, expect: { 0: [5] } }, pipeline: 'gvn' })).toMatchObject({
      verdict: 'inconclusive',
      findings: [expect.stringContaining('expects 5')],
    });
  });

  test('rejects a launch that fits no step', async () => {
    await expect(api.bisect(collatz, { launch: {} })).rejects.toThrow(ReconvergeError);
  });
});

describe('HLSL', () => {
  const text = '#include "Lib/N.h"\nRWBuffer<int> b; [numthreads(1, 1, 1)] void main() { b[0] = N + M; }';
  const shader = { text, flags: ['-DM=2'], files: { 'lib\\n.h': '#define N 40' } };

  test('compiles and runs, with its flags and includes', () => {
    expect(api.compile(shader, { target: 'dxil' }).assembly).toContain('i32 42');
    const resources = { u0: { type: 'i32', buffer: [0] } } as const;
    for (const target of [undefined, 'gfx1100'] as const)
      expect(run(shader, { resources }, { target }).buffers.u0).toEqual([42]);
  });

  test('names the included file that has an error', () => {
    const broken = { ...shader, files: { 'Lib/N.h': '\nint 1;' } };
    expect(refusal(() => api.parse(broken)).diagnostics[0]).toMatchObject({ file: 'Lib/N.h', line: 2 });
  });
});
