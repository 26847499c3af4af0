import type { PageFields } from '../../../formats/lesson.ts';
import { inBackend, withPass } from '../../examples/index.ts';
import { BESIDE_THE_WAVE, edited } from './parts.ts';

const show = withPass('loop-value', 'lcssa');

export const pages: PageFields[] = [
  {
    text: 'A loop has a header that dominates it, and a back edge that returns there. `%doubled` is defined inside this one and used after it.',
    show: withPass('loop-value', 'lcssa', { step: { name: 'input', occurrence: 0 }, overlay: 'loops' }),
  },
  {
    text: 'In loop-closed SSA, such a value leaves through a `phi` at the exit. On a GPU that phi matters: lanes leave in different iterations, and each must keep the value that it left with.',
    show: withPass('loop-value', 'lcssa', { overlay: 'loops' }),
  },
  {
    text: 'Here is a wave in such a loop. Use the button », or the key `>`, to go from block to block: each time round, some lanes leave and wait at the exit with their values, while the rest carry on.',
    show: inBackend('divergent-loop', 'input', BESIDE_THE_WAVE),
  },
  {
    text: 'Make the function return what its last doubling added, as `%doubled` minus `%power`, so that `lcssa` has to add two phis.',
    show,
    exercise: {
      kind: 'rewrite',
      goals: [
        {
          kind: 'count',
          step: 'lcssa',
          of: 'phi',
          added: true,
          is: 'exactly',
          count: 2,
          hint: 'It adds one for each value of the loop that is used outside it.',
        },
      ],
      sameAs: ['solution'],
      solution: edited(show, ['sub i32 %doubled, 1', 'sub i32 %doubled, %power']),
      afterword: 'Each value that escapes a loop gets a phi of its own.',
    },
  },
];
