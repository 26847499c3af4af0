/** The step budget that Run and Bisect share, once the user has raised it. */
import { create } from 'zustand';
import { useSession } from './session.ts';

/** Null leaves it to the launch. */
export const useStepBudget = create<number | null>(() => null);

// Another program may loop for ever, and should not get to do so for longer.
useSession.subscribe((session, previous) => {
  if (session.openings !== previous.openings) useStepBudget.setState(null, true);
});
