import { MAX_DUMP_BYTES, MAX_SOURCE_BYTES, type Answer, type OpenedFile, type Unavailable } from '../protocol/index.ts';
import type { DumpSteps } from './dump/dump-steps.ts';
import { isStepFile } from './dump/folder.ts';
import { isDump, openDump, openFolder } from './dump/open-dump.ts';
import { fileText } from './paste/file-text.ts';
import { decodeText } from './paste/read-source.ts';
import { asUnavailable } from './refusals.ts';

export type OpenedInput =
  { readonly kind: 'source'; readonly text: string } | { readonly kind: 'dump'; readonly steps: DumpSteps };

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MB`;

/** One file is a source or a log. Several are the steps of a dump. */
export async function openFiles(files: readonly OpenedFile[]): Promise<Answer<OpenedInput>> {
  const size = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (size > MAX_DUMP_BYTES) {
    return {
      unavailable: `This is ${megabytes(size)}, and the limit for a pass dump is ${megabytes(MAX_DUMP_BYTES)}. Narrow it with -filter-print-funcs or -print-changed.`,
    };
  }
  if (files.length !== 1) {
    if (!files.some(({ name }) => isStepFile(name))) return { unavailable: 'None of these files is an .ll file.' };
    const texts = files.map(({ name, bytes }) => ({ name, text: isStepFile(name) ? decodeText(bytes) : '' }));
    return { kind: 'dump', steps: await openFolder(texts) };
  }
  const text = textOf(files[0]);
  if (typeof text !== 'string') return text;
  if (isDump(text)) return { kind: 'dump', steps: await openDump(text) };
  if (size <= MAX_SOURCE_BYTES) return { kind: 'source', text };
  return {
    unavailable: `This file is ${megabytes(size)}, and the limit for a source is ${megabytes(MAX_SOURCE_BYTES)}.`,
  };
}

function textOf({ bytes }: OpenedFile): string | Unavailable {
  try {
    return fileText(bytes);
  } catch (error) {
    return asUnavailable(error);
  }
}
