import type { Module } from '../compiler/ir/module.ts';
import type { Listing } from '../compiler/text/listing.ts';
import type { Answer, Remark, StepKind, StepSummary } from '../protocol/index.ts';

/** A function at one step. One that does not exist there has no lines. */
export interface StepListing {
  readonly kind: StepKind;
  readonly listing: Listing;
}

/** A run of our own pipeline or an imported dump. Views, running and bisecting see only this. Step 0 is the input. */
export interface Steps {
  readonly summaries: readonly StepSummary[];
  /** Every function that has a body at some step. */
  functionNames(): string[];
  /** Whether the function still has one at the last step that ran. */
  survives(functionName: string): boolean;
  listing(step: number, functionName: string): Answer<StepListing>;
  /** Two versions of a function, with equal ids for the same value. */
  compare(base: number, step: number, functionName: string): Answer<readonly [StepListing, StepListing]>;
  /** The whole program at a step, as IR, machine IR or assembly. */
  wholeText(step: number): Answer<{ readonly kind: StepKind; readonly text: string }>;
  /** Live IR at a step. It must not be edited, and holds only until the next call. */
  module(step: number): Answer<Module>;
  /** Why these functions may not be quite what their compiler held at a step, if they may not. No verdict can rest on them. */
  doubt(step: number, functionNames: ReadonlySet<string>): string | undefined;
  /** What is wrong with a step whose own pass crashed, or turned valid IR into IR that does not parse or verify. */
  defect(step: number): string | undefined;
  /** For one function, or for all. */
  remarks(step: number, functionName: string | null): Remark[];
}

export const EMPTY_LISTING: Listing = {
  language: 'llvm',
  lines: [],
  ids: new Int32Array(),
  origins: [],
  localIds: new Map(),
  blocks: [],
};
