import type { PageFields } from '../../../formats/lesson.ts';
import { inBackend } from '../../examples/index.ts';
import { BESIDE_THE_WAVE, edited } from './parts.ts';

const show = inBackend('if-else', 'si-annotate-control-flow', { overlay: 'divergence', views: ['CFG', 'Assembly'] });

export const pages: PageFields[] = [
  {
    text: 'A wave runs one instruction for all of its lanes at once. A value is divergent when lanes may disagree about it. Here that starts with the lane’s id and spreads to the branch. Click a marked line to see why.',
    show: inBackend('if-else', 'input', { overlay: 'divergence' }),
  },
  {
    text: 'The hardware cannot branch both ways. It runs each arm with the other lanes switched off in the EXEC mask: `s_and_saveexec` narrows the mask and `s_or` restores it. Step through the wave in Run to watch.',
    show: inBackend('if-else', 'amdgpu-asm-printer', { ...BESIDE_THE_WAVE, views: ['Assembly', 'Run'] }),
  },
  {
    text: 'A loop goes on until its last lane has left, and the lanes that are done sit idle. The timeline in Run has a row for each lane: the gaps are work that the hardware could have done.',
    show: inBackend('divergent-loop', 'input', BESIDE_THE_WAVE),
  },
  {
    text: 'Make the branch uniform, so that no EXEC masking is needed. Give the kernel a second argument, `i32 %mode`, which all lanes share, and go to `grow` when that is odd.',
    show,
    exercise: {
      kind: 'rewrite',
      goals: [
        { kind: 'count', step: 'input', of: 'conditional branch', is: 'at least', count: 1, hint: 'Keep the branch.' },
        {
          kind: 'count',
          step: 'input',
          of: 'divergent branch',
          is: 'at most',
          count: 0,
          hint: 'Click its condition to see why lanes disagree.',
        },
      ],
      sameAs: ['solution'],
      solution: edited(show, ['%data) {', '%data, i32 %mode) {'], ['trunc i32 %n', 'trunc i32 %mode']),
      afterword: 'When the whole wave goes one way, an ordinary scalar branch does the job.',
    },
  },
];
