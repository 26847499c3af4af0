import { FormatError } from '../../formats/workspace.ts';
import { describeFailure } from '../client/engine.ts';
import { notifyProblem } from '../state/notices.ts';

/** Returns false if it failed, which the user is told. */
export async function reportingFailure(action: () => Promise<void> | void): Promise<boolean> {
  try {
    await action();
    return true;
  } catch (error) {
    notifyProblem(error instanceof FormatError ? error.message : describeFailure(error));
    return false;
  }
}
