import { describe, expect, test } from 'vitest';
import type { Change, CompileOptions, Diff, Engine, Listing, OpenedFile, StepSummary } from '../../protocol/index.ts';
import { randomCfg } from '../../testing/ir/random-cfg.ts';
import { generateKernel } from '../../testing/generator/kernel.ts';
import { paste, shaderFile } from '../../testing/product/pastes.ts';
import { available, openSession } from '../../testing/product/session.ts';

function countsOf({ before, after, rows }: Diff, counts: (listing: Listing, line: number) => boolean = () => true) {
  const changed = (listing: Listing, side: 'before' | 'after') =>
    rows.filter((row) => row.change !== 'same' && listing.lines[row[side] ?? -1]?.text && counts(listing, row[side]!))
      .length;
  return { added: changed(after, 'after'), removed: changed(before, 'before') };
}

const isInBlock = ({ blocks }: Listing, line: number) => blocks.some(({ start, end }) => start <= line && line < end);

function isInFunction({ lines }: Listing, line: number) {
  const bound = lines
    .slice(0, line + 1)
    .findLastIndex(({ text }) => /^(define |; Function Attrs|declare |}$)/.test(text));
  if (bound < 0 || lines[bound].text.startsWith('declare')) return false;
  if (lines[bound].text === '}') return bound === line;
  return lines[bound].text.startsWith('define') || lines[bound + 1].text.startsWith('define');
}

const edgesOf = (
  blocks: readonly { id: number; edges: readonly { to: number; change?: Change }[] }[],
  without?: Change,
) =>
  blocks
    .flatMap(({ id, edges }) =>
      edges.filter(({ change }) => !without || change !== without).map(({ to }) => `${id}>${blocks[to].id}`),
    )
    .sort();

async function listedCounts(engine: Engine, step: StepSummary, name: string | null) {
  const [{ added, removed }] = available(await engine.counts({ steps: [step.index], function: name })).steps;
  return { added, removed };
}

async function expectFunctionAgrees(engine: Engine, step: StepSummary, name: string) {
  const comparison = { step: step.index, base: null, function: name };
  const diff = available(engine.diff(comparison));
  const { added, removed } = await listedCounts(engine, step, name);
  expect(countsOf(diff), step.name).toEqual({ added, removed });
  expect(step.changes.includes(name), step.name).toBe(added + removed > 0);
  if (diff.before.kind !== diff.after.kind) return;

  const { blocks } = available(engine.cfg(comparison));
  const lines = blocks.flatMap((block) => block.lines).filter(({ text }) => text);
  const marked = (change: Change) => lines.filter((line) => [change, 'changed', 'moved'].includes(line.change)).length;
  expect({ added: marked('added'), removed: marked('removed') }, step.name).toEqual(countsOf(diff, isInBlock));
  expect(edgesOf(blocks, 'removed')).toEqual(edgesOf(diff.after.blocks));
  expect(edgesOf(blocks, 'added')).toEqual(edgesOf(diff.before.blocks));
  const untouched = blocks.filter(({ change }) => change === 'same').flatMap((block) => block.lines);
  expect(untouched.filter(({ change }) => change !== 'same')).toEqual([]);
}

async function expectModuleAgrees(engine: Engine, step: StepSummary, hasMetadata: boolean) {
  const diff = available(engine.diff({ step: step.index, base: null, function: null }));
  expect(await listedCounts(engine, step, null)).toEqual(countsOf(diff));
  for (const side of ['before', 'after'] as const) {
    expect(diff.rows.flatMap((row) => row[side] ?? [])).toEqual([...diff[side].lines.keys()]);
  }
  if (step.changes.length === 0 && !step.changedGlobals)
    expect(countsOf(diff), step.name).toEqual({ added: 0, removed: 0 });
  // Only the whole module can tell that an attachment now names other metadata.
  if (step.kind === 'assembly' || hasMetadata) return;
  const counts = await Promise.all(step.changes.map((name) => listedCounts(engine, step, name)));
  const total = (side: 'added' | 'removed') => counts.reduce((sum, each) => sum + each[side], 0);
  const inFunctions = countsOf(diff, (listing, line) => listing.kind !== 'ir' || isInFunction(listing, line));
  expect(inFunctions, step.name).toEqual({ added: total('added'), removed: total('removed') });
}

async function expectAgreement(input: string | OpenedFile, options: Partial<CompileOptions>, hasMetadata = false) {
  const { engine, steps, summary } = await openSession(input, options);
  const shown = steps.slice(1).filter(({ kind, failure }) => kind !== 'absent' && kind !== 'text' && !failure);
  expect(shown.filter(({ changes }) => changes.length > 0).length).toBeGreaterThan(0);
  for (const step of shown) {
    for (const name of summary.functions) await expectFunctionAgrees(engine, step, name);
    await expectModuleAgrees(engine, step, hasMetadata);
  }
}

describe('the pass list, the diff and the graph count the same changes', () => {
  test.each([1, 3])('in generated kernel %i, down to its assembly', (seed) =>
    expectAgreement(generateKernel(seed, { size: 3 }).source, { pipeline: 'default<O2>', target: 'gfx900' }),
  );

  test('in random graphs', async () => {
    const pipeline = 'simplifycfg,lower-switch,mergereturn,fix-irreducible,unify-loop-exits,structurizecfg,simplifycfg';
    for (let seed = 1; seed <= 25; seed++) await expectAgreement(randomCfg(seed).source, { pipeline });
  });

  test('in a shader', () => expectAgreement(shaderFile('compact.cs.ll'), { target: 'gfx1030' }, true));

  test('in a dump', () => expectAgreement(paste('opt22-module-scope.txt'), {}, true));
});
