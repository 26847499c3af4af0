import type { PageFields } from '../../../formats/lesson.ts';
import type { OverlayName, WorkspaceFields } from '../../../formats/workspace.ts';
import { inBackend } from '../../examples/index.ts';
import { steppingThrough } from './parts.ts';

const input = (overlay: OverlayName): WorkspaceFields =>
  inBackend('two-exits', 'input', {
    overlay,
    target: 'none',
    maximised: 0,
    namesOnly: true,
    camera: { function: 'first_bit', place: 'whole' },
  });

export const pages: PageFields[] = [
  {
    text: 'A block dominates another when every path from the entry to the second passes through the first. A value may be used only where its definition dominates. Click `advance` to see what dominates it.',
    show: input('dominators'),
  },
  {
    id: 4,
    text: 'This is how to find them. The arrows at the bottom go from moment to moment.',
    show: steppingThrough(input('none'), 'dominators'),
  },
  {
    id: 5,
    text: 'The nearest dominator is the immediate one, and a block’s parent in this tree. Click a block in either drawing.',
    show: { ...input('none'), tree: 'dominators' },
  },
  {
    id: 1,
    text: 'A block’s dominance frontier is where its dominance ends: the first blocks that can also be reached around it. That is exactly where phis go.',
    show: input('frontier'),
  },
  {
    id: 2,
    text: 'Post-dominance is the same idea from the exit backwards. A branch’s immediate post-dominator is the first block that all its paths reach, so that is where lanes that parted there can run together again.',
    show: input('post-dominators'),
  },
  {
    id: 3,
    text: 'Now without the overlay.',
    show: input('none'),
    exercise: {
      kind: 'pick',
      question: { about: 'immediate-dominator', block: 'done' },
      afterword: 'Both `found` and `missing` lie behind it, and `advance` can be avoided.',
    },
  },
];
