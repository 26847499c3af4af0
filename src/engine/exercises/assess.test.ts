import { describe, expect, test } from 'vitest';
import type { Exercise, Goal, Prediction, Rewrite } from '../../protocol/index.ts';
import { assess } from './assess.ts';

const step = (name: string) => ({ name, occurrence: 0 });

async function judge(exercise: Exercise, original: string, answer: string | string[], pipeline = '') {
  const setting = {
    source: { text: original },
    target: 'none',
    waveSize: null,
    pipeline,
    step: null,
    function: null,
    launch: null,
  };
  const [text, picks] = typeof answer === 'string' ? [answer, []] : [original, answer];
  const found = await assess({ exercise, setting, source: { text }, picks });
  return `${found.outcome}: ${found.text}`;
}

describe('predictions', () => {
  const source = `define i32 @f(i1 %c) {
entry:
  %v = alloca i32
  store i32 1, ptr %v
  br i1 %c, label %set, label %done
set:
  store i32 2, ptr %v
  br label %done
done:
  %r = load i32, ptr %v
  ret i32 %r
}`;
  test.each<[Prediction, string, string[], RegExp]>([
    [{ about: 'new-phis' }, 'mem2reg', ['done'], /^right/],
    [{ about: 'new-phis' }, 'mem2reg', [], /^wrong/],
    [{ about: 'new-phis' }, 'mem2reg', ['done', 'set'], /^wrong: .*`set` has no new phi/],
    [{ about: 'removed-blocks' }, 'mem2reg', [], /^right/],
    [{ about: 'removed-blocks' }, 'simplifycfg', ['set', 'done'], /^right/],
    [{ about: 'removed-blocks' }, 'simplifycfg', ['set'], /^wrong/],
    [{ about: 'count', of: 'select' }, 'simplifycfg', ['1'], /^right/],
    [{ about: 'count', of: 'store' }, 'mem2reg', ['2'], /^wrong: .*fewer than 2/],
    [{ about: 'count', of: 'store' }, 'mem2reg', [''], /^unchecked/],
    [{ about: 'count', of: 'stores' }, 'mem2reg', ['0'], /^unchecked/],
    [{ about: 'count', of: 'store' }, 'gvn', ['0'], /^unchecked: `gvn` does not run/],
  ])('%j after %s, answered %j', async (prediction, pass, picks, verdict) => {
    expect(
      await judge({ kind: 'predict', step: step(pass), prediction }, source, picks, 'mem2reg,simplifycfg'),
    ).toMatch(verdict);
  });
});

describe('rewrites', () => {
  const same: Rewrite = { kind: 'rewrite', goals: [], sameAs: ['original'], tolerance: 0, solution: null };
  const fn = (body: string, type = 'i32') => `define ${type} @f(${type} %x) {\n${body}\nret ${type} %r\n}`;

  test('an input on which the original faults counts for nothing, and one on which only the answer does is shown', async () => {
    const [faulting, total] = [fn('%r = udiv i32 %x, %x'), fn('%r = add i32 0, 1')];
    expect(await judge(same, faulting, total)).toMatch(/^right/);
    expect(await judge(same, total, faulting)).toMatch(/^wrong: With `%x = 0`/);
  });

  test('the sign of zero matters, and undef is no answer', async () => {
    expect(await judge(same, fn('%r = fneg float %x', 'float'), fn('%r = fsub float 0.0, %x', 'float'))).toMatch(
      /^wrong: With `%x = 0`/,
    );
    expect(await judge(same, fn('%r = and i32 %x, 0'), fn('%r = or i32 undef, 0'))).toMatch(/^wrong/);
  });

  test('an original that shows nothing clears nothing', async () => {
    const idle = 'define void @f(i32 %x) {\nret void\n}';
    expect(await judge(same, idle, idle)).toMatch(/^unchecked/);
    expect(await judge(same, fn('%r = add i32 poison, 1'), fn('%r = add i32 %x, 1'))).toMatch(/^unchecked/);
    expect(await judge({ ...same, sameAs: [] }, idle, idle)).toMatch(/^unchecked/);
  });

  test('a result that was renamed is not taken to agree', async () => {
    const storing = (name: string, value: number) =>
      `@${name} = global i32 0\ndefine void @f() {\nstore i32 ${value}, ptr @${name}\nret void\n}`;
    expect(await judge(same, storing('a', 1), storing('b', 2))).toMatch(/^unchecked/);
    expect(await judge(same, storing('a', 1), storing('a', 2))).toMatch(/^wrong/);
  });

  test('an edge list can be set a goal of shape alone, and the praise says so', async () => {
    const goal: Goal = {
      kind: 'count',
      step: step('input'),
      of: 'irreducible cycle',
      added: false,
      is: 'at most',
      count: 0,
      hint: '',
    };
    const exercise = { ...same, goals: [goal], sameAs: [] };
    const original = 'a -> b, c\nb -> c\nc -> b, d';
    expect(await judge(exercise, original, original)).toMatch(/^wrong/);
    expect(await judge(exercise, original, 'a -> b\nb -> c\nc -> b, d')).toMatch(/^right: .*not compared/);
  });

  test('HLSL is compared too', async () => {
    const shader = (value: string) =>
      `RWStructuredBuffer<int> Data;\n[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { int x = Data[i]; Data[i] = ${value}; }`;
    expect(await judge(same, shader('x * 2'), shader('x + x'))).toMatch(/^right/);
    expect(await judge(same, shader('x / 2'), shader('x >> 1'))).toMatch(/^wrong: .*starts as `-/);
  });
});
