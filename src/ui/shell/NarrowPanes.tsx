import { Tabs } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { VIEW_NAMES } from '../../formats/workspace.ts';
import { SourcePane } from '../editor/SourcePane.tsx';
import { PassPane } from '../passes/PassPane.tsx';
import { StepPlayer } from '../passes/StepPlayer.tsx';
import { useSession } from '../state/session.ts';
import { useFocus } from '../state/steps.ts';
import { setView, useWorkspace } from '../state/workspace.ts';
import { TabList, View, ViewTools } from '../views/ViewSlot.tsx';

/** One column, in which the source and the pass list are tabs beside the views. */
export function NarrowPanes(): ReactNode {
  const showsDump = useSession((session) => session.dump !== null);
  const view = useWorkspace((workspace) => workspace.views[0]);
  const stepName = useFocus()?.step.name;
  const [pane, setPane] = useState<string | null>(null);
  const panes = showsDump ? ['Passes'] : ['Source', 'Passes'];
  const shown = panes.find((name) => name === pane) ?? view;

  const choose = (tab: string): void => {
    const chosenView = VIEW_NAMES.find((name) => name === tab);
    if (chosenView) setView(0, chosenView);
    setPane(tab);
  };
  return (
    <Tabs.Root className="pane" value={shown} onValueChange={choose}>
      <div className="bar">
        <TabList label="Panes" names={[...panes, ...VIEW_NAMES]} />
      </div>
      <Tabs.Content className="pane" value="Source">
        <SourcePane />
      </Tabs.Content>
      <Tabs.Content className="pane" value="Passes">
        <PassPane />
      </Tabs.Content>
      <Tabs.Content className="pane" value={view}>
        <div className="bar">
          <code className="truncated">{stepName}</code>
          <ViewTools name={view} />
        </div>
        <View name={view} />
        <StepPlayer />
      </Tabs.Content>
    </Tabs.Root>
  );
}
