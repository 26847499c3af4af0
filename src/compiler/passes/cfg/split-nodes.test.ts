import { expect, test } from 'vitest';
import { transformChecked } from '../../../testing/ir/behaviour.ts';
import { transform } from '../../../testing/ir/text.ts';
import { randomCfg } from '../../../testing/ir/random-cfg.ts';
import { cycleInfo } from '../../analysis/loops.ts';
import type { Module } from '../../ir/module.ts';

const irreducibleCycles = (module: Module) =>
  cycleInfo(module.definitions()[0]).all.filter((c) => !c.isReducible).length;
const sizeOf = (module: Module) => module.definitions()[0].instructions().length;

test('random irreducible CFGs become reducible, stay valid and compute the same', () => {
  let tried = 0;
  for (let seed = 0; tried < 40; seed++) {
    const { source, launch } = randomCfg(seed, 16);
    if (irreducibleCycles(transform(source, 'mem2reg').module) === 0) continue;
    tried++;
    const { module } = transformChecked(source, 'mem2reg,split-nodes<max-copied=100000>', launch);
    expect(irreducibleCycles(module), `seed ${seed}`).toBe(0);
  }
});

/** Every block is an entry, and leads to every other. */
function completeGraph(size: number) {
  const names = Array.from({ length: size }, (_, index) => `b${index}`);
  const cases = names.map((name, index) => `i32 ${index}, label %${name}`).join(' ');
  const blocks = ['entry', ...names].map((name) => `${name}:\n  switch i32 %x, label %out [ ${cases} ]\n`);
  return `define void @f(i32 %x) {\n${blocks.join('')}out:\n  ret void\n}`;
}

test('growth stops at the budget, and fix-irreducible takes the rest', () => {
  const { module } = transform(completeGraph(14), 'split-nodes');
  expect(sizeOf(module)).toBeGreaterThan(1900);
  expect(sizeOf(module)).toBeLessThanOrEqual(2000 + 16);
  expect(irreducibleCycles(module)).toBeGreaterThan(0);
  expect(irreducibleCycles(transform(completeGraph(6), 'split-nodes<max-copied=9>,fix-irreducible').module)).toBe(0);
});

const twoEntries = (a: string, b: string) => `declare void @barrier() convergent
define void @f(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  ${a}
  br label %b
b:
  ${b}
  br i1 %d, label %a, label %out
out:
  ret void
}`;
const BARRIER = 'call void @barrier()';

test('a block with a convergent call becomes the header, and two such leave the cycle alone', () => {
  expect(transform(twoEntries(BARRIER, ''), 'split-nodes').text).toMatch(/^b\.copy:/m);
  expect(transform(twoEntries('', BARRIER), 'split-nodes').text).toMatch(/^a\.copy:/m);
  expect(transform(twoEntries(BARRIER, BARRIER), 'split-nodes').text).not.toContain('.copy');
});
