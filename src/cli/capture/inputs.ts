// The files that a command reads, and how to hear that one was saved.

import { readFileSync, statSync, unwatchFile, watchFile } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { decodeText } from '../../engine/paste/read-source.ts';

/** Polling sees an editor that replaces the file, and works on shared and virtual file systems. */
const POLL_MILLISECONDS = 150;

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The arguments that name files. */
export function namedFiles(args: readonly string[]): string[] {
  return args.filter(isFile);
}

/** Those, and every header that their `#include` lines may mean, under any macros. */
export function inputFiles(named: readonly string[], args: readonly string[]): Set<string> {
  const folders = args.flatMap((arg, at) => {
    const folder = /^(?:[-/]I|-iquote|-isystem)(.*)/.exec(arg)?.[1];
    return folder === undefined ? [] : [folder || (args.at(at + 1) ?? '')];
  });
  const files = new Set(named.map((path) => resolve(path)));
  for (const file of files) {
    const text = isFile(file) ? decodeText(readFileSync(file)) : '';
    for (const [, header] of text.matchAll(/^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm)) {
      const places = [dirname(file), ...folders].map((folder) => resolve(folder, header));
      // One that is missing may be about to be written.
      files.add(places.find(isFile) ?? places[0]);
    }
  }
  return files;
}

export class SaveWatcher {
  private watched: ReadonlySet<string> = new Set();
  private readonly onSave: () => void;

  constructor(onSave: () => void) {
    this.onSave = onSave;
  }

  /** Watches these files and no others. */
  watch(files: ReadonlySet<string>): void {
    for (const file of this.watched) if (!files.has(file)) unwatchFile(file);
    for (const file of files) {
      if (this.watched.has(file)) continue;
      watchFile(file, { interval: POLL_MILLISECONDS }, ({ mtimeMs }) => mtimeMs > 0 && this.onSave());
    }
    this.watched = files;
  }
}
