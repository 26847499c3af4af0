import { isUnavailable } from '../../protocol/index.ts';
import { useFocus } from './steps.ts';
import { useQuery } from './useQuery.ts';

/** Why the selected step cannot become the source, if it cannot. */
export function useSourceObstacle(): string | undefined {
  const { answer } = useQuery('canBeSource', useFocus()?.step.index);
  if (!answer) return 'No step is selected.';
  return isUnavailable(answer) ? answer.unavailable : undefined;
}
