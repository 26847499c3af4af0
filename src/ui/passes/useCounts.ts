import { isUnavailable, type ChangeCounts, type StepSummary } from '../../protocol/index.ts';
import { changesFunction } from '../state/steps.ts';
import { useQuery } from '../state/useQuery.ts';

/** The lines that each of the steps in view changed. After an edit a pass keeps its counts until the new ones come. */
export function useCounts(
  inView: readonly StepSummary[],
  functionName: string | null,
): (step: StepSummary) => ChangeCounts | undefined {
  const steps = inView
    .filter((step) => step.index > 0 && changesFunction(step, functionName))
    .map(({ index }) => index);
  const { answer } = useQuery('counts', steps.length > 0 ? { function: functionName, steps } : undefined);
  const counted = answer && !isUnavailable(answer) && answer.function === functionName ? answer.steps : [];
  return (step) => counted.find(({ index, name }) => index === step.index && name === step.name);
}
