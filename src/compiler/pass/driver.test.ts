import { describe, expect, it } from 'vitest';
import { parseIr } from '../../testing/ir/text.ts';
import { i64Constant } from '../ir/constants.ts';
import { InputError } from '../support/diagnostics.ts';
import { runPipeline } from './driver.ts';
import { schedule, type FunctionPass } from './pass.ts';
import { Snapshotter } from './snapshot.ts';

const SOURCE = `define i32 @f(i32 %x) {
  switch i32 %x, label %done []
done:
  ret i32 0
}
define void @g() noinline optnone {
  ret void
}`;

const pass = (run: FunctionPass['run'], extra: Partial<FunctionPass> = {}) =>
  schedule({ name: 'probe', summary: '', explanation: '', unit: 'function', run, ...extra });
const program = () => ({ module: parseIr(SOURCE), machine: undefined });
const reportsOf = (...passes: ReturnType<typeof pass>[]) => [...runPipeline(program(), passes, { verifyEach: true })];

describe('the driver', () => {
  it('names the pass that a pipeline lacks, at the line that needs it', () => {
    const [{ failure }] = reportsOf(pass(() => {}, { requires: ['no-switch'] }));
    expect(failure).toEqual({
      diagnostic: expect.objectContaining({
        message: expect.stringMatching(/run lower-switch/),
        span: expect.objectContaining({ line: 2 }),
      }),
    });
  });

  it('blames a pass whose output is invalid, and stops there', () => {
    const breaks = pass((fn) => fn.name === 'f' && fn.blocks.last?.terminator.setOperand(0, i64Constant(0)));
    const reports = reportsOf(
      pass(() => {}),
      breaks,
      breaks,
    );
    expect(reports.map(({ failure }) => failure?.bug !== undefined)).toEqual([false, true]);
    expect(reports[1].failure?.diagnostic.message).toMatch(/^probe hit a bug.*invalid/);
  });

  it("tells the input's fault from its own", () => {
    const [{ failure }] = reportsOf(
      pass(() => {
        throw new InputError('no');
      }),
    );
    expect([failure?.diagnostic.message, failure?.bug]).toEqual(['no', undefined]);
  });

  it('keeps optimisations away from optnone functions, and says so', () => {
    const [{ remarks }] = reportsOf(pass((fn, context) => context.remark(`Saw ${fn.name}`), { optional: true }));
    expect(remarks.map(({ message }) => message)).toEqual(['Saw f', expect.stringMatching(/optnone/)]);
  });
});

it('prints a function again only when it changed', () => {
  const running = program();
  const snapshotter = new Snapshotter();
  const before = snapshotter.take(running).functions;
  running.module.findFunction('f')?.entry.setName('start');
  const after = snapshotter.take(running).functions;
  expect([after.get('f') === before.get('f'), after.get('g') === before.get('g')]).toEqual([false, true]);
});
