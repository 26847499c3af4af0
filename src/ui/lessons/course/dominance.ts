import type { OverlayName, WorkspaceFields } from '../../../formats/workspace.ts';
import { inBackend } from '../../examples/index.ts';
import type { Lesson } from '../lesson.ts';

const input = (overlay: OverlayName): WorkspaceFields =>
  inBackend('two-exits', 'input', { overlay, target: 'none', maximised: 0 });

export const dominance: Lesson = {
  id: 'dominance',
  title: 'Dominance',
  pages: [
    {
      text: 'A block dominates another when every path from the entry to the second passes through the first. A value may be used only where its definition dominates. Click `advance` to see what dominates it.',
      show: input('dominators'),
    },
    {
      text: 'A block’s dominance frontier is where its dominance ends: the first blocks that can also be reached around it. That is exactly where phis go.',
      show: input('frontier'),
    },
    {
      text: 'Post-dominance is the same idea from the exit backwards. A branch’s immediate post-dominator is the first block that all its paths reach, so that is where lanes that parted there can run together again.',
      show: input('post-dominators'),
    },
  ],
  exercise: {
    text: 'Without the overlay: click the name of the block that immediately dominates `done`, the last one that all paths to it share.',
    show: input('none'),
    goals: [
      {
        kind: 'selected',
        line: /^test:/,
        otherwise: 'Not that one. Follow both ways into `done` upwards until they meet.',
      },
    ],
    praise: 'Both `found` and `missing` lie behind `test`, and `advance` is on only one of the two paths.',
  },
};
