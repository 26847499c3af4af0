import { memo, type ReactNode } from 'react';
import type { CfgEdge, Point } from '../../../protocol/index.ts';
import { roundedPath } from './geometry.ts';

interface EdgeShapeProps {
  readonly edge: CfgEdge;
  readonly route: readonly Point[];
  readonly divergent: boolean;
  /** Whether it enters or leaves the selected block. */
  readonly emphasised: boolean;
  /** Which path of a counter-example takes it. */
  readonly path?: number;
}

export const EdgeShape = memo(function EdgeShape({
  edge,
  route,
  divergent,
  emphasised,
  path,
}: EdgeShapeProps): ReactNode {
  const [start, end] = [route[0], route[route.length - 1]];
  return (
    <g
      className="edge"
      data-change={edge.change}
      data-closes={edge.closes}
      data-divergent={divergent}
      data-emphasised={emphasised}
      data-path={path}
    >
      <path className="edge-line" d={roundedPath(route)} />
      <path className="edge-tip" d="M0 0l-4 -8h8z" style={translated(end)} />
      <g className="edge-port" style={translated(start)}>
        {divergent && <path d="M0 0l4 4.5l-4 4.5l-4 -4.5z" />}
        <text x={6} y={13}>
          {edge.label}
        </text>
      </g>
    </g>
  );
});

/** As a style rather than an attribute, so that it can be animated. */
export function translated({ x, y }: Point): { transform: string } {
  return { transform: `translate(${x}px, ${y}px)` };
}
