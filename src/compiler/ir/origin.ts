import type { Span } from '../support/diagnostics.ts';

/** Where a value, block or machine instruction came from. */
export interface Origin {
  /** Its place in the source, or that of what it was made from. Errors about it point here. */
  readonly span: Span | undefined;
  /** The index of the step that made it. Step 0 is the input. */
  readonly step: number;
  /** The ids of what it was made from. */
  readonly parents: readonly number[];
  /** The calls that it was inlined through, the innermost first. */
  readonly inlinedAt?: readonly Span[];
  /** On a branch that a known value left of a switch: the label of the edge that the value takes. */
  readonly takenEdge?: string;
}

/** Anything with a stable id. Ids are deterministic, unique in a module and never reused; 0 means not yet placed. */
export interface Identified {
  readonly id: number;
  readonly origin: Origin;
}

const NO_PARENTS: readonly number[] = [];

export const UNKNOWN_ORIGIN: Origin = { span: undefined, step: 0, parents: NO_PARENTS };

/** There is one of these for nearly every line of IR text, so it holds three numbers and nothing more. */
class SourceOrigin implements Origin {
  private readonly line: number;
  private readonly column: number;
  private readonly endColumn: number | undefined;

  constructor({ line, column, endColumn }: Span) {
    this.line = line;
    this.column = column;
    this.endColumn = endColumn;
  }

  get span(): Span {
    return { line: this.line, column: this.column, endColumn: this.endColumn };
  }

  get step(): number {
    return 0;
  }

  get parents(): readonly number[] {
    return NO_PARENTS;
  }
}

export function sourceOrigin(span: Span): Origin {
  const isPlain = span.file === undefined && span.endLine === undefined && span.expansion === undefined;
  return isPlain ? new SourceOrigin(span) : { span, step: 0, parents: NO_PARENTS };
}

/** Hands out a module's ids and origins, for IR and machine IR alike. */
export class Identities {
  /** The step now running. The driver sets it. */
  step = 0;
  private lastId = 0;

  nextId(): number {
    return ++this.lastId;
  }

  /** The origin of something that the running step makes from `parent`. */
  derive(parent?: Identified): Origin {
    const parents = parent?.id ? [parent.id] : NO_PARENTS;
    return { span: parent?.origin.span, step: this.step, parents, inlinedAt: parent?.origin.inlinedAt };
  }
}
