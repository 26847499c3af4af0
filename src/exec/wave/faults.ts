/** Ways to stop a run. The code that reads or runs a line adds the place. */
import { RunError, Trap, type LaneId } from '../launch/run-error.ts';
import type { Span } from '../../compiler/support/diagnostics.ts';

/** The text is malformed, or asks for something that is not modelled. */
export function refuse(problem: string): never {
  throw new Trap('unsupported', problem);
}

export function breakRule(problem: string): never {
  throw new Trap('hardware-rule', problem);
}

export function useUndefined(what: string): never {
  throw new Trap('undefined-behaviour', `${what} depends on an undefined value`);
}

/** Gives a trap its place. Any other error is returned as it is. */
export function placed(error: unknown, span: Span, lane?: LaneId): unknown {
  return error instanceof Trap ? new RunError(error.kind, error.message, span, lane) : error;
}

export function atSpan<Result>(span: Span, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw placed(error, span);
  }
}
