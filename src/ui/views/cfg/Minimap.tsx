import { useMemo, type PointerEvent, type ReactNode } from 'react';
import type { Drawing } from '../../../protocol/index.ts';
import { contains } from './geometry.ts';
import type { Camera } from './useCamera.ts';

/** The whole graph with the part in view framed. Shown only while some of the graph is out of view. */
export function Minimap({ drawing, camera }: { readonly drawing: Drawing; readonly camera: Camera }): ReactNode {
  const { width, height } = drawing;
  const blocks = useMemo(
    () => drawing.blocks.map(({ id, box, change }) => <rect key={id} {...box} data-change={change} />),
    [drawing],
  );
  if (contains(camera.visible, { x: 0, y: 0, width, height })) return null;

  const follow = (event: PointerEvent<SVGSVGElement>): void => {
    if (event.buttons === 0) return;
    const map = event.currentTarget.getBoundingClientRect();
    camera.centreOn({
      x: ((event.clientX - map.x) / map.width) * width,
      y: ((event.clientY - map.y) / map.height) * height,
    });
  };
  return (
    <div className="overview" aria-hidden>
      <svg viewBox={`0 0 ${width} ${height}`} preserveAspectRatio="none" onPointerDown={follow} onPointerMove={follow}>
        {blocks}
        <rect className="overview-frame" {...camera.visible} />
      </svg>
    </div>
  );
}
