import './shell.css';
import { useEffect, type ReactNode } from 'react';
import { interceptPastes } from '../state/paste.ts';
import { Banners } from './Banners.tsx';
import { listenForShortcuts } from './commands.ts';
import { Dialogs } from './Dialogs.tsx';
import { DropZone } from './DropZone.tsx';
import { Header } from './Header.tsx';
import { Panes } from './Panes.tsx';
import { StatusBar } from './StatusBar.tsx';
import { Toast } from './Toast.tsx';

export function App(): ReactNode {
  useEffect(interceptPastes, []);
  useEffect(listenForShortcuts, []);
  return (
    <DropZone>
      <Header />
      <main className="pane">
        <Banners />
        <Panes />
      </main>
      <StatusBar />
      <Toast />
      <Dialogs />
    </DropZone>
  );
}
