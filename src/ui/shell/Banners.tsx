import type { ReactNode } from 'react';
import { asSentence } from '../controls/words.ts';
import { LessonBar } from '../lessons/LessonBar.tsx';
import { findLesson } from '../lessons/navigation.ts';
import { bisect } from '../state/bisect.ts';
import { pickLaunch } from '../state/choose-files.ts';
import { adoptStepAsSource, closeDump } from '../state/open.ts';
import { useSession, type OpenDump } from '../state/session.ts';
import { keepAsDraft, returnToDraft } from '../state/startup.ts';
import { useFocus } from '../state/steps.ts';
import { useBorrowed } from '../state/storage.ts';
import { useWorkspace } from '../state/workspace.ts';
import { IS_EMBEDDED } from './embedding.ts';

/** Says so when the page shows something other than the user's own draft. */
export function Banners(): ReactNode {
  const dump = useSession((session) => session.dump);
  const lender = useBorrowed();
  const place = useWorkspace((workspace) => workspace.lesson);
  const lesson = findLesson(place?.id);
  if (dump) return <DumpBanner dump={dump} />;
  if (lesson && place) return <LessonBar lesson={lesson} page={place.page} />;
  if (lender === null || IS_EMBEDDED) return null;
  return (
    <div className="band">
      <span className="muted">Opened from {lender}. Your own draft is untouched.</span>
      <button className="text-button" onClick={returnToDraft}>
        Back to my draft
      </button>
      <button className="text-button" onClick={keepAsDraft}>
        Make this my draft
      </button>
    </div>
  );
}

function DumpBanner({ dump }: { readonly dump: OpenDump }): ReactNode {
  const diagnostics = useSession((session) => session.diagnostics);
  const offersBisect = useSession(
    ({ bisection, steps }) => !bisection && !dump.excerpt && steps.some(({ kind }) => kind === 'ir'),
  );
  const hasLaunch = useWorkspace((workspace) => workspace.launch !== null);
  const isIr = useFocus()?.step.kind === 'ir';
  return (
    <section className="band dump-banner" aria-label="Pass dump">
      <span>
        {dump.excerpt ? 'This link holds only selected steps of ' : 'Showing the passes in '}
        <strong>{dump.name}</strong>.
      </span>
      {diagnostics.map(({ message }, index) => (
        <span key={index} className="muted">
          {asSentence(message)}
        </span>
      ))}
      {offersBisect && !hasLaunch && (
        <button className="text-button" title="Without one, the inputs are made up" onClick={pickLaunch}>
          Add a launch file
        </button>
      )}
      <span className="spacer" />
      {offersBisect && (
        <button className="btn filled" onClick={() => void bisect()}>
          Find the pass that changed the result
        </button>
      )}
      <button className="btn outlined" disabled={!isIr} onClick={() => void adoptStepAsSource()}>
        Use this step as the source
      </button>
      <button className="btn outlined" onClick={dump.excerpt ? returnToDraft : closeDump}>
        Close the dump
      </button>
    </section>
  );
}
