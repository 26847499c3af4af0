import { normalisePath, type SourceFile } from '../../compiler/frontend/source-files.ts';

/** Finds included files in a list, as Windows would. Where two differ only in letter case, the exact one wins. */
export function findAmong(files: readonly SourceFile[]): (path: string) => SourceFile | undefined {
  const exact = new Map(files.map((file) => [normalisePath(file.path), file]));
  const folded = new Map([...exact].map(([path, file]) => [path.toLowerCase(), file]));
  return (path) => exact.get(path) ?? folded.get(path.toLowerCase());
}
