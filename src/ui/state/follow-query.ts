import type { Answer } from '../../protocol/index.ts';
import { useSession } from './session.ts';
import { useStepBudget } from './step-budget.ts';
import { onWindowWidthChange } from './useNarrowWindow.ts';
import { ask, type Argument, type Query, type Result } from './useQuery.ts';
import { useWorkspace } from './workspace.ts';

/**
 * `useQuery` for an answer that several parts of the page share. It asks whenever the argument or the steps change.
 * While there is no argument, `receive` is given undefined.
 */
export function followQuery<Q extends Query>(
  query: Q,
  argumentNow: () => Argument<Q> | undefined,
  receive: (answer: Answer<Result<Q>> | undefined) => void,
): void {
  let asked: string | undefined;
  const follow = (): void => {
    const argument = argumentNow();
    const { generation, openings } = useSession.getState();
    const key = argument === undefined ? undefined : JSON.stringify([generation, openings, argument]);
    if (key === asked) return;
    asked = key;
    if (argument === undefined) receive(undefined);
    else void ask(query, argument).then((answer) => asked === key && receive(answer));
  };
  useWorkspace.subscribe(follow);
  useSession.subscribe(follow);
  useStepBudget.subscribe(follow);
  onWindowWidthChange(follow);
}
