import { inBackend, withPass } from '../../examples/index.ts';
import { rewrites, type Lesson } from '../lesson.ts';

export const exits: Lesson = {
  id: 'exits',
  title: 'Returns and unreachable',
  pages: [
    {
      text: '`s_endpgm` ends every lane of the wave. If the lanes in `saturate` returned first, the others would never run `scale`. So divergent returns are merged into one block.',
      show: inBackend('early-exits', 'amdgpu-unify-divergent-exit-nodes'),
    },
    {
      text: '`unreachable` promises that control never gets there, and compiles to nothing. If the promise is broken on a GPU the thread never ends, so Intel’s compiler turns it into a return.',
      show: withPass('unreachable', 'igc-unreachable-handling'),
    },
  ],
  exercise: {
    text: 'Give this kernel a single `ret` yourself, with the same result, so that the pass has nothing to do.',
    show: inBackend('early-exits', 'amdgpu-unify-divergent-exit-nodes'),
    goals: [
      {
        kind: 'lines',
        step: 'input',
        matching: /ret void/,
        count: 1,
        otherwise: 'The source should have exactly one `ret`.',
      },
      rewrites([0, 9, 10, 77], [0, 225, 255, 255]),
    ],
    solution: [
      [/ret void/g, 'br label %done'],
      ['}\n', '\ndone:\n  ret void\n}\n'],
    ],
    praise: 'Every lane reaches the same return, so the wave can end there.',
  },
};
