/** The hazard checks that each generation needs. gfx10.3 interlocks everything that compute code can do. */
import type { Instruction } from '../instruction.ts';
import type { Processor } from '../processors.ts';
import type { Wave } from '../wave.ts';
import { ForwardingHazards } from './forwarding.ts';
import { StaleVcczHazard } from './stale-vccz.ts';
import { WaitStateHazards } from './wait-states.ts';

/** Sees each instruction of one wave just before it runs, and traps if it comes too soon. */
export interface HazardCheck {
  observe(instruction: Instruction, wave: Wave): void;
}

export function hazardChecks(processor: Processor, waveSize: number): HazardCheck[] {
  const { generation } = processor;
  if (generation === 11) return [new ForwardingHazards(processor, waveSize)];
  return generation === 10 ? [] : [new WaitStateHazards(generation), new StaleVcczHazard(generation)];
}
