import type { PageFields } from '../../../formats/lesson.ts';
import { inBackend } from '../../examples/index.ts';
import { BESIDE_THE_WAVE, edited } from './parts.ts';

const show = inBackend('if-else', 'structurizecfg');

export const pages: PageFields[] = [
  {
    text: 'When lanes disagree here, the wave must visit both `grow` and `halve`. But this graph has no path that does.',
    show: inBackend('if-else', 'input'),
  },
  {
    text: '`structurizecfg` makes that path. Each arm becomes something to enter or skip, and the new `Flow` block stands between them. Its phis remember which lanes still need the second arm.',
    show,
  },
  {
    text: 'Now the masks have a place to go. `llvm.amdgcn.if` has switched off the lanes with odd numbers, so only the even ones run `halve`. The others wait at `Flow`.',
    show: inBackend('if-else', 'si-annotate-control-flow', BESIDE_THE_WAVE),
    waveIn: 'halve',
  },
  {
    text: 'In `Flow`, `llvm.amdgcn.else` has swapped the two groups: the lanes that waited run `grow`, and the others wait at `done`, where `end.cf` brings them all back. Step back and forth in Run to watch.',
    show: inBackend('if-else', 'si-annotate-control-flow', BESIDE_THE_WAVE),
    waveIn: 'grow',
  },
  {
    text: 'In the assembly, `Flow` is two scalar instructions that exchange EXEC for the mask of the lanes that waited, which the table shows in a pair of SGPRs. Step twice in Run and watch the two rows swap.',
    show: inBackend('if-else', 'amdgpu-asm-printer', BESIDE_THE_WAVE),
    waveIn: 'Flow',
  },
  {
    text: 'An `if` without an `else` is structured already. Move the halving above the branch, so that the result is the same and no `Flow` block is needed.',
    show,
    exercise: {
      kind: 'rewrite',
      goals: [
        {
          kind: 'count',
          step: 'structurizecfg',
          of: 'block',
          added: true,
          is: 'at most',
          count: 0,
          hint: 'There is still a `Flow` block.',
        },
      ],
      solution: edited(
        show,
        [/halve:[^]*?\n\n/, ''],
        ['  br i1 %odd, label %grow, label %halve', '  %down = lshr i32 %n, 1\n  br i1 %odd, label %grow, label %done'],
        ['[ %down, %halve ]', '[ %down, %entry ]'],
      ),
      afterword: 'Without a second arm there is nothing to put in sequence.',
    },
  },
];
