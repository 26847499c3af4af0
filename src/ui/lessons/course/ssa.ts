import { withPass } from '../../examples/index.ts';
import { returns, type Lesson } from '../lesson.ts';

export const ssa: Lesson = {
  id: 'ssa',
  title: 'SSA and phis',
  pages: [
    {
      text: 'In SSA form each value is defined exactly once. A front end dodges that rule by keeping variables in memory: `%best` is stored to twice and loaded once.',
      show: withPass('variables', 'mem2reg', { step: { name: 'input', occurrence: 0 } }),
    },
    {
      text: '`mem2reg` removes the memory. Two different stores could reach the load, so it becomes a `phi`, which picks a value by the edge that control arrived on.',
      show: withPass('variables', 'mem2reg'),
    },
  ],
  exercise: {
    text: 'Edit the source so that it still returns the larger number, but `mem2reg` has no need of a `phi`. A `select` picks a value without branching.',
    show: withPass('variables', 'mem2reg'),
    goals: [
      {
        kind: 'lines',
        step: 'mem2reg',
        matching: /= phi /,
        count: 0,
        otherwise: 'There is still a `phi` after `mem2reg`.',
      },
      returns(
        [
          [1, 9, -4, 5],
          [2, 3, -7, 5],
        ],
        [2, 9, -4, 5],
      ),
    ],
    solution: [
      [/ {2}br i1[^]*done:\n/, '  %chosen = select i1 %beaten, i32 %b, i32 %a\n  store i32 %chosen, ptr %best\n'],
    ],
    praise: 'Only one store reaches the load now, so its value is used directly.',
  },
};
