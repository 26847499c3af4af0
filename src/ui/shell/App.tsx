import './shell.css';
import { useEffect, type ReactNode } from 'react';
import { interceptPastes } from '../state/paste.ts';
import { useWorkspace } from '../state/workspace.ts';
import { Banners } from './Banners.tsx';
import { listenForShortcuts } from './commands.ts';
import { Dialogs } from './Dialogs.tsx';
import { DropZone } from './DropZone.tsx';
import { IS_EMBEDDED } from './embedding.ts';
import { Header } from './Header.tsx';
import { Panes } from './Panes.tsx';
import { StatusBar } from './StatusBar.tsx';
import { StepNote } from './StepNote.tsx';
import { Toast } from './Toast.tsx';

export function App(): ReactNode {
  const largeType = useWorkspace((workspace) => workspace.largeType);
  useEffect(() => {
    document.documentElement.classList.toggle('large-type', largeType);
  }, [largeType]);
  useEffect(interceptPastes, []);
  useEffect(listenForShortcuts, []);
  return (
    <DropZone>
      {!IS_EMBEDDED && <Header />}
      <main className="pane">
        <Banners />
        <StepNote />
        <Panes />
      </main>
      <StatusBar />
      <Toast />
      <Dialogs />
    </DropZone>
  );
}
