/** Builds one order of a region's steps, tracking how many VGPRs are live. */
import type { Register } from '../isa/registers.ts';
import type { Step } from './dependences.ts';

export interface Problem {
  readonly steps: readonly Step[];
  /** The VGPRs that are live when the region starts. */
  readonly initialPressure: number;
  readonly isLiveAfter: (register: Register) => boolean;
}

export interface Policy {
  /** Such a step waits until another needs it. The others keep their order. */
  readonly isLazy: (step: Step) => boolean;
  /** Loads are started early as long as no more VGPRs than this are then live. */
  readonly loadBudget: number;
}

export interface Order {
  readonly steps: readonly Step[];
  readonly peak: number;
}

/** How far ahead we look for a load to start early, and how many steps may come with it. */
const LOOK_AHEAD = 48;
const LONGEST_ADDRESS_CHAIN = 12;

export function countVgprs(registers: readonly Register[]): number {
  let count = 0;
  for (const { bank } of registers) if (bank === 'vgpr') count++;
  return count;
}

export function orderSteps(problem: Problem, policy: Policy): Order {
  const builder = new OrderBuilder(problem, policy);
  for (const step of problem.steps) if (!policy.isLazy(step)) builder.demand(step);
  for (const step of problem.steps) builder.demand(step);
  return { steps: builder.order, peak: builder.peak };
}

class OrderBuilder {
  readonly order: Step[] = [];
  peak: number;
  private pressure: number;
  private readonly problem: Problem;
  private readonly policy: Policy;
  private readonly isPlaced: boolean[];
  private readonly readers = new Map<Register, { steps: Step[]; left: number }>();
  /** Loads whose results nothing has read yet. */
  private readonly inFlight = new Set<Step>();

  constructor(problem: Problem, policy: Policy) {
    this.problem = problem;
    this.policy = policy;
    this.peak = this.pressure = problem.initialPressure;
    this.isPlaced = problem.steps.map(() => false);
    for (const step of problem.steps) {
      for (const register of step.reads) {
        if (register.bank !== 'vgpr') continue;
        const entry = this.readers.get(register) ?? { steps: [], left: 0 };
        entry.left = entry.steps.push(step);
        this.readers.set(register, entry);
      }
    }
  }

  /** Places a step after whatever it needs. */
  demand(goal: Step): void {
    if (this.isPlaced[goal.index]) return;
    for (const step of this.missingFor(goal, Infinity) ?? []) {
      if (!this.isPlaced[step.index] && this.wouldWait(step)) this.startLoadsAfter(step);
      if (!this.isPlaced[step.index]) this.placeWithFollowers(step);
    }
  }

  /** The unplaced steps that lead to `goal`, depth first; undefined if there are more than `limit`. */
  private missingFor(goal: Step, limit: number): Step[] | undefined {
    const missing: Step[] = [];
    const seen = new Set([goal]);
    const stack = [{ step: goal, next: 0 }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const predecessor = top.step.predecessors.at(top.next++);
      if (!predecessor) {
        missing.push(top.step);
        stack.pop();
      } else if (!this.isPlaced[predecessor.index] && !seen.has(predecessor)) {
        if (seen.add(predecessor).size > limit) return undefined;
        stack.push({ step: predecessor, next: 0 });
      }
    }
    return missing;
  }

  private wouldWait(step: Step): boolean {
    return step.producers.some((producer) => this.inFlight.has(producer));
  }

  /** Before the wave stalls for one load, starts those that do not depend on any. */
  private startLoadsAfter(waiter: Step): void {
    if (this.policy.loadBudget === 0) return;
    for (const load of this.problem.steps.slice(waiter.index + 1, waiter.index + LOOK_AHEAD)) {
      const chain =
        load.access === 'load' && !this.isPlaced[load.index] ? this.missingFor(load, LONGEST_ADDRESS_CHAIN) : undefined;
      if (!chain || chain.some((step) => this.wouldWait(step) || (step !== load && step.access))) continue;
      if (this.pressure + countVgprs(load.writes) > this.policy.loadBudget) return;
      for (const step of chain) this.place(step);
    }
  }

  /** A lazy step stops waiting as soon as it would free as many VGPRs as it takes. */
  private placeWithFollowers(first: Step): void {
    const queue = [first];
    for (const step of queue) {
      if (step !== first && !this.isFree(step)) continue;
      this.place(step);
      for (const register of [...step.writes, ...step.reads]) {
        const entry = this.readers.get(register);
        const lastReader = entry?.left === 1 ? entry.steps.find(({ index }) => !this.isPlaced[index]) : undefined;
        if (lastReader && this.policy.isLazy(lastReader)) queue.push(lastReader);
      }
    }
  }

  private isFree(step: Step): boolean {
    if (
      this.isPlaced[step.index] ||
      this.wouldWait(step) ||
      !step.predecessors.every(({ index }) => this.isPlaced[index])
    )
      return false;
    const freed = step.reads.filter(
      (register) => this.readers.get(register)?.left === 1 && !this.problem.isLiveAfter(register),
    );
    return freed.length >= countVgprs(step.writes);
  }

  private place(step: Step): void {
    if (this.wouldWait(step)) this.inFlight.clear();
    if (step.access === 'load') this.inFlight.add(step);
    this.isPlaced[step.index] = true;
    this.order.push(step);
    for (const register of step.reads) {
      const entry = this.readers.get(register);
      if (entry && --entry.left === 0 && !this.problem.isLiveAfter(register)) this.pressure--;
    }
    this.pressure += countVgprs(step.writes);
    this.peak = Math.max(this.peak, this.pressure);
    this.pressure -= countVgprs(
      step.writes.filter((register) => !this.readers.has(register) && !this.problem.isLiveAfter(register)),
    );
  }
}
