/**
 * Reorders each block, first so that few VGPRs are live at once, and then to hide latency. The second aim may spend
 * registers as long as that costs no wave.
 *
 * Upstream: the machine scheduler, which weighs both aims at each step and tries again if it lost a wave.
 */
import type { MachinePass, Options } from '../../../pass/pass.ts';
import { vgprBudget, vgprsAtSameOccupancy } from '../isa/occupancy.ts';
import { VGPR_COUNT } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { machinePass } from '../mir/pass.ts';
import { requestedCaps } from '../regalloc/caps.ts';
import { Clock } from './clock.ts';
import { hideLatency, type Budget } from './hide-latency.ts';
import { findRegions } from './regions.ts';
import { saveRegisters } from './save-registers.ts';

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
    const regions = findRegions(fn);
    const orders = saveRegisters(regions);
    const peak = orders.reduce((most, order) => Math.max(most, order.peak), 0);
    const budget = budgetFor(fn, peak, options);
    const clock = new Clock(fn);
    let next = 0;
    for (const block of fn.blocks) {
      const scheduled: MachineInstr[] = [];
      while (scheduled.length < block.instructions.length) {
        const region = regions.at(next);
        if (region?.block === block && region.start === scheduled.length) {
          for (const step of hideLatency(region, orders[next++].steps, clock, budget))
            scheduled.push(...step.instructions);
        } else {
          const fixed = block.instructions[scheduled.length];
          if (fixed.name !== 'phi') clock.run(fixed);
          scheduled.push(fixed);
        }
      }
      block.setInstructions(scheduled);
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
