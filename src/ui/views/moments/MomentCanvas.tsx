import { Minus, Plus, Scan } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import type { Box, Moment } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { useSize } from '../../controls/useSize.ts';
import { counted } from '../../controls/words.ts';
import { useHighlighter } from '../../state/selection.ts';
import { ZOOM_STEP } from '../cfg/CanvasTools.tsx';
import { contains } from '../cfg/geometry.ts';
import { centreOf, useCamera } from '../cfg/useCamera.ts';
import { MarkedGraph } from './MarkedGraph.tsx';
import { subjectOf } from './subject.ts';

/** A sentence speaks of the code, so the camera would rather show part of the graph than go further out than this. */
const LEGIBLE_SCALE = 0.72;
const DISTANT_SCALE = 0.4;

export function MomentCanvas({ moment, name }: { readonly moment: Moment; readonly name: string }): ReactNode {
  const { drawing, marks } = moment;
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<SVGSVGElement>(null);
  const [anchor, setAnchor] = useState<{ name: string; box: Box }>();
  const anchored = anchor?.name === name ? anchor.box : undefined;
  const camera = useCamera(canvas, useSize(frame), {
    functionName: name,
    size: drawing,
    interest: centreOf(anchored ?? drawing.blocks[0].box),
    legibleScale: LEGIBLE_SCALE,
    followed: moment.index,
  });
  const { transform, visible } = camera;
  const measured = visible.width > 0;
  // The camera stays where it is for as long as it can see what the sentence is about.
  const [seen, setSeen] = useState<Moment>();
  if (measured && seen !== moment) {
    setSeen(moment);
    const subject = subjectOf(moment, visible);
    if (subject && !contains(visible, subject)) setAnchor({ name, box: subject });
  }
  const pursue = useEffectEvent((box: Box) => camera.isPlaced && camera.pursue(box));
  useEffect(() => {
    if (anchored) pursue(anchored);
  }, [anchored]);

  const highlight = useHighlighter();
  const closings = new Set(drawing.blocks.flatMap(({ edges }) => edges.map(({ closes }) => closes)));
  const roles = new Set(marks.roles.values());
  const current = drawing.blocks.filter(({ id }) => marks.roles.get(id) === 'current').map((block) => block.name);
  return (
    <div className="moment-graph">
      <div ref={frame} className="canvas">
        <svg
          ref={canvas}
          role="img"
          aria-label={`Graph of ${counted(drawing.blocks.length, 'block')}${current.length > 0 ? `, marking ${current.join(', ')}` : ''}`}
        >
          {measured && (
            <g
              className="camera"
              data-glides={camera.glides}
              style={{ transform: `translate(${transform.x}px, ${transform.y}px) scale(${transform.k})` }}
            >
              <MarkedGraph
                drawing={drawing}
                marks={marks}
                distant={transform.k < DISTANT_SCALE}
                highlight={highlight}
              />
            </g>
          )}
        </svg>
        <div className="canvas-tools">
          <IconButton icon={Plus} label="Zoom in" onClick={() => camera.zoomBy(ZOOM_STEP)} />
          <IconButton icon={Minus} label="Zoom out" onClick={() => camera.zoomBy(1 / ZOOM_STEP)} />
          <IconButton icon={Scan} label="Fit the graph" onClick={camera.fit} />
        </div>
      </div>
      <div className="legend moment-legend">
        {roles.has('current') && <span data-role="current">being worked on</span>}
        {roles.has('consulted') && <span data-role="consulted">involved</span>}
        {hasChange(moment, 'added') && <span data-mark="added">+ added</span>}
        {hasChange(moment, 'removed') && <span data-mark="removed">− removed</span>}
        {closings.has('back') && <span data-mark="back">back edge</span>}
        {closings.has('retreating') && <span data-mark="retreating">retreating edge</span>}
      </div>
    </div>
  );
}

function hasChange({ drawing: { blocks } }: Moment, change: 'added' | 'removed'): boolean {
  return blocks.some((block) => [block, ...block.lines, ...block.edges].some((part) => part.change === change));
}
