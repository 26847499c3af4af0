import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryCfg } from '../../testing/ir/graphs.ts';
import { parseFunction } from '../../testing/ir/text.ts';
import type { Cfg } from '../graph/cfg.ts';
import type { Block } from '../ir/block.ts';
import { Builder } from '../ir/builder.ts';
import {
  eraseUnreachableBlocks,
  foldTerminator,
  mergeIntoPredecessor,
  outgoingEdges,
  splitBlock,
  splitEdge,
} from '../ir/cfg-edits.ts';
import type { Instruction } from '../ir/instruction.ts';
import { dominatorTree, keepingDominators, postDominatorTree } from './dominators.ts';

function functionOf(cfg: Cfg) {
  const blocks = cfg.successors.map(([first, ...rest], node) => {
    const cases = rest.map((target, value) => `i32 ${value}, label %b${target}`).join(' ');
    return `b${node}:\n${first === undefined ? 'ret void' : `switch i32 %x, label %b${first} [${cases}]`}`;
  });
  return parseFunction(`define void @f(i32 %x) {\n${blocks.join('\n')}\n}`);
}

const EDITS: ((block: Block, other: Block) => unknown)[] = [
  (block, other) => other !== block.function.entry && outgoingEdges(block).at(0)?.set(other),
  (block) =>
    outgoingEdges(block)
      .slice(-1)
      .forEach((edge) => splitEdge(edge)),
  (block) => splitBlock(block.terminator, 'tail'),
  (block) => block.successors().length > 1 && foldTerminator(block, block.successors()[1]),
  (block) =>
    block.singlePredecessor()?.singleSuccessor() && block.singlePredecessor() !== block && mergeIntoPredecessor(block),
  (block) => eraseUnreachableBlocks(block.function),
  (block, other) => ![block, other].includes(block.function.entry) && block.function.insertBlock(block, other),
  ({ function: fn }) => {
    const { entry } = fn;
    Builder.atEnd(fn.createBlock('start', entry)).br(entry);
  },
];

test('kept trees equal fresh ones after any edits', () => {
  const step = fc.tuple(fc.constantFrom(...EDITS), fc.nat(99), fc.nat(99), fc.nat(3));
  const property = fc.property(arbitraryCfg, fc.array(step, { minLength: 4, maxLength: 16 }), (cfg, steps) => {
    const fn = functionOf(cfg);
    keepingDominators(fn, (updater) => {
      const kept = postDominatorTree(fn);
      for (const [edit, first, second, query] of steps) {
        const blocks = [...fn.blocks];
        edit(blocks[first % blocks.length], blocks[second % blocks.length]);
        if (query === 0) dominatorTree(fn);
        if (query === 1) postDominatorTree(fn);
        if (query === 2) updater.verify();
      }
      updater.verify();
      expect(postDominatorTree(fn)).toBe(kept);
    });
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test('the check notices an edit that the updater was not told of', () => {
  const fn = parseFunction('define void @f() {\nentry:\nbr label %next\nnext:\nret void\n}');
  keepingDominators(fn, (updater) => {
    fn.cfgListener = undefined;
    splitEdge(outgoingEdges(fn.entry)[0]);
    expect(() => updater.verify()).toThrow('equals a fresh one');
  });
});

test('a phi uses its operand on the edge, and twin edges dominate nothing', () => {
  const fn = parseFunction(`define i32 @f(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  %v = add i32 1, 2
  br i1 %c, label %twins, label %twins
twins:
  br label %join
join:
  %p = phi i32 [ 0, %entry ], [ %v, %twins ]
  ret i32 %p
}`);
  const [entry, side, twins, join] = fn.blocks;
  const [v, p] = ['v', 'p'].map((name) => fn.locals.get(name) as Instruction);
  const tree = dominatorTree(fn);
  expect(p.operandUses.map((use) => tree.dominatesUse(v, use))).toEqual([false, true]);
  expect(tree.dominatesInstruction(v, join.terminator)).toBe(false);
  expect([tree.edgeDominates(entry, side, twins), tree.edgeDominates(side, twins, twins)]).toEqual([true, false]);
  expect(p.operandUses.map((use) => tree.edgeDominatesUse(entry, join, use))).toEqual([true, false]);
});
