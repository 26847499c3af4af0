import { useState, type ReactNode } from 'react';
import { asSentence } from '../../controls/words.ts';
import { pickLaunch } from '../../state/choose-files.ts';
import { setLaunch } from '../../state/launch.ts';
import { useWorkspace } from '../../state/workspace.ts';

interface LaunchEditorProps {
  /** The launch of the last run. */
  readonly used: string;
  /** Why it could not be run. */
  readonly problem: string | null;
}

export function LaunchEditor({ used, problem }: LaunchEditorProps): ReactNode {
  const isSeeded = useWorkspace((workspace) => workspace.launch === null);
  const [edited, setEdited] = useState<string | null>(null);
  const apply = (launch: string | null): void => {
    setLaunch(launch);
    setEdited(null);
  };
  return (
    <div className="launch">
      <textarea
        className="text-field"
        aria-label="Launch file"
        spellCheck={false}
        value={edited ?? used}
        onChange={(event) => setEdited(event.target.value)}
      />
      {problem && <p className="count-removed">{asSentence(problem)}</p>}
      <div>
        <button className="btn filled" disabled={edited === null} onClick={() => apply(edited)}>
          Use this launch
        </button>
        <button className="btn outlined" onClick={pickLaunch}>
          Open a file…
        </button>
        <button className="btn outlined" disabled={isSeeded && edited === null} onClick={() => apply(null)}>
          Make up inputs
        </button>
        <span className="muted">Bisect uses the same launch.</span>
      </div>
    </div>
  );
}
