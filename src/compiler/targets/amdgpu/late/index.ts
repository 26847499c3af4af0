import type { MachinePass } from '../../../pass/pass.ts';
import { printAssembly } from '../asm/print-module.ts';
import { allocateRegisters } from '../regalloc/allocate.ts';
import { coalesceRegisters } from '../regalloc/coalesce.ts';
import { constrainOperands } from '../regalloc/constrain.ts';
import { eliminatePhis } from '../regalloc/eliminate-phis.ts';
import { prepareJoins } from '../regalloc/prepare-joins.ts';
import { scheduleInstructions } from '../schedule/schedule.ts';
import { endDeadWaves } from './end-dead-waves.ts';
import { expandPseudos } from './expand-pseudos.ts';
import { foldBranches } from './fold-branches.ts';
import { fixHazards } from './hazards.ts';
import { insertWaits } from './insert-waits.ts';
import { lowerControlFlow } from './lower-control-flow.ts';
import { lowerFrames } from './lower-frame.ts';
import { placeBlocks } from './place-blocks.ts';
import { relaxBranches } from './relax-branches.ts';
import { removeRedundantMoves } from './remove-redundant-moves.ts';
import { removeSkips } from './remove-skips.ts';
import { shrinkInstructions } from './shrink.ts';

/** From machine IR in SSA form to assembly, in order. */
export const BACK_END_PASSES: readonly MachinePass[] = [
  placeBlocks,
  prepareJoins,
  scheduleInstructions,
  eliminatePhis,
  constrainOperands,
  coalesceRegisters,
  allocateRegisters,
  lowerFrames,
  expandPseudos,
  lowerControlFlow,
  endDeadWaves,
  removeRedundantMoves,
  shrinkInstructions,
  foldBranches,
  removeSkips,
  insertWaits,
  fixHazards,
  relaxBranches,
  printAssembly,
];
