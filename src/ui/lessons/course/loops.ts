import { inBackend, withPass } from '../../examples/index.ts';
import { BESIDE_THE_WAVE, type Lesson } from '../lesson.ts';

export const loops: Lesson = {
  id: 'loops',
  title: 'Loops and LCSSA',
  pages: [
    {
      text: 'A loop has a header that dominates it, and a back edge that returns there. `%doubled` is defined inside this one and used after it.',
      show: withPass('loop-value', 'lcssa', { step: { name: 'input', occurrence: 0 }, overlay: 'loops' }),
    },
    {
      text: 'In loop-closed SSA, such a value leaves through a `phi` at the exit. On a GPU that phi matters: lanes leave in different iterations, and each must keep the value that it left with.',
      show: withPass('loop-value', 'lcssa', { overlay: 'loops' }),
    },
    {
      text: 'Here is a wave in such a loop. Press `>` to go from block to block: each time round, some lanes leave and wait at the exit with their values, while the rest carry on.',
      show: inBackend('divergent-loop', 'input', BESIDE_THE_WAVE),
    },
  ],
  exercise: {
    text: 'Edit the source so that `lcssa` has to add two phis.',
    show: withPass('loop-value', 'lcssa'),
    goals: [
      {
        kind: 'lines',
        step: 'lcssa',
        matching: /\.lcssa\d* = phi/,
        count: 2,
        otherwise: 'It adds one phi for each value of the loop that is used outside it.',
      },
    ],
    solution: [['sub i32 %doubled, 1', 'sub i32 %doubled, %power']],
    praise: 'Two values escape the loop now, and each has a phi of its own.',
  },
};
