import { expect, test } from 'vitest';
import frozen from './fixtures/lesson-v1.txt?raw';
import { createLesson, decodeLesson, encodeLesson, LESSON_LIMITS } from './lesson.ts';

// The fixture stands for lessons already out there, so never regenerate it.
test('format 1 stays readable, however its file was saved', () => {
  const lesson = decodeLesson(frozen);
  expect(lesson).toMatchObject(JSON.parse(frozen));
  expect(lesson.pages.map(({ id }) => id)).toEqual([4, 1, 2, 3]);
  expect(decodeLesson(`\uFEFF${frozen.replaceAll('\n', ' \r\n')}`)).toEqual(lesson);
  expect(decodeLesson(encodeLesson(lesson))).toEqual(lesson);
});

test.each([
  ['"reconvergeLesson": 1', '"reconvergeLesson": 2', 'is in format 2; this Reconverge reads format 1'],
  ['"title": "Größe",', '', 'at its title: it is missing'],
  ['"waveIn"', '"wavein"', 'at page 1 wavein: there is no such field'],
  ['"id": 4', '"id": 1', 'at its pages: two have the same id'],
  ['"overlay": "loops"', '"overlay": 7', 'at page 1 show.overlay: expected'],
  ['"overlay": "loops"', '"excerptOf": "log"', 'cannot show a pass dump'],
  ['"about": "phis"', '"about": "colour"', 'at page 2 exercise.question.about: expected'],
  ['"count": 2', '"count": -2', 'at page 4 exercise.goals.0.count'],
  ['Good.', 'x'.repeat(LESSON_LIMITS.text + 1), 'longer than 4000 characters'],
  ['a -> c', 'x'.repeat(LESSON_LIMITS.length), 'at most 2,000,000 characters'],
  ['"solution": "a -> c"', '"solution": "a', 'damaged or cut short'],
])('a mistake in place of %s is named', (from, to, message) => {
  expect(() => decodeLesson(frozen.replace(from, to))).toThrow(message);
});

test('what could not be read again is not written', () => {
  const lesson = decodeLesson(frozen);
  const many = Array.from({ length: LESSON_LIMITS.pages + 1 }, (_, id) => ({ ...lesson.pages[0], id }));
  expect(() => encodeLesson({ ...lesson, pages: many })).toThrow('more than 100');
  expect(decodeLesson(encodeLesson({ ...lesson, pages: many.slice(1) })).pages).toHaveLength(100);
});

test('a page holds no lesson of its own, and no answer', () => {
  const show = { source: '', ownLesson: frozen, lesson: { id: 'ssa', page: 0 }, picks: ['a'] };
  expect(JSON.parse(encodeLesson(createLesson('', [{ show }]))).pages[0].show).toEqual({ source: '' });
});
