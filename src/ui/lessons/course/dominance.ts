import type { PageFields } from '../../../formats/lesson.ts';
import type { OverlayName, WorkspaceFields } from '../../../formats/workspace.ts';
import { inBackend } from '../../examples/index.ts';

const input = (overlay: OverlayName): WorkspaceFields =>
  inBackend('two-exits', 'input', { overlay, target: 'none', maximised: 0 });

export const pages: PageFields[] = [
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
  {
    text: 'Now without the overlay.',
    show: { ...input('none'), namesOnly: true },
    exercise: {
      kind: 'pick',
      question: { about: 'immediate-dominator', block: 'done' },
      afterword: 'Both `found` and `missing` lie behind it, and `advance` can be avoided.',
    },
  },
];
