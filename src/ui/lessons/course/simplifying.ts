import type { PageFields } from '../../../formats/lesson.ts';
import { withPass } from '../../examples/index.ts';
import { edited, steppingThrough } from './parts.ts';

const show = withPass('tangle', 'simplifycfg');

export const pages: PageFields[] = [
  {
    text: 'Earlier passes leave debris: here a branch on a constant, a block that only forwards, and an `if` around one cheap instruction.',
    show: withPass('tangle', 'simplifycfg', { step: { name: 'input', occurrence: 0 } }),
  },
  {
    text: '`simplifycfg` applies small rules until none fits. The subtraction is harmless, so it runs either way and a `select` replaces the branch.',
    show,
  },
  {
    text: 'On a GPU this saves more than a jump. A branch that lanes disagree about costs both arms and the masking around them; a `select` is one `v_cndmask`. The graph now shows only what is left.',
    show: withPass('tangle', 'simplifycfg', { plainGraph: true }),
  },
  {
    id: 4,
    text: 'Here are the rules one at a time. The arrows at the bottom go from moment to moment.',
    show: steppingThrough(show),
  },
  {
    id: 3,
    text: 'Make a branch survive `simplifycfg`, with the same result. Put something in `negate` that must not run when the branch is not taken, such as a volatile store.',
    show,
    exercise: {
      kind: 'rewrite',
      goals: [{ kind: 'count', step: 'simplifycfg', of: 'conditional branch', is: 'at least', count: 1 }],
      solution: edited(
        show,
        ['entry:\n', 'entry:\n  %log = alloca i32\n'],
        ['negate:\n', 'negate:\n  store volatile i32 %x, ptr %log\n'],
      ),
      afterword: 'A branch stays when an arm has an effect, may fault, or costs too much to run either way.',
    },
  },
];
