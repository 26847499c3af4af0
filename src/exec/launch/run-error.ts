import { InputError, type Span } from '../../compiler/support/diagnostics.ts';
import { LOADER_WORKGROUP } from './launch.ts';

/** One lane of a launch. Workgroups are numbered with x varying fastest, as are the lanes that fill a group's waves. */
export interface LaneId {
  readonly workgroup: number;
  readonly wave: number;
  readonly lane: number;
}

export type RunErrorKind =
  | 'undefined-behaviour'
  | 'out-of-bounds'
  | 'divergent-barrier'
  /** Assembly that breaks a rule of the hardware: a missing wait, a hazard, a register past the declared count. */
  | 'hardware-rule'
  | 'step-budget'
  /** The program may be right, but uses something that is not modelled. */
  | 'unsupported';

export function describeLane({ workgroup, wave, lane }: LaneId): string {
  if (workgroup === LOADER_WORKGROUP) return 'a global constructor';
  return `lane ${lane} of wave ${wave} in workgroup ${workgroup}`;
}

/** Why a run stopped, at which instruction and in which lane. */
export class RunError extends InputError {
  readonly kind: RunErrorKind;
  readonly lane: LaneId | undefined;
  /** The instruction's text. After passes, the span only leads to what it was made from. */
  instruction: string | undefined = undefined;
  /** A promise that nothing could go wrong here, on which a pass may have relied. */
  brokenPromise: string | undefined = undefined;

  constructor(kind: RunErrorKind, problem: string, span?: Span, lane?: LaneId) {
    super(lane ? `${problem} (${describeLane(lane)})` : problem, span);
    this.name = 'RunError';
    this.kind = kind;
    this.lane = lane;
  }
}

/** The message, with the instruction where that is known. */
export function describeFailure(error: InputError): string {
  const instruction = error instanceof RunError ? error.instruction : undefined;
  return instruction ? `${error.message}, at '${instruction}'` : error.message;
}

/** Thrown by code that does not know what is executing. The run loop catches it and throws a `RunError`. */
export class Trap extends Error {
  readonly kind: RunErrorKind;

  constructor(kind: RunErrorKind, problem: string) {
    super(problem);
    this.name = 'Trap';
    this.kind = kind;
  }
}
