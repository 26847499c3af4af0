/**
 * A function made ready to run. Each instruction is prepared when it is first reached, so unreached code may be
 * anything.
 */
import {
  bundleOperands,
  calledFunction,
  intrinsicBaseName,
  intrinsicName,
  isDebugCall,
} from '../../compiler/ir/calls.ts';
import type { Block } from '../../compiler/ir/block.ts';
import { isConstant } from '../../compiler/ir/constants.ts';
import type { Datum } from '../../compiler/ir/fold/datum.ts';
import { inputsOf, operationOf } from '../../compiler/ir/fold/evaluate.ts';
import { computableFormat } from '../../compiler/ir/fold/rule.ts';
import type { Argument, Func } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { incomingValue } from '../../compiler/ir/phi.ts';
import type { Value } from '../../compiler/ir/value.ts';
import { builtinDefinition } from '../../compiler/targets/amdgpu/builtins/library.ts';
import { Trap } from '../launch/run-error.ts';
import { evaluating, noEffect, type Behaviour, type Site } from './behaviour.ts';
import { orderBlocks, type EdgePosition } from './block-order.ts';
import { branchOf, type Branch } from './branches.ts';
import { findCall, isBarrier } from './calls/index.ts';
import { nextArgument } from './calls/variadic.ts';
import { operationLoop } from './columns/operation-loops.ts';
import { Register } from './columns/register.ts';
import type { Dispatch } from './dispatch.ts';
import { direct3dEvaluator, direct3dLoop } from './dxil/arithmetic.ts';
import { dxilCall } from './dxil/calls.ts';
import type { Frame } from './frame.ts';
import { pureEvaluator } from './globals.ts';
import { withLatitude } from './latitude.ts';
import { memoryBehaviour } from './memory-instructions.ts';
import { termsOf, type Terms } from './promises/contract.ts';
import { impliedFloatFlags, promisesOf, type InstructionPromises } from './promises/instruction.ts';
import { checkFor, type Check } from './promises/values.ts';
import { TOO_LARGE_TO_HOLD, canHold } from './stored-values.ts';
import { withSubnormalLatitude } from './subnormals.ts';
import type { Wave } from './wave.ts';
import { SET_INACTIVE, wholeWaveInstructions } from './whole-wave.ts';

/**
 * Where a value is kept: a constant in a register that all frames share, and anything else in one of each frame's own.
 */
export type Operand = Register | Instruction | Argument;

export interface Prepared {
  readonly operands: readonly Operand[];
  /** All but behaviours are the executor's work. A phi does nothing, and nor does what has become a constant. */
  readonly action: Behaviour | Branch | 'return' | 'barrier' | 'call' | 'none';
  readonly promises: InstructionPromises | undefined;
  /** The convergence token of a call. Only lanes that hold the same one execute it together. */
  readonly token: Operand | undefined;
  readonly isWholeWave: boolean;
  /** Which lanes of its operands and result the behaviour touches. */
  readonly reach: 'active' | 'reads-all' | 'writes-all';
  /** Whether it could be a read by which a wave waits for another. */
  readonly mayPoll: boolean;
}

export interface PreparedEdge {
  readonly position: number;
  /** What each phi of the target takes on this edge. */
  readonly moves: readonly { readonly phi: Instruction; readonly source: Operand }[];
}

const NOTHING: Prepared = {
  operands: [],
  action: 'none',
  promises: undefined,
  token: undefined,
  isWholeWave: false,
  reach: 'active',
  mayPoll: false,
};

export class Routine {
  readonly fn: Func;
  /** Whether it is our body for a function that the module only declares. */
  readonly isBuiltin: boolean;
  readonly parameterChecks: readonly (Check | undefined)[];
  readonly dispatch: Dispatch;
  /** Frames whose calls have returned. */
  readonly spareFrames: Frame[] = [];
  private readonly wholeWave: ReadonlySet<Instruction>;
  private readonly positionOf: EdgePosition;
  private readonly operands = new Map<Value, Operand>();
  private readonly prepared = new Map<Instruction, Prepared>();
  private readonly terms = new Map<Instruction | undefined, Terms | undefined>();

  constructor(fn: Func, dispatch: Dispatch) {
    this.fn = fn;
    this.isBuiltin = fn.module !== dispatch.module;
    this.dispatch = dispatch;
    this.wholeWave = wholeWaveInstructions(fn);
    const checked = dispatch.watch ? fn.arguments : [];
    this.parameterChecks = checked.map(({ type, attributes, index }) =>
      checkFor(type, attributes, `argument ${index} of @${fn.name}`),
    );
    this.positionOf = orderBlocks(fn, (nodes) => dispatch.inOrder(nodes));
  }

  /** What the function and a call of it promise between them. */
  termsAt(call: Instruction | undefined): Terms | undefined {
    if (this.dispatch.watch && !this.terms.has(call))
      this.terms.set(call, termsOf(this.fn, call?.is('call') ? call.data.attributes : undefined));
    return this.terms.get(call);
  }

  /** `wave` is the first to reach the instruction. */
  prepare(inst: Instruction, wave: Wave): Prepared {
    let prepared = this.prepared.get(inst);
    if (!prepared) {
      prepared = inst.opcode === 'phi' ? NOTHING : this.prepareAnew(inst);
      if (this.foldsToConstant(inst, prepared, wave)) prepared = NOTHING;
      this.prepared.set(inst, prepared);
    }
    return prepared;
  }

  edge(from: Block, target: Block): PreparedEdge {
    const moves = target.phis().map((phi) => ({ phi, source: this.operandOf(incomingValue(phi, from)) }));
    return { position: this.positionOf(from, target), moves };
  }

  operandOf(value: Value): Operand {
    let operand = this.operands.get(value);
    if (operand === undefined) {
      const { registers, globals } = this.dispatch;
      if (!canHold(value.type)) throw new Trap('unsupported', TOO_LARGE_TO_HOLD);
      if (value.kind === 'instruction' || value.kind === 'argument') operand = value;
      else operand = registers.constant(value.type, isConstant(value) ? globals.valueOf(value) : 0n);
      this.operands.set(value, operand);
    }
    return operand;
  }

  private prepareAnew(inst: Instruction): Prepared {
    const action = this.actionOf(inst);
    const token = bundleOperands(inst, 'convergencectrl').at(0)?.[0];
    const isWholeWave = this.wholeWave.has(inst);
    const intrinsic = intrinsicName(inst) ?? '';
    const readsAll = intrinsic.startsWith('llvm.amdgcn.') && typeof action === 'function' && !action.isPure;
    return {
      action,
      operands: operandsRead(inst, action).map((input) => this.operandOf(input)),
      promises: this.dispatch.watch && !isDebugCall(inst) ? promisesOf(inst, action === 'call' ? 1 : 0) : undefined,
      token: token && this.operandOf(token),
      isWholeWave,
      reach: isWholeWave || intrinsic.startsWith(SET_INACTIVE) ? 'writes-all' : readsAll ? 'reads-all' : 'active',
      mayPoll: mayPoll(inst),
    };
  }

  /** What follows from constants alone, such as a handle or a constant buffer's field, is computed once for the run. */
  private foldsToConstant(inst: Instruction, { action, operands }: Prepared, wave: Wave): boolean {
    const { foldsConstants, registers } = this.dispatch;
    if (!foldsConstants || typeof action !== 'function' || !action.isPure || this.operands.has(inst)) return false;
    if (!operands.every((operand) => operand instanceof Register) || !canHold(inst.type)) return false;
    const result: Datum[] = [];
    wave.lanes = [wave.lane];
    action(
      wave,
      operands.map(({ draft }) => draft),
      result,
    );
    this.operands.set(inst, registers.constant(inst.type, result[wave.lane]));
    return true;
  }

  private flagsOf(inst: Instruction): number {
    const isVaried = this.dispatch.latitude && inst.operands().some(({ type }) => computableFormat(type));
    return isVaried ? inst.flags | impliedFloatFlags(this.fn) : inst.flags;
  }

  private actionOf(inst: Instruction): Prepared['action'] {
    if (inst.opcode === 'ret' || inst.opcode === 'unreachable') return 'return';
    if (inst.isTerminator) return branchOf(inst);
    const { dispatch } = this;
    const operation = operationOf(inst, dispatch.layout);
    const site = Object.assign(operation, {
      inst,
      dispatch,
      subnormals: dispatch.subnormals,
      flags: this.flagsOf(inst),
    });
    // Passes may hold a shader to LLVM's rules, so the trial that finds out which results are free goes by those.
    const followsDirect3d = dispatch.isDirect3d && dispatch.latitude?.varies !== 'freeze';
    const evaluate =
      (followsDirect3d ? direct3dEvaluator(site) : undefined) ?? pureEvaluator(inst, operation, dispatch.spaces);
    if (evaluate) {
      if (!dispatch.latitude)
        return evaluating(
          evaluate,
          followsDirect3d ? direct3dLoop(site) : operationLoop(operation, dispatch.registers),
        );
      const varied = dispatch.isDirect3d ? evaluate : withSubnormalLatitude(site, evaluate);
      return evaluating(withLatitude(inst, operation, varied, dispatch.latitude));
    }
    if (inst.opcode === 'va_arg') return nextArgument(site);
    const action = inst.is('call') ? callAction(site) : memoryBehaviour(site);
    if (!action) throw new Trap('unsupported', `the interpreter cannot run this '${inst.opcode}'`);
    return action;
  }
}

function operandsRead(inst: Instruction, action: Prepared['action']): Value[] {
  if (action === 'call') return inst.operands();
  if (inst.isTerminator) return inputsOf(inst).slice(0, 1);
  if (isDebugCall(inst)) return [];
  return intrinsicName(inst) === 'llvm.assume' ? inst.operands().slice(1) : inputsOf(inst);
}

function mayPoll(inst: Instruction): boolean {
  if (inst.is('load')) return inst.data.ordering !== undefined || inst.flags !== 0;
  if (inst.is('call')) return calledFunction(inst)?.name.startsWith('dx.op.atomic') ?? false;
  return inst.opcode === 'atomicrmw' || inst.opcode === 'cmpxchg';
}

function callAction(site: Site): Prepared['action'] {
  const { inst } = site;
  const target = inst.operand(0);
  if (target.kind === 'asm') {
    if (target.text.trim() === '' && inst.type.kind === 'void') return noEffect(site);
    throw new Trap('unsupported', 'the interpreter cannot run inline assembly');
  }
  const callee = calledFunction(inst);
  if (!callee?.isDeclaration || builtinDefinition(callee)) return 'call';
  if (isDebugCall(inst)) return noEffect(site);
  const name = intrinsicBaseName(callee) ?? callee.name;
  if (isBarrier(name)) return 'barrier';
  const makeBehaviour = findCall(name);
  const action = makeBehaviour ? makeBehaviour(site) : dxilCall(name, site);
  if (!action) throw missingBody(callee);
  return action;
}

export function missingBody({ name }: Func): Trap {
  const isOperation = name.startsWith('llvm.') || name.startsWith('dx.');
  return new Trap('unsupported', isOperation ? `the interpreter cannot run @${name}` : `@${name} has no body to run`);
}
