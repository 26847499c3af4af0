import type { PageFields } from '../../../formats/lesson.ts';
import { withPass } from '../../examples/index.ts';
import { edited, steppingThrough } from './parts.ts';

const show = withPass('variables', 'mem2reg');

export const pages: PageFields[] = [
  {
    text: 'In SSA form each value is defined exactly once. A front end dodges that rule by keeping variables in memory: `%best` is stored to twice and loaded once.',
    show: withPass('variables', 'mem2reg', { step: { name: 'input', occurrence: 0 } }),
  },
  {
    text: '`mem2reg` removes the memory. Two different stores could reach the load, so it becomes a `phi`, which picks a value by the edge that control arrived on.',
    show,
  },
  {
    id: 3,
    text: 'Now watch it work. The arrows at the bottom go from moment to moment.',
    show: steppingThrough(show),
  },
  {
    id: 2,
    text: 'Edit the source so that it still returns the larger number, but no `phi` is left after `mem2reg`. A `select` picks a value without branching.',
    show,
    exercise: {
      kind: 'rewrite',
      goals: [{ kind: 'count', step: 'mem2reg', of: 'phi', is: 'at most', count: 0 }],
      solution: edited(show, [
        / {2}br i1[^]*done:\n/,
        '  %chosen = select i1 %beaten, i32 %b, i32 %a\n  store i32 %chosen, ptr %best\n',
      ]),
      afterword: 'A variable needs a phi only where two of its assignments meet.',
    },
  },
];
