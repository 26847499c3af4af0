import { expect, test } from 'vitest';
import type { CompileSummary, StepSummary } from '../../protocol/index.ts';
import { isEditQueued, NOTHING_COMPILED, reduceCompile, type CompileEvent } from './compile-state.ts';

const stepsOf = (name: string) => [{ index: 0, name }] as StepSummary[];
const answer = (revision: number, outcome: CompileSummary['outcome']): CompileEvent => ({
  kind: 'answered',
  revision,
  summary: { outcome, diagnostics: [{ severity: 'note', message: `of ${revision}` }] } as unknown as CompileSummary,
  steps: outcome === 'compiled' ? stepsOf(`of ${revision}`) : [],
});
const changed: CompileEvent = { kind: 'changed' };
const sent: CompileEvent = { kind: 'sent', intoSilence: false };
const opened: CompileEvent = { kind: 'opened', keepsOutput: false };
const compiled = [opened, sent, answer(1, 'compiled')];
const after = (...events: CompileEvent[]) => events.reduce(reduceCompile, NOTHING_COMPILED);

test('it is compiling from a change until the answer to that change', () => {
  expect(after(...compiled)).toMatchObject({ compiling: false, steps: stepsOf('of 1'), generation: 1 });
  expect(after(...compiled, changed).compiling).toBe(true);
  expect(after(...compiled, changed, sent, changed, answer(2, 'compiled'))).toMatchObject({
    compiling: true,
    steps: stepsOf('of 2'),
  });
});

test('errors leave the last steps on show as stale, until a source compiles', () => {
  const broken = [...compiled, sent, answer(2, 'rejected')];
  expect(after(...broken)).toMatchObject({ stale: true, steps: stepsOf('of 1'), diagnostics: [{ message: 'of 2' }] });
  expect(after(...broken, sent, answer(3, 'compiled')).stale).toBe(false);
});

test('the errors of an overtaken request are not shown', () => {
  const state = after(...compiled, sent, sent, answer(2, 'rejected'));
  expect(state).toMatchObject({ stale: false, compiling: true, diagnostics: [{ message: 'of 1' }] });
});

test("one document never shows another's output", () => {
  const nothing = { steps: [], summary: null, stale: false };
  expect(after(...compiled, opened, sent, answer(2, 'rejected'))).toMatchObject(nothing);
  expect(after(...compiled, sent, opened, answer(2, 'compiled'))).toMatchObject({ ...nothing, compiling: true });
  expect(after(sent, opened, { kind: 'progressed', revision: 1, steps: stepsOf('old') })).toMatchObject(nothing);
  expect(after(sent, opened, { kind: 'failed', revision: 1, reason: 'old' }).stopped).toBeNull();
  expect(after(...compiled, { kind: 'opened', keepsOutput: true }).steps).toEqual(stepsOf('of 1'));
});

test('steps that are still coming are shown only in place of none', () => {
  const progress = (revision: number): CompileEvent => ({ kind: 'progressed', revision, steps: stepsOf('part') });
  expect(after(sent, progress(1)).steps).toEqual(stepsOf('part'));
  expect(after(...compiled, sent, progress(2))).toMatchObject({ steps: stepsOf('of 1'), reached: { name: 'part' } });
  expect(after(sent, progress(1), sent, progress(1), answer(2, 'rejected')).steps).toEqual([]);
  expect(after(sent, { kind: 'stopped', reason: 'cancelled' }, progress(1)).steps).toEqual([]);
});

test('an edit counts as queued behind an unanswered request, or behind a silent worker', () => {
  expect(isEditQueued(after(sent))).toBe(false);
  expect(isEditQueued(after(sent, sent))).toBe(true);
  expect(isEditQueued(after(sent, sent, answer(1, 'superseded')))).toBe(false);
  expect(isEditQueued(after({ kind: 'sent', intoSilence: true }))).toBe(true);
});

test('a stopped worker takes its output, its requests and its dump with it', () => {
  const dump = { name: 'log', files: [], excerpt: false };
  const events: CompileEvent[] = [...compiled, { kind: 'holds', dump }, sent, { kind: 'stopped', reason: 'It hung.' }];
  expect(after(...events)).toMatchObject({
    stopped: 'It hung.',
    steps: [],
    compiling: false,
    requests: { unanswered: [], dumpInWorker: null },
  });
  expect(after(...events, changed, sent)).toMatchObject({ stopped: null, compiling: true });
});

test('an answer that comes after that to a later edit does not take its place', () => {
  const late = (later: CompileSummary['outcome']) =>
    after(...compiled, sent, sent, answer(3, later), answer(2, 'compiled'));
  const settled = { compiling: false, diagnostics: [{ message: 'of 3' }] };
  expect(late('rejected')).toMatchObject({ ...settled, stale: true, steps: stepsOf('of 2') });
  expect(late('compiled')).toMatchObject({ ...settled, stale: false, steps: stepsOf('of 3') });
});
