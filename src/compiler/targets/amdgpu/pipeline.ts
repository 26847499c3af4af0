/** The AMDGPU backend, from IR to assembly. */
import { schedule, type MachinePass, type Options, type Pass, type ScheduledPass } from '../../pass/pass.ts';
import { fixIrreducible } from '../../passes/cfg/fix-irreducible.ts';
import { lcssa } from '../../passes/cfg/lcssa.ts';
import { loopSimplify } from '../../passes/cfg/loop-simplify.ts';
import { lowerSwitch } from '../../passes/cfg/lower-switch.ts';
import { structurizeCfg } from '../../passes/cfg/structurizecfg.ts';
import { unifyLoopExits } from '../../passes/cfg/unify-loop-exits.ts';
import { reduceLoops } from '../../passes/loop/loop-reduce.ts';
import { alwaysInline } from '../../passes/module/inline.ts';
import { inferAddressSpaces } from '../../passes/scalar/infer-address-spaces.ts';
import { printAssembly } from './asm/print-module.ts';
import { createSubtarget } from './isa/subtarget.ts';
import { selectInstructions } from './isel/select.ts';
import { endDeadWaves } from './late/end-dead-waves.ts';
import { expandPseudos } from './late/expand-pseudos.ts';
import { foldBranches } from './late/fold-branches.ts';
import { formClauses } from './late/form-clauses.ts';
import { fixHazards } from './late/hazards.ts';
import { insertDelays } from './late/insert-delays.ts';
import { insertWaits } from './late/insert-waits.ts';
import { lowerControlFlow } from './late/lower-control-flow.ts';
import { lowerFrames } from './late/lower-frame.ts';
import { pairInstructions } from './late/pair-instructions.ts';
import { placeBlocks } from './late/place-blocks.ts';
import { relaxBranches } from './late/relax-branches.ts';
import { removeRedundantMoves } from './late/remove-redundant-moves.ts';
import { removeSkips } from './late/remove-skips.ts';
import { shrinkInstructions } from './late/shrink.ts';
import { combineInstructions } from './opt/combine/combine.ts';
import { lowerLaneMasks } from './opt/lane-masks.ts';
import { mergeAccesses } from './opt/merge-accesses.ts';
import { numberValues } from './opt/number-values.ts';
import { annotateControlFlow } from './prepare/annotate-control-flow.ts';
import { prepareForCodegen } from './prepare/codegen-prepare.ts';
import { expandAtomics } from './prepare/expand/atomics.ts';
import { expandFloat } from './prepare/expand/float.ts';
import { expandInteger } from './prepare/expand/integer.ts';
import { expandMemoryIntrinsics } from './prepare/expand/memory.ts';
import { flattenSwitches } from './prepare/flatten-switches.ts';
import { lowerConstructors } from './prepare/lower-constructors.ts';
import { lowerKills } from './prepare/pixels/lower-kill.ts';
import { promoteArrays } from './prepare/promote-alloca.ts';
import { unifyDivergentExits } from './prepare/unify-divergent-exits.ts';
import { insertWaterfalls } from './prepare/waterfall.ts';
import { widenIndices } from './prepare/widen-indices.ts';
import { allocateRegisters } from './regalloc/allocate.ts';
import { coalesceRegisters } from './regalloc/coalesce.ts';
import { constrainOperands } from './regalloc/constrain.ts';
import { eliminatePhis } from './regalloc/eliminate-phis.ts';
import { prepareJoins } from './regalloc/prepare-joins.ts';
import { scheduleInstructions } from './schedule/schedule.ts';

const EXPANSIONS = [lowerKills, expandAtomics, expandInteger, expandFloat, insertWaterfalls];
const MACHINE_OPTIMISATIONS = [numberValues, combineInstructions, mergeAccesses, numberValues];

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
  pairInstructions,
  fixHazards,
  formClauses,
  insertDelays,
  relaxBranches,
  printAssembly,
];

/** The passes that belong to this backend, for the registry. */
export const amdgpuPasses: readonly Pass[] = [
  lowerConstructors,
  prepareForCodegen,
  expandMemoryIntrinsics,
  promoteArrays,
  ...EXPANSIONS,
  widenIndices,
  flattenSwitches,
  unifyDivergentExits,
  annotateControlFlow,
  selectInstructions,
  lowerLaneMasks,
  ...new Set(MACHINE_OPTIMISATIONS),
  ...BACK_END_PASSES,
];

export function amdgpuPipeline(options: Options): ScheduledPass[] {
  const { waveSize } = createSubtarget(options);
  const always = (...passes: Pass[]): ScheduledPass[] => passes.map((pass) => schedule(pass));
  const whenOptimising = options.optLevel === 0 ? (): ScheduledPass[] => [] : always;
  return [
    ...always(lowerConstructors, alwaysInline),
    ...whenOptimising(inferAddressSpaces),
    ...always(prepareForCodegen, expandMemoryIntrinsics),
    ...whenOptimising(promoteArrays),
    ...always(...EXPANSIONS),
    ...whenOptimising(loopSimplify, reduceLoops, widenIndices),
    ...always(lowerSwitch, unifyDivergentExits, fixIrreducible),
    // With two back edges to one header, the wave could run two nested loops where the analyses see one.
    ...always(loopSimplify, unifyLoopExits),
    schedule(structurizeCfg, 'skip-uniform-regions'),
    schedule(annotateControlFlow, `wave${waveSize}`),
    ...always(lcssa, selectInstructions, lowerLaneMasks),
    ...whenOptimising(...MACHINE_OPTIMISATIONS),
    ...always(...BACK_END_PASSES),
  ];
}
