/**
 * Connects a region's nodes in one line. A node that not every lane runs is guarded by a branch that skips it, and
 * each loop gets one branch back, after its last node:
 *
 *     if:    br %enter, node, join            loop:  br %leave, next, header
 *
 * Guards and loops nest, so they are kept on a stack. The conditions are left as poison, for `ssa.ts` to fill in.
 */
import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import { poisonConstant, TRUE } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { I1 } from '../../../ir/types.ts';
import { defined } from '../../../support/assert.ts';
import { Probe } from '../../../support/probe.ts';
import { blockNode, type RegionNode } from './nodes.ts';
import type { Step } from './predicates.ts';

/** A new conditional branch, and the step that it guards or whose loop it closes. */
export interface FlowBranch {
  readonly branch: Instruction;
  readonly step: Step;
}

export interface Wiring {
  readonly guards: FlowBranch[];
  readonly latches: FlowBranch[];
  readonly flowBlocks: Set<Block>;
  /** The sources of each block's new edges, one for each edge. */
  readonly newSources: Map<Block, Block[]>;
}

interface Guard {
  readonly kind: 'guard';
  /** The position of the first node under it. */
  readonly start: number;
  readonly join: Block;
  /** The position of the last latch of the loop around it. */
  readonly loopEnd: number;
}

interface OpenLoop {
  readonly kind: 'loop';
  readonly header: Step;
  readonly loopEnd: number;
}

export type StructureEvent =
  | { readonly kind: 'region'; readonly steps: readonly Step[]; readonly exit: Block }
  /** `step` now follows `from`: always, or under a guard that can skip to `join`. */
  | { readonly kind: 'placed'; readonly step: Step; readonly from: RegionNode; readonly join?: Block }
  | { readonly kind: 'loop-opened'; readonly header: Step }
  | { readonly kind: 'guard-closed'; readonly from: RegionNode; readonly join: Block }
  | { readonly kind: 'loop-closed'; readonly header: Step; readonly latch: Block; readonly next: Block }
  | { readonly kind: 'left'; readonly from: RegionNode; readonly exit: Block }
  | { readonly kind: 'condition'; readonly branch: Instruction; readonly step: Step; readonly isLatch: boolean }
  | { readonly kind: 'values-carried' };

export const structureProbe = new Probe<StructureEvent>();

/** `ownsExit` says that no edge from outside the region goes to `exit`, so that it can serve as the last join. */
export function wireNodes(steps: readonly Step[], exit: Block, ownsExit: boolean): Wiring {
  return new Wirer(steps, exit, ownsExit).wire();
}

class Wirer {
  private readonly steps: readonly Step[];
  private readonly exit: Block;
  private readonly ownsExit: boolean;
  private readonly positions: Map<RegionNode, number>;
  private readonly result: Wiring = { guards: [], latches: [], flowBlocks: new Set(), newSources: new Map() };
  private readonly open: (Guard | OpenLoop)[] = [];
  /** The nodes placed so far that every lane which gets to the tail has run, in order. */
  private readonly certain: RegionNode[] = [];
  private readonly isCertain = new Set<RegionNode>();
  /** What was placed last, and has no way out yet. */
  private tail: RegionNode;
  private placed = 0;

  constructor(steps: readonly Step[], exit: Block, ownsExit: boolean) {
    this.steps = steps;
    this.exit = exit;
    this.ownsExit = ownsExit;
    this.positions = new Map(steps.map(({ node }, position) => [node, position]));
    this.tail = steps[0].node;
  }

  wire(): Wiring {
    for (const step of this.steps) {
      this.place(step);
      for (let top = this.open.at(-1); top && this.isFinished(top); top = this.open.at(-1)) {
        this.open.pop();
        if (top.kind === 'guard') this.closeGuard(top);
        else this.closeLoop(top);
      }
    }
    if (this.tail.entry !== this.exit) {
      this.continueTo(this.exit);
      structureProbe.report?.({ kind: 'left', from: this.tail, exit: this.exit });
    }
    return this.result;
  }

  private place(step: Step): void {
    const { node, leaveLoop } = step;
    const position = this.placed++;
    if (position > 0) {
      if (this.isAlwaysEntered(step)) this.follow(step);
      else this.openGuard(step, position);
    }
    if (leaveLoop.size > 0) {
      const loopEnd = this.positionsOf(leaveLoop.keys()).reduce((a, b) => Math.max(a, b));
      this.open.push({ kind: 'loop', header: step, loopEnd });
      structureProbe.report?.({ kind: 'loop-opened', header: step });
    }
    this.tail = node;
    this.certain.push(node);
    this.isCertain.add(node);
  }

  private isAlwaysEntered({ enter }: Step): boolean {
    return (
      [...enter.values()].every(({ value }) => value === TRUE) &&
      [...enter.keys()].some((source) => this.isCertain.has(source))
    );
  }

  /** A guard goes on covering nodes for as long as they can be reached only from under it. */
  private isFinished(scope: Guard | OpenLoop): boolean {
    if (scope.loopEnd < this.placed) return true;
    if (scope.kind === 'loop') return false;
    for (const source of this.steps[this.placed].enter.keys()) if (this.positionOf(source) < scope.start) return true;
    return false;
  }

  private follow(step: Step): void {
    this.continueTo(step.node.entry);
    structureProbe.report?.({ kind: 'placed', step, from: this.tail });
  }

  private openGuard(step: Step, start: number): void {
    const from = this.branchingTail();
    const join = this.nextJoin();
    this.result.guards.push({ branch: this.branch(from, step.node.entry, join), step });
    this.open.push({ kind: 'guard', start, join, loopEnd: this.open.at(-1)?.loopEnd ?? this.steps.length - 1 });
    structureProbe.report?.({ kind: 'placed', step, from: this.tail, join });
  }

  private closeGuard({ start, join }: Guard): void {
    this.continueTo(join);
    structureProbe.report?.({ kind: 'guard-closed', from: this.tail, join });
    this.tail = blockNode(join);
    while (this.positionOf(this.certain[this.certain.length - 1]) >= start) {
      this.isCertain.delete(defined(this.certain.pop(), 'a guarded node'));
    }
  }

  private closeLoop({ header }: OpenLoop): void {
    const latch = this.branchingTail();
    const next = this.nextJoin();
    this.result.latches.push({ branch: this.branch(latch, next, header.node.entry), step: header });
    this.tail = blockNode(next);
    structureProbe.report?.({ kind: 'loop-closed', header, latch, next });
  }

  /** A block at the tail that can take a conditional branch. A nested region has none to spare. */
  private branchingTail(): Block {
    if (this.tail.subregion) {
      const flow = this.newFlowBlock();
      this.continueTo(flow);
      this.tail = blockNode(flow);
    }
    return this.tail.entry;
  }

  private nextJoin(): Block {
    const isLast = this.placed === this.steps.length && this.open.length === 0;
    return isLast && this.ownsExit ? this.exit : this.newFlowBlock();
  }

  private newFlowBlock(): Block {
    const before = this.steps.at(this.placed)?.node.entry ?? this.exit;
    const flow = before.function.createBlock('Flow', before, this.tail.entry);
    this.result.flowBlocks.add(flow);
    return flow;
  }

  private continueTo(target: Block): void {
    const { entry, subregion, exiting } = this.tail;
    if (!subregion) {
      this.endBlock(entry, (builder) => builder.br(target));
      return;
    }
    for (const block of exiting) {
      for (const edge of block.terminator.operandUses) {
        if (edge.value !== subregion.exit) continue;
        if (edge.value !== target) edge.set(target);
        this.noteEdge(block, target);
      }
    }
    subregion.exit = target;
  }

  private branch(from: Block, ifTrue: Block, ifFalse: Block): Instruction {
    return this.endBlock(from, (builder) => builder.condBr(poisonConstant(I1), ifTrue, ifFalse));
  }

  private endBlock(block: Block, build: (builder: Builder) => Instruction): Instruction {
    const old = block.findTerminator();
    const branch = build(Builder.atEnd(block, old));
    old?.erase();
    // The order in which targets are first noted is the order in which their phis are rebuilt.
    const targets = branch.successors();
    if (targets[targets.length - 1] === this.exit) targets.reverse();
    for (const target of targets) this.noteEdge(block, target);
    return branch;
  }

  private noteEdge(from: Block, to: Block): void {
    const sources = this.result.newSources.get(to);
    if (sources) sources.push(from);
    else this.result.newSources.set(to, [from]);
  }

  private positionOf(node: RegionNode): number {
    return defined(this.positions.get(node), "a node's position");
  }

  private positionsOf(nodes: Iterable<RegionNode>): number[] {
    return [...nodes].map((node) => this.positionOf(node));
  }
}
