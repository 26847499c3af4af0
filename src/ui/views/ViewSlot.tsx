import './views.css';
import { Columns2, Maximize2, Minimize2, Rows2 } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { lazy, Suspense, type ComponentType, type ReactNode } from 'react';
import type { ViewName } from '../../formats/workspace.ts';
import { ErrorBoundary } from '../controls/ErrorBoundary.tsx';
import { IconButton } from '../controls/IconButton.tsx';
import { Placeholder } from '../controls/Placeholder.tsx';
import { useCulprit } from '../pipeline/choice.ts';
import { compileSoon } from '../state/compile.ts';
import { useViewNames } from '../state/picture.ts';
import { useSession } from '../state/session.ts';
import { useEarlyFocus, useFocus, type Focus } from '../state/steps.ts';
import { setView, updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { AssemblyTools, AssemblyView } from './assembly/AssemblyView.tsx';
import { CfgTools, CfgView } from './cfg/CfgView.tsx';
import { DiffTools, DiffView } from './diff/DiffView.tsx';
import { EarlyDiff } from './diff/EarlyDiff.tsx';
import { RunView } from './run/RunView.tsx';

interface ViewParts {
  readonly Body: ComponentType<{ readonly focus: Focus }>;
  /** Its controls in the tab bar. */
  readonly Tools?: ComponentType;
}

const VIEWS: Record<ViewName, ViewParts> = {
  Diff: { Body: DiffView, Tools: DiffTools },
  CFG: { Body: CfgView, Tools: CfgTools },
  Assembly: { Body: AssemblyView, Tools: AssemblyTools },
  Cost: { Body: lazy(() => import('./cost/CostView.tsx')) },
  Run: { Body: RunView },
  Picture: {
    Body: lazy(() => import('./picture/PictureView.tsx')),
    Tools: lazy(() => import('./picture/PictureTools.tsx')),
  },
};

export function ViewSlot({ slot }: { readonly slot: 0 | 1 }): ReactNode {
  const view = useWorkspace((workspace) => workspace.views[slot]);
  const stacked = useWorkspace((workspace) => workspace.arrangement === 'stacked');
  const maximised = useWorkspace((workspace) => workspace.maximised === slot);
  return (
    <Tabs.Root className="pane" value={view} onValueChange={(name) => setView(slot, name as ViewName)}>
      <div className="bar view-bar">
        <TabList label={slot === 0 ? 'First view' : 'Second view'} names={useViewNames(view)} />
        <ViewTools name={view} />
        {slot === 0 && !maximised && (
          <IconButton
            icon={stacked ? Columns2 : Rows2}
            label={stacked ? 'Put the views side by side' : 'Stack the views'}
            onClick={() => updateWorkspace({ arrangement: stacked ? 'side-by-side' : 'stacked' })}
          />
        )}
        <IconButton
          icon={maximised ? Minimize2 : Maximize2}
          label={maximised ? 'Show both views' : 'Maximise this view'}
          onClick={() => updateWorkspace({ maximised: maximised ? null : slot })}
        />
      </div>
      <Tabs.Content key={view} className="pane" value={view} tabIndex={-1}>
        <View name={view} />
      </Tabs.Content>
    </Tabs.Root>
  );
}

export function TabList({ label, names }: { readonly label: string; readonly names: readonly string[] }): ReactNode {
  return (
    <Tabs.List className="tabs" aria-label={label}>
      {names.map((name) => (
        <Tabs.Trigger key={name} value={name}>
          {name}
        </Tabs.Trigger>
      ))}
    </Tabs.List>
  );
}

export function ViewTools({ name }: { readonly name: ViewName }): ReactNode {
  const stale = useSession((session) => session.stale);
  const culprit = useCulprit() ?? 'source';
  const { Tools } = VIEWS[name];
  return (
    <>
      {stale && (
        <span className="badge" title={`The ${culprit} has errors, so this is the last output that compiled`}>
          stale
        </span>
      )}
      <span className="spacer" />
      <Suspense>{Tools && <Tools />}</Suspense>
    </>
  );
}

export function View({ name }: { readonly name: ViewName }): ReactNode {
  const focus = useFocus();
  const earlyFocus = useEarlyFocus();
  const stale = useSession((session) => session.stale);
  const compiling = useSession((session) => session.compiling);
  const { Body } = VIEWS[name];
  if (!focus) return earlyFocus && name === 'Diff' ? <EarlyDiff focus={earlyFocus} /> : <NoOutput />;
  return (
    <div className="pane view" data-stale={stale} data-outdated={compiling}>
      <ErrorBoundary key={name}>
        <Suspense>
          <Body focus={focus} />
        </Suspense>
      </ErrorBoundary>
    </div>
  );
}

function NoOutput(): ReactNode {
  const stopped = useSession((session) => session.stopped);
  const hasErrors = useSession((session) => !session.compiling && session.diagnostics.length > 0);
  const culprit = useCulprit() ?? 'input';
  if (stopped === null) {
    return <Placeholder text={hasErrors ? `Nothing has compiled yet: the ${culprit} has errors.` : 'Compiling…'} />;
  }
  return (
    <Placeholder text={`${stopped} Your source is kept.`}>
      <button className="btn outlined" onClick={() => compileSoon()}>
        Compile again
      </button>
    </Placeholder>
  );
}
