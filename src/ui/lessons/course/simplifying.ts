import { withPass } from '../../examples/index.ts';
import { returns, type Lesson } from '../lesson.ts';

export const simplifying: Lesson = {
  id: 'simplifying',
  title: 'Simplifying a CFG',
  pages: [
    {
      text: 'Earlier passes leave debris: here a branch on a constant, a block that only forwards, and an `if` around one cheap instruction.',
      show: withPass('tangle', 'simplifycfg', { step: { name: 'input', occurrence: 0 } }),
    },
    {
      text: '`simplifycfg` applies small rules until none fits. The subtraction is harmless, so it runs either way and a `select` replaces the branch. Open the remarks in Diff to see each rule.',
      show: withPass('tangle', 'simplifycfg'),
    },
    {
      text: 'On a GPU this saves more than a jump. A branch that lanes disagree about costs both arms and the masking around them; a `select` is one `v_cndmask`. The graph now shows only what is left.',
      show: withPass('tangle', 'simplifycfg', { plainGraph: true }),
    },
  ],
  exercise: {
    text: 'Make the branch on `%negative` survive `simplifycfg`, with the same result. Put something in `negate` that must not run when the branch is not taken, such as a volatile store.',
    show: withPass('tangle', 'simplifycfg'),
    goals: [
      {
        kind: 'lines',
        step: 'simplifycfg',
        matching: /br i1 /,
        count: 1,
        otherwise: 'One conditional branch should be left after `simplifycfg`.',
      },
      returns([[-3, 0, 8, -100]], [3, 0, 8, 100]),
    ],
    solution: [
      ['entry:\n', 'entry:\n  %log = alloca i32\n'],
      ['negate:\n', 'negate:\n  store volatile i32 %x, ptr %log\n'],
    ],
    praise: 'An instruction with an effect cannot be speculated, so its branch has to stay.',
  },
};
