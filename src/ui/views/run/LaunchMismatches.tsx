import type { ReactNode } from 'react';
import type { RunResult } from '../../../protocol/index.ts';
import { asSentence } from '../../controls/words.ts';
import { setLaunch } from '../../state/launch.ts';
import { selectFunction } from '../../state/steps.ts';
import { useTitles } from '../../state/titles.ts';
import { useWorkspace } from '../../state/workspace.ts';

interface LaunchMismatchesProps {
  readonly result: RunResult;
  /** The function on show, once the result is the answer for it. */
  readonly functionName: string | null | undefined;
}

/** Says so when the user's launch asks for something other than what the page shows. */
export function LaunchMismatches({
  result: { kernel, waveSizeClash, strays = [] },
  functionName,
}: LaunchMismatchesProps): ReactNode {
  const titleOf = useTitles();
  const hasLaunch = useWorkspace(({ launch }) => launch !== null);
  return (
    <>
      {kernel !== undefined && functionName && kernel !== functionName && (
        <p className="band" data-tone="info">
          <span>
            These are the results of <strong>{titleOf(kernel)}</strong>
            {hasLaunch && ', which your launch names,'} and not of {titleOf(functionName)}.
          </span>
          <button className="text-button" onClick={() => selectFunction(kernel)}>
            Show {titleOf(kernel)}
          </button>
        </p>
      )}
      {strays.map(({ problem }) => (
        <p key={problem} className="band" data-tone="info">
          {asSentence(problem)}
        </p>
      ))}
      {waveSizeClash && (
        <p className="band" data-tone="info">
          <span>
            Your launch asks for wave{waveSizeClash.asked}, and the target has wave{waveSizeClash.compiled}.
          </span>
          <button className="text-button" onClick={() => setLaunch(waveSizeClash.launch)}>
            Let the launch follow the target
          </button>
        </p>
      )}
    </>
  );
}
