import type { PageFields } from '../../../formats/lesson.ts';
import { inBackend, withPass } from '../../examples/index.ts';
import { edited } from './parts.ts';

const show = inBackend('early-exits', 'amdgpu-unify-divergent-exit-nodes');

export const pages: PageFields[] = [
  {
    text: '`s_endpgm` ends every lane of the wave. If the lanes in `saturate` returned first, the others would never run `scale`. So divergent returns are merged into one block.',
    show,
  },
  {
    text: '`unreachable` promises that control never gets there, and compiles to nothing. If the promise is broken on a GPU the thread never ends, so Intel’s compiler turns it into a return.',
    show: withPass('unreachable', 'igc-unreachable-handling'),
  },
  {
    text: 'Give this kernel a single `ret` yourself, with the same result, so that the pass has nothing to do.',
    show,
    exercise: {
      kind: 'rewrite',
      goals: [
        { kind: 'count', step: 'input', of: 'ret', is: 'exactly', count: 1 },
        { kind: 'unchanged', step: 'amdgpu-unify-divergent-exit-nodes' },
      ],
      solution: edited(show, [/ret void/g, 'br label %done'], ['}\n', '\ndone:\n  ret void\n}\n']),
      afterword: 'When every lane reaches the same return, the wave can end there.',
    },
  },
];
