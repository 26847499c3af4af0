import type { PageFields } from '../../../formats/lesson.ts';
import { withPass } from '../../examples/index.ts';
import { edited } from './parts.ts';

const show = withPass('overflow', 'dce', {
  views: ['Diff', 'Run'],
  runPage: 'Buffers',
  launch: JSON.stringify({ workgroupSize: [2], args: [{ type: 'i32', value: [1, 2147483647], perLane: true }] }),
});

export const pages: PageFields[] = [
  {
    text: '`poison` is the result of an operation gone wrong, and it spreads to everything computed from it. `freeze` stops that: it turns poison into some fixed value, and passes anything else through.',
    show: withPass('freeze', 'igc-evaluate-freeze', { step: { name: 'input', occurrence: 0 } }),
  },
  {
    text: 'Any value will do, so IGC picks one that is easy to spot in a debugger: 0xF4EE7E00 for 32 bits, which the IR writes as `-185696768`.',
    show: withPass('freeze', 'igc-evaluate-freeze'),
  },
  {
    text: 'The `add nsw` overflows for the largest `i32`, which makes it poison, and the `and` with 0 does not cure that. Keep both in use, and make the function return 0 for every input.',
    show,
    exercise: {
      kind: 'rewrite',
      goals: [
        { kind: 'count', step: 'dce', of: 'add nsw', is: 'at least', count: 1, hint: 'Keep it, and use its result.' },
        { kind: 'count', step: 'dce', of: 'and', is: 'at least', count: 1, hint: 'Keep it, and use its result.' },
      ],
      sameAs: ['solution'],
      solution: edited(show, ['%nothing = and i32 %next', '%steady = freeze i32 %next\n  %nothing = and i32 %steady']),
      afterword: 'Whatever value `freeze` picks, an `and` with 0 after it gives 0.',
    },
  },
];
