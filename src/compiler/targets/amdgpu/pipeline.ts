/** The AMDGPU backend, from IR to assembly. */
import { schedule, type Options, type Pass, type ScheduledPass } from '../../pass/pass.ts';
import { fixIrreducible } from '../../passes/cfg/fix-irreducible.ts';
import { lcssa } from '../../passes/cfg/lcssa.ts';
import { loopSimplify } from '../../passes/cfg/loop-simplify.ts';
import { lowerSwitch } from '../../passes/cfg/lower-switch.ts';
import { structurizeCfg } from '../../passes/cfg/structurizecfg.ts';
import { unifyLoopExits } from '../../passes/cfg/unify-loop-exits.ts';
import { reduceLoops } from '../../passes/loop/loop-reduce.ts';
import { alwaysInline } from '../../passes/module/inline.ts';
import { inferAddressSpaces } from '../../passes/scalar/infer-address-spaces.ts';
import { createSubtarget } from './isa/subtarget.ts';
import { selectInstructions } from './isel/select.ts';
import { BACK_END_PASSES } from './late/index.ts';
import { lowerLaneMasks } from './opt/lane-masks.ts';
import { combineInstructions } from './opt/combine/combine.ts';
import { mergeAccesses } from './opt/merge-accesses.ts';
import { numberValues } from './opt/number-values.ts';
import { prepareForCodegen } from './prepare/codegen-prepare.ts';
import { expandAtomics } from './prepare/expand/atomics.ts';
import { expandFloat } from './prepare/expand/float.ts';
import { expandInteger } from './prepare/expand/integer.ts';
import { expandMemoryIntrinsics } from './prepare/expand/memory.ts';
import { annotateControlFlow } from './prepare/annotate-control-flow.ts';
import { lowerConstructors } from './prepare/lower-constructors.ts';
import { lowerKills } from './prepare/pixels/lower-kill.ts';
import { insertWaterfalls } from './prepare/waterfall.ts';
import { promoteArrays } from './prepare/promote-alloca.ts';
import { unifyDivergentExits } from './prepare/unify-divergent-exits.ts';
import { widenIndices } from './prepare/widen-indices.ts';

const EXPANSIONS = [lowerKills, expandAtomics, expandInteger, expandFloat, insertWaterfalls];
const MACHINE_OPTIMISATIONS = [numberValues, combineInstructions, mergeAccesses, numberValues];

/** The passes that belong to this backend, for the registry. */
export const amdgpuPasses: readonly Pass[] = [
  lowerConstructors,
  prepareForCodegen,
  expandMemoryIntrinsics,
  promoteArrays,
  ...EXPANSIONS,
  widenIndices,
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
