import type { TreeKind } from '../../../protocol/index.ts';

export const TREE_TITLES: Record<TreeKind, string> = {
  dominators: 'Dominator tree',
  'post-dominators': 'Post-dominator tree',
  loops: 'Loop nest',
  control: 'Control dependence',
};
