import fc from 'fast-check';
import { expect, test } from 'vitest';
import { transformChecked } from '../../../testing/ir/behaviour.ts';
import { transform } from '../../../testing/ir/text.ts';
import { INT_PREDICATES } from '../../ir/opcodes.ts';

/** An 8-bit loop that also stops after `fuel` iterations, so that any choice of the rest ends. */
function loop({ start = '0', step = 1, predicate = 'slt', limit = '5', tested = '%next', fuel = 0, hint = '' }) {
  return `
    define i32 @f(i8 %a, i8 %b) {
    entry:
      br label %loop
    loop:
      %i = phi i8 [ ${start}, %entry ], [ %next, %latch ]
      %sum = phi i32 [ 0, %entry ], [ %newSum, %latch ]
      %trips = phi i32 [ 0, %entry ], [ %newTrips, %latch ]
      %isLow = icmp ult i8 %i, 100
      %term = select i1 %isLow, i32 %trips, i32 7
      %newSum = add i32 %sum, %term
      %newTrips = add i32 %trips, 1
      %next = add i8 %i, ${step}
      %goes = icmp ${predicate} i8 ${tested}, ${limit}
      br i1 %goes, label %latch, label %exit
    latch:
      ${fuel ? `%tired = icmp eq i32 %newTrips, ${fuel}\n br i1 %tired, label %stopped,` : 'br'} label %loop
        ${hint && ', !llvm.loop !0'}
    stopped:
      ret i32 -1
    exit:
      %last = zext i8 %i to i32
      %scaled = mul i32 %newTrips, 1000
      %both = add i32 %last, %scaled
      %result = xor i32 %both, %newSum
      ret i32 %result
    }
    ${hint && `!0 = distinct !{!0, !1}\n!1 = !{${hint}}`}`;
}

test.each(['indvars', 'loop-unroll<partial;runtime>', 'loop-rotate,indvars,loop-unroll'])(
  '%s keeps the results of 8-bit loops, wrapping or not',
  (pipeline) => {
    const constant = fc.integer({ min: -128, max: 127 }).map(String);
    const shapes = fc.record({
      start: fc.oneof(constant, fc.constant('%a')),
      limit: fc.oneof(constant, fc.constant('%b')),
      step: fc.constantFrom(1, -1, 1, -1, 2, -3, 7, 64, -128),
      predicate: fc.constantFrom(...INT_PREDICATES),
      tested: fc.constantFrom('%i', '%next'),
      fuel: fc.constant(300),
    });
    const keepsResults = (shape: Parameters<typeof loop>[0]) => void transformChecked(loop(shape), pipeline);
    expect(fc.check(fc.property(shapes, keepsResults), { seed: 1, numRuns: 40 }).counterexample).toBeNull();
  },
);

test('indvars computes last values, and decides comparisons from the range', () => {
  expect(transformChecked(loop({}), 'indvars').text).toMatch(/select i1 true[^]*zext i8 4 to i32/);
  expect(transformChecked(loop({ limit: '120' }), 'indvars').text).toContain('select i1 %isLow');
});

test('indvars leaves the last value of a variable that may jump over its limit', () => {
  expect(transform(loop({ step: 2, limit: '127' }), 'indvars').text).toContain('%i.lcssa = phi');
});

test('a short loop is written out and folded', () => {
  const { text } = transformChecked(loop({}), 'loop-unroll,instsimplify');
  expect(text).not.toContain('phi');
  expect(text).toContain(`ret i32 ${5004 ^ 10}`);
});

test.each([
  ['loop-unroll', { limit: '100' }, 1],
  ['loop-unroll', { hint: '!"llvm.loop.unroll.disable"' }, 1],
  ['loop-unroll<full-unroll-max=4>', {}, 1],
  ['loop-unroll', { limit: '100', hint: '!"llvm.loop.unroll.full"' }, 0],
  ['loop-unroll,loop-unroll', { limit: '100', hint: '!"llvm.loop.unroll.count", i32 3' }, 3],
  ['loop-unroll', { limit: '%b', hint: '!"llvm.loop.unroll.count", i32 3' }, 4],
  ['loop-unroll<partial>', { limit: '100' }, 8],
  ['loop-unroll<partial>', { limit: '%b' }, 1],
  ['loop-unroll<runtime>', { limit: '%b' }, 9],
  ['loop-unroll<runtime;no-runtime>', { limit: '%b' }, 1],
])('%s on %j leaves %i bodies', (pipeline, shape, bodies) => {
  const { text } = transformChecked(loop(shape), pipeline);
  expect(text.match(/%term\S* = select/g) ?? []).toHaveLength(bodies);
});

test('a convergent loop gets no remainder loop', () => {
  const ballot = '%lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true)\n %isLow =';
  const source = loop({ limit: '%b' }).replace('%isLow =', ballot);
  expect(transform(source, 'loop-unroll<runtime>').text).not.toContain('.prol');
});

test.each([
  [{ limit: '%b' }, false],
  [{ limit: '%b', step: 2, predicate: 'ne' }, true],
])('loop-deletion on an unused loop %j keeps it: %s', (shape, isKept) => {
  const source = loop(shape).replace(/%last =[^}]*/, 'ret i32 0\n');
  expect(transform(source, 'loop-deletion').text.includes('phi')).toBe(isKept);
});

test('loop-deletion keeps a loop whose result is used', () => {
  expect(transformChecked(loop({}), 'loop-deletion').remarks).toEqual([]);
});
