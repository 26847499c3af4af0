import { inBackend } from '../../examples/index.ts';
import { rewrites, type Lesson } from '../lesson.ts';

export const irreducible: Lesson = {
  id: 'irreducible',
  title: 'Irreducible flow',
  pages: [
    {
      text: 'This cycle can be entered at `left` or at `right`, so neither dominates the other. It has no header, and so no place where the wave’s lanes are sure to meet.',
      show: inBackend('irreducible', 'input', { overlay: 'loops' }),
    },
    {
      text: '`fix-irreducible` sends the edges into the cycle through one new guard block. A phi of booleans records where each lane was going, and the guard is the header of an ordinary loop.',
      show: inBackend('irreducible', 'fix-irreducible', { overlay: 'loops' }),
    },
  ],
  exercise: {
    text: 'Make the cycle reducible yourself, with the same result: do the odd lanes’ first addition before the loop, and enter only at `right`.',
    show: inBackend('irreducible', 'fix-irreducible', { overlay: 'loops' }),
    goals: [
      {
        kind: 'lines',
        step: 'fix-irreducible',
        matching: /^irr\.guard/,
        count: 0,
        otherwise: 'The pass still has to add a guard.',
      },
      rewrites([0, 0, 0, 0], [186, 106, 154, 138]),
    ],
    solution: [
      [
        '  br i1 %odd, label %left, label %right',
        '  %early = add i32 %lane, 3\n  %start = select i1 %odd, i32 %early, i32 %lane\n  br label %right',
      ],
      ['%a = phi i32 [ %lane, %entry ], ', '%a = phi i32 '],
      ['%b = phi i32 [ %lane,', '%b = phi i32 [ %start,'],
    ],
    praise:
      'Copying the part before the second entry is called node splitting. It costs code where a guard costs branches.',
  },
};
