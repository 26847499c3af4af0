import { inBackend } from '../../examples/index.ts';
import type { Lesson } from '../lesson.ts';

const show = inBackend('pressure', 'input', { views: ['Assembly', 'Diff'], maximised: 0 });

export const registers: Lesson = {
  id: 'registers',
  title: 'Registers and waits',
  pages: [
    {
      text: 'A load returns long after it is issued, and the wave carries on meanwhile. `s_waitcnt vmcnt(N)` stops it until at most N loads are outstanding. Issuing all three loads first overlaps their delays.',
      show,
    },
    {
      text: 'The price is registers: each value needs one from its definition to its last use. The bars show how many are live at each line. The fewer a wave needs at its peak, the more waves fit on the chip to hide each other’s waits. The list names what is live at the peak, and the source marks those lines.',
      show: { ...show, showsLiveValues: true },
    },
  ],
  exercise: {
    text: 'Get this kernel down to 10 VGPRs. One way is to let each lane work on half as much at a time, with `<2 x float>`.',
    show: { ...show, showsLiveValues: true },
    goals: [
      {
        kind: 'lines',
        step: 'input',
        matching: /= load |= fsub |store .*%total/,
        count: 7,
        otherwise: 'Keep the three loads, the three subtractions and the store.',
      },
      {
        kind: 'registers',
        mostVgprs: 10,
        otherwise: 'It still needs more than 10 VGPRs. The source marks the values that hold them.',
      },
    ],
    solution: [[/<4 x float>/g, '<2 x float>']],
    praise: 'Half the data is live at once. The dispatch now needs twice the lanes for the same work.',
  },
};
