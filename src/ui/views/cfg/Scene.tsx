import { useMemo, type ReactNode } from 'react';
import { isUnavailable, type Box, type Drawing, type DrawnBlock } from '../../../protocol/index.ts';
import { pathThrough, useGraphMarks } from '../../state/graph-marks.ts';
import { useHighlighter } from '../../state/selection.ts';
import { useSession } from '../../state/session.ts';
import { useFocus } from '../../state/steps.ts';
import { useQuery } from '../../state/useQuery.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { BlockShape } from './BlockShape.tsx';
import { EdgeShape } from './EdgeShape.tsx';
import { boundsOf, overlaps } from './geometry.ts';
import { lanesOn, OVERLAYS } from './overlays.ts';
import type { Sight } from './Viewport.tsx';

/** A block that a step changed throughout is drawn whole, however long it is. */
const CULLED_FROM_LINES = 200;

interface SceneProps extends Sight {
  readonly drawing: Drawing;
  readonly onReveal: (ids: readonly number[]) => void;
}

/** The blocks and edges, keyed by id so that those that survive a step glide to their new places. */
export function Scene({ drawing: { blocks }, selected, window, distant, onReveal }: SceneProps): ReactNode {
  const highlight = useHighlighter();
  const overlay = useWorkspace((workspace) => workspace.overlay);
  const waveState = useSession((session) => session.waveState);
  const marks = useGraphMarks();
  const focus = useFocus();
  const place = focus && overlay === 'liveness' ? { step: focus.step.index, function: focus.functionName } : undefined;
  const { answer } = useQuery('liveness', place);
  const liveness = answer && !isUnavailable(answer) ? answer : undefined;
  const annotate = useMemo(
    () => OVERLAYS[overlay].annotator(new Map(blocks.map((block) => [block.id, block])), selected, liveness),
    [overlay, blocks, selected, liveness],
  );
  const edges = useMemo(() => edgesOf(blocks), [blocks]);
  // Moving an element in the document would cut its animation short, and ids keep their order from step to step.
  const byId = useMemo(() => blocks.toSorted((a, b) => a.id - b.id), [blocks]);
  const isShown = (box: Box): boolean => !window || overlaps(window, box);

  return (
    <g data-overlay={overlay}>
      {edges
        .filter(({ bounds }) => isShown(bounds))
        .map(({ key, source, index }) => {
          const edge = source.edges[index];
          return (
            <EdgeShape
              key={key}
              edge={marks ? { ...edge, closes: undefined } : edge}
              path={marks ? pathThrough(marks, source.name, blocks[edge.to].name) : undefined}
              route={source.routes[index]}
              divergent={source.divergent && edge.change !== 'removed'}
              emphasised={source === selected || blocks[edge.to] === selected}
            />
          );
        })}
      {byId
        .filter(({ box }) => isShown(box))
        .map((block) => (
          <BlockShape
            key={block.id}
            block={block}
            distant={distant}
            highlight={highlight}
            holdsSelection={block === selected}
            onReveal={onReveal}
            onPick={marks?.onPick}
            {...(window &&
              block.lines.length > CULLED_FROM_LINES && { top: window.y, bottom: window.y + window.height })}
            {...(marks?.tags.get(block.name) ?? (waveState && lanesOn(block, waveState)) ?? annotate(block))}
          />
        ))}
    </g>
  );
}

interface SceneEdge {
  readonly key: string;
  readonly source: DrawnBlock;
  readonly index: number;
  readonly bounds: Box;
}

export function edgesOf(blocks: readonly DrawnBlock[]): SceneEdge[] {
  const twins = new Map<string, number>();
  const edges = blocks.flatMap((source) =>
    source.edges.map((edge, index) => {
      const ends = `${source.id} ${blocks[edge.to].id}`;
      twins.set(ends, (twins.get(ends) ?? 0) + 1);
      return { key: `${ends} ${twins.get(ends)}`, source, index, bounds: boundsOf(source.routes[index]) };
    }),
  );
  return edges.sort((a, b) => (a.key < b.key ? -1 : 1));
}
