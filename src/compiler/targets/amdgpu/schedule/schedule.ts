/**
 * Reorders each block, first so that few VGPRs are live at once, and then to hide latency. The second aim may spend
 * registers as long as that costs no wave.
 *
 * Upstream: the machine scheduler, which weighs both aims at each step and tries again if it lost a wave.
 */
import type { MachinePass, Options } from '../../../pass/pass.ts';
import { vgprBudget, vgprsAtSameOccupancy } from '../isa/occupancy.ts';
import { VGPR_COUNT, type Register } from '../isa/registers.ts';
import type { MachineBlock, MachineFunction } from '../mir/function.ts';
import { registersOf } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { requestedCaps } from '../regalloc/caps.ts';
import { computeLiveness, registerWithKey } from '../regalloc/liveness.ts';
import { Clock } from './clock.ts';
import { findRegions, type Region, type Step } from './dependences.ts';
import { hideLatency, type Budget } from './hide-latency.ts';
import { fileOf, type Counts } from './pressure.ts';
import { saveRegisters, updatesVariable, type Problem } from './save-registers.ts';

/** Tuples leave gaps, so the allocator needs more registers than are live. This share of a limit is left to it. */
const SLACK = 1 / 8;
const SPARE_VGPRS_FOR_ARITHMETIC = 2;
/** With VCC and the slack, as many as cost no wave on any processor. */
const SGPRS_FOR_LOADS = 64;

export const scheduleInstructions: MachinePass = machinePass({
  name: 'machine-scheduler',
  summary: 'Reorder each block to hide latency, within the registers that cost no wave',
  explanation:
    'A value takes a register from its definition to its last use, so computing it late saves one. But a load takes ' +
    'hundreds of cycles, and on RDNA arithmetic takes five, so the wave stalls unless other work comes between. The pass ' +
    'finds an order that needs few registers, and then starts work early for as long as the same number of waves fits.',
  flags: [{ name: 'enable-misched', summary: 'Run the machine scheduler; `=0` turns it off' }],
  run(fn, { options }) {
    const setting = options.flags?.['enable-misched'];
    if (options.optLevel === 0 || setting === '0' || setting === 'false') return;
    const tasks = findTasks(fn);
    const orders = saveRegisters(tasks);
    const peak = orders.reduce((most, order) => Math.max(most, order.peak), 0);
    const budget = budgetFor(fn, peak, options);
    const clock = new Clock(fn);
    let next = 0;
    for (const { instructions } of fn.blocks) {
      for (let position = 0; position < instructions.length;) {
        const task = tasks.at(next);
        if (task?.block.instructions !== instructions || task.start !== position) {
          if (instructions[position].name !== 'phi') clock.run(instructions[position]);
          position++;
          continue;
        }
        const isHeldBack = (step: Step): boolean => updatesVariable(step, task);
        for (const step of hideLatency({ ...task, order: orders[next++].steps, isHeldBack }, clock, budget))
          for (const instr of step.instructions) instructions[position++] = instr;
      }
    }
  },
});

function budgetFor(fn: MachineFunction, peak: number, options: Options): Budget {
  const { subtarget } = fn;
  const caps = requestedCaps(fn, options);
  const limit = Math.min(
    vgprsAtSameOccupancy(peak, subtarget),
    vgprBudget(fn.maxWorkgroupSize, subtarget),
    caps.vgpr,
    VGPR_COUNT,
  );
  const vgprs = Math.max(peak, Math.floor(limit * (1 - SLACK)));
  const sgprs = Math.min(SGPRS_FOR_LOADS, Math.floor(caps.sgpr * (1 - 2 * SLACK)));
  return { loads: [vgprs, sgprs], others: [Math.min(vgprs, peak + SPARE_VGPRS_FOR_ARITHMETIC), sgprs] };
}

interface Task extends Region, Problem {
  readonly block: MachineBlock;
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

/** Where each register is last read, and how many are live before each instruction. */
function measureBlock(
  { instructions }: MachineBlock,
  liveOut: readonly Register[],
): { lastReads: Map<Register, number>; pressures: Counts[] } {
  const lastReads = new Map(liveOut.map((register) => [register, Infinity]));
  const pressures = Array<Counts>(instructions.length);
  const live: Counts = [0, 0];
  for (const register of liveOut) live[fileOf(register)]++;
  for (let position = instructions.length - 1; position >= 0 && instructions[position].name !== 'phi'; position--) {
    const { defs, uses } = instructions[position];
    for (const register of registersOf(defs)) if (lastReads.has(register)) live[fileOf(register)]--;
    for (const register of registersOf(uses)) {
      if (!register.isVirtual || lastReads.has(register)) continue;
      lastReads.set(register, position);
      live[fileOf(register)]++;
    }
    pressures[position] = [...live];
  }
  return { lastReads, pressures };
}
