import { withPass } from '../../examples/index.ts';
import { returns, type Lesson } from '../lesson.ts';

export const poison: Lesson = {
  id: 'poison',
  title: 'Poison and freeze',
  pages: [
    {
      text: '`poison` is the result of an operation gone wrong, and it spreads to everything computed from it. `freeze` stops that: it turns poison into some fixed value, and passes anything else through.',
      show: withPass('freeze', 'igc-evaluate-freeze', { step: { name: 'input', occurrence: 0 } }),
    },
    {
      text: 'Any value will do, so IGC picks one that is easy to spot in a debugger: 0xF4EE7E00 for 32 bits.',
      show: withPass('freeze', 'igc-evaluate-freeze'),
    },
  ],
  exercise: {
    text: 'The `add nsw` overflows for the largest `i32`, which makes it poison, and the `and` with 0 does not cure that. Keep the `nsw`, and make the function return 0 for every input.',
    show: withPass('overflow', 'dce', {
      views: ['Diff', 'Run'],
      runPage: 'Buffers',
      launch: JSON.stringify({ workgroupSize: [2], args: [{ type: 'i32', value: [1, 2147483647], perLane: true }] }),
    }),
    goals: [
      {
        kind: 'lines',
        step: 'input',
        matching: /add nsw|and i32 %/,
        count: 2,
        otherwise: 'Keep the `add nsw` and the `and`.',
      },
      { ...returns([[1, 2147483647]], [0, 0]), otherwise: 'For 2147483647 the result is not yet 0.' },
    ],
    solution: [['%nothing = and i32 %next', '%steady = freeze i32 %next\n  %nothing = and i32 %steady']],
    praise: 'Whatever value `freeze` picks, `and` with 0 gives 0.',
  },
};
