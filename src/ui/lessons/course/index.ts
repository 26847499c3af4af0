import { createLesson, type Lesson, type PageFields } from '../../../formats/lesson.ts';
import { LESSON_TITLES } from './titles.ts';

const FILES = import.meta.glob<PageFields[]>(['./*.ts', '!./{index,parts,titles}.ts'], {
  import: 'pages',
  eager: true,
});

/** A page that names no views is about the graph, which must be legible from the back of a room. */
const GRAPH_BESIDE_THE_DIFF = { arrangement: 'side-by-side', sourceHidden: true, inlineDiff: true } as const;

function laidOut(page: PageFields): PageFields {
  return page.exercise || page.show.views ? page : { ...page, show: { ...GRAPH_BESIDE_THE_DIFF, ...page.show } };
}

/** By id. */
export const COURSE: ReadonlyMap<string, Lesson> = new Map(
  [...LESSON_TITLES].map(([id, title]) => [id, createLesson(title, FILES[`./${id}.ts`].map(laidOut))]),
);
