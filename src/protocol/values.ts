import type { ShaderLine } from './facts.ts';
import type { Position } from './language.ts';

/** A selection, a breakpoint or a folded loop. What a pass makes has another id under another pipeline or target. */
export interface Mark {
  readonly id: number;
  /** Finds the same thing in any compile of the source. Without one, the id is taken to be of this compile. */
  readonly anchor?: string;
}

export interface SelectionRequest {
  readonly id: number;
  /** Whether it stands for all that its line of the source holds. */
  readonly wholeLine: boolean;
}

export interface SelectionDescription {
  readonly sourceLine?: number;
  /** Everything, at any step, that was made from the same part of the source. */
  readonly related: readonly number[];
}

/** What a place in the source holds. */
export interface SourceValue {
  readonly function?: string;
  readonly id?: number;
}

/** A value of the source that holds registers. */
export interface Holder {
  /** Absent for a temporary of the backend's. */
  readonly id?: number;
  readonly name: string;
  /** What makes it, in one word: `fmul`, `RawBufferLoad`, or the input that it reads. */
  readonly operation?: string;
  readonly sourceLine?: number;
  readonly shaderLine?: ShaderLine;
  readonly registers: readonly string[];
  readonly vgprs: number;
}

export interface ValueQueries {
  valueAt(at: Position): SourceValue;
  describeSelection(request: SelectionRequest): SelectionDescription;
  /** Each mark as it is in this compile, or null if nothing here is surely the same. */
  followMarks(marks: readonly Mark[]): readonly (Mark | null)[];
}
