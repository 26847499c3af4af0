/** Steps through a pass by replaying the pipeline on a program of its own, and watching the step in question. */
import type { Func } from '../../../compiler/ir/function.ts';
import { runToEnd } from '../../../compiler/pass/driver.ts';
import type { FunctionPass, MachinePassContext, Pass, PassContext, Program } from '../../../compiler/pass/pass.ts';
import { snapshotName } from '../../../compiler/pass/snapshot.ts';
import { namingLocals } from '../../../compiler/pass/wording.ts';
import { isSteppable, type Answer, type SteppablePass } from '../../../protocol/index.ts';
import { startProgram } from '../../plan.ts';
import type { Steps } from '../../steps.ts';
import { Names } from '../names.ts';
import { Story } from '../story.ts';
import { tellColouring } from './colouring.ts';
import { tellDeadBlocks } from './dead-blocks.ts';
import { tellExits } from './exits.ts';
import { tellFixIrreducible, tellLoopExits } from './hubs.ts';
import { tellPromotion } from './promotion.ts';
import { tellRewrites } from './rewrites.ts';
import type { Narrator, RemarkListener } from './scene.ts';
import { tellSccp } from './sccp.ts';
import { tellSplitting } from './splitting.ts';
import { tellStructurizing } from './structurizing.ts';
import { tellSwitches } from './switches.ts';

const NARRATORS: Record<Exclude<SteppablePass, 'amdgpu-regalloc'>, Narrator> = {
  mem2reg: tellPromotion,
  sroa: tellPromotion,
  sccp: tellSccp,
  simplifycfg: tellRewrites,
  'jump-threading': tellRewrites,
  'dxil-remove-dead-blocks': tellDeadBlocks,
  'lower-switch': tellSwitches,
  mergereturn: tellExits,
  'amdgpu-unify-divergent-exit-nodes': tellExits,
  'fix-irreducible': tellFixIrreducible,
  'split-nodes': tellSplitting,
  'unify-loop-exits': tellLoopExits,
  structurizecfg: tellStructurizing,
};

export function tellPass(steps: Steps, step: number, functionName: string): Answer<Story> {
  if (!steps.compilation) {
    return { unavailable: 'Another compiler ran this pass, so only its result is known. Choose an analysis of it.' };
  }
  if (step === 0) return { unavailable: 'The input is not a pass. Choose an analysis of it, or a pass.' };
  const { plan, readModule } = steps.compilation;
  const { pass, parameters } = plan.passes[step - 1];
  const { name } = pass;
  if (!isSteppable(name))
    return { unavailable: `${name} cannot be stepped through. Choose an analysis of its result, or another pass.` };

  let story: Story | undefined;
  let watched: Pass = pass;
  if (pass.unit === 'machine') {
    watched = {
      ...pass,
      run: (program: Program, context: MachinePassContext) =>
        void (story = tellColouring(program, functionName, () => pass.run(program, context))),
    };
  } else if (pass.unit === 'function' && name !== 'amdgpu-regalloc') {
    const run = (fn: Func, context: PassContext): void => {
      if (snapshotName(fn) === functionName) story = narrate(NARRATORS[name], pass, fn, context);
      else pass.run(fn, context);
    };
    watched = { ...pass, run };
  }
  const unverified = { ...plan.options, verifyEach: false, verifyMachineCode: false };
  const pipeline = [...plan.passes.slice(0, step - 1), { pass: watched, parameters }];
  runToEnd(startProgram(readModule(), plan), pipeline, unverified);
  return story ?? { unavailable: `${name} leaves @${functionName} alone, because it is marked optnone.` };
}

function narrate(narrator: Narrator, pass: FunctionPass, fn: Func, context: PassContext): Story {
  // An analysis that an earlier pass left in the cache would report nothing.
  fn.touch();
  const names = new Names(fn);
  const story = new Story(names.listing);
  const retell: RemarkListener = (message, ...subjects) =>
    story.say(`${message}.`, { current: subjects, lines: subjects });
  const run = (remark: RemarkListener = () => {}): void =>
    namingLocals(names.of, () => pass.run(fn, { ...context, remark, missed: retell }));
  narrator({ fn, story, names, run, retell });
  return story;
}
