/**
 * A lesson: pages of text, each with what the views show and perhaps an exercise. It is plain data, with no pattern and
 * no code to run in the page. A field may be added with a default, but changing what one means takes a new format.
 */
import * as v from 'valibot';
import { BLOCK_QUESTIONS } from '../protocol/index.ts';
import { createWorkspace, FormatError, stepKey, workspaceSchema, type Workspace } from './workspace.ts';

export const LESSON_FORMAT = 1;
export const LESSON_EXTENSION = '.lesson.json';

/** Lengths are in characters. */
export const LESSON_LIMITS = {
  length: 2_000_000,
  pages: 100,
  title: 120,
  text: 4000,
  name: 200,
  blocks: 200,
  goals: 12,
};

const shortText = (most: number): v.GenericSchema<string> =>
  v.pipe(v.string(), v.maxLength(most, `it is longer than ${most} characters`));
const atMost = <T extends unknown[]>(most: number): v.MaxLengthAction<T, number, string> =>
  v.maxLength(most, `there are more than ${most}`);

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const name = shortText(LESSON_LIMITS.name);
const blocks = v.pipe(v.array(name), atMost(LESSON_LIMITS.blocks));
/** Text between backticks is shown as code, and the rest as it is. */
const prose = v.optional(shortText(LESSON_LIMITS.text), '');
/** A pass's name alone stands for its first run. */
const step = v.union([
  stepKey,
  v.pipe(
    name,
    v.transform((pass) => ({ name: pass, occurrence: 0 })),
  ),
]);

const question = v.variant('about', [
  v.strictObject({ about: v.picklist(BLOCK_QUESTIONS), block: name }),
  v.strictObject({ about: v.literal('phis'), blocks }),
  v.strictObject({ about: v.literal('reducible') }),
  v.strictObject({ about: v.literal('listed'), blocks }),
]);

const prediction = v.variant('about', [
  v.strictObject({ about: v.picklist(['removed-blocks', 'new-phis']) }),
  v.strictObject({ about: v.literal('count'), of: name }),
]);

const goal = v.variant('kind', [
  v.strictObject({
    kind: v.literal('count'),
    step,
    of: name,
    added: v.optional(v.boolean(), false),
    is: v.picklist(['at most', 'at least', 'exactly']),
    count,
    hint: prose,
  }),
  v.strictObject({ kind: v.literal('unchanged'), step, hint: prose }),
  v.strictObject({ kind: v.literal('registers'), mostVgprs: count, hint: prose }),
]);

/** `afterword` follows the account of what was checked, once the answer is right. */
const exercise = v.variant('kind', [
  v.strictObject({ kind: v.literal('pick'), question, afterword: prose }),
  v.strictObject({ kind: v.literal('predict'), step, prediction, afterword: prose }),
  v.strictObject({
    kind: v.literal('rewrite'),
    goals: v.pipe(v.array(goal), atMost(LESSON_LIMITS.goals)),
    sameAs: v.optional(v.pipe(v.array(v.picklist(['original', 'solution'])), atMost(2)), ['original']),
    tolerance: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(1)), 0),
    solution: v.nullish(v.string(), null),
    afterword: prose,
  }),
]);

/** These say where a reader is in a lesson, and are no part of a page. */
const NO_LESSON = { lesson: null, ownLesson: null, writtenPage: null, picks: [] } satisfies Partial<Workspace>;

const show = v.pipe(
  v.looseObject({}),
  v.transform((fields) => ({ pipelineMode: 'automatic', ...fields, ...NO_LESSON })),
  v.transform((fields): unknown => fields),
  workspaceSchema,
  v.check(({ excerptOf }) => excerptOf === null, 'a page cannot show a pass dump'),
);

const page = v.strictObject({
  /** Answers are stored under it, so it stays with the page wherever that moves. The default is its place, from 0. */
  id: v.optional(count),
  text: prose,
  show,
  /** The block at which the stepper's wave starts. */
  waveIn: v.optional(name),
  exercise: v.optional(exercise),
});

const lessonSchema = v.strictObject({
  reconvergeLesson: v.literal(LESSON_FORMAT),
  title: shortText(LESSON_LIMITS.title),
  pages: v.pipe(
    v.array(page),
    v.minLength(1, 'there are none'),
    atMost(LESSON_LIMITS.pages),
    v.mapItems((each, index) => ({ ...each, id: each.id ?? index })),
    v.check((pages) => new Set(pages.map(({ id }) => id)).size === pages.length, 'two have the same id'),
  ),
});

export type Lesson = v.InferOutput<typeof lessonSchema>;
export type Page = Lesson['pages'][number];
export type LessonExercise = v.InferOutput<typeof exercise>;
export type PageFields = Omit<v.InferInput<typeof page>, 'show'> & { show: v.InferInput<typeof workspaceSchema> };

/** Fills in the defaults. This and the rest throw a `FormatError` that says what is wrong, and where. */
export function createLesson(title: string, pages: readonly PageFields[]): Lesson {
  return validated({ reconvergeLesson: LESSON_FORMAT, title, pages });
}

export function decodeLesson(text: string): Lesson {
  checkLength(text);
  const json = v.safeParse(v.pipe(v.string(), v.parseJson()), text.replace(/^\uFEFF/, ''));
  if (!json.success) throw new FormatError(`The lesson is damaged or cut short. ${json.issues[0].message}.`);
  if (v.is(v.object({ reconvergeLesson: v.pipe(v.number(), v.gtValue(LESSON_FORMAT)) }), json.output)) {
    const format = json.output.reconvergeLesson;
    throw new FormatError(`The lesson is in format ${format}; this Reconverge reads format ${LESSON_FORMAT}.`);
  }
  return validated(json.output);
}

/** What it gives can always be decoded. A page lists only what differs from a new document. */
export function encodeLesson(lesson: Lesson): string {
  const usual: Record<string, unknown> = createWorkspace({ source: '' });
  const isSet = ([field, value]: [string, unknown]): boolean =>
    field === 'source' || JSON.stringify(value) !== JSON.stringify(usual[field]);
  const valid = validated(lesson);
  const pages = valid.pages.map((each) => ({
    ...each,
    show: Object.fromEntries(Object.entries(each.show).filter(isSet)),
  }));
  const text = `${JSON.stringify({ ...valid, pages }, null, 2)}\n`;
  checkLength(text);
  return text;
}

export function checkLength({ length }: { readonly length: number }): void {
  if (length <= LESSON_LIMITS.length) return;
  throw new FormatError(`A lesson can hold at most ${LESSON_LIMITS.length.toLocaleString('en')} characters.`);
}

function validated(data: unknown): Lesson {
  const result = v.safeParse(lessonSchema, data, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const [first, index, ...rest] = issue.path?.map(({ key }) => String(key).slice(0, 40)) ?? [];
  const place =
    index === undefined ? (first ?? 'start') : [`page ${Number(index) + 1}`, rest.join('.')].join(' ').trim();
  throw new FormatError(`The lesson has a mistake at its ${place}: ${describe(issue)}.`.replace('its page ', 'page '));
}

function describe({ kind, type, expected, received, message }: v.BaseIssue<unknown>): string {
  if (kind !== 'schema') return message.replace(/^[A-Z]/, (letter) => letter.toLowerCase());
  if (type === 'strict_object' && expected === 'never') return 'there is no such field';
  return received === 'undefined' ? 'it is missing' : `expected ${expected}, but found ${received.slice(0, 40)}`;
}
