// What a loop does to memory, and which of its instructions are sure to run.

import { locationOf } from '../../../analysis/address.ts';
import type { AliasAnalysis } from '../../../analysis/alias.ts';
import type { Block } from '../../../ir/block.ts';
import { alwaysContinues, mayReadMemory, mayWriteMemory } from '../../../ir/effects.ts';
import { type Instruction, isOp } from '../../../ir/instruction.ts';
import type { Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { type ClosedLoop, cycleHeads, instructionsIn } from '../visit-loops.ts';

/** Accesses are compared in pairs, so with more than this many we assume the worst. */
export const MAX_ACCESSES = 250;

export class LoopEffects {
  readonly aliases: AliasAnalysis;
  /** Whether an instruction may throw or end the thread, and so leave by no exit. */
  readonly mayStop: boolean;
  private readonly writers: readonly Instruction[];
  private readonly sureToRun: ReadonlySet<Instruction>;

  constructor(closed: ClosedLoop, aliases: AliasAnalysis) {
    const instructions = instructionsIn(closed.blocks);
    this.aliases = aliases;
    this.mayStop = !instructions.every(alwaysContinues);
    this.writers = instructions.filter(mayWriteMemory);
    this.sureToRun = findSureToRun(closed);
  }

  /** Whether it runs in the first iteration, whichever way the branches go. */
  isSureToRun(inst: Instruction): boolean {
    return this.sureToRun.has(inst);
  }

  mayChangeResultOf(reader: Instruction): boolean {
    const location = this.aliases.locationOf(reader);
    if (!location) return this.writers.length > 0;
    if (reader.attachment('invariant.load') || this.aliases.isReadOnly(location)) return false;
    return this.writers.length > MAX_ACCESSES || this.writers.some((writer) => this.aliases.mayWrite(writer, location));
  }
}

export function touchesMemory(inst: Instruction): boolean {
  return mayReadMemory(inst) || mayWriteMemory(inst);
}

function findSureToRun(closed: ClosedLoop): Set<Instruction> {
  const { loop, latch, blocks, dominators } = closed;
  let lastShared: Block = latch;
  for (const block of loop.exitingBlocks()) {
    lastShared = dominators.nearestCommonDominator(lastShared, block) ?? loop.header;
  }
  const heads = cycleHeads(closed);
  const sure = new Set<Instruction>();
  for (const block of blocks) {
    // A cycle inside the loop may never end.
    if (block !== loop.header && heads.has(block)) break;
    const isOnEveryPath = dominators.dominates(block, lastShared);
    for (const inst of block.instructions) {
      if (isOnEveryPath) sure.add(inst);
      if (!alwaysContinues(inst)) return sure;
    }
  }
  return sure;
}

/** Whether the access is at a fixed, aligned place inside a variable or stack slot, so that it cannot fault. */
export function isAlwaysAccessible(access: Instruction<'load' | 'store'>): boolean {
  const location = locationOf(access);
  const object = location && describeObject(location.base);
  if (!object || location.size === undefined || location.terms.size > 0) return false;
  const { layout } = access.function.module;
  const { offset, size } = location;
  const align = access.data.align ?? layout.abiAlign(access.opcode === 'load' ? access.type : access.operand(0).type);
  const isAligned = (object.align ?? layout.abiAlign(object.type)) >= align && offset % BigInt(align) === 0n;
  return isAligned && offset >= 0n && offset + BigInt(size) <= layout.allocSize(object.type);
}

function describeObject(base: Value): { type: Type; align: number | undefined } | undefined {
  if (base.kind === 'variable' && base.initializer) return { type: base.valueType, align: base.align };
  if (!isOp(base, 'alloca')) return undefined;
  const count = base.operand(0);
  return count.kind === 'int' && count.value > 0n
    ? { type: base.data.allocatedType, align: base.data.align }
    : undefined;
}
