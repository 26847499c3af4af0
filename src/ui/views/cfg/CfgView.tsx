import './cfg.css';
import { lazy, Suspense, useCallback, useState, type ReactNode } from 'react';
import { OVERLAY_NAMES, type OverlayName } from '../../../formats/workspace.ts';
import { isUnavailable, TREE_KINDS, type Drawing } from '../../../protocol/index.ts';
import { Placeholder } from '../../controls/Placeholder.tsx';
import { Select } from '../../controls/Select.tsx';
import { useHighlighter } from '../../state/selection.ts';
import { useSession } from '../../state/session.ts';
import { forNeighbours, type Focus } from '../../state/steps.ts';
import { useQuery } from '../../state/useQuery.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { Canvas } from './Canvas.tsx';
import { OVERLAYS } from './overlays.ts';
import { TREE_TITLES } from './tree-titles.ts';

const TreePane = lazy(() => import('./TreePane.tsx'));
const EditBar = lazy(() => import('./editing/EditBar.tsx'));
const EditLayer = lazy(() => import('./editing/EditLayer.tsx'));

export function CfgView({ focus }: { readonly focus: Focus }): ReactNode {
  const { step, functionName, comparison } = focus;
  const namesOnly = useWorkspace((workspace) => workspace.namesOnly);
  // Code makes a block wide enough for its tag.
  const tagColumns = useWorkspace(({ overlay }) => (namesOnly ? OVERLAYS[overlay].tagColumns : 0));
  const base = useWorkspace((workspace) => (workspace.plainGraph ? step.index : comparison.base));
  const foldedLoops = useWorkspace((workspace) => workspace.foldedLoops);
  // A new layout is slow, so the request names the selection only where the last drawing would have left it out.
  const [last, setLast] = useState<Drawing>();
  const around = useWorkspace((workspace) => (last && last.omitted > 0 ? workspace.selection : null));
  const highlight = useHighlighter();
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());
  const reveal = useCallback((ids: readonly number[]) => setOpened((before) => new Set([...before, ...ids])), []);
  const revealed = last?.hideable.filter((id) => opened.has(id) || highlight({ id })) ?? [];

  const request = {
    step: step.index,
    base,
    function: functionName,
    namesOnly,
    foldedLoops,
    around,
    revealed,
    tagColumns,
  };
  const { answer } = useQuery(
    'drawing',
    step.failure || functionName === null ? undefined : request,
    forNeighbours(focus, request),
  );
  if (answer && !isUnavailable(answer) && answer !== last) setLast(answer);
  const tree = useWorkspace((workspace) => workspace.tree);
  // In a lesson a click on the graph is an answer.
  const isInLesson = useWorkspace((workspace) => workspace.lesson !== null);
  const isEdgeList = useSession((session) => session.sketch === 'edges') && !isInLesson;
  const isAsWritten = step.index === 0 && !base && foldedLoops.length === 0;
  const edited = isEdgeList && isAsWritten ? last : undefined;

  if (step.failure) return <Placeholder text={`${step.name} failed, so there is no graph after it.`} />;
  if (step.kind === 'absent') return <Placeholder text="There is no IR in this log, so there is no graph." />;
  if (functionName === null) return <Placeholder text="No function here has a body, so there is no graph." />;
  return (
    <div className="graph-and-tree">
      <div className="pane graph-pane">
        <Suspense>{isEdgeList && <EditBar drawing={edited} />}</Suspense>
        <Answered answer={answer}>
          {(drawing) => (
            <Canvas
              drawing={drawing}
              functionName={functionName}
              onReveal={reveal}
              layer={(sight) => <Suspense>{edited && <EditLayer drawing={edited} {...sight} />}</Suspense>}
            />
          )}
        </Answered>
      </div>
      <Suspense>
        {tree && <TreePane kind={tree} comparison={{ step: step.index, base, function: functionName }} />}
      </Suspense>
    </div>
  );
}

/** The same list opens a tree, which then has a list of its own. */
export function CfgTools(): ReactNode {
  const overlay = useWorkspace((workspace) => workspace.overlay);
  const trees = useWorkspace((workspace) => workspace.tree === null) ? TREE_KINDS : [];
  const choose = (value: string): void => {
    const tree = trees.find((kind) => value === `tree ${kind}`);
    updateWorkspace(tree ? { tree } : { overlay: value as OverlayName });
  };
  return (
    <Select<string>
      label="Overlay"
      value={overlay}
      options={[
        ...OVERLAY_NAMES.map((name) => [name, OVERLAYS[name].title] as const),
        ...trees.map((kind) => [`tree ${kind}`, TREE_TITLES[kind], 'Beside the graph'] as const),
      ]}
      onChange={choose}
    />
  );
}
