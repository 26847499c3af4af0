import { createLesson, encodeLesson } from '../../formats/lesson.ts';
import type { WorkspaceFields } from '../../formats/workspace.ts';
import { callEngine } from '../client/engine.ts';
import { PRACTICE_PREFIX, type Reading } from './reading.ts';

/** The bare graph, with no pass whose effect could be a hint. */
const GRAPH_ALONE = {
  target: 'none',
  pipelineMode: 'exact',
  step: { name: 'input', occurrence: 0 },
  maximised: 0,
  sourceHidden: true,
  namesOnly: true,
} satisfies Partial<WorkspaceFields>;

/** Practice is a lesson of questions, which the engine makes up. */
export async function practiceOf(seed: number): Promise<Reading> {
  const { source, questions } = await callEngine((api) => api.practice(seed));
  const lesson = createLesson(
    `Practice graph ${seed}`,
    questions.map((question) => ({ show: { ...GRAPH_ALONE, source }, exercise: { kind: 'pick', question } })),
  );
  return { id: PRACTICE_PREFIX + seed, lesson, ownLesson: encodeLesson(lesson) };
}
