// Runs what the checker rewrites on its way to the tree.

import { expect, test } from 'vitest';
import { lowerHlsl, runModule, STAGES } from '../../../../testing/shaders/hlsl-runs.ts';

/** `one` is 1, and nothing can know that. */
test.each([
  [
    'bit-fields pack into a word and unpack from it',
    'struct S { int a : 3; uint b : 5; uint : 0; uint c : 4; };',
    'S s = (S)(0x5e * one); s.b++; Out[0] = int4(s.a, s.b, s.c, (uint)s);',
    [-2, 12, 14, 0x66],
  ],
  [
    'an assignment and a cast are places',
    'struct P { int x, y; };',
    'int a[3] = { 7, 8, 9 }; P p = { one, 2 }; (P)a = p; int n; ++(n = one) *= 5; Out[0] = int4(a, n);',
    [1, 2, 9, 10],
  ],
  [
    'a literal that is not constant takes the type that it meets',
    '',
    'Out[0] = int4((one ? 7 : 2) / 2, (one ? 7 : 2) / 2.0 * 2, (one ? -1 : 1) < 1u, (uint64_t)(one ? 0x500000000 : 0) >> 32);',
    [3, 7, 0, 5],
  ],
  [
    'an intrinsic reads its argument before it writes to it',
    '',
    'float x = one * 2.75, c, f = modf(x, x), z = one - 1; sincos(z, z, c); Out[0] = int4(x, 4 * f, z, c);',
    [2, 3, 0, 1],
  ],
  [
    'the arguments of a call go from right to left, and those of a constructor from left to right',
    'int next(inout int n) { return n *= 10; } int less(int a, int b) { return a - b; }',
    `int a = one, b = one, c = one, d = one;
     Out[0] = int4(less(next(a), next(a)), mad(next(b), 2, next(b)), less(c, next(c)), int2(next(d), next(d)).x);`,
    [90, 210, 0, 10],
  ],
  [
    'literals that a call chooses among still take their type',
    'int same(int n) { return n; }',
    'Out[0] = int4(select(same(one), same(one) ? 1 : 2, 3), 4.0f * max(same(one) ? 1.5 : 2, same(0) ? 7 : 2.25), 0, 0);',
    [1, 9, 0, 0],
  ],
  [
    'an assignment to a bit-field yields what fits in it',
    'struct S { int a : 3; uint b : 2; };',
    'S s = (S)0; Out[0] = int4(s.a = 13 * one, s.b += 7, ++s.b, s.a--);',
    [-3, 3, 0, -3],
  ],
])('%s', (_, declarations, body, wanted) => {
  const { copy } = lowerHlsl(`
    RWStructuredBuffer<int4> Out : register(u0);
    ${declarations}
    [numthreads(1, 1, 1)] void main() { int one = Out[0].x; ${body} }`);
  const launch = { resources: { u0: { type: 'i32', buffer: [1, 0, 0, 0] } } };
  for (const [stage, request] of Object.entries(STAGES))
    expect(runModule(copy(), launch, request).u0, stage).toEqual(wanted);
});
