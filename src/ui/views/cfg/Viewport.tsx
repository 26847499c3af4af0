import { useEffect, useEffectEvent, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { Box, Drawing, DrawnBlock } from '../../../protocol/index.ts';
import { useSize } from '../../controls/useSize.ts';
import { select } from '../../state/selection.ts';
import { useSession } from '../../state/session.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { ZOOM_STEP } from './CanvasTools.tsx';
import { standaloneSvg } from './export.ts';
import { lineBox } from './geometry.ts';
import { Minimap } from './Minimap.tsx';
import { blockHolding } from './overlays.ts';
import { centreOf, useCamera, type Camera, type Subject } from './useCamera.ts';

const DISTANT_SCALE = 0.48;
/** Smaller graphs are drawn whole, so that nothing is missing while the camera glides. */
const CULLED_FROM_BLOCKS = 60;
const CULLED_FROM_HEIGHT = 15_000;
const PAN_KEYS: Record<string, readonly [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** How a graph is being looked at. */
export interface Sight {
  readonly selected: DrawnBlock | undefined;
  /** Only what reaches into this is drawn. Null draws everything. */
  readonly window: Box | null;
  readonly distant: boolean;
}

export interface Controls extends Pick<Sight, 'selected'> {
  readonly camera: Camera;
  /** The whole graph as an SVG file. */
  readonly snapshot: () => string;
}

interface ViewportProps {
  readonly drawing: Drawing;
  readonly label: string;
  readonly subject: Pick<Subject, 'slot' | 'functionName' | 'legibleScale'>;
  readonly scene: (sight: Sight) => ReactNode;
  /** Drawn over the scene, and left out of files. */
  readonly layer?: (sight: Sight) => ReactNode;
  readonly tools: (controls: Controls) => ReactNode;
}

/** A drawing under a camera, which follows the selection and the wave. */
export function Viewport({ drawing, label, subject, scene, layer, tools }: ViewportProps): ReactNode {
  const { blocks } = drawing;
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<SVGSVGElement>(null);
  const [sceneGroup, setSceneGroup] = useState<SVGGElement | null>(null);
  const [exporting, setExporting] = useState(false);
  const selection = useWorkspace((workspace) => workspace.selection);
  const selected = useMemo(() => blockHolding(blocks, selection), [blocks, selection]);

  const interest = blocks.find((block) => block.change !== 'same') ?? blocks[0];
  const running = useSession((session) => session.waveState?.next?.blockId);
  const camera = useCamera(canvas, useSize(frame), {
    ...subject,
    size: drawing,
    interest: centreOf(interest.box),
    followed: running ?? selection,
  });
  const { transform, visible } = camera;
  const measured = visible.width > 0;
  const followed = (running === undefined ? undefined : blockHolding(blocks, running)) ?? selected;
  const reveal = useEffectEvent(() => {
    const wanted = followed && ((followed === selected && lineBox(followed, selection)) || followed.box);
    if (wanted) camera.pursue(wanted);
  });
  useEffect(() => {
    if (measured) reveal();
  }, [followed, selection, measured]);

  const isSmall = blocks.length < CULLED_FROM_BLOCKS && drawing.height < CULLED_FROM_HEIGHT;
  const sight = {
    selected,
    window: exporting || isSmall ? null : visible,
    distant: !exporting && transform.k < DISTANT_SCALE,
  };

  const snapshot = (): string => {
    flushSync(() => setExporting(true));
    const svg = standaloneSvg(sceneGroup as SVGGElement);
    setExporting(false);
    return svg;
  };

  return (
    <div ref={frame} className="canvas">
      <svg
        ref={canvas}
        role="img"
        aria-label={label}
        tabIndex={0}
        onKeyDown={(event) => steer(camera, event)}
        onClick={(event) => event.target === canvas.current && select(null)}
      >
        {measured && (
          <g
            className="camera"
            data-glides={camera.glides}
            style={{ transform: `translate(${transform.x}px, ${transform.y}px) scale(${transform.k})` }}
          >
            <g ref={setSceneGroup}>{scene(sight)}</g>
            {layer?.(sight)}
          </g>
        )}
      </svg>
      {tools({ camera, selected, snapshot })}
      {measured && <Minimap drawing={drawing} camera={camera} />}
    </div>
  );
}

function steer(camera: Camera, event: KeyboardEvent): void {
  const { visible } = camera;
  if (event.ctrlKey || event.metaKey) return;
  if (event.key in PAN_KEYS) {
    const [right, down] = PAN_KEYS[event.key];
    const centre = centreOf(visible);
    camera.centreOn({ x: centre.x + (right * visible.width) / 4, y: centre.y + (down * visible.height) / 4 });
  } else if (event.key === '+' || event.key === '=') camera.zoomBy(ZOOM_STEP);
  else if (event.key === '-') camera.zoomBy(1 / ZOOM_STEP);
  else if (event.key === '0') camera.fit();
  else return;
  event.preventDefault();
}
