/** The AMDGPU backend, from IR to assembly. */
import { schedule, type Options, type Pass, type ScheduledPass } from '../../pass/pass.ts';
import { fixIrreducible } from '../../passes/cfg/fix-irreducible.ts';
import { lcssa } from '../../passes/cfg/lcssa.ts';
import { loopSimplify } from '../../passes/cfg/loop-simplify.ts';
import { lowerSwitch } from '../../passes/cfg/lower-switch.ts';
import { structurizeCfg } from '../../passes/cfg/structurizecfg.ts';
import { unifyLoopExits } from '../../passes/cfg/unify-loop-exits.ts';
import { createSubtarget } from './isa/subtarget.ts';
import { selectInstructions } from './isel/select.ts';
import { BACK_END_PASSES } from './late/index.ts';
import { lowerLaneMasks } from './opt/lane-masks.ts';
import { annotateControlFlow } from './prepare/annotate-control-flow.ts';
import { reduceLoops } from './prepare/reduce-loops.ts';
import { unifyDivergentExits } from './prepare/unify-divergent-exits.ts';
import { widenIndices } from './prepare/widen-indices.ts';

export const amdgpuPasses: readonly Pass[] = [
  reduceLoops,
  widenIndices,
  unifyDivergentExits,
  annotateControlFlow,
  selectInstructions,
  lowerLaneMasks,
  ...BACK_END_PASSES,
];

export function amdgpuPipeline(options: Options): ScheduledPass[] {
  const { waveSize } = createSubtarget(options);
  return [
    schedule(loopSimplify),
    schedule(reduceLoops),
    schedule(widenIndices),
    schedule(lowerSwitch),
    schedule(unifyDivergentExits),
    schedule(fixIrreducible),
    schedule(unifyLoopExits),
    schedule(structurizeCfg, 'skip-uniform-regions'),
    schedule(annotateControlFlow, `wave${waveSize}`),
    schedule(lcssa),
    ...[selectInstructions, lowerLaneMasks, ...BACK_END_PASSES].map((pass) => schedule(pass)),
  ];
}
