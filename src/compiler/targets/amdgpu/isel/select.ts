/**
 * Instruction selection: turns each IR function into machine IR in SSA form.
 *
 * Blocks are visited in reverse post-order, and each instruction is handed to the rule for its opcode or intrinsic.
 * Rules work on 32-bit words, and an operation runs on the scalar unit whenever its operands are scalar. Rules emit
 * freely; fusing and cleaning up are left to the passes in ../opt.
 *
 * Preconditions: structured, annotated control flow in LCSSA form, and the expansions in ../prepare.
 * Upstream counterpart: `amdgpu-isel`, which works on a graph of each block.
 */
import { blocksInReversePostorder } from '../../../analysis/block-graph.ts';
import { dominatorTree } from '../../../analysis/dominators.ts';
import { requiredWorkgroupSize } from '../../../analysis/workgroup-size.ts';
import { findAttribute } from '../../../ir/attributes.ts';
import type { Block } from '../../../ir/block.ts';
import { intrinsicName } from '../../../ir/calls.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import type { MachinePass, PassContext } from '../../../pass/pass.ts';
import { createSubtarget } from '../isa/subtarget.ts';
import type { MachineFunction } from '../mir/function.ts';
import { MachineModule } from '../mir/module.ts';
import { removeDeadInstructions } from '../opt/dead-code.ts';
import { ignoredFeatures, sharedSwitches, subtargetOf } from '../target-attributes.ts';
import { ModulePlan } from './module-plan.ts';
import { PhiSelector } from './phis.ts';
import { findRule } from './rules/index.ts';
import { receiveArguments } from './rules/calls.ts';
import { loadKernelArguments } from './rules/kernel-arguments.ts';
import { requestFlatScratch } from './rules/launch-values.ts';
import { selectInPairs } from './rules/packed.ts';
import { enterWholeQuadMode } from './rules/shaders.ts';
import { Selector } from './selector.ts';

export const selectInstructions: MachinePass = {
  name: 'amdgpu-isel',
  unit: 'machine',
  summary: 'Choose machine instructions, and scalar or vector registers, for each IR instruction',
  explanation:
    'A value that is the same in every lane can live in one scalar register (SGPR) and be computed once for the wave. ' +
    'Any other needs a vector register (VGPR), which has a slot for each lane. Booleans become lane masks, wide values ' +
    'become 32-bit pieces, and divergent branches become edits of the EXEC mask.',
  run(program, context): void {
    const { module } = program;
    const { options } = context;
    const switches = sharedSwitches(module, options);
    const machine = new MachineModule(module, createSubtarget({ ...options, triple: module.triple, switches }));
    warnOfIgnoredFeatures(module, context);
    const plan = new ModulePlan(module);
    for (const fn of module.definitions()) {
      if (fn.linkage === 'available_externally') continue;
      selectFunction(machine.createFunction(fn, subtargetOf(fn, options, switches)), plan);
    }
    program.machine = machine;
  },
};

function warnOfIgnoredFeatures(module: Module, context: PassContext): void {
  const firstUsers = new Map<string, Func>();
  for (const fn of module.definitions().toReversed()) for (const name of ignoredFeatures(fn)) firstUsers.set(name, fn);
  for (const [name, fn] of firstUsers) context.warn(`Reconverge does not act on the target feature ${name}`, fn);
}

function selectFunction(fn: MachineFunction, plan: ModulePlan): void {
  const { source } = fn;
  readAttributes(fn);
  if (fn.kind !== 'function') plan.allocateLds(fn);
  const s = new Selector(fn, plan);
  const blocks = blocksInReversePostorder(source);
  for (const block of layoutOrder(source)) s.blocks.set(block, fn.createBlock(block.name, block));

  s.output = s.blockFor(source.entry).edit();
  enterWholeQuadMode(s);
  if (fn.kind === 'kernel') loadKernelArguments(s);
  else receiveArguments(s);
  requestFlatScratch(s);
  const phis = new PhiSelector(s, blocks);
  for (const block of blocks) {
    s.output = s.blockFor(block).edit();
    phis.enter(block);
    for (let inst = block.firstNonPhi(); inst; inst = inst.next) {
      if (inst.isTerminator) {
        s.quadOperands.leave(block, s, (value) => s.word(value));
        phis.leave(block);
      }
      selectInstruction(s, inst);
    }
  }
  removeDeadInstructions(fn);
}

function selectInstruction(s: Selector, inst: Instruction): void {
  s.from = inst;
  const intrinsic = intrinsicName(inst);
  const name = intrinsic ?? inst.opcode;
  const rule = findRule(name);
  if (!rule)
    s.refuse(`Reconverge cannot compile ${intrinsic ? `the intrinsic ${intrinsic}` : `'${inst.opcode}'`} to GCN`);
  const leaves = selectInPairs(s, name, inst) ?? rule(s, inst);
  if (leaves) s.define(inst, leaves);
}

function readAttributes(fn: MachineFunction): void {
  const { source } = fn;
  const flatLimit = findAttribute(source.attributes.function, 'amdgpu-flat-work-group-size')?.value?.split(',')[1];
  fn.requiredWorkgroupSize = requiredWorkgroupSize(source);
  fn.maxWorkgroupSize = fn.requiredWorkgroupSize?.reduce((a, b) => a * b) ?? (Number(flatLimit) || fn.maxWorkgroupSize);
}

/** The reachable blocks in the order of the source, except that each waits for its dominator. */
function layoutOrder(fn: Func): Set<Block> {
  const dominators = dominatorTree(fn);
  const order = new Set<Block>();
  const waiting = new Map<Block, Block[]>();
  for (const block of fn.blocks) {
    if (!dominators.isReachable(block)) continue;
    const parent = dominators.idom(block);
    if (parent && !order.has(parent)) {
      if (!waiting.get(parent)?.push(block)) waiting.set(parent, [block]);
      continue;
    }
    const ready = [block];
    for (const next of ready) {
      order.add(next);
      for (const child of waiting.get(next) ?? []) ready.push(child);
    }
  }
  return order;
}
