import { inBackend } from '../../examples/index.ts';
import { BESIDE_THE_WAVE, type Lesson } from '../lesson.ts';

export const divergence: Lesson = {
  id: 'divergence',
  title: 'Divergence and EXEC',
  pages: [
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
  ],
  exercise: {
    text: 'Make the branch uniform, so that no EXEC masking is needed: let it depend on something that all lanes share, such as a new kernel argument.',
    show: inBackend('if-else', 'si-annotate-control-flow', { overlay: 'divergence', views: ['CFG', 'Assembly'] }),
    goals: [
      {
        kind: 'lines',
        step: 'input',
        matching: /br i1 %/,
        count: 1,
        otherwise: 'Keep a branch on a value in the source.',
      },
      {
        kind: 'lines',
        step: 'si-annotate-control-flow',
        matching: /@llvm\.amdgcn\.if/,
        count: 0,
        otherwise: 'The branch is still divergent.',
      },
    ],
    solution: [
      ['%data) {', '%data, i32 %mode) {'],
      ['trunc i32 %n', 'trunc i32 %mode'],
    ],
    praise: 'The whole wave goes one way, so an ordinary scalar branch does the job.',
  },
};
