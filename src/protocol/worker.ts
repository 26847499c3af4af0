import type { Answer } from './common.ts';
import type { Opened } from './compile.ts';
import type { Drawing, DrawingRequest, TreeRequest } from './drawing.ts';
import type { Engine } from './engine.ts';
import type { EditedGraph, GraphEdit } from './sketch.ts';
import type { Diff } from './views.ts';

/** The engine, with the views that are derived from its answers. */
export interface WorkerApi extends Omit<Engine, 'open'> {
  /** Answers at once, unless the worker is stuck. */
  ping(): void;
  /** Takes files rather than bytes, so that the page never holds a large dump. */
  open(files: readonly File[]): Promise<Answer<Opened>>;
  /** Decodes them as `open` would. */
  readTexts(files: readonly File[]): Promise<readonly string[]>;
  drawing(request: DrawingRequest): Answer<Drawing>;
  /** A root that is no block has the id 0. */
  tree(request: TreeRequest): Answer<Drawing>;
  editGraph(text: string, edit: GraphEdit): Promise<Answer<EditedGraph>>;
  assemblyDiff(texts: { readonly before: string; readonly after: string }): Diff;
}
