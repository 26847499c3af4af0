import type { ReactNode } from 'react';
import { asSentence } from '../../controls/words.ts';
import { pickLaunch } from '../../state/choose-files.ts';
import { replaceLaunch, setLaunch } from '../../state/launch.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';

interface LaunchEditorProps {
  /** The launch of the last run. */
  readonly used: string;
  /** Why it could not be run. */
  readonly problem: string | null;
}

export function LaunchEditor({ used, problem }: LaunchEditorProps): ReactNode {
  const isSeeded = useWorkspace((workspace) => workspace.launch === null);
  const edited = useWorkspace((workspace) => workspace.unappliedLaunch);
  return (
    <div className="launch">
      <textarea
        className="text-field"
        aria-label="Launch file"
        spellCheck={false}
        value={edited ?? used}
        onChange={(event) => updateWorkspace({ unappliedLaunch: event.target.value })}
      />
      {problem && <p className="count-removed">{asSentence(problem)}</p>}
      <div>
        <button className="btn filled" disabled={edited === null} onClick={() => setLaunch(edited)}>
          Use this launch
        </button>
        <button className="btn outlined" onClick={pickLaunch}>
          Open a file…
        </button>
        <button
          className="btn outlined"
          disabled={isSeeded && edited === null}
          onClick={() => replaceLaunch(null, 'The inputs are made up again.')}
        >
          Make up inputs
        </button>
        <span className="muted">Bisect uses the same launch.</span>
      </div>
    </div>
  );
}
