// The files of a shader, wherever they are kept.

export interface SourceFile {
  readonly path: string;
  readonly text: string;
}

export interface SourceFiles {
  readonly main: SourceFile;
  /**
   * Takes a path as `normalisePath` gives it, and yields the file with its real path. Letter case is the reader's job.
   */
  read(path: string): SourceFile | undefined;
  /** The last resort, for a name in an `#include` that leads to no path. */
  search?(name: string, includers: readonly string[]): SourceFile | undefined;
}

/** With forward slashes, and with `.` and `..` resolved as far as they can be. */
export function normalisePath(path: string): string {
  const parts: string[] = [];
  const isAbsolute = /^[\\/]/.test(path);
  for (const part of path.split(/[\\/]/)) {
    if (part === '' || part === '.') continue;
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else parts.push(part);
  }
  return (isAbsolute ? '/' : '') + parts.join('/');
}

/** Empty, or ending in a slash. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}
