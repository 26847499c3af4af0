import type { Func } from '../../../compiler/ir/function.ts';
import type { Names } from '../names.ts';
import type { Story, Subject } from '../story.ts';

/** A function that a pass is about to work on. */
export interface Scene {
  readonly fn: Func;
  readonly story: Story;
  readonly names: Names;
  /** Runs the real pass. What it declines to do is always told, and its other remarks go to `onRemark`. */
  readonly run: (onRemark?: RemarkListener) => void;
  /** Tells a remark as it stands. */
  readonly retell: RemarkListener;
}

export type RemarkListener = (message: string, ...subjects: Subject[]) => void;

/** Tells a pass from its first moment to its last. */
export type Narrator = (scene: Scene) => void;
