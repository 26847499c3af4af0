import { Tabs } from 'radix-ui';
import { useEffect, useState, type ReactNode } from 'react';
import { VIEW_NAMES } from '../../formats/workspace.ts';
import { passOf } from '../../protocol/index.ts';
import { ErrorBoundary } from '../controls/ErrorBoundary.tsx';
import { SourcePane } from '../editor/SourcePane.tsx';
import { BisectReport } from '../passes/BisectReport.tsx';
import { PassPane } from '../passes/PassPane.tsx';
import { StepPlayer } from '../passes/StepPlayer.tsx';
import { useJump } from '../state/files.ts';
import { useViewNames } from '../state/picture.ts';
import { useSession } from '../state/session.ts';
import { useFocus } from '../state/steps.ts';
import { leadsWave, setView, useWorkspace } from '../state/workspace.ts';
import { LazyStepThrough } from '../views/moments/lazy.tsx';
import { WaveControls } from '../views/run/WaveStepper.tsx';
import { TabList, View, ViewTools } from '../views/ViewSlot.tsx';

/** One column, in which the source and the pass list are tabs beside the views. */
export function NarrowPanes(): ReactNode {
  const showsDump = useSession((session) => session.dump !== null);
  const views = useWorkspace((workspace) => workspace.views);
  const slot = useWorkspace((workspace) => workspace.maximised ?? 0);
  const view = views[slot];
  const focus = useFocus();
  const followsWave = useWorkspace(leadsWave);
  const stepsThrough = useWorkspace((workspace) => workspace.stepThrough !== null);
  // A pane covers the views until something sets them again.
  const [pane, setPane] = useState<{ name: string; over: typeof views }>();
  useEffect(
    () => useJump.subscribe((jump) => jump && setPane({ name: 'Source', over: useWorkspace.getState().views })),
    [],
  );
  const panes = showsDump ? ['Passes'] : ['Source', 'Passes'];
  const shown = panes.find((name) => name === pane?.name && views === pane.over) ?? view;

  const choose = (tab: string): void => {
    const chosenView = VIEW_NAMES.find((name) => name === tab);
    // The view's own tab leads back from the source or the passes to what was there, which may be moments.
    if (chosenView === view) setPane(undefined);
    else if (chosenView) setView(slot, chosenView);
    else setPane({ name: tab, over: views });
  };
  return (
    <Tabs.Root className="pane" value={shown} onValueChange={choose}>
      <div className="bar">
        <TabList label="Panes" names={[...panes, ...useViewNames(view)]} />
      </div>
      <Tabs.Content className="pane" value="Source">
        <SourcePane />
      </Tabs.Content>
      <Tabs.Content className="pane" value="Passes">
        <ErrorBoundary>
          <PassPane />
        </ErrorBoundary>
      </Tabs.Content>
      <Tabs.Content className="pane" value={view}>
        {stepsThrough && focus ? (
          <LazyStepThrough focus={focus} />
        ) : (
          <>
            {view !== 'Run' && <BisectReport />}
            <div className="bar">
              {view === 'Assembly' ? (
                <span className="muted">After the last pass</span>
              ) : (
                <code className="truncated">{focus && passOf(focus.step)}</code>
              )}
              <ViewTools name={view} />
            </div>
            <View name={view} />
            {followsWave && <WaveControls />}
            {view !== 'Assembly' && (
              <StepPlayer>
                <span className="muted player-label">passes</span>
              </StepPlayer>
            )}
          </>
        )}
      </Tabs.Content>
    </Tabs.Root>
  );
}
