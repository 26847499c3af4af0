import { normalisePath, type SourceFile } from '../../compiler/frontend/source-files.ts';
import type { SourceInput } from './frontend.ts';

/** Finds included files in a list, as Windows would. Where two differ only in letter case, the exact one wins. */
export function findAmong(files: readonly SourceFile[]): (path: string) => SourceFile | undefined {
  const exact = new Map(files.map((file) => [normalisePath(file.path), file]));
  const folded = new Map([...exact].map(([path, file]) => [path.toLowerCase(), file]));
  return (path) => exact.get(path) ?? folded.get(path.toLowerCase());
}

/** From the file's own name outwards, in lower case. */
function partsOf(path: string): string[] {
  const parts = normalisePath(path).toLowerCase().split('/');
  return parts.filter((part) => part !== '' && part !== '..').reverse();
}

function sharedTail(name: readonly string[], path: string): number {
  const parts = partsOf(path);
  const firstDifference = name.findIndex((part, at) => part !== parts[at]);
  return firstDifference < 0 ? name.length : firstDifference;
}

/** Whether an include directory could have led from the name to the path. */
export function isTailOf(name: string, path: string): boolean {
  const parts = partsOf(name);
  return sharedTail(parts, path) === parts.length;
}

/**
 * A dropped folder comes without its build's include directories, and dropped files without their folders. So this
 * takes the file whose path ends most like the name, unless two are as good.
 */
export function searchAmong(files: readonly SourceFile[]): NonNullable<SourceInput['searchFile']> {
  return (name, includers) => {
    const parts = partsOf(name);
    const [best, next] = files
      .filter(({ path }) => path.toLowerCase().endsWith(parts[0]) && !includers.includes(path))
      .map((file) => ({ file, shared: sharedTail(parts, file.path) }))
      .sort((a, b) => b.shared - a.shared);
    return best && best.shared > (next?.shared ?? 0) ? best.file : undefined;
  };
}
