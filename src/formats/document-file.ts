/**
 * A document as a file: a first line with the format and the length of the JSON that follows it, and after that the
 * bytes of a dump's files, which are therefore never read into the page.
 */
import * as v from 'valibot';
import manifest from '../../package.json' with { type: 'json' };
import { MAX_SOURCE_BYTES } from '../protocol/index.ts';
import type { Content } from './document.ts';
import { FormatError, workspaceSchema } from './workspace.ts';

export const DOCUMENT_EXTENSION = '.reconverge';

const FORMAT = 1;
const FIRST_LINE = /^Reconverge document (\d+) (\d+)\n/;
const FIRST_LINE_BYTES = 64;
/** JSON's escapes can double a source, and a pinned listing comes on top. */
const MAX_JSON_BYTES = 4 * MAX_SOURCE_BYTES;
const DAMAGED = 'It is damaged or cut short.';

const size = v.pipe(v.number(), v.integer(), v.minValue(0));
const headerSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    name: v.nullable(v.string()),
    workspace: workspaceSchema,
    dump: v.nullable(
      v.object({ name: v.string(), excerpt: v.boolean(), files: v.array(v.object({ name: v.string(), size })) }),
    ),
  }),
);

export interface DocumentFile extends Content {
  /** Null if the user has given it none. */
  readonly name: string | null;
}

export function encodeDocumentFile({ name, workspace, dump }: DocumentFile): Blob {
  const files = dump?.files ?? [];
  const listed = dump && { ...dump, files: files.map((file) => ({ name: file.name, size: file.size })) };
  const json = new Blob([JSON.stringify({ app: manifest.version, name, workspace, dump: listed }), '\n']);
  return new Blob([`Reconverge document ${FORMAT} ${json.size}\n`, json, ...files]);
}

export function isDocumentFile(text: string): boolean {
  return FIRST_LINE.test(text);
}

/** Null for any other kind of file. Throws a `FormatError` that says what is wrong with one of ours. */
export async function decodeDocumentFile(file: Blob): Promise<DocumentFile | null> {
  const match = FIRST_LINE.exec(await file.slice(0, FIRST_LINE_BYTES).text());
  if (!match) return null;
  const [line, format, jsonBytes] = match;
  if (Number(format) !== FORMAT) {
    throw new FormatError(`It is in format ${format}; this Reconverge reads format ${FORMAT}.`);
  }
  if (Number(jsonBytes) > MAX_JSON_BYTES) throw new FormatError(DAMAGED);

  let end = line.length;
  const take = (bytes: number): Blob => file.slice(end, (end += bytes));
  const header = v.safeParse(headerSchema, await take(Number(jsonBytes)).text());
  if (!header.success) throw new FormatError(DAMAGED);
  const { name, workspace, dump } = header.output;
  const files = dump?.files.map((part) => new File([take(part.size)], part.name)) ?? [];
  if (end > file.size) throw new FormatError(DAMAGED);
  return { name, workspace, dump: dump && { ...dump, files } };
}
