import { useEffect, useEffectEvent, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { Drawing } from '../../../protocol/index.ts';
import { useSize } from '../../controls/useSize.ts';
import { counted } from '../../controls/words.ts';
import { select } from '../../state/selection.ts';
import { useSession } from '../../state/session.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { CanvasTools, ZOOM_STEP } from './CanvasTools.tsx';
import { standaloneSvg } from './export.ts';
import { lineBox } from './geometry.ts';
import { Legend } from './Legend.tsx';
import { Minimap } from './Minimap.tsx';
import { blockHolding } from './overlays.ts';
import { Scene } from './Scene.tsx';
import { centreOf, useCamera, type Camera } from './useCamera.ts';

const DISTANT_SCALE = 0.48;
/** Below these even the names are unreadable. A block without its code has no room to enlarge its name. */
const LEGIBLE_SCALE = { withCode: 0.26, namesOnly: 0.7 };
/** Smaller graphs are drawn whole, so that nothing is missing while the camera glides. */
const CULLED_FROM_BLOCKS = 60;
const CULLED_FROM_HEIGHT = 15_000;
const PAN_KEYS: Record<string, readonly [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function Canvas({
  drawing,
  functionName,
  onReveal,
}: {
  readonly drawing: Drawing;
  readonly functionName: string;
  /** Asks for lines that a long block leaves out. */
  readonly onReveal: (ids: readonly number[]) => void;
}): ReactNode {
  const { blocks } = drawing;
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<SVGSVGElement>(null);
  const scene = useRef<SVGGElement>(null);
  const [exporting, setExporting] = useState(false);
  const selection = useWorkspace((workspace) => workspace.selection);
  const selected = useMemo(() => blockHolding(blocks, selection), [blocks, selection]);

  const interest = blocks.find((block) => block.change !== 'same') ?? blocks[0];
  const legibleScale = useWorkspace(({ namesOnly }) => LEGIBLE_SCALE[namesOnly ? 'namesOnly' : 'withCode']);
  const running = useSession((session) => session.waveState?.next?.blockId);
  const camera = useCamera(canvas, useSize(frame), {
    functionName,
    size: drawing,
    interest: centreOf(interest.box),
    legibleScale,
    followed: running ?? selection,
  });
  const { transform, visible } = camera;
  const measured = visible.width > 0;
  const followed = blockHolding(blocks, running) ?? selected;
  const reveal = useEffectEvent(() => {
    const wanted = followed && ((followed === selected && lineBox(followed, selection)) || followed.box);
    if (wanted) camera.pursue(wanted);
  });
  useEffect(() => {
    if (measured) reveal();
  }, [followed, selection, measured]);

  const isSmall = blocks.length < CULLED_FROM_BLOCKS && drawing.height < CULLED_FROM_HEIGHT;

  const snapshot = (): string => {
    flushSync(() => setExporting(true));
    const svg = standaloneSvg(scene.current as SVGGElement);
    setExporting(false);
    return svg;
  };

  return (
    <>
      <div ref={frame} className="canvas">
        <svg
          ref={canvas}
          role="img"
          aria-label={`Control-flow graph of @${functionName}: ${counted(blocks.length, 'block')}`}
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
              <g ref={scene}>
                <Scene
                  drawing={drawing}
                  selected={selected}
                  onReveal={onReveal}
                  window={exporting || isSmall ? null : visible}
                  distant={!exporting && transform.k < DISTANT_SCALE}
                />
              </g>
            </g>
          )}
        </svg>
        <CanvasTools drawing={drawing} selected={selected} camera={camera} name={functionName} snapshot={snapshot} />
        {measured && <Minimap drawing={drawing} camera={camera} />}
      </div>
      <Legend drawing={drawing} />
    </>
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
