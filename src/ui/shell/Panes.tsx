import type { ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { ErrorBoundary } from '../controls/ErrorBoundary.tsx';
import { SourcePane } from '../editor/SourcePane.tsx';
import { PassPane } from '../passes/PassPane.tsx';
import { useSession } from '../state/session.ts';
import { useFocus } from '../state/steps.ts';
import { useNarrowWindow } from '../state/useNarrowWindow.ts';
import { useWorkspace } from '../state/workspace.ts';
import { ViewSlot } from '../views/ViewSlot.tsx';
import { LazyStepThrough } from '../views/moments/lazy.tsx';
import { NarrowPanes } from './NarrowPanes.tsx';

export function Panes(): ReactNode {
  const narrow = useNarrowWindow();
  const showsDump = useSession((session) => session.dump !== null);
  const showsSource = useWorkspace((workspace) => !workspace.sourceHidden) && !showsDump;
  const typeScale = useWorkspace((workspace) => (workspace.largeType ? 1.25 : 1));
  if (narrow) return <NarrowPanes />;
  return (
    <Group key={`${showsDump} ${showsSource} ${typeScale}`} className="panes">
      {showsSource && (
        <>
          <Panel id="source" defaultSize="30%" minSize={180} collapsible>
            <SourcePane />
          </Panel>
          <Separator className="divider" aria-label="Resize the source" />
        </>
      )}
      <Panel id="passes" defaultSize={(showsDump ? 340 : 250) * typeScale} minSize={180}>
        <ErrorBoundary>
          <PassPane />
        </ErrorBoundary>
      </Panel>
      <Separator className="divider" aria-label="Resize the pass list" />
      <Panel id="views" minSize={360}>
        <ViewSlots />
      </Panel>
    </Group>
  );
}

function ViewSlots(): ReactNode {
  const arrangement = useWorkspace((workspace) => workspace.arrangement);
  const maximised = useWorkspace((workspace) => workspace.maximised);
  const stepsThrough = useWorkspace((workspace) => workspace.stepThrough !== null);
  const focus = useFocus();
  if (stepsThrough && focus) return <LazyStepThrough focus={focus} />;
  if (maximised !== null) return <ViewSlot slot={maximised} />;
  return (
    <Group key={arrangement} orientation={arrangement === 'stacked' ? 'vertical' : 'horizontal'}>
      <Panel id="first-view" defaultSize={arrangement === 'stacked' ? '57%' : '50%'} minSize={120}>
        <ViewSlot slot={0} />
      </Panel>
      <Separator className="divider" aria-label="Resize the views" />
      <Panel id="second-view" minSize={120}>
        <ViewSlot slot={1} />
      </Panel>
    </Group>
  );
}
