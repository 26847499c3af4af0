/**
 * Sparse conditional constant propagation (Wegman and Zadeck).
 *
 * It starts from the hope that no block runs and no value varies, and gives that up only on evidence. So it finds
 * constants that go round loops, which folding one instruction at a time cannot. Upstream counterpart: `SCCPPass`.
 * We track single constants, not ranges.
 */
import { ConvergentCycles } from '../../analysis/convergent-cycles.ts';
import type { Block } from '../../ir/block.ts';
import { eraseUnreachableBlocks, foldTerminator } from '../../ir/cfg-edits.ts';
import { type Constant, isConstant, isUndefOrPoison } from '../../ir/constants.ts';
import { isSimpleAccess, isTriviallyDead } from '../../ir/effects.ts';
import { inputsOf } from '../../ir/fold/evaluate.ts';
import { foldLoad } from '../../ir/fold/fold-load.ts';
import { foldInstruction } from '../../ir/fold/fold.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { incomingEntries, type Phi } from '../../ir/phi.ts';
import { branchCondition, targetFor } from '../../ir/terminators.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { describe } from '../../pass/wording.ts';
import { Probe } from '../../support/probe.ts';

export const sccp: FunctionPass = {
  name: 'sccp',
  unit: 'function',
  optional: true,
  summary: 'Propagate constants along the edges that can be taken',
  explanation:
    'The pass runs the function in the abstract, following only the edges that known constants allow. A value that ' +
    'is the same constant on all those edges is replaced, a branch on it becomes a jump, and blocks that were never ' +
    'reached are deleted.',
  run: propagateConstants,
};

/** A value's state only ever moves from `unseen` through one constant to `varying`. */
export type State = 'unseen' | Constant | 'varying';

export type SccpEvent =
  | { readonly kind: 'entered'; readonly from: Block; readonly block: Block; readonly solver: Solver }
  | { readonly kind: 'lowered'; readonly inst: Instruction; readonly solver: Solver }
  | { readonly kind: 'solved'; readonly solver: Solver }
  | { readonly kind: 'replaced'; readonly inst: Instruction; readonly constant: Constant }
  | { readonly kind: 'folded'; readonly block: Block; readonly target: Block }
  | { readonly kind: 'erased'; readonly blocks: readonly Block[] };

export const sccpProbe = new Probe<SccpEvent>();

function propagateConstants(fn: Func, context: PassContext): void {
  const solver = new Solver(fn);
  sccpProbe.report?.({ kind: 'solved', solver });
  for (const inst of fn.instructions()) {
    const state = solver.stateOf(inst);
    if (typeof state === 'string' || (inst.is('call') && inst.data.tail === 'musttail')) continue;
    context.remark(`Replaced ${describe(inst)} with ${describe(state)}, its value on every path that can run`, inst);
    inst.replaceAllUsesWith(state);
    if (isTriviallyDead(inst)) inst.erase();
    sccpProbe.report?.({ kind: 'replaced', inst, constant: state });
  }
  const convergence = new ConvergentCycles();
  for (const block of fn.blocks) {
    const condition = branchCondition(block.terminator);
    if (condition?.kind !== 'int') continue;
    const target = targetFor(block.terminator, condition);
    if (!convergence.allowsFolding(block, target)) {
      context.missed(
        `Kept the branch in ${describe(block)}, which holds a convergent call in its loop`,
        block.terminator,
      );
      continue;
    }
    context.remark(`The branch in ${describe(block)} always goes to ${describe(target)}`, block.terminator);
    foldTerminator(block, target);
    sccpProbe.report?.({ kind: 'folded', block, target });
  }
  const blocks = eraseUnreachableBlocks(fn);
  for (const block of blocks) context.remark(`Deleted ${describe(block)}, which never runs`, block);
  sccpProbe.report?.({ kind: 'erased', blocks });
}

export class Solver {
  private readonly states = new Map<Value, State>();
  /** For each block that can run, the predecessors from which it can be entered. */
  readonly enteredFrom = new Map<Block, Set<Block>>();
  readonly pending = new Set<Instruction>();

  constructor(fn: Func) {
    this.enter(fn.entry, fn.entry);
    for (const inst of this.pending) {
      this.pending.delete(inst);
      if (!this.enteredFrom.has(inst.block)) continue;
      if (inst.isTerminator) for (const successor of this.possibleSuccessors(inst)) this.enter(successor, inst.block);
      if (!inst.hasUses || this.stateOf(inst) === 'varying') continue;
      this.lower(inst, inst.is('phi') ? this.merge(inst) : this.evaluate(inst));
    }
  }

  stateOf(value: Value): State {
    if (isConstant(value)) return value;
    return value.kind === 'instruction' ? (this.states.get(value) ?? 'unseen') : 'varying';
  }

  private enter(block: Block, from: Block): void {
    const known = this.enteredFrom.get(block);
    if (known?.has(from)) return;
    this.enteredFrom.set(block, (known ?? new Set<Block>()).add(from));
    for (const inst of known ? block.phis() : block.instructions) this.pending.add(inst);
    sccpProbe.report?.({ kind: 'entered', from, block, solver: this });
  }

  private lower(inst: Instruction, state: State): void {
    const old = this.stateOf(inst);
    if (old === state || state === 'unseen') return;
    this.states.set(inst, old === 'unseen' ? state : 'varying');
    for (const user of inst.users()) this.pending.add(user);
    sccpProbe.report?.({ kind: 'lowered', inst, solver: this });
  }

  private possibleSuccessors(terminator: Instruction): Block[] {
    const condition = branchCondition(terminator);
    const state = condition ? this.stateOf(condition) : 'varying';
    if (state === 'unseen') return [];
    return state !== 'varying' && state.kind === 'int' ? [targetFor(terminator, state)] : terminator.successors();
  }

  /** An undef entry may as well be the constant that the others bring. */
  private merge(phi: Phi): State {
    const sources = this.enteredFrom.get(phi.block);
    const states = new Set<State>();
    for (const { block, value } of incomingEntries(phi)) {
      if (sources?.has(block) && !isUndefOrPoison(value)) states.add(this.stateOf(value));
    }
    if (states.size > 1) states.delete('unseen');
    return states.size === 1 ? [...states][0] : 'varying';
  }

  private evaluate(inst: Instruction): State {
    if (inst.isTerminator) return 'varying';
    const inputs = inputsOf(inst).map((input) => this.stateOf(input));
    if (inputs.includes('unseen')) return 'unseen';
    const [first] = inputs;
    if (typeof first === 'object') {
      if (inst.opcode === 'select' && first.kind === 'int') return inputs[first.value ? 1 : 2];
      if (isSimpleAccess(inst)) return foldLoad(first, inst.type, inst.function.module.layout) ?? 'varying';
    }
    const constantOf = (value: Value): Constant | undefined => {
      const state = this.stateOf(value);
      return typeof state === 'string' ? undefined : state;
    };
    return foldInstruction(inst, constantOf) ?? 'varying';
  }
}
