import type { Pass } from '../../pass/pass.ts';
import { printCycles, printLoops } from './print-loops.ts';
import { printDominatorTree, printPostDominatorTree } from './print-trees.ts';
import { printUniformity } from './print-uniformity.ts';

export const printPasses: readonly Pass[] = [
  printDominatorTree,
  printPostDominatorTree,
  printLoops,
  printCycles,
  printUniformity,
];
