import { withPass } from '../../examples/index.ts';
import type { Lesson } from '../lesson.ts';

const show = withPass('modern-ir', 'dxil-prepare', { target: 'none', views: ['Diff', 'CFG'], maximised: 0 });

export const dxil: Lesson = {
  id: 'dxil',
  title: 'From LLVM IR to DXIL',
  pages: [
    {
      text: 'DXIL is LLVM IR as it stood in version 3.7. Drivers read it with a parser of that age, so nothing that LLVM has gained since may appear in it.',
      show: { ...show, wholeModule: true, step: { name: 'input', occurrence: 0 } },
    },
    {
      text: '`dxil-prepare` drops the newer attributes and `freeze`, spells `fneg` as a subtraction from −0.0, and adds pointer casts that do nothing except give the writer a typed pointer.',
      show: { ...show, wholeModule: true },
    },
  ],
  exercise: {
    text: 'On the right of the diff, click an instruction that exists only because LLVM 3.7’s pointers had a type.',
    show,
    goals: [
      {
        kind: 'selected',
        line: /bitcast ptr/,
        otherwise: 'Not that one. Look for an instruction that changes nothing.',
      },
    ],
    praise: 'When the module is written, each of those casts gets the type that its store needs.',
  },
};
