/** A range of the user's text. Lines and columns count from 1, and `endColumn` is exclusive. */
export interface Span {
  /** The path of an included file. Undefined in the main one. */
  readonly file?: string;
  readonly line: number;
  readonly column: number;
  /** Undefined if the range ends on the line that it starts on. */
  readonly endLine?: number;
  readonly endColumn?: number;
  /** Set if a macro made the text. `spelling` is in its body, and may come from another macro in turn. */
  readonly expansion?: { readonly macro: string; readonly spelling: Span };
}

export interface Diagnostic {
  readonly severity: 'error' | 'warning' | 'note';
  readonly message: string;
  readonly span?: Span;
  /** Set when the fault is in one of these, and not in the source. */
  readonly option?: 'pipeline' | 'target' | 'flags';
}

/** Why a query has no answer, as a sentence that is shown in place of the view. */
export interface Unavailable {
  readonly unavailable: string;
}

/** Expected refusals are values, because exceptions lose their fields on the way out of the worker. */
export type Answer<T> = T | Unavailable;

export function isUnavailable<T extends object>(answer: Answer<T>): answer is Unavailable {
  return 'unavailable' in answer;
}

/** One function at one step. A null function stands for the whole module. Names come without their `@`. */
export interface Place {
  readonly step: number;
  readonly function: string | null;
}
