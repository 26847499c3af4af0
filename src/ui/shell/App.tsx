import './shell.css';
import { useEffect, type ReactNode } from 'react';
import { ErrorBoundary } from '../controls/ErrorBoundary.tsx';
import { interceptPastes } from '../state/paste.ts';
import { useSession } from '../state/session.ts';
import { useWorkspace } from '../state/workspace.ts';
import { LazyHandout } from '../views/moments/lazy.tsx';
import { Banners } from './Banners.tsx';
import { Dialogs } from './Dialogs.tsx';
import { DropZone } from './DropZone.tsx';
import { IS_EMBEDDED } from './embedding.ts';
import { Header } from './Header.tsx';
import { Panes } from './Panes.tsx';
import { StatusBar } from './StatusBar.tsx';
import { StepNote, StrayNotes } from './StepNote.tsx';
import { Toast } from './Toast.tsx';
import { listenForShortcuts } from './shortcuts.ts';

export function App(): ReactNode {
  const largeType = useWorkspace((workspace) => workspace.largeType);
  const hasDocument = useSession((session) => session.openings > 0);
  useEffect(() => {
    document.documentElement.classList.toggle('large-type', largeType);
  }, [largeType]);
  useEffect(interceptPastes, []);
  useEffect(listenForShortcuts, []);
  return (
    <DropZone>
      {!IS_EMBEDDED && (
        <ErrorBoundary>
          <Header />
        </ErrorBoundary>
      )}
      <main className="pane" tabIndex={-1}>
        {hasDocument && (
          <>
            <ErrorBoundary>
              <Banners />
              <StepNote />
              <StrayNotes />
            </ErrorBoundary>
            <ErrorBoundary>
              <Panes />
            </ErrorBoundary>
          </>
        )}
      </main>
      <ErrorBoundary>
        <StatusBar />
      </ErrorBoundary>
      <Toast />
      <ErrorBoundary>
        <Dialogs />
        <LazyHandout />
      </ErrorBoundary>
    </DropZone>
  );
}
