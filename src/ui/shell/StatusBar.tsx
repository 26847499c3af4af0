import { CircleCheck, CircleX, LoaderCircle, Lock } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { isUnavailable, passOf } from '../../protocol/index.ts';
import { stopEngine, useEngineBusy } from '../client/engine.ts';
import { counted } from '../controls/words.ts';
import { tab, useKeeping } from '../state/documents.ts';
import { useProblems } from '../state/problems.ts';
import { useSession } from '../state/session.ts';
import { openInFullPage } from '../state/share.ts';
import { useFocus } from '../state/steps.ts';
import { useQuery } from '../state/useQuery.ts';
import { showView } from '../state/workspace.ts';
import { fullPageAddress, IS_EMBEDDED } from './embedding.ts';

export function StatusBar(): ReactNode {
  const summary = useSession((session) => session.summary);
  const showsDump = useSession((session) => session.dump !== null);
  const passes = useSession((session) => session.steps.length - 1);
  const problems = useProblems().filter(({ severity }) => severity !== 'note').length;

  return (
    <footer className="page-status">
      {summary && <span>{summary.dialect}</span>}
      <span data-problems={problems > 0}>
        {problems > 0 ? <CircleX /> : <CircleCheck />}
        {counted(problems, 'problem')}
      </span>
      {summary && !summary.machineCode && (
        <span className="optional">
          {counted(passes, 'pass', 'passes')}
          {!showsDump && ` in ${Math.round(summary.milliseconds)} ms`}
        </span>
      )}
      <Registers />
      <Progress />
      <span className="spacer" />
      <Keeping />
      <span className="optional">
        <Lock />
        Runs in this tab only
      </span>
      {IS_EMBEDDED && (
        <a href={fullPageAddress()} target="_blank" onClick={carryEdits}>
          Open in Reconverge
        </a>
      )}
    </footer>
  );
}

/** The frame's address holds the document as it came, without the viewer's edits. */
function carryEdits(event: MouseEvent): void {
  if (useKeeping.getState() === 'visiting') return;
  event.preventDefault();
  void openInFullPage();
}

function Keeping(): ReactNode {
  const keeping = useKeeping();
  if (keeping === 'refused') return <span data-problems>Not stored</span>;
  if (IS_EMBEDDED) return null;
  if (keeping === 'kept') return <span className="optional">Kept in My work</span>;
  return (
    <button className="text-button optional" title="An edit does this too" onClick={() => tab.keep()}>
      Keep in My work
    </button>
  );
}

function Registers(): ReactNode {
  const functionName = useFocus()?.functionName;
  const hasCode = useSession(({ dump }) => dump === null);
  const { answer } = useQuery(
    'assembly',
    hasCode && typeof functionName === 'string' ? { function: functionName } : undefined,
  );
  const assembly = answer && !isUnavailable(answer) ? answer : undefined;
  const registers = assembly?.summaries.at(0);
  const compiling = useSession((session) => session.compiling);
  if (!registers) return null;
  return (
    <button
      className="text-button"
      data-outdated={compiling}
      title={assembly?.caveat ?? 'As allocated by this compiler'}
      onClick={() => showView('Assembly')}
    >
      {counted(registers.vgprs, 'VGPR')}, {counted(registers.sgprs, 'SGPR')}
    </button>
  );
}

/** Its style keeps it hidden for the first moments, so that quick answers do not flicker. */
function Progress(): ReactNode {
  const reached = useSession((session) => (session.compiling ? session.reached : null));
  if (!useEngineBusy()) return null;
  return (
    <span className="progress">
      <LoaderCircle />
      Working
      {reached && <span className="optional">{`after pass ${reached.index}, ${passOf(reached)}`}</span>}
      <button className="text-button" onClick={() => stopEngine('The work was cancelled.')}>
        Cancel
      </button>
    </span>
  );
}
