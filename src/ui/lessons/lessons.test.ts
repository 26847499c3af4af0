import { describe, expect, test } from 'vitest';
import type { WorkspaceFields } from '../../formats/workspace.ts';
import { isUnavailable, passOf } from '../../protocol/index.ts';
import { openWorkspace } from '../../testing/workspace.ts';
import { firstUnmet, type Examiner } from './check.ts';
import { LESSONS } from './course/index.ts';
import { positionIn, solvedSource, type Exercise } from './lesson.ts';

async function attempt({ goals }: Exercise, fields: WorkspaceFields, selected?: RegExp) {
  const { engine, steps, place } = await openWorkspace(fields);
  const listing = engine.listing(place);
  const line = isUnavailable(listing) ? undefined : listing.lines.find(({ text }) => selected?.test(text));
  const examiner: Examiner = {
    listing: async (at) => engine.listing(at),
    assembly: async (name) => engine.assembly(name),
    run: (request) => engine.run(request),
  };
  return firstUnmet(goals, { steps, place, selection: line?.id ?? null }, examiner);
}

describe.each(LESSONS)('$title', ({ pages, exercise }) => {
  test('every page compiles, and has the step and the block that it shows', async () => {
    for (const { show, waveIn } of [...pages, exercise]) {
      const { engine, summary, step, place } = await openWorkspace(show);
      expect(summary.diagnostics).toEqual([]);
      expect(passOf(step)).toBe(show.step?.name);
      if (!show.views?.includes('Run')) continue;
      const timeline = engine.timeline({ ...place, launch: show.launch ?? null, budget: null, wave: 0 });
      if (isUnavailable(timeline)) throw new Error(timeline.unavailable);
      if (waveIn) expect(positionIn(timeline, waveIn)).toBeGreaterThan(0);
    }
  });

  test('the exercise starts unsolved, and its solution solves it', async () => {
    const wanted = exercise.goals.find((goal) => goal.kind === 'selected')?.line;
    expect(await attempt(exercise, exercise.show, /ret /)).not.toBeNull();
    expect(await attempt(exercise, { ...exercise.show, source: solvedSource(exercise) }, wanted)).toBeNull();
  });
});

test('an edit that has the right shape and the wrong result is refused', async () => {
  const { exercise } = LESSONS[0];
  const source = solvedSource(exercise).replace('icmp sgt', 'icmp slt');
  expect(await attempt(exercise, { ...exercise.show, source })).toContain('no longer computes');
});
