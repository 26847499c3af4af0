/**
 * Keeps a pixel shader's helper lanes from having any effect.
 *
 * Lanes that only fill up a quad, and those that have been killed or demoted, run to the end like any other. A boolean
 * follows which lanes are live; writes to memory are guarded by it; and one last `llvm.amdgcn.kill` applies it before
 * the final export. Upstream counterpart: `si-wqm`, which switches EXEC back and forth and ends dead waves early.
 */
import { cycleInfo } from '../../../analysis/loops.ts';
import { SsaUpdater } from '../../../analysis/ssa-updater.ts';
import { memoryAccess, stripConstantOffsets } from '../../../ir/addressing.ts';
import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import { intrinsicName } from '../../../ir/calls.ts';
import { FALSE, isZero, poisonConstant } from '../../../ir/constants.ts';
import { isConvergent } from '../../../ir/effects.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { I1, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { FunctionPass } from '../../../pass/pass.ts';
import { counted } from '../../../pass/wording.ts';
import { AddressSpace, spaceOf } from '../address-spaces.ts';
import { asBufferCall, asImageCall, readsQuad } from '../graphics-intrinsics.ts';
import { refuse } from './expand/expander.ts';
import { guardInstruction } from './guard.ts';

const KILL = 'llvm.amdgcn.kill';
const DEMOTE = 'llvm.amdgcn.wqm.demote';
const LIVE_MASK = 'llvm.amdgcn.live.mask';
/** These would show that a killed lane is still running. */
const COUNTS_LANES = /^llvm\.amdgcn\.(ballot|[if]cmp|readfirstlane|wqm\.vote|wave\.reduce)/;

export const lowerKills: FunctionPass = {
  name: 'amdgpu-lower-kill',
  unit: 'function',
  summary: 'Track which pixels are live, and keep the others from writing',
  explanation:
    'Derivatives need all four pixels of a quad to run, even those outside the triangle or already discarded. These ' +
    'helper lanes must leave no trace, so stores are skipped for them and they are switched off before the last export.',
  run(fn, context): void {
    const instructions = fn.instructions();
    const stopsLanes = instructions.filter((inst) => [KILL, DEMOTE, LIVE_MASK].includes(intrinsicName(inst) ?? ''));
    if (fn.callingConvention !== 'amdgpu_ps') {
      if (stopsLanes.length > 0) refuse(stopsLanes[0], 'only a pixel shader can discard lanes');
      return;
    }
    if (stopsLanes.length === 0 && !instructions.some(readsQuad)) return;
    checkKills(fn, instructions);
    const lastKill = Builder.before(findLastUseOfHelpers(fn, instructions)).intrinsic(KILL, [], VOID, [FALSE]);
    const writes = instructions.filter(
      (inst) => isVisibleWrite(inst) && !(inst.block === lastKill.block && lastKill.comesBefore(inst)),
    );
    const conditions = trackLiveLanes(fn, new Set([...writes, lastKill]));
    lastKill.setOperand(1, conditions.get(lastKill) ?? FALSE);
    for (const write of writes) guardInstruction(write, conditions.get(write) ?? FALSE, 'live');
    context.remark(`Switched helper lanes off for ${counted(writes.length, 'write')} and at the end`, lastKill);
  },
};

function checkKills(fn: Func, instructions: readonly Instruction[]): void {
  const countsLanes = instructions.some((inst) => COUNTS_LANES.test(intrinsicName(inst) ?? ''));
  for (const kill of instructions.filter((inst) => intrinsicName(inst) === KILL)) {
    if (cycleInfo(fn).loopOf(kill.block)) refuse(kill, 'a kill inside a loop is not supported');
    if (countsLanes) refuse(kill, 'a kill is not supported in a shader that also has wave operations');
  }
}

function isFinalExport(inst: Instruction): boolean {
  const isExport = /^llvm\.amdgcn\.exp(\.compr)?$/.test(intrinsicName(inst) ?? '');
  return (
    isExport &&
    inst
      .operands()
      .slice(-2)
      .some((flag) => !isZero(flag))
  );
}

/** The point in the returning block after which no helper lane is needed. */
function findLastUseOfHelpers(fn: Func, instructions: readonly Instruction[]): Instruction {
  const exits = instructions.filter((inst) => inst.isTerminator && inst.successors().length === 0);
  const [exit, other] = exits;
  if (!exit || other) refuse(other ?? fn.entry.terminator, 'a pixel shader with helper lanes must end in one place');
  const needsHelpers = (inst: Instruction): boolean =>
    inst.is('phi') ||
    loadsFromComputedAddress(inst) ||
    readsQuad(inst) ||
    isConvergent(inst) ||
    [KILL, DEMOTE, LIVE_MASK].includes(intrinsicName(inst) ?? '');
  let point = exit;
  while (point.previous && (isFinalExport(point.previous) || !needsHelpers(point.previous))) point = point.previous;
  const early = instructions.find(
    (inst) => isFinalExport(inst) && (inst.block !== exit.block || inst.comesBefore(point)),
  );
  if (early) refuse(early, 'the last export of a pixel shader with helper lanes must be at its end');
  return point;
}

/** With no lane left, vector instructions compute nothing, and the scalar unit would still load from their result. */
function loadsFromComputedAddress(inst: Instruction): boolean {
  return (
    inst.is('load') && stripConstantOffsets(inst.operand(0), inst.function.module.layout).base.kind === 'instruction'
  );
}

function isVisibleWrite(inst: Instruction): boolean {
  const access = memoryAccess(inst);
  if (access) return inst.opcode !== 'load' && spaceOf(access.pointer) !== AddressSpace.private;
  const isRealCall = inst.opcode === 'call' && intrinsicName(inst) === undefined;
  return isRealCall || ((asBufferCall(inst) ?? asImageCall(inst))?.data.length ?? 0) > 0;
}

/** Replaces the kills by a variable, and gives its value at each of `readers`. */
function trackLiveLanes(fn: Func, readers: ReadonlySet<Instruction>): Map<Instruction, Value> {
  const updater = new SsaUpdater(I1, 'live');
  const starts = new Map<Block, Instruction>();
  const snapshots = new Map<Instruction, Instruction>();
  for (const block of fn.blocks) {
    // Until every block's last value is known, `freeze` stands in for its first.
    const builder = Builder.afterPhis(block);
    let live =
      block === fn.entry ? builder.intrinsic('llvm.amdgcn.ps.live', [], I1, []) : builder.freeze(poisonConstant(I1));
    if (block !== fn.entry) starts.set(block, live);
    for (const inst of block.instructions) {
      const name = intrinsicName(inst);
      if (readers.has(inst)) {
        snapshots.set(inst, Builder.before(inst).freeze(live));
      } else if (name === LIVE_MASK) {
        inst.replaceWith(live);
      } else if (name === KILL || name === DEMOTE) {
        live = Builder.before(inst).binary('and', live, inst.operand(1), 'live');
        inst.erase();
      }
    }
    if (live !== starts.get(block)) updater.define(block, live);
  }
  for (const [block, start] of starts) start.replaceWith(updater.valueAtStart(block));
  const conditions = new Map([...snapshots].map(([reader, snapshot]) => [reader, snapshot.operand(0)]));
  for (const snapshot of snapshots.values()) snapshot.erase();
  return conditions;
}
