/** A document, and the records that the browser's database keeps of it. */
import * as v from 'valibot';
import { createWorkspace, FormatError, workspaceSchema, type Workspace } from './workspace.ts';

/** A pass dump stays in its files, since it may be far too large for the page to read. */
export interface Dump {
  readonly name: string;
  /** Empty if the browser could not store them. */
  readonly files: readonly File[];
  /** Whether it came from a link, which holds only some steps. */
  readonly excerpt: boolean;
}

/** All that is on show. With a dump, the workspace's source is empty. */
export interface Content {
  readonly workspace: Workspace;
  readonly dump: Dump | null;
}

/** Format 1 was the single draft. */
export const STORED_FORMAT = 2;

const anyFields = v.record(v.string(), v.unknown());

/**
 * What is known of a document without reading its work. A damaged field must not hide the work, so each has a fallback.
 */
export const entrySchema = v.object({
  id: v.string(),
  format: v.fallback(v.number(), STORED_FORMAT),
  /** Who wrote the work last, and how many edits they had made by then. */
  revision: v.fallback(v.object({ writer: v.string(), edits: v.number() }), { writer: '', edits: 0 }),
  /** Whether it is in My work. The others are kept for a while, for Back and reload. */
  isListed: v.fallback(v.boolean(), true),
  /** Null goes by the main function. */
  name: v.fallback(v.nullable(v.string()), null),
  mainFunction: v.fallback(v.nullable(v.string()), null),
  /** False from an edit until the source has been read again. */
  knowsMainFunction: v.fallback(v.boolean(), false),
  editedAt: v.fallback(v.number(), 0),
  shownAt: v.fallback(v.number(), 0),
  /** Copies of a document share the files that are stored under `id`. */
  dump: v.fallback(v.nullable(v.object({ id: v.string(), name: v.string(), excerpt: v.boolean() })), null),
  lesson: v.fallback(workspaceSchema.entries.lesson, null),
  /** The title of the lesson that it carries. */
  lessonTitle: v.fallback(v.nullable(v.string()), null),
  /** The view is here so that looking around does not write a large source again. */
  view: v.fallback(anyFields, {}),
});

export type Entry = v.InferOutput<typeof entrySchema>;
export type Revision = Entry['revision'];

export function isSameRevision(a: Revision, b: Revision | null): boolean {
  return a.writer === b?.writer && a.edits === b.edits;
}

const titled = v.pipe(v.string(), v.parseJson(), v.object({ title: v.string() }));

export function lessonTitleOf({ ownLesson }: Workspace): string | null {
  return ownLesson === null ? null : v.parse(v.fallback(titled, { title: '' }), ownLesson).title || 'Untitled lesson';
}

/** One write to the database. */
export const changeSchema = v.object({
  entry: entrySchema,
  /** Null if only the view changed. */
  work: v.nullable(anyFields),
  /** The stored revision that the work started from, if any. */
  base: v.nullable(entrySchema.entries.revision),
});

export type Change = v.InferOutput<typeof changeSchema>;

export interface Salvaged {
  readonly workspace: Workspace;
  /** The fields that could not be read, and have their defaults. */
  readonly damaged: readonly string[];
}

/** Keeps every field that is still valid. Throws a `FormatError` if the source is not among them. */
export function readStored({ format, view }: Entry, work: unknown): Salvaged {
  if (format > STORED_FORMAT) throw new FormatError('This document was stored by a newer Reconverge. Reload the page.');
  if (!v.is(v.looseObject({ source: v.string() }), work)) {
    throw new FormatError('This document is damaged. My work can still download what is left of it.');
  }
  const fields = { ...view, ...work };
  const { issues = [] } = v.safeParse(workspaceSchema, fields);
  const damaged = new Set(issues.map(({ path }) => String(path?.[0].key)));
  const valid = Object.entries(fields).filter(([name]) => !damaged.has(name));
  return { workspace: createWorkspace({ ...Object.fromEntries(valid), source: work.source }), damaged: [...damaged] };
}
