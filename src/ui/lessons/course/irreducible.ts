import type { PageFields } from '../../../formats/lesson.ts';
import { inBackend, withPass } from '../../examples/index.ts';
import { edited, steppingThrough } from './parts.ts';

const show = inBackend('irreducible', 'fix-irreducible', { overlay: 'loops' });

export const pages: PageFields[] = [
  {
    text: 'This cycle can be entered at `left` or at `right`, so neither dominates the other. It has no header, and so no place where the wave’s lanes are sure to meet.',
    show: inBackend('irreducible', 'input', { overlay: 'loops' }),
  },
  {
    text: '`fix-irreducible` sends the edges into the cycle through one new guard block. A phi of booleans records where each lane was going, and the guard is the header of an ordinary loop.',
    show,
  },
  {
    id: 3,
    text: 'The other cure is node splitting, which needs no guard. The arrows at the bottom go from moment to moment.',
    show: steppingThrough(withPass('irreducible', 'split-nodes', { namesOnly: true })),
  },
  {
    id: 2,
    text: 'Make the cycle reducible yourself, with the same result: do the odd lanes’ first addition before the loop, and enter only at `right`.',
    show,
    exercise: {
      kind: 'rewrite',
      goals: [
        {
          kind: 'count',
          step: 'input',
          of: 'irreducible cycle',
          is: 'at most',
          count: 0,
          hint: 'The pass still has to add a guard.',
        },
        { kind: 'count', step: 'input', of: 'loop', is: 'at least', count: 1 },
      ],
      solution: edited(
        show,
        [
          '  br i1 %odd, label %left, label %right',
          '  %early = add i32 %lane, 3\n  %start = select i1 %odd, i32 %early, i32 %lane\n  br label %right',
        ],
        ['%a = phi i32 [ %lane, %entry ], ', '%a = phi i32 '],
        ['%b = phi i32 [ %lane,', '%b = phi i32 [ %start,'],
      ),
      afterword:
        'You split a node by hand, by copying the part before the second entry. It costs code where a guard costs branches.',
    },
  },
];
