/** The hazard checks that each processor needs. */
import type { Instruction } from '../instruction.ts';
import type { Processor } from '../processors.ts';
import type { Wave } from '../wave.ts';
import { ForwardingHazards } from './forwarding.ts';
import { MatrixResultHazard } from './matrix-results.ts';
import { ParameterLoadHazard } from './parameter-loads.ts';
import { SgprRewriteHazard } from './sgpr-rewrites.ts';
import { StaleVcczHazard } from './stale-vccz.ts';
import { WaitStateHazards } from './wait-states.ts';

/** Sees each instruction of one wave just before it runs, and traps if it comes too soon. */
export interface HazardCheck {
  observe(instruction: Instruction, wave: Wave): void;
}

/** Code from the middle of a compiler is held only to the rules whose passes have run. */
export interface Checks {
  readonly waits: boolean;
  readonly hazards: boolean;
  /** LLVM has a pass of its own for this one hazard. */
  readonly sgprRewrites: boolean;
}

export const ALL_CHECKS: Checks = { waits: true, hazards: true, sgprRewrites: true };
export const NO_CHECKS: Checks = { waits: false, hazards: false, sgprRewrites: false };

export function hazardChecks(processor: Processor, waveSize: number, checks: Checks): HazardCheck[] {
  if (!checks.hazards) return [];
  return [
    Object.keys(processor.waitStates).length > 0 && new WaitStateHazards(processor),
    processor.hasStaleVccz && new StaleVcczHazard(processor),
    processor.hasForwardingHazards && new ForwardingHazards(processor, waveSize),
    (processor.hasAgprs || processor.wmmaFactorWords !== undefined) && new MatrixResultHazard(),
    processor.hasSgprRewriteHazard && checks.sgprRewrites && new SgprRewriteHazard(),
    processor.graphics?.loadsParameters === true && new ParameterLoadHazard(),
  ].filter((check) => check !== false);
}
