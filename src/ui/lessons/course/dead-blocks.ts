import type { PageFields } from '../../../formats/lesson.ts';
import { withPass } from '../../examples/index.ts';
import { edited } from './parts.ts';

const show = withPass('constant-switch', 'dxil-remove-dead-blocks', { target: 'none' });

export const pages: PageFields[] = [
  {
    text: 'Two cases of this `switch` lead to `done`. Those are two edges, and a `phi` has one entry for each edge, so `%result` names `choose` twice.',
    show: {
      ...show,
      step: { name: 'input', occurrence: 0 },
      views: ['Diff', 'CFG'],
      arrangement: 'side-by-side',
      sourceHidden: true,
    },
  },
  {
    text: 'The edge from `debug` is never taken, so `%quality` is 2 and the `switch` becomes a plain branch. Only one of the twin edges is left, so exactly one of their phi entries must go with the other.',
    show,
  },
  {
    text: 'Change one constant so that the pass keeps the `fmul` and removes both twin edges instead. The function then returns half the colour.',
    show,
    exercise: {
      kind: 'rewrite',
      goals: [
        {
          kind: 'count',
          step: 'input',
          of: 'switch',
          is: 'at least',
          count: 1,
          hint: 'Leave the folding to the pass.',
        },
        { kind: 'count', step: 'dxil-remove-dead-blocks', of: 'switch', is: 'at most', count: 0 },
        {
          kind: 'count',
          step: 'dxil-remove-dead-blocks',
          of: 'fmul',
          is: 'at least',
          count: 1,
          hint: 'Which values reach the default?',
        },
      ],
      sameAs: ['solution'],
      solution: edited(show, ['br i1 false', 'br i1 true']),
      afterword: 'When no case matches a constant, only the default edge lives.',
    },
  },
];
