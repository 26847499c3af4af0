import { describe, expect, test } from 'vitest';
import { transformChecked } from '../../../testing/ir/behaviour.ts';
import { CHECKING_TREES } from '../../../testing/ir/cases.ts';
import { randomCfg } from '../../../testing/ir/random-cfg.ts';
import { cycleInfo, loopInfo } from '../../analysis/loops.ts';
import { findUnstructuredBranch } from '../../analysis/structure.ts';
import type { Func } from '../../ir/function.ts';
import { blockOfUse } from '../../ir/phi.ts';

const SEEDS = Array.from({ length: 25 }, (_, seed) => seed);
const PREPARE = 'mem2reg,lower-switch,amdgpu-unify-divergent-exit-nodes,fix-irreducible';

const blocksOf = (fn: Func) => [...fn.blocks];
const endingIn = (fn: Func, opcode: string) => blocksOf(fn).filter((block) => block.terminator.opcode === opcode);
const irreducibleCycles = (fn: Func) => cycleInfo(fn).all.filter((cycle) => !cycle.isReducible);
const unstructured = (fn: Func) => [findUnstructuredBranch(fn)].filter(Boolean);
const withOpcode = (fn: Func, opcode: string) => fn.instructions().filter((inst) => inst.opcode === opcode);

/** Each pipeline, and what it must leave none of. */
const PROMISES: Record<string, (fn: Func) => unknown[]> = {
  mem2reg: (fn) => withOpcode(fn, 'alloca'),
  'mem2reg,reg2mem': (fn) => withOpcode(fn, 'phi'),
  'mem2reg,lower-switch': (fn) => endingIn(fn, 'switch'),
  'mem2reg,mergereturn': (fn) => endingIn(fn, 'ret').slice(1),
  'mem2reg,fix-irreducible': irreducibleCycles,
  'mem2reg,unify-loop-exits': (fn) => loopInfo(fn).all.filter((loop) => loop.exitBlocks().length > 1),
  'mem2reg,break-crit-edges': (fn) =>
    blocksOf(fn).filter((block) => !block.singleSuccessor() && block.successors().some((next) => !next.hasOneUse)),
  'mem2reg,loop-simplify': (fn) =>
    loopInfo(fn).all.filter(
      (loop) =>
        !loop.preheader() ||
        loop.latches().length > 1 ||
        loop.exitBlocks().some((exit) => exit.predecessors().some((from) => !loop.contains(from))),
    ),
  'mem2reg,lcssa': (fn) =>
    fn.instructions().filter((inst) => {
      const loop = loopInfo(fn).loopOf(inst.block);
      return loop && inst.uses().some((use) => !loop.contains(blockOfUse(use)));
    }),
  [`${PREPARE},structurizecfg`]: unstructured,
  [`${PREPARE},unify-loop-exits,structurizecfg`]: unstructured,
  [`${PREPARE},unify-loop-exits,structurizecfg<skip-uniform-regions>,si-annotate-control-flow,lcssa`]:
    irreducibleCycles,
  'mem2reg,fix-irreducible,simplifycfg': irreducibleCycles,
  'mem2reg,fix-irreducible,jump-threading': irreducibleCycles,
  'mem2reg,simplifycfg<no-keep-loops;hoist-common-insts;sink-common-insts;switch-range-to-icmp>': (fn) =>
    blocksOf(fn).filter((block) => block.singlePredecessor()?.singleSuccessor()),
  'mem2reg,dxil-remove-dead-blocks,dce': (fn) =>
    fn.instructions().filter((inst) => inst.type.kind !== 'void' && !inst.hasUses),
};

describe('on random CFGs, the IR stays valid, kept trees equal fresh ones and results are unchanged', () => {
  test.each(Object.entries(PROMISES))('%s', (pipeline, leftovers) => {
    for (const seed of SEEDS) {
      const { source, launch } = randomCfg(seed);
      const { module } = transformChecked(source, pipeline, launch, CHECKING_TREES);
      expect(leftovers(module.definitions()[0]).length, `seed ${seed}`).toBe(0);
    }
  });
});
