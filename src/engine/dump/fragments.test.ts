import { expect, test } from 'vitest';
import { openSession } from '../../testing/product/session.ts';

const ENTRY = 'entry:\n  br i1 %c, label %left, label %Flow\n';
const LEFT = 'left:\n  %0 = add i32 %x, 1\n  br label %Flow\n';
const FLOW = 'Flow:\n  %1 = phi i32 [ %0, %left ], [ 0, %entry ]\n  br i1 %c, label %done, label %right\n';
const RIGHT = 'right:\n  br label %done\n';
const DONE = 'done:\n  %2 = add i32 %1, 2\n  ret i32 %2\n';

const print = (pass: string, text: string) => `*** IR Dump After ${pass} (${pass}) ***\n${text}`;
const whole = (...blocks: string[]) => `define i32 @f(i1 %c, i32 %x) {\n${blocks.join('\n')}}\n`;

test('a region pass, and not the pass after it, is credited with the blocks that it made', async () => {
  const before = whole(
    'entry:\n  br i1 %c, label %left, label %right\n',
    'left:\n  ret i32 1\n',
    'right:\n  ret i32 2\n',
  );
  const { steps } = await openSession(
    print('unify-loop-exits', before) +
      print('structurizecfg', [ENTRY, LEFT, FLOW, DONE, RIGHT].join('\n')) +
      print('amdgpu-annotate-uniform', whole(ENTRY, RIGHT, LEFT, FLOW, DONE)),
  );
  expect(steps.at(-2)).toMatchObject({ name: 'structurizecfg', kind: 'ir', changes: ['f'] });
  expect(steps.at(-1)?.changes).toEqual([]);
});
