import { withPass } from '../../examples/index.ts';
import type { Lesson } from '../lesson.ts';

const show = withPass('constant-switch', 'dxil-remove-dead-blocks', { target: 'none' });

export const deadBlocks: Lesson = {
  id: 'dead-blocks',
  title: 'Dead blocks and twin switch edges',
  pages: [
    {
      text: 'Two cases of this `switch` lead to `done`. Those are two edges, and a `phi` has one entry for each edge, so `%result` names `choose` twice.',
      show: { ...show, step: { name: 'input', occurrence: 0 } },
    },
    {
      text: 'The edge from `debug` is never taken, so `%quality` is 2 and the `switch` becomes a plain branch. Only one of the twin edges is left, so exactly one of their phi entries must go with the other.',
      show,
    },
  ],
  exercise: {
    text: 'Change one constant so that the pass keeps the `fmul` and removes both twin edges instead.',
    show,
    goals: [
      {
        kind: 'lines',
        step: 'input',
        matching: /switch i32 %quality/,
        count: 1,
        otherwise: 'Keep the `switch` on `%quality` in the source.',
      },
      {
        kind: 'lines',
        step: 'dxil-remove-dead-blocks',
        matching: /switch /,
        count: 0,
        otherwise: 'The pass should still fold the `switch`.',
      },
      {
        kind: 'lines',
        step: 'dxil-remove-dead-blocks',
        matching: /fmul /,
        count: 1,
        otherwise: 'The `fmul` is still removed. Which values reach the default?',
      },
    ],
    solution: [['br i1 false', 'br i1 true']],
    praise: 'No case matches now, so only the default edge lives.',
  },
};
