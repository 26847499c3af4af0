import { describe, expect, test } from 'vitest';
import { assess } from '../../engine/exercises/assess.ts';
import { decodeLesson, encodeLesson } from '../../formats/lesson.ts';
import { sourceOf } from '../../formats/workspace.ts';
import { isUnavailable, passOf } from '../../protocol/index.ts';
import { available } from '../../testing/product/session.ts';
import { openWorkspace } from '../../testing/product/workspace.ts';
import { ANSWERS, type Answer } from './answers.fixture.ts';
import { COURSE } from './course/index.ts';
import { positionIn, settingOf } from './reading.ts';

describe.each([...COURSE])('%s', (id, lesson) => {
  test('survives its own file', () => expect(decodeLesson(encodeLesson(lesson))).toEqual(lesson));

  test('every page compiles, and has the step and the block that it shows', async () => {
    for (const { show, waveIn } of lesson.pages) {
      const { engine, summary, step, place } = await openWorkspace(show);
      expect(summary.diagnostics).toEqual([]);
      if (show.step) expect(passOf(step)).toBe(show.step.name);
      if (show.stepThrough) {
        const moment = await engine.moment({
          ...place,
          function: summary.functions[0],
          ...show.stepThrough,
          namesOnly: show.namesOnly,
        });
        expect(available(moment).count).toBeGreaterThan(3);
      }
      if (!show.views.includes('Run')) continue;
      const timeline = await engine.timeline({ ...place, launch: show.launch, budget: null, wave: 0 });
      if (isUnavailable(timeline)) throw new Error(timeline.unavailable);
      if (waveIn) expect(positionIn(timeline, waveIn)).toBeGreaterThan(0);
    }
  });

  for (const { show, exercise } of lesson.pages) {
    if (!exercise) continue;
    const judge = async (text: string, picks: string[] = []) => {
      const found = await assess({ exercise, setting: settingOf(show), source: { ...sourceOf(show), text }, picks });
      return `${found.outcome}: ${found.text}`;
    };

    test('the exercise starts unsolved', async () => expect(await judge(show.source)).not.toMatch(/^right/));

    const solution = exercise.kind === 'rewrite' ? exercise.solution : null;
    if (solution) test('its solution solves it', async () => expect(await judge(solution)).toMatch(/^right/));

    test.each<Answer>(ANSWERS[id] ?? [])('%s', async (_, expected, { from, edits = [], picks }) => {
      let text = from === 'solution' ? solution! : show.source;
      for (const [before, after] of edits) {
        expect(text.replace(before, after), `an edit of ${before}`).not.toBe(text);
        text = text.replace(before, after);
      }
      expect(await judge(text, picks)).toMatch(expected);
    });
  }
});

test('answers that the first release stored still open on their exercise', () => {
  const released = {
    ssa: 2,
    dominance: 3,
    simplifying: 3,
    'dead-blocks': 2,
    loops: 3,
    divergence: 3,
    structurizing: 5,
    irreducible: 2,
    exits: 2,
    poison: 2,
    dxil: 6,
    registers: 2,
  };
  for (const [id, exercise] of Object.entries(released)) {
    const pages = Array.from({ length: exercise + 1 }, (_, page) =>
      COURSE.get(id)!.pages.find((each) => each.id === page)!,
    );
    expect(pages.map((page) => page.exercise !== undefined)).toEqual(pages.map((_, page) => page === exercise));
  }
});
