// Finds included files on disk. Shaders are mostly written on Windows, so letter case does not count.

import { readdirSync, readFileSync, statSync } from 'node:fs';
import type { SourceFile } from '../compiler/frontend/source-files.ts';
import { decodeText } from '../engine/paste/read-source.ts';
import { MAX_SOURCE_BYTES } from '../protocol/index.ts';
import { InputError } from '../compiler/support/diagnostics.ts';

/** `path` has forward slashes. */
export function findOnDisk(path: string): SourceFile | undefined {
  const real = isFile(path) ? path : ignoringCase(path);
  if (!isFile(real)) return undefined;
  if (statSync(real).size > MAX_SOURCE_BYTES)
    throw new InputError(`'${real}' is over the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MB`);
  return { path: real, text: decodeText(readFileSync(real)) };
}

function statOf(path: string): ReturnType<typeof statSync> | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function isFile(path: string): boolean {
  return statOf(path)?.isFile() ?? false;
}

function ignoringCase(path: string): string {
  return path.split('/').reduce((found, part, at) => {
    const folder = at === 0 ? '' : `${found}/`;
    const isThere = part === '' || statOf(folder + part) !== undefined || !statOf(folder || '.')?.isDirectory();
    return (
      folder +
      (isThere ? part : (readdirSync(folder || '.').find((name) => name.toLowerCase() === part.toLowerCase()) ?? part))
    );
  }, '');
}
