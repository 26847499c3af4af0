import './editor.css';
import { PanelLeftClose, WrapText } from 'lucide-react';
import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';
import { SKETCH_TITLES, sketchLanguageOfName } from '../../protocol/index.ts';
import { ErrorBoundary } from '../controls/ErrorBoundary.tsx';
import { IconButton } from '../controls/IconButton.tsx';
import { useSession } from '../state/session.ts';
import { useNarrowWindow } from '../state/useNarrowWindow.ts';
import { updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { FileTabs } from './FileTabs.tsx';
import { Problems } from './Problems.tsx';
import { ShaderOffers } from './ShaderOffers.tsx';
import { ShaderOptions } from './ShaderOptions.tsx';

const Editor = lazy(() => import('./Editor.tsx'));
const PREVIEW_CHARACTERS = 5000;
const TAB_HINT = `To leave: ${navigator.userAgent.includes('Macintosh') ? 'Ctrl Shift M' : 'Ctrl M'}, Tab`;

export function SourcePane(): ReactNode {
  const narrow = useNarrowWindow();
  const shader = useSession((session) => session.shader);
  const sketch = useSession((session) => session.sketch);
  const machineCode = useSession(({ summary, stale }) =>
    summary?.machineCode && !stale ? summary.dialect : undefined,
  );
  const wraps = useWorkspace(({ wrapsSource, source }) => wrapsSource ?? (!machineCode && !source.includes('@dx.op.')));
  const hasName = useWorkspace(({ sourceName }) => sourceName !== null && !sketchLanguageOfName(sourceName));
  const isShader = shader === undefined ? hasName : shader !== null;
  // The editor is most of the download, so it waits until the rest has been painted.
  const [painted, setPainted] = useState(false);
  useEffect(() => {
    requestAnimationFrame(() => setPainted(true));
  }, []);

  return (
    <div className="pane source-pane">
      <div className="bar source-bar">
        <h2>
          {sketch
            ? SKETCH_TITLES[sketch]
            : isShader
              ? (shader?.language ?? (shader ? 'HLSL' : 'Source'))
              : (machineCode ?? 'Source IR')}
        </h2>
        {shader && <ShaderOptions shader={shader} />}
        <span className="spacer" />
        {!isShader && !sketch && !machineCode && (
          <span className="muted truncated source-hint">Paste or drop a shader, IR or a dump</span>
        )}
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
      <FileTabs />
      <ErrorBoundary>
        <Suspense fallback={<Preview />}>{painted ? <Editor wraps={wraps} /> : <Preview />}</Suspense>
      </ErrorBoundary>
      {shader && <ShaderOffers shader={shader} />}
      <Problems />
    </div>
  );
}

function Preview(): ReactNode {
  const text = useWorkspace((workspace) => workspace.source.slice(0, PREVIEW_CHARACTERS));
  return <pre className="source-editor editor-preview">{text}</pre>;
}
