import type { BisectRequest } from './run.ts';

/** About the pipeline's own steps. `function` is the kernel that went wrong, if one did. */
export interface ReduceRequest extends BisectRequest {
  /** The one that bisecting blamed. */
  readonly step: number;
}

/** The smallest input found so far on which the compiler goes wrong as it did on the first. */
export interface Reduction {
  /** IR. */
  readonly text: string;
  readonly instructions: number;
  readonly startingInstructions: number;
  /** How many smaller inputs have been tested. */
  readonly tries: number;
  /** What goes wrong with this text. */
  readonly evidence: string;
  /** The kernel whose result is wrong. A crash has none. */
  readonly kernel?: string;
  /**
   * As text, and without its `expect`, which is of the whole program. None if the usual made-up one shows the fault.
   */
  readonly launch?: string;
  readonly notes: readonly string[];
}
