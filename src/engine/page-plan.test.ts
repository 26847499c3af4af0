import { describe, expect, test } from 'vitest';
import { IN_INPUT_ONLY, type CompileOptions } from '../protocol/index.ts';
import { shaderFile } from '../testing/product/pastes.ts';
import { available, openSession } from '../testing/product/session.ts';

const KERNEL = `define internal i32 @helper(i32 %x) {
  ret i32 %x
}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  %dead = add i32 1, 2
  store i32 1, ptr addrspace(5) %slot
  %one = load i32, ptr addrspace(5) %slot
  %result = call i32 @helper(i32 %one)
  store i32 %result, ptr addrspace(1) %out
  ret void
}`;

async function compile(source: string, options: Partial<CompileOptions> = {}) {
  const { steps, summary } = await openSession(source, { target: null, ...options });
  const namesOf = (scheduler: string) => steps.filter((step) => step.scheduler === scheduler).map(({ name }) => name);
  return {
    summary,
    namesOf,
    target: summary.resolved.target,
    notes: summary.diagnostics.map(({ message }) => message),
  };
}

describe('a pipeline', () => {
  test.each(['', 'dce'])('that is chosen runs exactly: "%s"', async (pipeline) => {
    const { summary, namesOf } = await compile(KERNEL, { pipeline, pipelineMode: 'exact' });
    expect(summary.beforeBackend).toEqual({ pipeline, scheduler: 'pipeline' });
    expect(namesOf('promotion')).toEqual([]);
    expect(namesOf('backend').length).toBeGreaterThan(0);
  });

  test.each(['automatic', 'v1'] as const)('that is %s gains O2, which is marked apart', async (pipelineMode) => {
    const { namesOf } = await compile(KERNEL, { pipeline: 'dce', pipelineMode });
    expect(namesOf('pipeline')).toEqual(['dce']);
    expect(namesOf('promotion')).toContain('sroa');
  });

  test('with a typo is blamed itself', async () => {
    const { summary } = await compile(KERNEL, { pipeline: 'dcee' });
    expect(summary.diagnostics).toMatchObject([{ severity: 'error', option: 'pipeline' }]);
  });

  test('opens on a function that survives it', async () => {
    expect((await compile(KERNEL)).summary.firstFunction).toBe('k');
  });
});

describe('a RUN line', () => {
  test.each([
    ['opt -S -passes="function(dce,sroa)" < %s | FileCheck %s', 'dce,sroa', 'none'],
    ['%dxopt %s -hlsl-passes-resume -dce -S | FileCheck %s -check-prefix=gvn', 'dce', 'none'],
    ['igc_opt --opaque-pointers --dce -S < %s 2>&1 | FileCheck %s', 'dce', 'none'],
    ['llc -march=amdgcn -verify-machineinstrs < %s', '', 'gfx600'],
    ['opt -p dce %s \\\n; RUN:   | llc -mtriple amdgcn-amd-amdhsa -mcpu=gfx1030', 'dce', 'gfx1030'],
    ['not llc -mcpu=gfx600 %s\n; RUN: llc -mtriple=r600 %s\n; RUN: llc -mcpu=gfx1100 %s', '', 'gfx1100'],
  ])('is followed: %s', async (command, pipeline, target) => {
    const { summary, notes } = await compile(`; RUN: ${command}\n${KERNEL}`);
    expect(summary).toMatchObject({ beforeBackend: { pipeline, scheduler: 'run-line' }, resolved: { target } });
    expect(notes[0]).toContain('this RUN line sets the pipeline');
  });

  const TEST = `; RUN: opt -passes=dce -frobnicate %s\n${KERNEL}`;

  test('says what it sets aside, and opens on a function that its pass changes', async () => {
    const { summary, notes } = await compile(TEST.replace('internal ', ''));
    expect(notes[0]).toContain('set aside: -frobnicate');
    expect(summary.firstFunction).toBe('k');
  });

  test("gives way to the user's choices", async () => {
    const withPipeline = await compile(TEST, { pipeline: 'gvn', pipelineMode: 'exact' });
    expect([withPipeline.summary.beforeBackend?.pipeline, withPipeline.target]).toEqual(['gvn', 'none']);
    const withTarget = await compile(TEST, { target: 'gfx900' });
    expect([withTarget.summary.beforeBackend?.pipeline, withTarget.target]).toEqual(['dce', 'gfx900']);
  });

  test('is not followed in part', async () => {
    const { namesOf, notes } = await compile(`; RUN: opt -passes=dce,frobnicate %s\n${KERNEL}`);
    expect(namesOf('run-line')).toEqual([]);
    expect(notes[0]).toMatch(/not followed.*frobnicate/);
  });

  test('means nothing in a link of version 0.1.0', async () => {
    expect(await compile(TEST, { pipelineMode: 'v1' })).toMatchObject({ target: 'gfx900', notes: [] });
  });
});

test("a link of version 0.1.0 takes DXC's output to the target that it did", async () => {
  const { summary } = await openSession(shaderFile('compact.cs.ll'), { target: null, pipelineMode: 'v1' });
  expect(summary.resolved.target).toBe('gfx900');
});

test("Auto picks no backend for IR from the middle of DXC's passes", async () => {
  const finished = new TextDecoder().decode(shaderFile('compact.cs.ll').bytes);
  const source = `${finished.replace('  ret void', '  call void @dx.hl.op(i32 1)\n$&')}\ndeclare void @dx.hl.op(i32)`;
  expect(await compile(source)).toMatchObject({ target: 'none', notes: [expect.stringContaining('middle of DXC')] });
});

test('Auto leaves as DXIL a shader with an operation that GCN is not given', async () => {
  const finished = new TextDecoder().decode(shaderFile('compact.cs.ll').bytes);
  const call = '  %query = call i32 @dx.op.allocateRayQuery(i32 178, i32 0)\n$&';
  const source = `${finished.replace('  ret void', call)}\ndeclare i32 @dx.op.allocateRayQuery(i32, i32)`;
  const { target, notes } = await compile(source);
  expect([target, notes[0]]).toEqual(['dxil', expect.stringContaining('cannot compile AllocateRayQuery')]);
  expect((await compile(finished)).target).toBe('gfx1100');
});

test('a mark that version 0.1.0 stored holds in the input, and is cleared in what a pass made', async () => {
  const { engine, steps } = await openSession(KERNEL, { target: 'gfx900', pipelineMode: 'v1' });
  const [given, made] = [0, steps.length - 1].map((step) => {
    const { lines } = available(engine.listing({ step, function: 'k' }));
    return lines.find(({ text }) => text.includes('store'))!.id!;
  });
  const marks = engine.followMarks([given, made].map((id) => ({ id, anchor: IN_INPUT_ONLY })));
  expect(marks).toEqual([engine.followMarks([{ id: given }])[0], null]);
  expect(marks[0]?.id).toBe(given);
});

test('every step that may become the source goes on to assembly', async () => {
  const options = { target: 'gfx1100' };
  const { engine, steps } = await openSession(shaderFile('tile_blur.cs.ll'), options);
  const answers = steps.filter(({ changes }) => changes.length > 0).map(({ index }) => engine.moduleText(index));
  const texts = answers.flatMap((answer) => ('text' in answer ? answer.text : []));
  expect(texts.length).toBeGreaterThan(2);
  for (const text of texts) expect((await openSession(text, options)).steps.at(-1)?.kind).toBe('assembly');
});
