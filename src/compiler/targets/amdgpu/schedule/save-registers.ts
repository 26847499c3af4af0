/** Finds an order of a region's steps in which few VGPRs are live at once. */
import type { Register } from '../isa/registers.ts';
import type { Step } from './dependences.ts';
import { fileOf, VECTOR, type Boundary } from './pressure.ts';

export interface Problem extends Boundary {
  readonly steps: readonly Step[];
  /** Whether a register is the next value of a phi. */
  readonly feedsPhi: (register: Register) => boolean;
}

export interface Order {
  readonly steps: readonly Step[];
  readonly peak: number;
}

/** A lazy step waits until another needs it. The others keep their order. */
type LazinessRule = (step: Step, problem: Problem) => boolean;

/** Updating a loop variable last lets it stay in one register, with no copy. */
export const updatesVariable: LazinessRule = ({ access, writes }, problem) => !access && writes.some(problem.feedsPhi);

const takesMoreThanItCouldFree: LazinessRule = ({ access, reads, writes }, problem) =>
  !access && countVgprs(writes) > countVgprs(reads.filter((register) => !problem.isLiveAfter(register)));

/** No one rule is best everywhere. These run from the least disruptive to the most. */
const LAZINESS_RULES: readonly LazinessRule[] = [
  updatesVariable,
  (step, problem) => updatesVariable(step, problem) || takesMoreThanItCouldFree(step, problem),
  ({ access }) => access === undefined,
  ({ access, instructions }) => access === undefined || (access === 'load' && instructions[0].opcode.unit !== 'smem'),
];

/** An order for each region. Only those that decide how many VGPRs the function needs try more than one rule. */
export function saveRegisters(problems: readonly Problem[]): Order[] {
  const orders = problems.map((problem) => orderSteps(problem, LAZINESS_RULES[0]));
  let peak = 0;
  for (const at of [...orders.keys()].sort((a, b) => orders[b].peak - orders[a].peak)) {
    for (const rule of LAZINESS_RULES.slice(1)) {
      if (orders[at].peak <= Math.max(peak, problems[at].initialPressure[VECTOR])) break;
      const other = orderSteps(problems[at], rule);
      if (other.peak < orders[at].peak) orders[at] = other;
    }
    peak = Math.max(peak, orders[at].peak);
  }
  return orders;
}

function countVgprs(registers: readonly Register[]): number {
  let count = 0;
  for (const register of registers) if (fileOf(register) === VECTOR) count++;
  return count;
}

function orderSteps(problem: Problem, rule: LazinessRule): Order {
  const isLazy = problem.steps.map((step) => rule(step, problem));
  const builder = new OrderBuilder(problem, isLazy);
  for (const step of problem.steps) if (!isLazy[step.index]) builder.demand(step);
  for (const step of problem.steps) builder.demand(step);
  return { steps: builder.order, peak: builder.peak };
}

class OrderBuilder {
  readonly order: Step[] = [];
  peak: number;
  private pressure: number;
  private readonly problem: Problem;
  private readonly isLazy: readonly boolean[];
  private readonly isPlaced: Uint8Array;
  private readonly readers = new Map<Register, { steps: Step[]; left: number }>();

  constructor(problem: Problem, isLazy: readonly boolean[]) {
    this.problem = problem;
    this.isLazy = isLazy;
    this.peak = this.pressure = problem.initialPressure[VECTOR];
    this.isPlaced = new Uint8Array(problem.steps.length);
    for (const step of problem.steps) {
      for (const register of step.reads) {
        if (fileOf(register) !== VECTOR) continue;
        const entry = this.readers.get(register) ?? { steps: [], left: 0 };
        entry.left = entry.steps.push(step);
        this.readers.set(register, entry);
      }
    }
  }

  /** Places a step after whatever it needs, depth first. */
  demand(goal: Step): void {
    const stack = [{ step: goal, next: 0 }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const predecessor = top.step.predecessors.at(top.next++);
      if (!predecessor) {
        if (!this.isPlaced[top.step.index]) this.placeWithFollowers(top.step);
        stack.pop();
      } else if (!this.isPlaced[predecessor.index]) {
        stack.push({ step: predecessor, next: 0 });
      }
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
        if (lastReader && this.isLazy[lastReader.index]) queue.push(lastReader);
      }
    }
  }

  private isFree(step: Step): boolean {
    if (this.isPlaced[step.index] || !step.predecessors.every(({ index }) => this.isPlaced[index])) return false;
    const freed = step.reads.filter(
      (register) => this.readers.get(register)?.left === 1 && !this.problem.isLiveAfter(register),
    );
    return freed.length >= countVgprs(step.writes);
  }

  private place(step: Step): void {
    this.isPlaced[step.index] = 1;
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
