import { lazy, Suspense, type ReactNode } from 'react';
import type { Dump } from '../../formats/document.ts';
import { asSentence } from '../controls/words.ts';
import { bisect } from '../state/bisect.ts';
import { pickFiles, pickLaunch } from '../state/choose-files.ts';
import { tab } from '../state/documents.ts';
import { adoptStepAsSource, reattachDump } from '../state/open.ts';
import { useSession } from '../state/session.ts';
import { useSourceObstacle } from '../state/useSourceObstacle.ts';
import { useWorkspace } from '../state/workspace.ts';
import { IS_EMBEDDED } from './embedding.ts';

const LessonBanner = lazy(() => import('../lessons/LessonBanner.tsx'));

/** Says so when the document is a dump or a page of a lesson. */
export function Banners(): ReactNode {
  const dump = useSession((session) => session.dump);
  const hasLesson = useWorkspace(({ lesson, ownLesson }) => lesson !== null || ownLesson !== null);
  if (dump) return dump.files.length > 0 ? <DumpBanner dump={dump} /> : <MissingDump name={dump.name} />;
  return <Suspense>{hasLesson && <LessonBanner />}</Suspense>;
}

/** Without steps there is nowhere else to read the notes. */
function MissingDump({ name }: { readonly name: string }): ReactNode {
  const notes = useWorkspace((workspace) => workspace.notes);
  return (
    <section className="band dump-banner" data-tone="problem" aria-label="Pass dump">
      <span className="spacer">
        The browser did not store <strong>{name}</strong>, but its notes and launch are here.
      </span>
      <button className="btn outlined" onClick={() => pickFiles('files', reattachDump)}>
        Choose the dump again…
      </button>
      {notes.map(({ step, text }, index) => (
        <p key={index}>
          <code>{step.name}</code> {text}
        </p>
      ))}
    </section>
  );
}

function DumpBanner({ dump }: { readonly dump: Dump }): ReactNode {
  const diagnostics = useSession((session) => session.diagnostics);
  const offersBisect = useSession(
    ({ bisection, steps }) => !bisection && !dump.excerpt && steps.some(({ kind }) => kind === 'ir'),
  );
  const hasLaunch = useWorkspace((workspace) => workspace.launch !== null);
  const obstacle = useSourceObstacle();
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
      <button
        className="btn outlined"
        disabled={obstacle !== undefined}
        title={obstacle}
        onClick={() => void adoptStepAsSource()}
      >
        Use this step as the source
      </button>
      {!IS_EMBEDDED && (
        <button className="btn outlined" onClick={() => void tab.leave()}>
          Close the dump
        </button>
      )}
    </section>
  );
}
