import type { Module } from '../compiler/ir/module.ts';
import type { Program } from '../compiler/pass/pass.ts';
import type { Listing } from '../compiler/text/listing.ts';
import type { Launch } from '../exec/launch/launch.ts';
import type { Answer, Assembly, CodePlace, Holder, Remark, StepKind, StepSummary } from '../protocol/index.ts';
import type { Plan } from './plan.ts';
import type { Executable } from './run/executable.ts';

/** A function at one step. One that does not exist there has no lines. */
export interface StepListing {
  readonly kind: StepKind;
  readonly listing: Listing;
}

/** What only a run of our own pipeline has. */
export interface Compilation {
  readonly plan: Plan;
  /** The program after its last pass, once all have run without a failure. */
  readonly output: Program | undefined;
  /** Gives a fresh copy of the input each time. */
  readonly readModule: () => Module;
  /** Lets the module that was last asked for stay as it is, for good or during a pause. */
  keepModule(): void;
  keepingModule(pause: Promise<void>): Promise<void>;
}

/** What says how to launch code that comes without IR. */
export interface Signatures {
  /** The user's launch made whole, or a made-up one. Throws an `InputError` if there can be none. */
  launch(request: { readonly launch?: Launch; readonly kernel?: string }): Launch;
  argumentNames(kernel: string): readonly string[];
}

/**
 * A run of our own pipeline, an imported dump, or another compiler's machine code. Views, running and bisecting see
 * only this. Step 0 is the input.
 */
export interface Steps {
  readonly summaries: readonly StepSummary[];
  readonly compilation: Compilation | undefined;
  /** The step that lists what the editor holds. With one, origins and a run's errors point into the user's text. */
  readonly sourceStep: number | undefined;
  readonly signatures?: Signatures;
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
  /** A step as something to run: IR goes to the interpreter, and machine code to the emulator. */
  executable(step: number): Answer<Executable>;
  /** Machine code with its register pressure and figures. */
  assembly(place: CodePlace): Answer<Assembly>;
  /** What is in registers just after one of its instructions. The largest come first. */
  liveValues(place: CodePlace, id: number): Answer<{ holders: Holder[] }>;
  /**
   * Why these functions may not be quite what their compiler held at a step, if they may not. No verdict can rest on
   * them.
   */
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
