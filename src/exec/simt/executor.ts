/** Runs one wave: its instructions in order, its branches, and its calls. */
import { hasAttribute } from '../../compiler/ir/attributes.ts';
import { UndefinedBehaviour } from '../../compiler/ir/fold/datum.ts';
import type { Argument, Func } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { builtinDefinition } from '../../compiler/targets/amdgpu/builtins/library.ts';
import { printInstruction } from '../../compiler/text/printer.ts';
import { RunError, Trap } from '../launch/run-error.ts';
import { emptyProfile, type WaveProfile } from '../launch/run.ts';
import type { Behaviour, Column } from './behaviour.ts';
import { groupLanes, takeBranch } from './branches.ts';
import { LaneSet, isInMasks } from './columns/lane-set.ts';
import type { Register } from './columns/register.ts';
import { loopOf } from './columns/step-loop.ts';
import { isKernel } from './entry.ts';
import { enterFrame } from './frame-entry.ts';
import { Frame, Step, type Bound } from './frame.ts';
import { NO_PROMISES } from './promises/accesses.ts';
import { beforeInstruction, checkUniform } from './promises/instruction.ts';
import { applyCheck } from './promises/values.ts';
import { missingBody, type Routine } from './routine.ts';
import { profileStep, profileValue, traceStep, traceValue } from './tracing.ts';
import { definedBits, type Wave } from './wave.ts';

/** Why a wave stopped running for now. */
export type Pause = 'finished' | 'barrier' | 'spinning' | 'interrupted';

const MAX_CALL_DEPTH = 10_000;

/** After this many atomic or volatile reads a wave lets the others run, in case it waits for one of them. */
const READS_PER_TURN = 10_000;

/** About a millisecond's work, in lane loops. A behaviour takes as long as many of those. */
const SLICE = 8192;
const BEHAVIOUR_COST = 32;

export class Executor {
  readonly wave: Wave;
  /** What the entry function returned in each lane. */
  readonly returned: Register;
  readonly profile: WaveProfile | undefined;
  private readonly routineOf: (fn: Func) => Routine;
  private readonly frames: Frame[] = [];
  private readonly isObserved: boolean;
  private current: Instruction | undefined = undefined;
  private reads = 0;
  private sliceLeft = 0;

  constructor(wave: Wave, routineOf: (fn: Func) => Routine, entry: Func, args: readonly Register[]) {
    const { probe, waveSize, registers } = wave.dispatch;
    this.returned = registers.blank(entry.functionType.result);
    this.wave = wave;
    this.routineOf = routineOf;
    this.profile = probe && emptyProfile(wave.workgroup, wave.index, waveSize);
    this.isObserved = probe !== undefined || wave.isTraced;
    wave.dispatch.spaces.activeWave = wave;
    try {
      this.pushFrame(routineOf(entry), wave.active, args, this.returned, undefined);
    } catch (error) {
      throw this.located(error);
    }
  }

  run(): Pause {
    const { wave } = this;
    wave.dispatch.spaces.activeWave = wave;
    this.sliceLeft = SLICE;
    for (;;) {
      try {
        const pause = this.runFrames();
        if (pause !== 'interrupted') this.reads = 0;
        return pause;
      } catch (error) {
        if (!this.stopsHelper(error)) throw this.located(error);
      }
    }
  }

  private runFrames(): Pause {
    const { frames, wave } = this;
    while (frames.length > 0) {
      if (wave.killed.length > 0) this.dropKilled();
      const frame = frames[frames.length - 1];
      if (frame.openCall) this.finishCall(frame, frame.openCall);
      if (frame.next || frame.enterNextBlock()) {
        const pause = this.runBlock(frame);
        if (pause) return pause;
      } else {
        wave.sharedStack?.truncate(frame.stackMarks[0]);
        frame.routine.spareFrames.push(frame);
        frames.pop();
      }
    }
    return 'finished';
  }

  /** Runs until the frame's lanes change, or the wave must pause. */
  private runBlock(frame: Frame): Pause | undefined {
    const { wave } = this;
    const { dispatch } = wave;
    const { isBuiltin } = frame.routine;
    wave.active = frame.lanes;
    wave.contract = frame.contract;
    wave.furtherArguments = frame.furtherArguments;
    for (let step = frame.next; step; step = frame.next) {
      if (--this.sliceLeft < 0) return 'interrupted';
      const { inst } = step;
      // To the user, all that a built-in does happens at its call.
      if (!isBuiltin) {
        this.current = inst;
        wave.site = inst.id;
      }
      if (++dispatch.steps > dispatch.stepBudget) throw this.budgetSpent();
      if (this.isObserved) this.reportStep(frame, inst);
      const bound = step.bound ?? this.bind(frame, step);
      if (step.loop) {
        wave.deferredLow = wave.deferredHigh = 0;
        step.loop(wave);
        if ((wave.deferredLow | wave.deferredHigh) === 0) {
          frame.next = step.following;
          if (this.isObserved) this.reportValue(frame, inst);
          continue;
        }
      }
      const pause = this.execute(frame, step, bound);
      frame.next = step.following;
      if (frame.openCall) return undefined;
      if (this.isObserved) this.reportValue(frame, inst);
      if (pause !== undefined || wave.killed.length > 0) return pause;
    }
    return undefined;
  }

  private budgetSpent(): Trap {
    const { wave } = this;
    const { stepBudget, raster } = wave.dispatch;
    wave.lane = wave.active.list[0];
    const budget = `the budget of ${stepBudget} steps${raster ? ' for a wave' : ''}`;
    return new Trap('step-budget', `${budget} is spent; "stepBudget" in the launch raises it`);
  }

  private bind(frame: Frame, step: Step): Bound {
    const { wave } = this;
    const { inst } = step;
    wave.lane = frame.lanes.list[0];
    const prepared = frame.routine.prepare(inst, wave);
    const operands = prepared.operands.map((operand) => frame.read(operand));
    step.bound = { prepared, operands, result: frame.registerOf(inst) };
    step.loop = loopOf(step.bound, wave.dispatch);
    step.following = inst.next && new Step(inst.next);
    return step.bound;
  }

  /** What a helper lane computes need not be defined, so where another lane would go wrong, it just stops. */
  private stopsHelper(error: unknown): boolean {
    const { wave } = this;
    const isItsOwn =
      error instanceof UndefinedBehaviour ||
      (error instanceof Trap && (error.kind === 'undefined-behaviour' || error.kind === 'out-of-bounds'));
    if (!isItsOwn || !wave.helperLanes.has(wave.lane) || !this.frames.at(-1)?.lanes.list.includes(wave.lane))
      return false;
    wave.kill(wave.lane);
    return true;
  }

  private dropKilled(): void {
    const killed = new Set(this.wave.killed.splice(0));
    for (const frame of this.frames) frame.keepOnly((lane) => !killed.has(lane));
  }

  private located(error: unknown): unknown {
    if (!(error instanceof Trap || error instanceof UndefinedBehaviour)) return error;
    const kind = error instanceof Trap ? error.kind : 'undefined-behaviour';
    const problem = kind === 'undefined-behaviour' ? `undefined behaviour: ${error.message}` : error.message;
    const lane = kind === 'unsupported' ? undefined : this.wave.laneId;
    const located = new RunError(kind, problem, this.current?.origin.span, lane);
    located.instruction = this.current && printInstruction(this.current);
    const speculated = this.frames.find(({ routine }) => hasAttribute(routine.fn.attributes.function, 'speculatable'));
    if (speculated?.caller && !speculated.routine.isBuiltin)
      located.brokenPromise = `@${speculated.routine.fn.name} is speculatable`;
    return located;
  }

  private reportStep(frame: Frame, inst: Instruction): void {
    traceStep(this.wave, frame, inst);
    if (this.profile) profileStep(this.profile, this.wave);
  }

  private reportValue(frame: Frame, value: Instruction | Argument): void {
    traceValue(this.wave, frame, value);
    if (this.profile) profileValue(this.profile, this.wave, frame, value);
  }

  /** Does what no lane loop has done. */
  private execute(frame: Frame, step: Step, bound: Bound): Pause | undefined {
    const { wave } = this;
    const { prepared, operands } = bound;
    const { action } = prepared;
    wave.lanes = frame.lanes.list;
    wave.lane = wave.lanes[0];
    wave.access = NO_PROMISES;
    if (typeof action === 'function') return this.behave(frame, step, bound, action);
    const isChecked = prepared.promises !== undefined || (action === 'return' && frame.contract !== undefined);
    const checked = isChecked ? this.checkedOperands(frame, step.inst, bound) : operands;
    if (action === 'barrier') return this.reachBarrier();
    if (action === 'call') this.call(frame, step, bound, checked);
    else if (action === 'return') this.leave(frame, step.inst, checked.at(0));
    else if (action !== 'none') takeBranch(wave, frame, step, action, checked[0]);
    return undefined;
  }

  /** The operands' columns, as the instruction's promises leave them. */
  private checkedColumns(frame: Frame, inst: Instruction, bound: Bound, lanes: readonly number[]): Column[] {
    const { wave } = this;
    const { promises } = bound.prepared;
    const columns: Column[] = bound.operands.map((operand) => operand.column(lanes));
    if (promises) beforeInstruction(wave, promises, columns, frame);
    if (columns.length > 0 && (inst.opcode === 'store' || inst.opcode === 'ret'))
      frame.contract?.observeCopy(wave, inst, columns[0]);
    return columns;
  }

  private checkedOperands(frame: Frame, inst: Instruction, bound: Bound): readonly Register[] {
    const { wave } = this;
    const { promises } = bound.prepared;
    const columns = this.checkedColumns(frame, inst, bound, wave.lanes);
    if (promises?.isUniform && inst.isTerminator && columns.length > 0) checkUniform(wave, columns[0]);
    return bound.operands.map((operand, at) => {
      if (wave.lanes.every((lane) => columns[at][lane] === operand.draft[lane])) return operand;
      const changed = operand.blankLike();
      for (const lane of wave.lanes) changed.draft[lane] = columns[at][lane];
      changed.commit(wave.lanes);
      return changed;
    });
  }

  private behave(frame: Frame, step: Step, bound: Bound, behaviour: Behaviour): 'spinning' | undefined {
    const { wave } = this;
    const { prepared, result } = bound;
    const { promises, token, isWholeWave, reach } = prepared;
    this.sliceLeft -= BEHAVIOUR_COST;
    if (step.loop && behaviour.isPure)
      wave.lanes = wave.lanes.filter((lane) => isInMasks(lane, wave.deferredLow, wave.deferredHigh));
    const { lanes } = wave;
    const columns = this.checkedColumns(frame, step.inst, bound, reach === 'active' ? lanes : wave.heldLanes);
    const { draft } = result;
    if (token === undefined && !isWholeWave) {
      behaviour(wave, columns, draft);
    } else {
      const groups = token === undefined ? [wave.wholeWave] : this.groupByToken(frame.read(token));
      for (const group of groups) {
        wave.lanes = group;
        behaviour(wave, columns, draft);
      }
    }
    wave.lanes = lanes;
    if (promises?.result) applyCheck(promises.result, wave, draft, draft);
    if (promises?.isUniform) checkUniform(wave, draft);
    result.commit(reach === 'writes-all' ? wave.heldLanes : lanes);
    return prepared.mayPoll && ++this.reads === READS_PER_TURN ? 'spinning' : undefined;
  }

  private groupByToken(token: Register): (readonly number[])[] {
    const { wave } = this;
    return [...groupLanes(wave, token.column(wave.lanes), 'the convergence token', (bits) => bits).values()];
  }

  private finishCall(frame: Frame, { inst, bound }: Step): void {
    const { wave } = this;
    const check = bound?.prepared.promises?.result;
    frame.openCall = undefined;
    if (!frame.routine.isBuiltin) this.current = inst;
    wave.lanes = frame.lanes.list;
    wave.scopeEpoch++;
    if (check) {
      applyCheck(check, wave, bound.result.column(wave.lanes), bound.result.draft);
      bound.result.commit(wave.lanes);
    }
    if (this.isObserved) this.reportValue(frame, inst);
  }

  private reachBarrier(): 'barrier' {
    const { wave } = this;
    if (wave.lanes.length === wave.allLanes.length) return 'barrier';
    const problem = `divergent barrier: ${wave.lanes.length} of the wave's ${wave.allLanes.length} lanes reach it, without this one`;
    wave.lane = wave.allLanes.find((lane) => !wave.lanes.includes(lane)) ?? 0;
    throw new Trap('divergent-barrier', problem);
  }

  private leave(frame: Frame, inst: Instruction, value: Register | undefined): void {
    const { wave } = this;
    if (inst.opcode === 'unreachable') throw new Trap('undefined-behaviour', 'unreachable code is reached');
    const { fn } = frame.routine;
    if (hasAttribute(fn.attributes.function, 'noreturn') && !isKernel(fn))
      throw new Trap('undefined-behaviour', `@${fn.name} is noreturn, but returns`);
    if (frame.contract !== frame.caller?.contract) frame.contract?.close(wave, value?.column(wave.lanes));
    if (value) frame.returned?.copy(value, frame.lanes);
    if (!wave.sharedStack) for (const lane of wave.lanes) wave.freeSlots(lane, frame.stackMarks[lane]);
  }

  /** Lanes that call different functions, or hold different convergence tokens, run them one after another. */
  private call(frame: Frame, step: Step, { prepared, result }: Bound, [target, ...args]: readonly Register[]): void {
    const { wave } = this;
    const { token, isWholeWave } = prepared;
    if (target.isConstant && token === undefined && !isWholeWave) {
      step.callee ??= this.calleeAt(step.inst, definedBits(target.get(0), 'the function called'));
      frame.openCall = step;
      return this.pushFrame(step.callee, frame.lanes, args, result, frame);
    }
    const groups = token ? this.groupByToken(frame.read(token)) : [isWholeWave ? wave.wholeWave : wave.lanes];
    const calls = groups.flatMap((group) => {
      wave.lanes = group;
      const select = (address: bigint): Routine => this.calleeAt(step.inst, address);
      return [...groupLanes(wave, target.column(group), 'the function called', select)].reverse();
    });
    frame.openCall = step;
    for (const [callee, lanes] of calls) this.pushFrame(callee, new LaneSet(lanes), args, result, frame);
  }

  private calleeAt(inst: Instruction, address: bigint): Routine {
    const named = this.wave.dispatch.globals.functionAt(address);
    if (!named) throw new Trap('undefined-behaviour', 'the pointer called is not a function');
    const callee = builtinDefinition(named)?.body ?? named;
    if (callee.isDeclaration) throw missingBody(callee);
    if (inst.is('call') && callee.functionType !== inst.data.functionType)
      throw new Trap('undefined-behaviour', `@${callee.name} is called with the wrong type`);
    return this.routineOf(callee);
  }

  private pushFrame(
    routine: Routine,
    lanes: LaneSet,
    args: readonly Register[],
    returned: Register,
    caller: Frame | undefined,
  ): void {
    const { wave } = this;
    if (this.frames.length === MAX_CALL_DEPTH)
      throw new Trap('unsupported', `calls nest more than ${MAX_CALL_DEPTH} deep`);
    const frame = routine.spareFrames.pop() ?? new Frame(routine);
    // Direct3D's operations never look into a lane that is not active.
    if (!wave.dispatch.isDirect3d || wave.isTraced) frame.clear();
    frame.start(lanes, returned, caller);
    enterFrame(wave, frame, args);
    if (this.isObserved) for (const argument of routine.fn.arguments) this.reportValue(frame, argument);
    this.frames.push(frame);
  }
}
