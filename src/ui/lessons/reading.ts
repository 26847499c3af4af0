/** A lesson as a student has it. Each page is a document, so an answer or a note on it is kept like any other work. */
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { checkLength, decodeLesson, type Lesson, type Page } from '../../formats/lesson.ts';
import { sourceOf, type Workspace } from '../../formats/workspace.ts';
import type { Setting, Timeline } from '../../protocol/index.ts';
import { COURSE } from './course/index.ts';

export const PRACTICE_PREFIX = 'practice/';

/** UTF-8 takes at most so many for each character that a string counts. */
const BYTES_PER_CHARACTER = 3;

export interface Reading {
  /** Answers are stored under it. */
  readonly id: string;
  readonly lesson: Lesson;
  /** The file's text, which each page carries. Null for one of ours. */
  readonly ownLesson: string | null;
}

export function ourLesson(id: string): Reading | undefined {
  const lesson = COURSE.get(id);
  return lesson && { id, lesson, ownLesson: null };
}

/** It goes by its content, so that answers to an earlier version never stand in for the pages of a later one. */
export function sharedLesson(ownLesson: string): Reading {
  const lesson = decodeLesson(ownLesson);
  return { id: `shared/${bytesToHex(sha256(utf8ToBytes(ownLesson))).slice(0, 16)}`, lesson, ownLesson };
}

export function firstPageOf(ownLesson: string): Workspace {
  const reading = sharedLesson(ownLesson);
  return pageAsWritten(reading, reading.lesson.pages[0]);
}

export async function readLessonFile(file: File): Promise<Workspace> {
  checkLength({ length: file.size / BYTES_PER_CHARACTER });
  return firstPageOf(await file.text());
}

export function isPractice({ id }: Reading): boolean {
  return id.startsWith(PRACTICE_PREFIX);
}

export function pageAsWritten(reading: Reading, page: Page): Workspace {
  const { id, ownLesson } = reading;
  return { ...page.show, ownLesson, lesson: { id, page: page.id, caption: captionOf(reading, page) } };
}

/** Pages and exercises are counted apart. */
export function captionOf(reading: Reading, page: Page, hasTotal = false): string {
  const alike = reading.lesson.pages.filter(({ exercise }) => !exercise === !page.exercise);
  const noun = page.exercise ? (isPractice(reading) ? 'question' : 'exercise') : 'page';
  if (page.exercise && alike.length === 1) return noun;
  return `${noun} ${alike.indexOf(page) + 1}${hasTotal ? ` of ${alike.length}` : ''}`;
}

export function settingOf(show: Workspace): Setting {
  const { target, waveSize, pipeline, pipelineMode, step, launch } = show;
  return { source: sourceOf(show), target, waveSize, pipeline, pipelineMode, step, function: show.function, launch };
}

/** Where the wave first enters a block. In assembly, the name follows the block's label. */
export function positionIn({ visits }: Timeline, block: string): number | undefined {
  return visits.find((visit) => visit.block.split(/[ %]/).includes(block))?.start;
}
