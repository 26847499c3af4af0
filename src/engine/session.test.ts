import { describe, expect, it } from 'vitest';
import type { StepSummary } from '../protocol/index.ts';
import { available, openSession } from '../testing/product/session.ts';
import { createSession } from './session.ts';

const DIAMOND = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %0) {
  %2 = add i32 1, 2
  %3 = call i32 @llvm.amdgcn.workitem.id.x()
  switch i32 %3, label %5 [ i32 1, label %4 ]
4:
  store i32 %3, ptr addrspace(1) %0
  br label %5
5:
  ret void
}`;

const request = (revision: number, text: string) =>
  ({ revision, input: { kind: 'source', text }, target: null, waveSize: null, pipeline: 'dce' }) as const;

describe('a session', () => {
  it('does not count renumbering as a change', async () => {
    const session = await openSession(DIAMOND, { pipeline: 'dce,dce' });
    expect(session.outline).toBe('input dce* dce');
    expect(session.changedLines('dce', 'k')).toEqual(['-%2 = add i32 1, 2']);
    expect(session.changedLines('dce', null)).toEqual(['-%2 = add i32 1, 2']);
  });

  it('marks divergent branches and values at any step, in any order', async () => {
    const { engine } = await openSession(DIAMOND, { pipeline: 'dce,lower-switch' });
    for (const step of [2, 0, 1]) {
      const { blocks, lines } = available(engine.listing({ step, function: 'k' }));
      expect(blocks.filter(({ divergent }) => divergent)).toHaveLength(1);
      expect(lines.find(({ text }) => text.includes('workitem'))).toMatchObject({ divergent: true, sourceLine: 4 });
    }
  });

  it('keeps the steps before a pass that fails', async () => {
    const source = 'define <2 x i8> @f() {\n  %a = add i8 1, 1\n  %v = freeze <2 x i8> undef\n  ret <2 x i8> %v\n}';
    const { steps, summary, changedLines } = await openSession(source, { pipeline: 'dce,igc-evaluate-freeze,dce' });
    expect(steps.map(({ failure }) => failure?.span?.line)).toEqual([undefined, undefined, 3]);
    expect(summary.diagnostics).toEqual([steps[2].failure]);
    expect(changedLines('dce', 'f')).toEqual(['-%a = add i8 1, 1']);
  });

  it('answers from the last good compile while the source has an error', async () => {
    const { engine } = await openSession(DIAMOND);
    expect((await engine.compile(request(2, 'define'), () => {})).outcome).toBe('rejected');
    expect(available(engine.listing({ step: 0, function: 'k' })).blocks).toHaveLength(3);
  });

  it('drops a compile that is older than the newest', async () => {
    const engine = createSession();
    await engine.compile(request(2, DIAMOND), () => {});
    const sent: StepSummary[] = [];
    const stale = await engine.compile(request(1, DIAMOND.replace('@k', '@old')), (batch) => sent.push(...batch));
    expect([stale.outcome, sent, stale.functions]).toEqual(['superseded', [], ['k']]);
  });

  it('shows a step while the later ones are still running', async () => {
    const engine = createSession();
    const early: unknown[] = [];
    const pipeline = Array.from({ length: 2000 }, () => 'dce').join();
    await engine.compile({ ...request(1, DIAMOND), pipeline }, (batch) => {
      if (batch[0].index > 0) return;
      const { rows, before } = available(engine.earlyDiff({ step: 1, function: null }));
      early.push(...rows.filter(({ change }) => change !== 'same').map((row) => before.lines[row.before!].text.trim()));
      early.push(engine.diff({ step: 1, function: 'k', base: null }), engine.earlyDiff({ step: 2000, function: 'k' }));
    });
    const unavailable = { unavailable: expect.any(String) };
    expect(early).toEqual(['%2 = add i32 1, 2', unavailable, unavailable]);
  });

  it('counts lines only for the newest request', async () => {
    const { engine } = await openSession(DIAMOND, { pipeline: 'dce,lower-switch' });
    const [older, newer] = await Promise.all([2, 1].map((step) => engine.counts({ steps: [step], function: 'k' })));
    expect(older).toHaveProperty('unavailable');
    expect(available(newer).steps).toMatchObject([{ name: 'dce', added: 0, removed: 1 }]);
  });

  it('follows the triple to a target', async () => {
    const { engine, summary } = await openSession(DIAMOND, { target: null });
    expect(summary.resolved).toMatchObject({ target: 'gfx900', waveSize: 64 });
    expect(available(engine.assembly({ function: 'k' })).lines.map(({ text }) => text.trim())).toContain('s_endpgm');
  });
});
