/** A function made ready to run. Each instruction is prepared when it is first reached, so unreached code may be anything. */
import {
  bundleOperands,
  calledFunction,
  intrinsicBaseName,
  intrinsicName,
  isDebugCall,
} from '../../compiler/ir/calls.ts';
import type { Block } from '../../compiler/ir/block.ts';
import { isConstant } from '../../compiler/ir/constants.ts';
import { POISON, poisonDatum, type Datum } from '../../compiler/ir/fold/datum.ts';
import { inputsOf, operationOf } from '../../compiler/ir/fold/evaluate.ts';
import { computableFormat } from '../../compiler/ir/fold/rule.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { incomingValue } from '../../compiler/ir/phi.ts';
import type { Value } from '../../compiler/ir/value.ts';
import { builtinDefinition } from '../../compiler/targets/amdgpu/builtins/library.ts';
import { volume } from '../launch/launch.ts';
import { Trap } from '../launch/run-error.ts';
import { evaluating, noEffect, type Behaviour, type Column, type Site } from './behaviour.ts';
import { orderBlocks, type EdgePosition } from './block-order.ts';
import { findCall, isBarrier } from './calls/index.ts';
import { nextArgument } from './calls/variadic.ts';
import type { Dispatch } from './dispatch.ts';
import { direct3dEvaluator } from './dxil/arithmetic.ts';
import { dxilCall } from './dxil/calls.ts';
import { pureEvaluator } from './globals.ts';
import { withLatitude } from './latitude.ts';
import { memoryBehaviour } from './memory-instructions.ts';
import { termsOf, type Terms } from './promises/contract.ts';
import { impliedFloatFlags, promisesOf, type InstructionPromises } from './promises/instruction.ts';
import { checkFor, type Check } from './promises/values.ts';
import { TOO_LARGE_TO_HOLD, canHold } from './stored-values.ts';
import { withSubnormalLatitude } from './subnormals.ts';
import { wholeWaveInstructions } from './whole-wave.ts';

/** Where a value is kept: a constant in a column of its own, and anything else in a numbered register of the frame. */
export type Operand = Column | number;

export interface Prepared {
  readonly operands: readonly Operand[];
  readonly register: number;
  /** Terminators, barriers and calls of functions with bodies are the executor's work. */
  readonly action: Behaviour | 'terminator' | 'barrier' | 'call';
  readonly promises: InstructionPromises | undefined;
  /** The convergence token of a call. Only lanes that hold the same one execute it together. */
  readonly token: Operand | undefined;
  readonly isWholeWave: boolean;
}

export interface PreparedEdge {
  readonly target: Block;
  readonly position: number;
  /** What each phi of the target takes on this edge. */
  readonly moves: readonly { readonly register: number; readonly source: Operand }[];
}

export class Routine {
  readonly fn: Func;
  /** Whether it is our body for a function that the module only declares. */
  readonly isBuiltin: boolean;
  readonly parameterChecks: readonly (Check | undefined)[];
  private readonly dispatch: Dispatch;
  private readonly wholeWave: ReadonlySet<Instruction>;
  private readonly positionOf: EdgePosition;
  private readonly operands = new Map<Value, Operand>();
  private readonly prepared = new Map<Instruction, Prepared>();
  private readonly terms = new Map<Instruction | undefined, Terms | undefined>();
  private readonly edges = new Map<Block, Map<Block, PreparedEdge>>();
  private readonly registerValues: Value[] = [];
  private readonly blankColumn: readonly Datum[];

  constructor(fn: Func, dispatch: Dispatch) {
    this.fn = fn;
    this.isBuiltin = fn.module !== dispatch.module;
    this.dispatch = dispatch;
    this.wholeWave = wholeWaveInstructions(fn);
    // Lanes that are never launched need room only in a trace and in whole-wave mode.
    const length =
      dispatch.trace || this.wholeWave.size > 0
        ? dispatch.waveSize
        : Math.min(dispatch.waveSize, volume(dispatch.workgroupSize));
    this.blankColumn = Array.from({ length }, () => POISON);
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

  registerOf(value: Value): number {
    return this.operandOf(value) as number;
  }

  /** The contents of a register that nothing has written. */
  blankRegister(register: number): Datum[] {
    return this.broadcast(poisonDatum(this.registerValues[register].type));
  }

  prepare(inst: Instruction): Prepared {
    let prepared = this.prepared.get(inst);
    if (!prepared) {
      const action = this.actionOf(inst);
      const token = bundleOperands(inst, 'convergencectrl').at(0)?.[0];
      prepared = {
        action,
        operands: operandsRead(inst, action).map((input) => this.operandOf(input)),
        register: this.registerOf(inst),
        promises: this.dispatch.watch && !isDebugCall(inst) ? promisesOf(inst, action === 'call' ? 1 : 0) : undefined,
        token: token && this.operandOf(token),
        isWholeWave: this.wholeWave.has(inst),
      };
      this.prepared.set(inst, prepared);
    }
    return prepared;
  }

  edge(from: Block, target: Block): PreparedEdge {
    const leaving = this.edges.get(from) ?? new Map<Block, PreparedEdge>();
    let edge = leaving.get(target);
    if (!edge) {
      const moves = target.phis().map((phi) => ({
        register: this.registerOf(phi),
        source: this.operandOf(incomingValue(phi, from)),
      }));
      edge = { target, position: this.positionOf(from, target), moves };
      this.edges.set(from, leaving.set(target, edge));
    }
    return edge;
  }

  private broadcast(datum: Datum): Datum[] {
    return this.blankColumn.slice().fill(datum);
  }

  private operandOf(value: Value): Operand {
    let operand = this.operands.get(value);
    if (operand === undefined) {
      if (!canHold(value.type)) throw new Trap('unsupported', TOO_LARGE_TO_HOLD);
      if (value.kind === 'instruction' || value.kind === 'argument') operand = this.registerValues.push(value) - 1;
      else operand = this.broadcast(isConstant(value) ? this.dispatch.globals.valueOf(value) : 0n);
      this.operands.set(value, operand);
    }
    return operand;
  }

  private flagsOf(inst: Instruction): number {
    const isVaried = this.dispatch.latitude && inst.operands().some(({ type }) => computableFormat(type));
    return isVaried ? inst.flags | impliedFloatFlags(this.fn) : inst.flags;
  }

  private actionOf(inst: Instruction): Prepared['action'] {
    if (inst.isTerminator) return 'terminator';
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
      if (!dispatch.latitude) return evaluating(evaluate);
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
  if (action === 'terminator') return inputsOf(inst).slice(0, 1);
  if (isDebugCall(inst)) return [];
  return intrinsicName(inst) === 'llvm.assume' ? inst.operands().slice(1) : inputsOf(inst);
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
