import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryCfg } from '../../testing/ir/graphs.ts';
import { type Cfg, cfgFromSuccessors } from './cfg.ts';
import { preorder } from './orders.ts';
import { GenericSsaUpdater } from './ssa-updater.ts';

interface Phi {
  block: number;
  entries: [Value, number][];
}
type Value = string | Phi;

function updaterFor(cfg: Cfg, definitions: readonly number[], phis: Phi[]) {
  const updater = new GenericSsaUpdater<number, Value>({
    predecessors: (block) => cfg.predecessors[block],
    successors: (block) => cfg.successors[block],
    undefinedValue: () => 'undefined',
    createPhi: (block) => phis[phis.push({ block, entries: [] }) - 1],
    addIncoming: (phi, value, from) => (phi as Phi).entries.push([value, from]),
    existingPhis: (block) => phis.filter((phi) => phi.block === block),
    incomingOf: (value, block) =>
      typeof value !== 'string' && value.block === block
        ? value.entries.map(([each, from]) => ({ value: each, block: from }))
        : undefined,
  });
  for (const block of definitions) updater.define(block, `defined in ${block}`);
  return updater;
}

test('along any path, a use sees the latest definition', () => {
  const numbers = fc.array(fc.nat(99), { maxLength: 4 });
  const property = fc.property(arbitraryCfg, numbers, fc.array(fc.nat(5), { minLength: 25 }), (cfg, picks, turns) => {
    const definitions = picks.map((pick) => pick % cfg.size);
    const phis: Phi[] = [];
    const updater = updaterFor(cfg, definitions, phis);
    const uses = new Map(preorder(cfg).map((block) => [block, updater.valueAtStart(block)]));

    const held = new Map<Phi, string | undefined>();
    const read = (value: Value | undefined) => (typeof value === 'object' ? held.get(value) : value);
    let [block, variable] = [0, 'undefined'];
    for (const turn of turns) {
      expect(read(uses.get(block))).toBe(variable);
      if (definitions.includes(block)) variable = `defined in ${block}`;
      if (cfg.successors[block].length === 0) break;
      const from = block;
      block = cfg.successors[from][turn % cfg.successors[from].length];
      const entered = phis.filter((phi) => phi.block === block);
      const values = entered.map((phi) => read(phi.entries.find((entry) => entry[1] === from)?.[0]));
      entered.forEach((phi, index) => held.set(phi, values[index]));
    }
  });
  fc.assert(property, { seed: 4, numRuns: 1000 });
});

test('a loop that does not redefine the variable gets no phi', () => {
  const phis: Phi[] = [];
  const updater = updaterFor(cfgFromSuccessors([[1], [2], [1, 3], []]), [0], phis);
  expect([updater.valueAtEnd(3), phis]).toEqual(['defined in 0', []]);
});

test('a second updater reuses the phis of the first', () => {
  const cfg = cfgFromSuccessors([[1], [2, 3], [3], [1, 4], []]);
  const phis: Phi[] = [];
  const first = updaterFor(cfg, [0, 2], phis).valueAtEnd(4);
  expect(updaterFor(cfg, [0, 2], phis).valueAtEnd(4)).toBe(first);
  expect(phis.map((phi) => phi.block)).toEqual([1, 3]);
});
