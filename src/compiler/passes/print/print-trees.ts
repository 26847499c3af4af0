// `print<domtree>` and `print<postdomtree>`, in LLVM's format.

import type { BlockTree } from '../../analysis/dominator-trees.ts';
import { freshDominatorTree, freshPostDominatorTree } from '../../analysis/dominators.ts';
import type { Block } from '../../ir/block.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { printValue } from '../../text/printer.ts';

export const printDominatorTree: FunctionPass = {
  name: 'print<domtree>',
  unit: 'function',
  summary: 'Print the dominator tree',
  explanation:
    'A block dominates another if every path from the entry to the other passes through it. Each block hangs below ' +
    'the nearest block that dominates it. A value may be used only in the subtree of the block that defines it.',
  run(fn, context) {
    const nodes = nodeLines(freshDominatorTree(fn));
    context.print(treeText('Dominator', fn.name, nodes, [fn.entry]));
  },
};

export const printPostDominatorTree: FunctionPass = {
  name: 'print<postdomtree>',
  unit: 'function',
  summary: 'Print the post-dominator tree',
  explanation:
    'A block post-dominates another if every path from the other to an exit passes through it. The parent of a ' +
    'branch in this tree is the first block where lanes that part at the branch are sure to meet again.',
  run(fn, context) {
    const tree = freshPostDominatorTree(fn);
    const nodes = [nodeLine(' <<exit node>>', 0), ...nodeLines(tree)];
    context.print(treeText('PostDominator', fn.name, nodes, tree.roots()));
  },
};

function treeText(kind: string, functionName: string, nodes: readonly string[], roots: readonly Block[]): string {
  return [
    `${kind}Tree for function: ${functionName}`,
    '='.repeat(29) + '-'.repeat(32),
    `Inorder ${kind} Tree: DFSNumbers invalid: 0 slow queries.`,
    ...nodes,
    `Roots: ${roots.map((root) => `${printValue(root)} `).join('')}\n`,
  ].join('\n');
}

function nodeLines(tree: BlockTree): string[] {
  return tree.preorder().map((block) => nodeLine(printValue(block), tree.depth(block)));
}

/** LLVM shows its depth-first numbers in the braces, and has not yet computed them when it prints. */
function nodeLine(label: string, depth: number): string {
  return `${'  '.repeat(depth + 1)}[${depth + 1}] ${label} {4294967295,4294967295} [${depth}]`;
}
