import { closest, distance } from 'fastest-levenshtein';

/** `; did you mean 'x'?` for the candidate nearest to a misspelt name, or nothing if none is near. */
export function didYouMean(name: string, candidates: readonly string[], prefix = ''): string {
  if (candidates.length === 0) return '';
  const nearest = closest(name, candidates);
  return distance(name, nearest) <= Math.max(2, name.length / 2) ? `; did you mean '${prefix}${nearest}'?` : '';
}
