/** Checks an exercise against what the engine really makes of the learner's work. */
import { isUnavailable, passOf, type Engine, type Place, type StepSummary } from '../../protocol/index.ts';
import type { Goal, Prose } from './lesson.ts';

type Asked = 'listing' | 'run' | 'assembly';

/** The engine, here or in a worker. */
export type Examiner = {
  [Name in Asked]: (argument: Parameters<Engine[Name]>[0]) => Promise<Awaited<ReturnType<Engine[Name]>>>;
};

export interface Attempt {
  readonly steps: readonly StepSummary[];
  /** What the learner is looking at. */
  readonly place: Place;
  readonly selection: number | null;
}

/** Returns what is still wrong, or null when every goal is met. */
export async function firstUnmet(goals: readonly Goal[], attempt: Attempt, engine: Examiner): Promise<Prose | null> {
  for (const goal of goals) if (!(await isMet(goal, attempt, engine))) return goal.otherwise;
  return null;
}

async function isMet(goal: Goal, { steps, place, selection }: Attempt, engine: Examiner): Promise<boolean> {
  const indexOf = (pass: string): number => steps.findIndex((candidate) => passOf(candidate) === pass);
  switch (goal.kind) {
    case 'selected': {
      const listing = await engine.listing(place);
      return !isUnavailable(listing) && listing.lines.some(({ id, text }) => id === selection && goal.line.test(text));
    }
    case 'lines': {
      const step = indexOf(goal.step);
      const listing = step < 0 ? null : await engine.listing({ ...place, step });
      if (!listing || isUnavailable(listing)) return false;
      return listing.lines.filter(({ text }) => goal.matching.test(text)).length === goal.count;
    }
    case 'result': {
      const step = indexOf(goal.step ?? 'input');
      if (step < 0) return false;
      const run = await engine.run({ ...place, step, launch: JSON.stringify(goal.launch), budget: null });
      if (isUnavailable(run) || run.fault) return false;
      return (
        run.buffers
          .find(({ key }) => key === goal.buffer)
          ?.after.map(Number)
          .join() === goal.values.join()
      );
    }
    case 'registers': {
      const assembly = await engine.assembly(place.function);
      return !isUnavailable(assembly) && assembly.summaries.some(({ vgprs }) => vgprs <= goal.mostVgprs);
    }
  }
}
