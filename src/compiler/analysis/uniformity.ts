/**
 * Which values are the same in all lanes that compute them together, and which branches can split a wave?
 *
 * Divergence starts at sources such as the work-item id and spreads in four ways: to users of a divergent value; to
 * phis where the two sides of a divergent branch meet; to uses after a loop that lanes leave in different iterations;
 * and to all of an irreducible cycle whose lanes are out of step. Upstream counterpart: `UniformityAnalysis`.
 */
import { SyncDependence } from '../graph/sync-dependence.ts';
import type { Block } from '../ir/block.ts';
import { callAttribute, isCallSite } from '../ir/calls.ts';
import { isUndefOrPoison } from '../ir/constants.ts';
import { isLocal, type Argument, type Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import { LocalSet, LocalTable } from '../ir/local-tables.ts';
import type { Phi } from '../ir/phi.ts';
import type { Use, Value } from '../ir/value.ts';
import { emptyLists } from '../support/dense.ts';
import { Probe } from '../support/probe.ts';
import { cachedAnalysis } from './cache.ts';
import { freshDominatorTree } from './dominators.ts';
import { cycleInfo, type Loop, type LoopForest } from './loops.ts';
import type { LaneRules } from './uniformity/lane-rules.ts';
import { laneRulesFor } from './uniformity/targets.ts';

/** Why a value is divergent. Following `operand` and `branch` always ends at a source. */
export type DivergenceCause =
  /** `reason` completes "It is divergent because …". */
  | { readonly kind: 'source'; readonly reason: string }
  | { readonly kind: 'operand'; readonly operand: Argument | Instruction }
  /** A phi that lanes reach by different sides of `branch`. */
  | { readonly kind: 'join'; readonly branch: Instruction }
  /** It reads `operand` after `cycle`, which `branch` lets lanes leave in different iterations. */
  | { readonly kind: 'loop-exit'; readonly operand: Instruction; readonly cycle: Loop; readonly branch: Instruction }
  | { readonly kind: 'irreducible'; readonly cycle: Loop; readonly branch: Instruction };

/** A value that is uniform inside `cycle`, and that `user` reads outside it. */
export interface TemporalDivergence {
  readonly value: Instruction;
  readonly user: Instruction;
  readonly cycle: Loop;
}

type Escape = Omit<TemporalDivergence, 'cycle'>;

/** Told of each value that is found to be divergent. */
export const divergenceProbe = new Probe<{
  readonly value: Argument | Instruction;
  readonly cause: DivergenceCause;
  readonly pending: readonly (Argument | Instruction)[];
}>();

const remembered = cachedAnalysis('code', (fn: Func) => new Uniformity(fn));

/** A value that is newer than the result counts as uniform, so ask again after adding instructions. */
export function uniformity(fn: Func): Uniformity {
  // The rules depend on the target, and a change of triple does not touch the function.
  if (remembered(fn).triple !== fn.module.triple) remembered.keep(fn, new Uniformity(fn));
  return remembered(fn);
}

export class Uniformity {
  readonly triple: string | undefined;
  hasDivergence = false;
  /** The cycles that lanes may leave in different iterations. */
  readonly divergentExitCycles = new Set<Loop>();
  /** The irreducible cycles in which every value counts as divergent. */
  readonly assumedDivergentCycles = new Set<Loop>();
  readonly temporalDivergences: TemporalDivergence[] = [];
  private readonly fn: Func;
  private readonly cycles: LoopForest;
  private readonly rules: LaneRules | undefined;
  private readonly causes: LocalTable<DivergenceCause>;
  private readonly divergentBranches: LocalSet;
  private readonly divergentJoins: LocalSet;
  private readonly pending: (Argument | Instruction)[] = [];
  private sync: SyncDependence | undefined;
  private escapes: readonly Escape[][] | undefined;

  constructor(fn: Func, rules: LaneRules | undefined = laneRulesFor(fn)) {
    this.fn = fn;
    this.triple = fn.module.triple;
    this.cycles = cycleInfo(fn);
    this.rules = rules;
    this.causes = new LocalTable(fn);
    this.divergentBranches = new LocalSet(fn);
    this.divergentJoins = new LocalSet(fn);
    if (this.rules) this.spread(this.rules);
  }

  /** At its definition. A terminator is divergent if lanes may leave it by different edges. */
  isDivergent(value: Value): boolean {
    return this.causeOf(value) !== undefined;
  }

  isUniform(value: Value): boolean {
    return !this.isDivergent(value);
  }

  /** Also true of a uniform value that is read after a loop which lanes leave in different iterations. */
  isDivergentUse({ value, user }: Use): boolean {
    if (this.isDivergent(value)) return true;
    if (value.kind !== 'instruction') return false;
    for (let cycle = this.cycles.loopOf(value.block); cycle && !cycle.contains(user.block); cycle = cycle.parent) {
      if (this.divergentExitCycles.has(cycle)) return true;
    }
    return false;
  }

  /** Holds even after the terminator has been replaced. */
  hasDivergentTerminator(block: Block): boolean {
    return this.divergentBranches.has(block);
  }

  causeOf(value: Value): DivergenceCause | undefined {
    return isLocal(value) ? this.causes.get(value) : undefined;
  }

  private spread(rules: LaneRules): void {
    const markIfSource = (value: Argument | Instruction): void => {
      const reason = rules.sourceOfDivergence(value);
      if (reason && !promisesNoDivergence(value)) this.mark(value, { kind: 'source', reason });
    };
    this.fn.arguments.forEach(markIfSource);
    this.fn.forEachInstruction(markIfSource);
    for (let value = this.pending.pop(); value; value = this.pending.pop()) {
      if (value.kind === 'instruction' && value.isTerminator) this.splitLanesAt(value);
      for (let use = value.firstUse; use; use = use.nextUse) {
        if (!rules.hidesDivergence?.(use)) this.mark(use.user, { kind: 'operand', operand: value });
      }
    }
  }

  private mark(value: Argument | Instruction, cause: DivergenceCause): void {
    if (!value.parent || this.causes.get(value)) return;
    if (value.kind === 'instruction' && this.rules?.isAlwaysUniform(value)) return;
    this.causes.set(value, cause);
    this.hasDivergence = true;
    this.pending.push(value);
    divergenceProbe.report?.({ value, cause, pending: this.pending });
  }

  private splitLanesAt(branch: Instruction): void {
    this.divergentBranches.add(branch.block);
    const dominators = freshDominatorTree(this.fn);
    if (branch.successors().length < 2 || !dominators.isReachable(branch.block)) return;

    const { graph, nodes, all: loops } = this.cycles;
    this.sync ??= new SyncDependence(graph.cfg, dominators.nodes, nodes);
    const effects = this.sync.effectsOf(graph.nodeOf(branch.block));
    for (const join of effects.joins) this.markPhis(graph.blocks[join], branch);
    const innermostFirst = [...effects.unsynchronisedCycles].sort((a, b) => b.depth - a.depth);
    for (const cycle of innermostFirst) this.assumeDivergent(loops[cycle.index], branch);
    for (const cycle of effects.divergentExitCycles) this.markUsesAfter(loops[cycle.index], branch);
  }

  private markPhis(join: Block, branch: Instruction): void {
    if (!this.divergentJoins.add(join)) return;
    for (const phi of join.phis()) if (mergesSeveralValues(phi)) this.mark(phi, { kind: 'join', branch });
  }

  private isAssumedDivergent(cycle: Loop): boolean {
    for (let outer: Loop | undefined = cycle; outer; outer = outer.parent) {
      if (this.assumedDivergentCycles.has(outer)) return true;
    }
    return false;
  }

  private assumeDivergent(cycle: Loop, branch: Instruction): void {
    if (this.isAssumedDivergent(cycle)) return;
    this.assumedDivergentCycles.add(cycle);
    for (const block of cycle.blocks()) {
      for (const inst of block.instructions)
        if (!inst.isTerminator) this.mark(inst, { kind: 'irreducible', cycle, branch });
    }
  }

  /** Each lane takes out of the cycle the values of its own last iteration. */
  private markUsesAfter(cycle: Loop, branch: Instruction): void {
    if (this.divergentExitCycles.has(cycle)) return;
    this.divergentExitCycles.add(cycle);
    this.escapes ??= findEscapes(this.cycles);
    for (const { value: operand, user } of this.escapes[cycle.cycle.index]) {
      if (this.isDivergent(operand)) continue;
      this.mark(user, { kind: 'loop-exit', operand, cycle, branch });
      this.temporalDivergences.push({ value: operand, user, cycle });
    }
  }
}

/**
 * By cycle, the uses outside it of the values in it. Each is followed outwards, so that a deep nest is walked only
 * once.
 */
function findEscapes(cycles: LoopForest): Escape[][] {
  const escapes = emptyLists<Escape>(cycles.all.length);
  for (const block of cycles.topLevel.flatMap((outermost) => outermost.blocks())) {
    const innermost = cycles.loopOf(block);
    for (let value = block.instructions.first; value; value = value.next) {
      for (let use = value.firstUse; use; use = use.nextUse) {
        const { user } = use;
        if (!user.parent || user.parent === block) continue;
        for (let left = innermost; left && !left.contains(user.parent); left = left.parent)
          escapes[left.cycle.index].push({ value, user });
      }
    }
  }
  return escapes;
}

/** Such a call still follows its operands. */
function promisesNoDivergence(value: Argument | Instruction): boolean {
  return value.kind === 'instruction' && isCallSite(value) && callAttribute(value, 'nodivergencesource') !== undefined;
}

/** A lane that brings undef may as well bring what the others do. */
function mergesSeveralValues(phi: Phi): boolean {
  const values = phi.operands().filter((value) => value !== phi && !isUndefOrPoison(value));
  return values.some((value) => value !== values[0]);
}
