import { closest, distance } from 'fastest-levenshtein';

interface Suggesting {
  readonly prefix?: string;
  readonly spell?: (name: string) => string;
  readonly mostEdits?: number;
}

/** `; did you mean 'x'?` for the candidate nearest to a misspelt name, or nothing if none is near. */
export function didYouMean(
  name: string,
  candidates: readonly string[],
  { prefix = '', spell = String, mostEdits = Math.max(2, name.length / 2) }: Suggesting = {},
): string {
  if (candidates.length === 0) return '';
  const nearest = closest(name, candidates);
  return distance(name, nearest) <= mostEdits ? `; did you mean '${prefix}${spell(nearest)}'?` : '';
}
