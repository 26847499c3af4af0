import type { ReactNode } from 'react';
import {
  ANALYSES,
  ANALYSIS_TITLES,
  isSteppable,
  passOf,
  STEPPABLE_PASSES,
  type Algorithm,
  type SteppablePass,
} from '../../../protocol/index.ts';
import { Select } from '../../controls/Select.tsx';
import { splitPipeline } from '../../pipeline/pipeline-text.ts';
import { useSession } from '../../state/session.ts';
import { stepThrough } from '../../state/step-through.ts';
import { changesFunction, selectStep, type Focus } from '../../state/steps.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { passTitle } from './titles.ts';

/** What must have run before a pass, or it fails or finds nothing to do. */
const PREREQUISITES: Partial<Record<SteppablePass, readonly string[]>> = {
  sccp: ['mem2reg'],
  'dxil-remove-dead-blocks': ['mem2reg'],
  'jump-threading': ['mem2reg'],
  structurizecfg: ['lower-switch', 'mergereturn', 'fix-irreducible', 'unify-loop-exits'],
};

/** The analyses of the selected step, the passes of this pipeline that have moments, and those that could be added. */
export function AlgorithmPicker({
  focus,
  algorithm,
}: {
  readonly focus: Focus;
  readonly algorithm: Algorithm;
}): ReactNode {
  const steps = useSession((session) => session.steps);
  const isDump = useSession((session) => session.dump !== null);
  const catalog = useSession((session) => session.catalog);
  const passes = steps.filter((step) =>
    step === focus.step && algorithm === 'pass'
      ? true
      : !isDump && isSteppable(passOf(step)) && changesFunction(step, focus.functionName),
  );
  const absent = STEPPABLE_PASSES.filter(
    (pass) =>
      !isDump &&
      catalog?.passes.some(({ name, selectable }) => name === pass && selectable) &&
      !passes.some((step) => passOf(step) === pass),
  );
  const after = focus.step.index === 0 ? 'Analyses of the input' : `Analyses after ${passOf(focus.step)}`;
  const choose = (value: string): void => {
    if (isSteppable(value)) return addPass(value);
    const analysis = ANALYSES.find((name) => name === value);
    if (!analysis) selectStep(Number(value));
    stepThrough(analysis ?? 'pass');
  };
  return (
    <Select
      label="Algorithm"
      value={algorithm === 'pass' ? String(focus.step.index) : algorithm}
      options={[
        ...ANALYSES.map((name) => [name, ANALYSIS_TITLES[name], after] as const),
        ...passes.map((step) => [String(step.index), passTitle(step), 'Passes'] as const),
        ...absent.map((pass) => [pass, pass, 'Add to the pipeline'] as const),
      ]}
      onChange={choose}
    />
  );
}

/** It follows the user's own passes, and not Auto's, which would leave it nothing to do. */
function addPass(pass: SteppablePass): void {
  const { pipeline, pipelineMode } = useWorkspace.getState();
  const own = splitPipeline(pipeline);
  const needed = (PREREQUISITES[pass] ?? []).filter((each) => !own.includes(each));
  // Only the steps know what a preset holds.
  const ran = useSession.getState().steps.filter(({ scheduler }) => scheduler === 'pipeline');
  const earlier = pipelineMode === 'exact' ? ran.map(passOf) : own;
  updateWorkspace({
    pipeline: [...own, ...needed, pass].join(','),
    pipelineMode: 'exact',
    step: { name: pass, occurrence: earlier.filter((name) => name === pass).length },
    stepThrough: { algorithm: 'pass', moment: 0 },
  });
}
