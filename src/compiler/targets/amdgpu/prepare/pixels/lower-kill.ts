/**
 * Decides which lanes of a pixel shader run where.
 *
 * A shader that reads its neighbours starts in whole-quad mode: helper lanes fill up each quad, and a demoted pixel
 * becomes one. A boolean follows which lanes are live, and guards every write. After the last use of a quad the helpers
 * are switched off for good. From there on the shader is in exact mode, where demoting a lane is the same as killing
 * it.
 *
 * Lanes are switched off only on the spine (see spine.ts). One that is killed elsewhere branches to the next block of
 * it, unless all that it would do on the way is harmless arithmetic. So does a quad with no live pixel, if a loop lies
 * ahead.
 *
 * Afterwards there is no demote, and each `llvm.amdgcn.kill` stands on the spine, before the last export.
 * Upstream counterpart: `si-wqm`, which works on machine code and switches EXEC back and forth between the modes.
 */
import { cycleInfo } from '../../../../analysis/loops.ts';
import { hasAttribute } from '../../../../ir/attributes.ts';
import type { Block } from '../../../../ir/block.ts';
import { Builder } from '../../../../ir/builder.ts';
import { intrinsicName } from '../../../../ir/calls.ts';
import { FALSE, isZero, poisonConstant, TRUE, zeroConstant } from '../../../../ir/constants.ts';
import { isConvergent, isSpeculatable, mayHaveSideEffects } from '../../../../ir/effects.ts';
import type { Func } from '../../../../ir/function.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { I1, intType, VOID } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../../../pass/pass.ts';
import { promoteAllocas } from '../../../../passes/scalar/promote.ts';
import { defined } from '../../../../support/assert.ts';
import { readsQuad, WAVES_INCLUDE_HELPERS } from '../../graphics-intrinsics.ts';
import { createSubtarget } from '../../isa/subtarget.ts';
import { refuse } from '../expand/expander.ts';
import { guardInstruction } from '../guard.ts';
import { hoistAttributeLoads } from './attribute-loads.ts';
import { freeHelpersFromLoops, isVisibleWrite } from './helper-effects.ts';
import { canBeFollowedBy, giveOneExit, leaveUnless, repairSsa, spineOf, type Segment } from './spine.ts';
import { tidyConditions } from './tidy-conditions.ts';

const KILL = 'llvm.amdgcn.kill';
const DEMOTE = 'llvm.amdgcn.wqm.demote';

export const lowerKills: FunctionPass = {
  name: 'amdgpu-lower-kill',
  unit: 'function',
  summary: 'Switch off discarded pixels and helper lanes, and keep helpers from writing until then',
  explanation:
    'Derivatives need all four pixels of a quad to run, even those outside the triangle or already discarded. These ' +
    'helper lanes must leave no trace, so stores are skipped for them, and they are switched off once the last ' +
    'derivative is done. Where no derivative follows, a discarded pixel stops at once.',
  run(fn, context): void {
    const instructions = fn.instructions();
    const first = instructions.find((inst) => stopsLanes(inst) || asksIfLive(inst));
    if (fn.callingConvention !== 'amdgpu_ps') {
      if (first) refuse(first, 'Reconverge discards lanes only in a pixel shader');
      return;
    }
    if (hasAttribute(fn.attributes.function, 'amdgpu-ps-wqm-outputs')) {
      refuse(fn.entry.terminator, 'Reconverge cannot return values in helper lanes, as "amdgpu-ps-wqm-outputs" asks');
    }
    const hasHelpers = instructions.some(readsQuad);
    if (!first && !hasHelpers) return;
    hoistAttributeLoads(fn, context);
    const exit = giveOneExit(fn, (block) => [...block.instructions].find(isLastExport) ?? block.terminator);
    new LaneTracker(fn, hasHelpers, context).run(spineOf(exit));
  },
};

function stopsLanes(inst: Instruction): boolean {
  return intrinsicName(inst) === KILL || intrinsicName(inst) === DEMOTE;
}

function asksIfLive(inst: Instruction): boolean {
  return intrinsicName(inst) === 'llvm.amdgcn.live.mask';
}

function needsHelpers(inst: Instruction): boolean {
  return readsQuad(inst) || (intrinsicName(inst)?.startsWith('llvm.amdgcn.interp.inreg') ?? false);
}

function isLastExport(inst: Instruction): boolean {
  const isExport = /^llvm\.amdgcn\.exp(\.compr)?$/.test(intrinsicName(inst) ?? '');
  return isExport && !isZero(inst.operand(inst.operandCount - 2));
}

/** Helpers stay through arithmetic and loads, so that switching them off does not stand in the scheduler's way. */
function wantsHelpersGone(inst: Instruction): boolean {
  return inst.isTerminator || mayHaveSideEffects(inst) || isConvergent(inst) || asksIfLive(inst);
}

function isHarmlessWhenKilled(inst: Instruction): boolean {
  return isSpeculatable(inst) || inst.is('phi') || inst.isTerminator || stopsLanes(inst);
}

/** What has happened to lanes since the last were switched off. */
interface Changes {
  hasKilled: boolean;
  hasDemoted: boolean;
}

/** Goes down the spine. It changes the CFG only at the end, so that what it knows about paths stays true. */
class LaneTracker {
  private readonly fn: Func;
  private readonly context: PassContext;
  /** Variables: the lane is neither a helper nor killed; the lane has not been killed. */
  private readonly live: Instruction<'alloca'>;
  private readonly running: Instruction<'alloca'>;
  private readonly areHelpersNeededAfter: (inst: Instruction) => boolean;
  /** Wave operations that count helpers would miss a quad that had been switched off. */
  private readonly keepsDeadQuads: boolean;
  private hasHelpers: boolean;
  private changes: Changes = { hasKilled: false, hasDemoted: false };
  private readonly originals: ReadonlySet<Instruction>;
  private readonly guardedWrites = new Set<Instruction>();
  private readonly departures: { stays: Value; before: Instruction; target: Block }[] = [];
  /** What may fold once the variables are values. */
  private readonly conditions: Instruction[] = [];

  constructor(fn: Func, hasHelpers: boolean, context: PassContext) {
    this.fn = fn;
    this.context = context;
    this.originals = new Set(fn.instructions());
    this.hasHelpers = hasHelpers;
    this.keepsDeadQuads = hasAttribute(fn.attributes.function, WAVES_INCLUDE_HELPERS);
    this.areHelpersNeededAfter = hasHelpers ? canBeFollowedBy(fn.blocks, needsHelpers) : (): boolean => false;
    const builder = Builder.atStart(fn.entry);
    [this.live, this.running] = [builder.alloca(I1, 'live'), builder.alloca(I1, 'running')];
    builder.store(hasHelpers ? builder.intrinsic('llvm.amdgcn.ps.live', [], I1, []) : TRUE, this.live);
    builder.store(TRUE, this.running);
  }

  run(spine: readonly Segment[]): void {
    const { fn } = this;
    const originals = [...this.originals];
    const stopsFollow = canBeFollowedBy(fn.blocks, stopsLanes);
    const early = originals.find(
      (inst) => isLastExport(inst) && (stopsFollow(inst) || this.areHelpersNeededAfter(inst)),
    );
    if (early) refuse(early, 'Reconverge cannot compile a discard or a derivative after the last export');
    const replaced = originals.filter((inst) => stopsLanes(inst) || asksIfLive(inst));

    for (const segment of spine) {
      this.visitHead(segment.head);
      this.visitStretch(segment);
    }
    this.freeHelpersFromLoops();
    for (const { stays, before, target } of this.departures) leaveUnless(stays, before, target);
    if (this.departures.length > 0) repairSsa(fn, poisonConstant);
    for (const inst of replaced) inst.erase();
    this.guardWrites();
    promoteAllocas(fn, [this.live, this.running]);
    tidyConditions(this.conditions);
  }

  private visitHead(head: Block): void {
    for (const inst of [...head.instructions].filter((each) => this.originals.has(each) && !each.is('phi'))) {
      if (!stopsLanes(inst)) this.switchLanesOff(inst);
      this.visit(inst);
    }
  }

  private visitStretch({ stretch, next }: Segment): void {
    const instructions = stretch.flatMap((block) => [...block.instructions]);
    const hasStops = instructions.some(stopsLanes);
    const lastExport = instructions.find(isLastExport);
    if (lastExport && (this.hasHelpers || hasStops)) {
      refuse(lastExport, 'Reconverge cannot compile a last export in the same branch as a discard or a derivative');
    }
    const cycles = cycleInfo(this.fn);
    const isInLoop = (inst: Instruction): boolean => cycles.loopOf(inst.block) !== undefined;
    const loopFollows = canBeFollowedBy(stretch, isInLoop);
    const harmFollows = canBeFollowedBy(stretch, (inst) => isInLoop(inst) || !isHarmlessWhenKilled(inst));
    const leaving = new Set(
      instructions.filter(stopsLanes).filter((stop) => {
        return this.kills(stop) ? harmFollows(stop) : loopFollows(stop) && !this.keepsDeadQuads;
      }),
    );
    for (const inst of instructions) {
      this.visit(inst);
      if (leaving.has(inst)) this.depart(inst, defined(next, 'a block after a stretch'));
    }
  }

  private kills(stop: Instruction): boolean {
    return intrinsicName(stop) === KILL || !this.areHelpersNeededAfter(stop);
  }

  private visit(inst: Instruction): void {
    if (stopsLanes(inst)) {
      const builder = Builder.before(inst);
      this.narrow(builder, this.live, inst.operand(1));
      if (this.kills(inst)) this.kill(builder, inst.operand(1));
      else this.changes.hasDemoted = !this.keepsDeadQuads;
    } else if (asksIfLive(inst)) {
      for (const user of inst.users()) this.conditions.push(user);
      inst.replaceAllUsesWith(this.hasHelpers ? this.isLive(Builder.before(inst)) : TRUE);
    } else if (this.hasHelpers && isVisibleWrite(inst)) {
      if (inst.hasUses && inst.is('call') && !intrinsicName(inst) && this.areHelpersNeededAfter(inst)) {
        refuse(inst, 'Reconverge cannot give helper lanes the result of a function that may write memory');
      }
      this.guardedWrites.add(inst);
    }
  }

  private kill(builder: Builder, survives: Value): void {
    this.narrow(builder, this.running, survives);
    this.changes.hasKilled = true;
  }

  /** Lets the lanes that `stop` has finished with skip the rest of the stretch. */
  private depart(stop: Instruction, target: Block): void {
    const builder = Builder.before(stop);
    const stays = this.kills(stop) ? stop.operand(1) : this.mayQuadBeLive(builder);
    if (!this.kills(stop)) this.kill(builder, stays);
    // The operand may yet be replaced, and only a use follows that.
    const condition = this.conjunction(builder, TRUE, stays);
    this.departures.push({ stays: condition, before: stop, target });
    this.context.remark('Lanes that are finished here skip to where all paths meet', condition, target);
  }

  /** Off the spine, a lane that is parked has to count as live. */
  private mayQuadBeLive(builder: Builder): Value {
    const mask = intType(createSubtarget(this.context.options).waveSize);
    const isHelper = builder.binary('xor', this.isLive(builder), TRUE);
    const others = builder.not(builder.intrinsic('llvm.amdgcn.ballot', [mask], mask, [isHelper]));
    const quads = builder.intrinsic('llvm.amdgcn.s.wqm', [mask], mask, [others]);
    return builder.intrinsic('llvm.amdgcn.inverse.ballot', [mask], I1, [quads]);
  }

  /** Before `inst`, which is on the spine, drops the lanes that are no longer needed. */
  private switchLanesOff(inst: Instruction): void {
    const { hasKilled, hasDemoted } = this.changes;
    const hasChanged = hasKilled || hasDemoted;
    const areDone = this.hasHelpers && !needsHelpers(inst) && !this.areHelpersNeededAfter(inst);
    const entersExactMode = areDone && (hasChanged || wantsHelpersGone(inst));
    if (!hasChanged && !entersExactMode) return;

    const builder = Builder.before(inst);
    let stays: Value = builder.load(I1, entersExactMode ? this.live : this.running);
    if (hasDemoted && !entersExactMode) {
      const isQuadLive = builder.intrinsic('llvm.amdgcn.wqm.vote', [], I1, [this.isLive(builder)]);
      stays = this.conjunction(builder, stays, isQuadLive);
    }
    const kill = builder.intrinsic(KILL, [], VOID, [stays]);
    builder.store(TRUE, this.running);
    this.changes = { hasKilled: false, hasDemoted: false };
    if (entersExactMode) {
      this.hasHelpers = false;
      this.context.remark('No derivative follows, so helper lanes are switched off', kill);
    }
  }

  private freeHelpersFromLoops(): void {
    if (this.guardedWrites.size === 0) return;
    for (const header of freeHelpersFromLoops(this.fn, this.guardedWrites, (builder) => this.isLive(builder))) {
      this.context.remark('Helper lanes leave this loop early, since they skip an atomic that it ends on', header);
    }
  }

  private guardWrites(): void {
    for (const write of this.guardedWrites) {
      guardInstruction(write, this.isLive(Builder.before(write)), 'live', zeroConstant);
      this.context.remark('Helper lanes are still running, so they skip this write', write);
    }
  }

  private isLive(builder: Builder): Value {
    return builder.load(I1, this.live);
  }

  private narrow(builder: Builder, variable: Instruction<'alloca'>, condition: Value): void {
    builder.store(this.conjunction(builder, builder.load(I1, variable), condition, variable.name), variable);
  }

  /** Not an `and`, since a lane that is already finished may bring poison for `b`. */
  private conjunction(builder: Builder, a: Value, b: Value, name = ''): Instruction {
    const both = builder.select(a, b, FALSE, name);
    this.conditions.push(both);
    return both;
  }
}
