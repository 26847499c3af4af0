/**
 * Reorders each block, first so that few VGPRs are live at once, and then so that independent loads are all under way
 * before the first wait. The second aim may use only the VGPRs that the function needs anyway, and a few more if they cost no wave.
 *
 * Upstream: the machine scheduler, which also models latencies and spends registers on them up to the next occupancy step.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { vgprsAtSameOccupancy } from '../isa/occupancy.ts';
import type { Register } from '../isa/registers.ts';
import type { MachineBlock, MachineFunction } from '../mir/function.ts';
import { registersOf } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { computeLiveness, registerWithKey } from '../regalloc/liveness.ts';
import { findRegions, type Region, type Step } from './dependences.ts';
import { countVgprs, orderSteps, type Order, type Policy, type Problem } from './order.ts';

const SPARE_VGPRS_FOR_LOADS = 4;

export const scheduleInstructions: MachinePass = machinePass({
  name: 'machine-scheduler',
  summary: 'Reorder each block to save VGPRs and overlap loads',
  explanation:
    'A value takes a register from its definition to its last use, so computing it late saves one. Loads are the ' +
    'exception: they take hundreds of cycles, and starting several before waiting for any lets those overlap.',
  flags: [{ name: 'enable-misched', summary: 'Run the machine scheduler; `=0` turns it off' }],
  run(fn, context) {
    const setting = context.options.flags?.['enable-misched'];
    if (context.options.optLevel === 0 || setting === '0' || setting === 'false') return;
    const tasks = findTasks(fn).map((task) => Object.assign(task, attempt(task, LAZINESS_RULES[0])));
    const peak = lowerPeak(tasks);
    const loadBudget = Math.min(peak + SPARE_VGPRS_FOR_LOADS, vgprsAtSameOccupancy(peak, fn.subtarget));
    for (const task of tasks) {
      const hasLoads = task.steps.filter(({ access }) => access === 'load').length > 1;
      const overlapped = hasLoads ? orderSteps(task, { isLazy: task.isLazy, loadBudget }) : task.order;
      const { steps } = overlapped.peak <= loadBudget ? overlapped : task.order;
      let position = task.start;
      for (const step of steps) for (const instr of step.instructions) task.block.instructions[position++] = instr;
    }
  },
});

interface Task extends Region, Problem {
  readonly block: MachineBlock;
  /** Whether a register is the next value of a phi. */
  readonly feedsPhi: (register: Register) => boolean;
}

function findTasks(fn: MachineFunction): Task[] {
  const { liveOut } = computeLiveness(fn, fn.cfg());
  const phiInputs = new Set(registersOf(fn.blocks.flatMap((block) => block.phis().flatMap(({ uses }) => uses))));
  const feedsPhi = (register: Register): boolean => phiInputs.has(register);
  return fn.blocks.flatMap((block) => {
    const regions = findRegions(block);
    if (regions.length === 0) return [];
    const { lastReads, pressures } = measureBlock(
      block,
      liveOut[block.index].map((key) => registerWithKey(fn, key)),
    );
    return regions.map(({ start, end, steps }): Task => {
      const isLiveAfter = (register: Register): boolean => (lastReads.get(register) ?? -1) >= end;
      return { start, end, steps, block, feedsPhi, isLiveAfter, initialPressure: pressures[start] };
    });
  });
}

/** Where each VGPR is last read, and how many are live before each instruction. */
function measureBlock(
  { instructions }: MachineBlock,
  liveOut: readonly Register[],
): { lastReads: Map<Register, number>; pressures: number[] } {
  const lastReads = new Map(liveOut.filter(({ bank }) => bank === 'vgpr').map((register) => [register, Infinity]));
  const pressures = instructions.map(() => 0);
  let pressure = lastReads.size;
  for (let position = instructions.length - 1; position >= 0 && instructions[position].name !== 'phi'; position--) {
    const { defs, uses } = instructions[position];
    for (const register of registersOf(defs)) if (lastReads.has(register)) pressure--;
    for (const register of registersOf(uses)) {
      if (register.bank !== 'vgpr' || lastReads.has(register)) continue;
      lastReads.set(register, position);
      pressure++;
    }
    pressures[position] = pressure;
  }
  return { lastReads, pressures };
}

interface Attempt {
  readonly isLazy: Policy['isLazy'];
  readonly order: Order;
}

type LazinessRule = (step: Step, task: Task) => boolean;

/** Updating a loop variable last lets it stay in one register, with no copy. */
const updatesVariable: LazinessRule = ({ access, writes }, task) => !access && writes.some(task.feedsPhi);

const takesMoreThanItCouldFree: LazinessRule = ({ access, reads, writes }, task) =>
  !access && countVgprs(writes) > countVgprs(reads.filter((register) => !task.isLiveAfter(register)));

/** No one rule is best everywhere. These run from the least disruptive to the most. */
const LAZINESS_RULES: readonly LazinessRule[] = [
  updatesVariable,
  (step, task) => updatesVariable(step, task) || takesMoreThanItCouldFree(step, task),
  ({ access }) => access === undefined,
  ({ access, instructions }) => access === undefined || (access === 'load' && instructions[0].opcode.unit !== 'smem'),
];

function attempt(task: Task, rule: LazinessRule): Attempt {
  const isLazy = (step: Step): boolean => rule(step, task);
  return { isLazy, order: orderSteps(task, { isLazy, loadBudget: 0 }) };
}

/** Tries the other rules on the regions that decide how many VGPRs the function needs, and gives that number. */
function lowerPeak(tasks: readonly (Task & Attempt)[]): number {
  let peak = 0;
  for (const task of tasks.toSorted((a, b) => b.order.peak - a.order.peak)) {
    for (const rule of LAZINESS_RULES.slice(1)) {
      if (task.order.peak <= Math.max(peak, task.initialPressure)) break;
      const other = attempt(task, rule);
      if (other.order.peak < task.order.peak) Object.assign(task, other);
    }
    peak = Math.max(peak, task.order.peak);
  }
  return peak;
}
