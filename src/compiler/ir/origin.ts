import type { Span } from '../support/diagnostics.ts';

/** Where a value, block or machine instruction came from. */
export interface Origin {
  /** Its place in the source, or that of what it was made from. Errors about it point here. */
  readonly span: Span | undefined;
  /** The index of the step that made it. Step 0 is the input. */
  readonly step: number;
  /** The ids of what it was made from. */
  readonly parents: readonly number[];
}

/** Anything with a stable id. Ids are deterministic, unique in a module and never reused; 0 means not yet placed. */
export interface Identified {
  readonly id: number;
  readonly origin: Origin;
}

const NO_PARENTS: readonly number[] = [];

export const UNKNOWN_ORIGIN: Origin = { span: undefined, step: 0, parents: NO_PARENTS };

export function sourceOrigin(span: Span): Origin {
  return { span, step: 0, parents: NO_PARENTS };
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
    return { span: parent?.origin.span, step: this.step, parents: parent ? [parent.id] : NO_PARENTS };
  }
}
