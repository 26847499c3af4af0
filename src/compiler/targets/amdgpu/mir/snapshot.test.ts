import { expect, test } from 'vitest';
import { planFor, startProgram } from '../../../../engine/plan.ts';
import { generateKernel } from '../../../../testing/generator/kernel.ts';
import { parseIr } from '../../../../testing/ir/text.ts';
import { runPipeline } from '../../../pass/driver.ts';
import { MachineModule } from './module.ts';
import { MachineSnapshot } from './snapshot.ts';

test.each(['gfx900', 'gfx1201'])(
  'on %s, a snapshot that is listed last reads as the function did at its step',
  (target) => {
    for (const seed of [1, 2, 3]) {
      const module = parseIr(generateKernel(seed).source);
      const plan = planFor(module, { target });
      const program = startProgram(module, plan);
      const steps = [];
      for (const { scheduled } of runPipeline(program, plan.passes.slice(0, -1), plan.options)) {
        if (!(program.machine instanceof MachineModule)) continue;
        const atOnce = MachineSnapshot.take(program.machine.machineFunctions[0], undefined).listing();
        steps.push({ name: scheduled.pass.name, atOnce, kept: program.machine.functions[0].snapshot() });
      }
      for (const [at, { name, atOnce, kept }] of steps.entries()) {
        expect(kept.listing().lines, name).toEqual(atOnce.lines);
        expect(kept.listing().blocks, name).toEqual(atOnce.blocks);
        if (at > 0)
          expect(kept === steps[at - 1].kept, name).toBe(atOnce.lines.join() === steps[at - 1].atOnce.lines.join());
      }
    }
  },
);
