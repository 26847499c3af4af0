import type { ReactNode } from 'react';
import type { Drawing, MomentMarks } from '../../../protocol/index.ts';
import type { Highlight, Selectable } from '../../state/selection.ts';
import { BlockShape } from '../cfg/BlockShape.tsx';
import { EdgeShape } from '../cfg/EdgeShape.tsx';

interface MarkedGraphProps {
  readonly drawing: Drawing;
  readonly marks?: MomentMarks;
  readonly distant?: boolean;
  /** For what the moment itself does not mark. */
  readonly highlight?: (line: Selectable) => Highlight;
}

const revealNothing = (): void => {};

/** A graph with what a moment is about marked on it. */
export function MarkedGraph({ drawing: { blocks }, marks, distant = false, highlight }: MarkedGraphProps): ReactNode {
  // A line that changed is marked already, and says more so.
  const unchanged = new Set(
    blocks.flatMap(({ lines }) => lines).flatMap(({ id, change }) => (change === 'same' ? id : [])),
  );
  const markedLines = new Set<number | undefined>(marks?.lines.filter((id) => unchanged.has(id)));
  const markedEdges = new Set(marks?.edges.map((ends) => ends.join(' ')));
  const highlightOf = (line: Selectable): Highlight =>
    markedLines.has(line.id) && !distant ? 'current' : highlight?.(line);
  return (
    <g className="marked-graph" data-overlay={marks && 'divergence'}>
      {blocks.flatMap((source) =>
        source.edges.map((edge, index) => {
          const ends = `${source.id} ${blocks[edge.to].id}`;
          const twin = source.edges.slice(0, index).filter(({ to }) => to === edge.to).length;
          return (
            <EdgeShape
              key={`${ends} ${twin}`}
              edge={edge}
              route={source.routes[index]}
              divergent={source.divergent && edge.change !== 'removed'}
              emphasised={markedEdges.has(ends)}
            />
          );
        }),
      )}
      {blocks.map((block) => (
        <g key={block.id} data-role={marks?.roles.get(block.id)}>
          <BlockShape
            block={block}
            distant={distant}
            highlight={highlightOf}
            onReveal={revealNothing}
            tag={distant ? undefined : marks?.tags.get(block.id)}
          />
        </g>
      ))}
    </g>
  );
}
