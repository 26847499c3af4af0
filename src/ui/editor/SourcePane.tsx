import './editor.css';
import { CircleX, Info, PanelLeftClose, WrapText, TriangleAlert } from 'lucide-react';
import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';
import type { Span } from '../../protocol/index.ts';
import { ErrorBoundary } from '../controls/ErrorBoundary.tsx';
import { IconButton } from '../controls/IconButton.tsx';
import { useSession } from '../state/session.ts';
import { useNarrowWindow } from '../state/useNarrowWindow.ts';
import { updateWorkspace, useWorkspace } from '../state/workspace.ts';

const Editor = lazy(() => import('./Editor.tsx'));
const ICONS = { error: CircleX, warning: TriangleAlert, note: Info };
const MAX_LISTED_PROBLEMS = 100;
const PREVIEW_CHARACTERS = 5000;
const TAB_HINT = `${navigator.userAgent.includes('Macintosh') ? 'Ctrl Shift M' : 'Ctrl M'}, then Tab, leaves the editor`;

export function SourcePane(): ReactNode {
  const [jump, setJump] = useState<Span | null>(null);
  const narrow = useNarrowWindow();
  const wraps = useWorkspace(({ wrapsSource, source }) => wrapsSource ?? !source.includes('@dx.op.'));
  // The editor is most of the download, so it waits until the rest has been painted.
  const [painted, setPainted] = useState(false);
  useEffect(() => {
    requestAnimationFrame(() => setPainted(true));
  }, []);

  return (
    <div className="pane source-pane">
      <div className="bar source-bar">
        <h2>Source IR</h2>
        <span className="spacer" />
        <span className="muted truncated source-hint">Paste or drop IR, DXIL or a dump</span>
        <span className="muted truncated tab-hint">{TAB_HINT}</span>
        <IconButton
          icon={WrapText}
          label={wraps ? 'Do not wrap long lines' : 'Wrap long lines'}
          onClick={() => updateWorkspace({ wrapsSource: !wraps })}
        />
        {!narrow && (
          <IconButton
            icon={PanelLeftClose}
            label="Hide the source"
            onClick={() => updateWorkspace({ sourceHidden: true })}
          />
        )}
      </div>
      <ErrorBoundary>
        <Suspense fallback={<Preview />}>{painted ? <Editor jump={jump} wraps={wraps} /> : <Preview />}</Suspense>
      </ErrorBoundary>
      <Problems onJump={(span) => setJump({ ...span })} />
    </div>
  );
}

function Preview(): ReactNode {
  const text = useWorkspace((workspace) => workspace.source.slice(0, PREVIEW_CHARACTERS));
  return <pre className="source-editor editor-preview">{text}</pre>;
}

function Problems({ onJump }: { readonly onJump: (span: Span) => void }): ReactNode {
  const diagnostics = useSession((session) => session.diagnostics).filter(({ option }) => !option);
  if (diagnostics.length === 0) return null;
  return (
    <ul className="problems" aria-label="Problems">
      {diagnostics.slice(0, MAX_LISTED_PROBLEMS).map(({ severity, message, span }, index) => {
        const Icon = ICONS[severity];
        return (
          <li key={index} data-severity={severity}>
            <button onClick={() => span && onJump(span)}>
              <Icon role="img" aria-label={severity} />
              <span className="spacer">{message}</span>
              {span && <span className="muted">{`${span.line}:${span.column}`}</span>}
            </button>
          </li>
        );
      })}
    </ul>
  );
}
