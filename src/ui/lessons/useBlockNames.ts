import type { Workspace } from '../../formats/workspace.ts';
import { isUnavailable } from '../../protocol/index.ts';
import { useSession } from '../state/session.ts';
import { findStep } from '../state/steps.ts';
import { useQuery } from '../state/useQuery.ts';

/** At a page's own step and function, wherever the views have gone since. */
export function useBlockNames(show: Workspace): { readonly names: readonly string[]; readonly pending: boolean } {
  const compiling = useSession((session) => session.compiling);
  const steps = useSession((session) => session.steps);
  const summary = useSession((session) => session.summary);
  const name =
    summary?.functions.find((each) => each === show.function) ?? summary?.firstFunction ?? summary?.functions[0];
  const place = name === undefined ? undefined : { step: findStep(steps, show.step)?.index ?? 0, function: name };
  const { answer, pending } = useQuery('listing', place);
  const names = answer && !isUnavailable(answer) ? answer.blocks.map((block) => block.name) : [];
  return { names, pending: pending || compiling };
}
