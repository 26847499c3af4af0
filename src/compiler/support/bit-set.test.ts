import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ascending } from '../../testing/graphs.ts';
import { BitSet } from './bit-set.ts';

function bitSetOf(members: readonly number[]) {
  const set = new BitSet(70);
  for (const member of members) set.add(member);
  return set;
}

test('union and difference agree with sets of numbers', () => {
  const members = fc.array(fc.nat(69), { maxLength: 30 });
  const property = fc.property(members, members, (left, right) => {
    const [union, difference] = [bitSetOf(left), bitSetOf(left)];
    expect(union.addAll(bitSetOf(right))).toBe(right.some((member) => !left.includes(member)));
    expect([...union]).toEqual(ascending(new Set([...left, ...right])));
    difference.deleteAll(bitSetOf(right));
    expect([...difference]).toEqual(ascending(new Set(left.filter((member) => !right.includes(member)))));
  });
  fc.assert(property, { seed: 7 });
});
