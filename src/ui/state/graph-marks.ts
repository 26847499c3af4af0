import { create } from 'zustand';
import type { Annotation } from '../views/cfg/overlays.ts';

/** What a question puts on the graph. Blocks go by their names. */
export interface GraphMarks {
  /** These take the place of an overlay's. */
  readonly tags: ReadonlyMap<string, Annotation>;
  readonly paths: readonly (readonly string[])[];
  /** Takes the clicks on blocks. */
  readonly onPick?: (block: string) => void;
}

/** While there are any, no edge is drawn as closing a cycle, since that would answer the question. */
export const useGraphMarks = create<GraphMarks | null>(() => null);

/** The index of the last path that takes an edge, if any does. */
export function pathThrough({ paths }: GraphMarks, from: string, to: string): number | undefined {
  const index = paths.findLastIndex((path) => path.some((name, at) => name === from && path[at + 1] === to));
  return index < 0 ? undefined : index;
}
