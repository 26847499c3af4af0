/**
 * Which values are constants, and which edges are never taken, without changing the code. One sweep in reverse
 * post-order folds each instruction on what is known of its operands; a phi ignores the edges found dead. What comes
 * round a back edge is taken as unknown unless it is plainly a constant.
 *
 * Upstream counterpart: DXC's `DxilValueCache`.
 */
import type { Block } from '../ir/block.ts';
import { type Constant, intConstant, isConstant, isUndefOrPoison, isZero, zeroConstant } from '../ir/constants.ts';
import { isRemovable } from '../ir/effects.ts';
import { foldLoad } from '../ir/fold/fold-load.ts';
import { foldInstruction } from '../ir/fold/fold.ts';
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import { Flag } from '../ir/opcodes.ts';
import { incomingEntries, type Phi } from '../ir/phi.ts';
import { branchCondition, targetFor } from '../ir/terminators.ts';
import type { Value } from '../ir/value.ts';
import { Probe } from '../support/probe.ts';
import { blocksInReversePostorder } from './block-graph.ts';
import { cachedAnalysis } from './cache.ts';
import { type BlockDominators, dominatorTree } from './dominators.ts';

export type CacheEvent =
  | { readonly kind: 'constant'; readonly inst: Instruction; readonly constant: Constant }
  | { readonly kind: 'only-target'; readonly block: Block; readonly target: Block; readonly condition: Constant }
  | { readonly kind: 'dead'; readonly block: Block };

export const cacheProbe = new Probe<CacheEvent>();

export const valueCache = cachedAnalysis('code', (fn: Func) => new ValueCache(fn));

export class ValueCache {
  private readonly dominators: BlockDominators;
  private readonly constants = new Map<Value, Constant>();
  private readonly deadBlocks = new Set<Block>();
  private readonly onlyTargets = new Map<Block, Block>();

  constructor(fn: Func) {
    this.dominators = dominatorTree(fn);
    for (const block of blocksInReversePostorder(fn)) {
      if (block === fn.entry || this.isEntered(block)) {
        this.evaluateBlock(block);
      } else {
        this.deadBlocks.add(block);
        cacheProbe.report?.({ kind: 'dead', block });
      }
    }
  }

  constantOf(value: Value): Constant | undefined {
    return isConstant(value) ? value : this.constants.get(value);
  }

  /** Where the block's conditional branch or switch always goes, if that is known. */
  onlyTarget(block: Block): Block | undefined {
    return this.onlyTargets.get(block);
  }

  private isEntered(block: Block): boolean {
    return block.predecessors().some((from) => this.isLiveEdge(from, block) && !this.dominators.dominates(block, from));
  }

  private isLiveEdge(from: Block, to: Block): boolean {
    return this.dominators.isReachable(from) && !this.deadBlocks.has(from) && (this.onlyTarget(from) ?? to) === to;
  }

  private evaluateBlock(block: Block): void {
    for (const inst of block.instructions) {
      const constant = inst.is('phi')
        ? this.evaluatePhi(inst)
        : evaluateWith(inst, (operand) => this.constantOf(operand));
      if (!constant || isUndefOrPoison(constant)) continue;
      this.constants.set(inst, constant);
      cacheProbe.report?.({ kind: 'constant', inst, constant });
    }
    const condition = branchCondition(block.terminator);
    const known = condition && this.constantOf(condition);
    if (known?.kind !== 'int') return;
    const target = targetFor(block.terminator, known);
    this.onlyTargets.set(block, target);
    cacheProbe.report?.({ kind: 'only-target', block, target, condition: known });
  }

  private evaluatePhi(phi: Phi): Constant | undefined {
    const live = incomingEntries(phi).filter(({ value, block }) => value !== phi && this.isLiveEdge(block, phi.block));
    const [first, ...others] = live.map(({ value }) => this.constantOf(value));
    return others.every((other) => other === first) ? first : undefined;
  }
}

/** The constant that an instruction gives, from what is known of its operands. Undef and poison do not count. */
export function evaluateWith(
  inst: Instruction,
  constantOf: (operand: Value) => Constant | undefined,
): Constant | undefined {
  if (!isRemovable(inst)) return undefined;
  const address = inst.opcode === 'load' ? constantOf(inst.operand(0)) : undefined;
  const constant = address
    ? foldLoad(address, inst.type, inst.function.module.layout)
    : (foldInstruction(inst, constantOf) ?? evaluatePartly(inst, inst.operands().map(constantOf)));
  return constant && !isUndefOrPoison(constant) ? constant : undefined;
}

/** The cases in which some operands settle the result whatever the others are. */
function evaluatePartly(inst: Instruction, known: readonly (Constant | undefined)[]): Constant | undefined {
  const zero = (): Constant | undefined =>
    known.some((operand) => operand && isZero(operand)) ? zeroConstant(inst.type) : undefined;
  switch (inst.opcode) {
    case 'select':
      if (known[0]?.kind === 'int') return known[known[0].value === 0n ? 2 : 1];
      return known[1] === known[2] ? known[1] : undefined;
    case 'and':
    case 'mul':
      return zero();
    case 'fmul':
      return inst.hasFlag(Flag.nnan | Flag.nsz) ? zero() : undefined;
    case 'or':
      return known.find((operand) => operand === intConstant(inst.type, -1));
    default:
      return undefined;
  }
}
