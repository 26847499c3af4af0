import type { PageFields } from '../../../formats/lesson.ts';
import { inBackend } from '../../examples/index.ts';
import { edited } from './parts.ts';

const show = inBackend('pressure', 'input', { views: ['Assembly', 'Diff'], maximised: 0 });

export const pages: PageFields[] = [
  {
    text: 'A load returns long after it is issued, and the wave carries on meanwhile. `s_waitcnt vmcnt(N)` stops it until at most N loads are outstanding. Issuing all three loads first overlaps their delays.',
    show,
  },
  {
    text: 'The price is registers: each value needs one from its definition to its last use. The bars show how many are live at each line. The fewer a wave needs at its peak, the more waves fit on the chip to hide each other’s waits. The list names what is live at the peak, and the source marks those lines.',
    show: { ...show, showsLiveValues: true },
  },
  {
    text: 'Get this kernel down to 10 VGPRs. Either let each lane work on half as much, with `<2 x float>` for every `<4 x float>`, or keep the results as they are and finish one half before loading the other.',
    show: { ...show, showsLiveValues: true },
    exercise: {
      kind: 'rewrite',
      goals: [{ kind: 'registers', mostVgprs: 10, hint: 'The source marks the values that hold them.' }],
      sameAs: ['original', 'solution'],
      tolerance: 1e-4,
      solution: edited(show, [/<4 x float>/g, '<2 x float>']),
      afterword: 'The less that is live at once, the more waves fit. The price is more lanes, or more waits.',
    },
  },
];
