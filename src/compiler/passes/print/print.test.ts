import { expect, test } from 'vitest';
import { transform } from '../../../testing/ir/text.ts';

const SOURCE = `define amdgpu_ps i32 @count(i32 %limit) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}`;

const linesOf = (pass: string) =>
  transform(SOURCE, pass).printed.replaceAll(' {4294967295,4294967295}', '').split('\n');

test('trees', () => {
  expect(linesOf('print<domtree>').slice(3)).toEqual([
    '  [1] %entry [0]',
    '    [2] %loop [1]',
    '      [3] %exit [2]',
    'Roots: %entry ',
    '',
  ]);
  expect(linesOf('print<postdomtree>').slice(3, 5)).toEqual(['  [1]  <<exit node>> [0]', '    [2] %exit [1]']);
});

test('loops and cycles', () => {
  expect(linesOf('print<loops>')[1]).toBe('Loop at depth 1 containing: %loop<header><latch><exiting>');
  expect(linesOf('print<cycles>')[1]).toBe('    depth=1: entries(loop)');
});

test('uniformity, with the cause of each divergence', () => {
  expect(linesOf('print<uniformity>')).toEqual(
    expect.arrayContaining([
      '  DIVERGENT: i32 %limit',
      'CYCLES WITH DIVERGENT EXIT:',
      'Used by       :  ret i32 %i',
      '               %next = add i32 %i, 1',
      '  DIVERGENT:   br i1 %more, label %loop, label %exit',
    ]),
  );
  expect(transform(SOURCE, 'print<uniformity>').remarks.map(({ message }) => message)).toEqual([
    '%limit is divergent because a caller may pass each lane its own argument',
    '%more is divergent because it depends on %limit',
    'The branch in %loop is divergent because it depends on %more',
  ]);
});
