/** Runs one wave: its instructions in order, its branches, and its calls. */
import type { Block } from '../../compiler/ir/block.ts';
import { calledFunction } from '../../compiler/ir/calls.ts';
import { UndefinedBehaviour, type Datum } from '../../compiler/ir/fold/datum.ts';
import type { Argument, Func } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { conditionalBranch, switchCases, switchDefault, unconditionalTarget } from '../../compiler/ir/terminators.ts';
import { findAttribute, hasAttribute } from '../../compiler/ir/attributes.ts';
import { addressSpaceOf } from '../../compiler/ir/types.ts';
import { builtinDefinition } from '../../compiler/targets/amdgpu/builtins/library.ts';
import { printInstruction } from '../../compiler/text/printer.ts';
import { RunError, Trap } from '../launch/run-error.ts';
import { emptyProfile, type WaveProfile } from '../launch/run.ts';
import { FLAT } from './address-spaces.ts';
import type { Behaviour, Column } from './behaviour.ts';
import { copyBytes } from './calls/generic.ts';
import { packArguments } from './calls/variadic.ts';
import { isKernel } from './entry.ts';
import { Frame } from './frame.ts';
import { allocateSlot } from './memory-instructions.ts';
import { NO_PROMISES } from './promises/accesses.ts';
import { Contract } from './promises/contract.ts';
import { beforeInstruction, checkCall, checkUniform } from './promises/instruction.ts';
import { applyCheck } from './promises/values.ts';
import { missingBody, type Prepared, type Routine } from './routine.ts';
import { profileStep, profileValue, traceStep, traceValue } from './tracing.ts';
import { definedBits, type Wave } from './wave.ts';

/** Why a wave stopped running for now. */
export type Pause = 'finished' | 'barrier' | 'spinning' | 'interrupted';

const MAX_CALL_DEPTH = 10_000;

/** After this many atomic or volatile reads a wave lets the others run, in case it waits for one of them. */
const READS_PER_TURN = 10_000;

/** About a millisecond's work. */
const STEPS_PER_SLICE = 512;

export class Executor {
  readonly wave: Wave;
  /** What the entry function returned in each lane. */
  readonly returned: Datum[] = [];
  private readonly routineOf: (fn: Func) => Routine;
  private readonly frames: Frame[] = [];
  readonly profile: WaveProfile | undefined;
  private current: Instruction | undefined;
  private reads = 0;

  constructor(wave: Wave, routineOf: (fn: Func) => Routine, entry: Func, args: readonly Column[]) {
    this.wave = wave;
    this.routineOf = routineOf;
    this.profile = wave.dispatch.probe && emptyProfile(wave.workgroup, wave.index, wave.dispatch.waveSize);
    this.locatingErrors(() => this.pushFrame(entry, wave.allLanes, args, this.returned));
  }

  run(): Pause {
    return this.locatingErrors(() => {
      for (let slice = 0, frame = this.frames.at(-1); frame; frame = this.frames.at(-1)) {
        if (++slice === STEPS_PER_SLICE) return 'interrupted';
        if (frame.openCall) this.finishCall(frame, frame.openCall);
        const inst = frame.next;
        if (!inst) {
          if (!frame.enterNextBlock()) this.frames.pop();
        } else if (this.step(frame, inst) === 'barrier') {
          this.reads = 0;
          return 'barrier';
        } else if (mayPoll(inst) && ++this.reads === READS_PER_TURN) {
          this.reads = 0;
          return 'spinning';
        }
      }
      return 'finished';
    });
  }

  private locatingErrors<Result>(work: () => Result): Result {
    const { wave } = this;
    wave.dispatch.spaces.activeStack = () => wave.stackOf(wave.lane);
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Trap || error instanceof UndefinedBehaviour)) throw error;
      const kind = error instanceof Trap ? error.kind : 'undefined-behaviour';
      const problem = kind === 'undefined-behaviour' ? `undefined behaviour: ${error.message}` : error.message;
      const lane = kind === 'unsupported' ? undefined : this.wave.laneId;
      const located = new RunError(kind, problem, this.current?.origin.span, lane);
      located.instruction = this.current && printInstruction(this.current);
      const speculated = this.frames.find(({ routine }) =>
        hasAttribute(routine.fn.attributes.function, 'speculatable'),
      );
      if (speculated?.caller && !speculated.routine.isBuiltin)
        located.brokenPromise = `@${speculated.routine.fn.name} is speculatable`;
      throw located;
    }
  }

  private step(frame: Frame, inst: Instruction): 'barrier' | undefined {
    const { wave } = this;
    const { dispatch } = wave;
    // To the user, all that a built-in does happens at its call.
    if (!frame.routine.isBuiltin) {
      this.current = inst;
      wave.site = inst.id;
    }
    frame.next = inst.next;
    wave.lanes = frame.lanes;
    wave.lane = frame.lanes[0];
    wave.access = NO_PROMISES;
    wave.contract = frame.contract;
    wave.furtherArguments = frame.furtherArguments;
    if (++dispatch.steps > dispatch.stepBudget) {
      throw new Trap(
        'step-budget',
        `the budget of ${dispatch.stepBudget} steps is spent; "stepBudget" in the launch raises it`,
      );
    }
    traceStep(wave, frame, inst);
    if (this.profile) profileStep(this.profile, wave);
    if (inst.opcode !== 'phi' && this.execute(frame, inst, frame.routine.prepare(inst)) === 'barrier') return 'barrier';
    if (!frame.openCall) this.report(frame, inst);
    return undefined;
  }

  private execute(frame: Frame, inst: Instruction, prepared: Prepared): 'barrier' | undefined {
    const { wave } = this;
    const { action, operands, register, promises, token } = prepared;
    const columns = operands.map((operand) => frame.read(operand));
    if (promises) beforeInstruction(wave, promises, columns, frame);
    if (columns.length > 0 && (inst.opcode === 'store' || inst.opcode === 'ret'))
      frame.contract?.observeCopy(wave, inst, columns[0]);
    if (action === 'barrier') return this.reachBarrier();
    if (action === 'terminator') {
      if (promises?.isUniform && columns.length > 0) checkUniform(wave, columns[0]);
      this.terminate(frame, inst, columns[0]);
      return undefined;
    }
    const result = frame.register(register);
    if (token === undefined && !prepared.isWholeWave) {
      this.perform(frame, inst, action, columns, result);
    } else {
      const groups =
        token === undefined
          ? [wave.wholeWave]
          : this.groupLanes(frame.read(token), 'the convergence token', (bits) => bits).values();
      for (const lanes of groups) {
        wave.lanes = lanes;
        this.perform(frame, inst, action, columns, result);
      }
      wave.lanes = frame.lanes;
    }
    if (promises?.result && action !== 'call') applyCheck(promises.result, wave, result, result);
    if (promises?.isUniform) checkUniform(wave, result);
    return undefined;
  }

  private perform(
    frame: Frame,
    inst: Instruction,
    action: Behaviour | 'call',
    columns: Column[],
    result: Datum[],
  ): void {
    if (action === 'call') this.call(frame, inst, columns, result);
    else action(this.wave, columns, result);
  }

  private finishCall(frame: Frame, call: Instruction): void {
    const { wave } = this;
    const { promises, register } = frame.routine.prepare(call);
    frame.openCall = undefined;
    if (!frame.routine.isBuiltin) this.current = call;
    wave.lanes = frame.lanes;
    wave.scopeEpoch++;
    if (promises?.result) applyCheck(promises.result, wave, frame.register(register), frame.register(register));
    this.report(frame, call);
  }

  private report(frame: Frame, value: Instruction | Argument): void {
    traceValue(this.wave, frame, value);
    if (this.profile) profileValue(this.profile, this.wave, frame, value);
  }

  private reachBarrier(): 'barrier' {
    const { wave } = this;
    const absent = wave.allLanes.find((lane) => !wave.lanes.includes(lane));
    if (absent === undefined) return 'barrier';
    const problem = `divergent barrier: ${wave.lanes.length} of the wave's ${wave.allLanes.length} lanes reach it, without this one`;
    wave.lane = absent;
    throw new Trap('divergent-barrier', problem);
  }

  private terminate(frame: Frame, inst: Instruction, operand: Column | undefined): void {
    const { wave } = this;
    if (inst.opcode === 'unreachable') throw new Trap('undefined-behaviour', 'unreachable code is reached');
    if (inst.opcode === 'ret') {
      const { fn } = frame.routine;
      if (hasAttribute(fn.attributes.function, 'noreturn') && !isKernel(fn))
        throw new Trap('undefined-behaviour', `@${fn.name} is noreturn, but returns`);
      if (frame.contract !== frame.caller?.contract) frame.contract?.close(wave, operand);
      for (const lane of wave.lanes) {
        if (operand) frame.returned[lane] = operand[lane];
        wave.stackOf(lane).truncate(frame.stackMarks[lane]);
      }
      return;
    }
    const only = unconditionalTarget(inst);
    const groups = only
      ? new Map([[only, wave.lanes]])
      : this.groupLanes(operand ?? [], 'the branch condition', targetChooser(inst));
    for (const [target, lanes] of groups) frame.waiting.push({ edge: frame.routine.edge(inst.block, target), lanes });
  }

  /** Sorts the active lanes by what their values in a column select. */
  private groupLanes<Key>(column: Column, role: string, select: (bits: bigint) => Key): Map<Key, readonly number[]> {
    const groups = new Map<Key, number[]>();
    for (const lane of this.wave.lanes) {
      this.wave.lane = lane;
      const key = select(definedBits(column[lane], role));
      const group = groups.get(key);
      if (group) group.push(lane);
      else groups.set(key, [lane]);
    }
    return groups;
  }

  /** Lanes that call different functions run them one after another. */
  private call(frame: Frame, inst: Instruction, [targets, ...args]: readonly Column[], result: Datum[]): void {
    const callees = this.groupLanes(targets, 'the function called', (address) => {
      const named = this.wave.dispatch.globals.functionAt(address);
      if (!named) throw new Trap('undefined-behaviour', 'the pointer called is not a function');
      const callee = builtinDefinition(named)?.body ?? named;
      if (callee.isDeclaration) throw missingBody(callee);
      if (inst.is('call') && callee.functionType !== inst.data.functionType) {
        throw new Trap('undefined-behaviour', `@${callee.name} is called with the wrong type`);
      }
      return callee;
    });
    frame.openCall = inst;
    for (const [callee, lanes] of [...callees].reverse()) this.pushFrame(callee, lanes, args, result, frame);
  }

  private pushFrame(
    fn: Func,
    lanes: readonly number[],
    args: readonly Column[],
    returned: Datum[],
    caller?: Frame,
  ): void {
    const { wave } = this;
    if (this.frames.length === MAX_CALL_DEPTH)
      throw new Trap('unsupported', `calls nest more than ${MAX_CALL_DEPTH} deep`);
    const stackMarks = [] as number[];
    for (const lane of lanes) stackMarks[lane] = wave.stackOf(lane).regions.length;
    const frame = new Frame(this.routineOf(fn), lanes, returned, stackMarks);
    const call = caller?.openCall;
    const { parameterChecks } = frame.routine;
    const terms = frame.routine.termsAt(call);
    frame.caller = caller;
    frame.contract = caller?.contract;
    wave.lanes = lanes;
    wave.scopeEpoch++;
    // A function that calls itself keeps its first contract, so that the chain stays short.
    if (terms && !frame.contract?.includes(terms))
      frame.contract = new Contract(terms, frame.contract, wave, args, !caller);
    if (call && wave.dispatch.watch) checkCall(wave, call, frame);
    if (fn.functionType.variadic && call?.is('call')) {
      for (const lane of lanes) {
        wave.lane = lane;
        frame.furtherArguments[lane] = packArguments(wave, call, args);
      }
    }
    for (const argument of fn.arguments) {
      const register = frame.register(frame.routine.registerOf(argument));
      const copied = findAttribute(argument.attributes, 'byval')?.type;
      for (const lane of lanes) {
        register[lane] = args[argument.index][lane];
        if (!copied) continue;
        wave.lane = lane;
        const size = wave.dispatch.layout.allocSize(copied);
        const original = wave.locate(register[lane], addressSpaceOf(argument.type) ?? FLAT, size, 'load');
        const { place, pointer } = allocateSlot(wave, `byval argument ${argument.index}`, size, argument.type);
        copyBytes(wave, place, original, size);
        register[lane] = pointer;
      }
      const check = parameterChecks.at(argument.index);
      if (check) applyCheck(check, wave, register, register);
      this.report(frame, argument);
    }
    this.frames.push(frame);
  }
}

function mayPoll(inst: Instruction): boolean {
  if (inst.is('load')) return inst.data.ordering !== undefined || inst.flags !== 0;
  if (inst.is('call')) return calledFunction(inst)?.name.startsWith('dx.op.atomic') ?? false;
  return inst.opcode === 'atomicrmw' || inst.opcode === 'cmpxchg';
}

function targetChooser(inst: Instruction): (condition: bigint) => Block {
  const branch = conditionalBranch(inst);
  if (branch) return (condition) => (condition ? branch.ifTrue : branch.ifFalse);
  if (!inst.is('switch')) throw new Trap('unsupported', `the interpreter cannot run this '${inst.opcode}'`);
  const targets = new Map(switchCases(inst).map(({ value, target }) => [value.value, target]));
  return (condition) => targets.get(condition) ?? switchDefault(inst);
}
