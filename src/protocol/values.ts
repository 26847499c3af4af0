import type { Answer, Span } from './common.ts';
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
  /** Whether that line is the one in the source that its SPIR-V carries. */
  readonly isEmbedded?: boolean;
}

export interface SelectionDescription {
  readonly span?: Span;
  /** The calls that it was inlined through, the innermost first. */
  readonly inlinedAt: readonly Span[];
  /** Everything, at any step, that was made from the same part of the source. */
  readonly related: readonly number[];
}

/** What a place in the source holds. */
export interface SourceValue {
  readonly function?: string;
  readonly id?: number;
  /** If the function does not last to the end, one that does and holds a copy of it. */
  readonly inlinedInto?: string;
  /** Set if the place is in the source that SPIR-V carries. */
  readonly isEmbedded?: boolean;
}

/** What a line of the source became in the backend's output. */
export interface LineCost {
  readonly file?: string;
  readonly line: number;
  readonly instructions: number;
  /** How many of them come from the functions that it calls. */
  readonly inlined: number;
  /** The most that are live at any of them. DXIL has none. */
  readonly vgprs?: number;
}

export interface LineCosts {
  /** Only those that left an instruction. */
  readonly lines: readonly LineCost[];
}

/** A variable or value of the source that holds registers. */
export interface Holder {
  /** Absent for a temporary of the backend's. */
  readonly id?: number;
  readonly name: string;
  /** What makes it, in one word: `fmul`, `RawBufferLoad`, or the input that it reads. */
  readonly operation?: string;
  /** Set for a variable: the part of it that each register holds, such as `light.position.y`. */
  readonly parts?: readonly string[];
  readonly span?: Span;
  readonly shaderLine?: ShaderLine;
  readonly registers: readonly string[];
  readonly vgprs: number;
}

export interface ValueQueries {
  valueAt(at: Position): SourceValue;
  describeSelection(request: SelectionRequest): SelectionDescription;
  lineCosts(): Answer<LineCosts>;
  /** Each mark as it is in this compile, or null if nothing here is surely the same. */
  followMarks(marks: readonly Mark[]): readonly (Mark | null)[];
}
