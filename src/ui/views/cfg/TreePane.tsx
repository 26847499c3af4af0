import { X } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { isUnavailable, TREE_KINDS, type Comparison, type Drawing, type TreeKind } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { Select } from '../../controls/Select.tsx';
import { useHighlighter } from '../../state/selection.ts';
import { useQuery } from '../../state/useQuery.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { Answered } from '../Answered.tsx';
import { BlockShape } from './BlockShape.tsx';
import { SaveMenu, ZoomButtons } from './CanvasTools.tsx';
import { EdgeShape } from './EdgeShape.tsx';
import { overlaps } from './geometry.ts';
import { ChangeMarks } from './Legend.tsx';
import { edgesOf } from './Scene.tsx';
import { TREE_TITLES } from './tree-titles.ts';
import { Viewport, type Sight } from './Viewport.tsx';

const LEGENDS: Record<TreeKind, string> = {
  dominators: 'Every path from the entry to a block passes through the blocks above it.',
  'post-dominators': 'Every path from a block to an exit passes through the blocks above it.',
  loops: 'A loop goes by its header, and has its other blocks and loops below it.',
  control: 'An arrow leads from a branch to each block that it decides whether to run.',
};

const LEGIBLE_SCALE = 0.6;
/** A screen reader is told the arcs of a tree up to this size. */
const MAX_SPOKEN_BLOCKS = 60;

interface TreePaneProps {
  readonly kind: TreeKind;
  readonly comparison: Comparison;
}

export default function TreePane({ kind, comparison }: TreePaneProps): ReactNode {
  // A new layout is slow, so the request names the selection only for a tree that is too large to draw whole.
  const [isPartial, setPartial] = useState(false);
  const around = useWorkspace((workspace) => (isPartial ? workspace.selection : null));
  const { answer } = useQuery('tree', { ...comparison, kind, around });
  if (answer && !isUnavailable(answer) && answer.omitted > 0 !== isPartial) setPartial(!isPartial);
  return (
    <section className="pane tree-pane" aria-label={TREE_TITLES[kind]}>
      <div className="bar view-bar">
        <Select
          label="Tree"
          value={kind}
          options={TREE_KINDS.map((each) => [each, TREE_TITLES[each]] as const)}
          onChange={(tree) => updateWorkspace({ tree })}
        />
        <span className="spacer" />
        <IconButton icon={X} label="Close the tree" onClick={() => updateWorkspace({ tree: null })} />
      </div>
      <Answered answer={answer}>
        {(drawing) => <TreeCanvas drawing={drawing} kind={kind} functionName={comparison.function ?? ''} />}
      </Answered>
    </section>
  );
}

interface TreeCanvasProps {
  readonly drawing: Drawing;
  readonly kind: TreeKind;
  readonly functionName: string;
}

function TreeCanvas({ drawing, kind, functionName }: TreeCanvasProps): ReactNode {
  return (
    <>
      <Viewport
        drawing={drawing}
        label={`${TREE_TITLES[kind]} of @${functionName}. ${spoken(drawing)}`}
        subject={{ slot: 'treeCamera', functionName: `${functionName} ${kind}`, legibleScale: LEGIBLE_SCALE }}
        scene={(sight) => <TreeScene drawing={drawing} {...sight} />}
        tools={({ camera, snapshot }) => (
          <div className="canvas-tools">
            <ZoomButtons camera={camera} subject="tree" />
            <SaveMenu label="Save the tree" drawing={drawing} name={`${functionName}-${kind}`} snapshot={snapshot} />
          </div>
        )}
      />
      <div className="legend">
        {drawing.omitted > 0 && <strong>Too large to draw whole: this is the part around the selection.</strong>}
        <ChangeMarks
          drawing={drawing}
          changed={kind === 'control' ? 'depends on other branches' : 'has a new parent'}
        />
        <span className="tree-meaning">{LEGENDS[kind]}</span>
      </div>
    </>
  );
}

function spoken({ blocks }: Drawing): string {
  if (blocks.length > MAX_SPOKEN_BLOCKS) return '';
  const sentences = blocks.flatMap(({ name, edges }) => {
    const children = edges.filter(({ change }) => change !== 'removed').map(({ to }) => blocks[to].name);
    return children.length > 0 ? `Below ${name}: ${children.join(', ')}.` : [];
  });
  return sentences.join(' ');
}

const NO_LINES = (): void => {};

function TreeScene({ drawing: { blocks }, selected, window }: { readonly drawing: Drawing } & Sight): ReactNode {
  const highlight = useHighlighter();
  const edges = useMemo(() => edgesOf(blocks), [blocks]);
  return (
    <>
      {edges
        .filter(({ bounds }) => !window || overlaps(window, bounds))
        .map(({ key, source, index }) => (
          <EdgeShape
            key={key}
            edge={source.edges[index]}
            route={source.routes[index]}
            divergent={source.divergent && source.edges[index].change !== 'removed'}
            emphasised={source === selected || blocks[source.edges[index].to] === selected}
          />
        ))}
      {blocks
        .filter(({ box }) => !window || overlaps(window, box))
        .toSorted((a, b) => a.id - b.id)
        .map((block) => (
          <g key={block.id} className={block.id === 0 ? 'tree-root' : undefined}>
            <BlockShape
              block={block}
              distant={false}
              highlight={highlight}
              holdsSelection={block === selected}
              onReveal={NO_LINES}
            />
          </g>
        ))}
    </>
  );
}
