import { Download, Minus, Plus, Scan } from 'lucide-react';
import {
  useLayoutEffect,
  useRef,
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from 'react';
import type { PictureFrame, PictureSize, Point } from '../../../protocol/index.ts';
import { download } from '../../controls/download.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { useSize } from '../../controls/useSize.ts';
import { TOUCH_SIZE, useTouchScreen } from '../../controls/useTouchScreen.ts';
import { useZoom } from './useZoom.ts';

const ZOOM_STEP = 2;
const TOOLS_WIDTH = 30;
/** From this scale on, pixels are squares. Below it they would be of visibly uneven sizes. */
const CRISP_SCALE = 2.5;
const BLANK = [34, 38, 46, 255];
const LONG_STRIDE = 8;
const ARROWS: Readonly<Record<string, readonly [number, number] | undefined>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface StageProps {
  readonly frame: PictureFrame;
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  /** For the download. */
  readonly name: string;
  /** The pixel that is being read. */
  readonly pointed: Point | null;
  /** The pixel that the stepper follows. */
  readonly chosen: Point | null;
  readonly onPoint: (pixel: Point | null) => void;
  readonly onChoose: (pixel: Point) => void;
  /** Further buttons. */
  readonly children: ReactNode;
}

/** Pixels that have not been reached keep their earlier colours, so that the picture does not flash at each edit. */
function withBackdrop(pixels: Uint8ClampedArray, states: Uint8Array, earlier?: Uint8ClampedArray): ImageDataArray {
  const all = pixels.slice();
  const backdrop = earlier?.length === all.length ? earlier : undefined;
  for (let at = 0; at < all.length; at++) {
    if (states[at >> 2] === 0) all[at] = backdrop ? backdrop[at] : BLANK[at % 4];
  }
  return all;
}

export function Stage({ frame, pixels, name, pointed, chosen, onPoint, onChoose, children }: StageProps): ReactNode {
  const { width, height, image, tile, progress } = frame;
  const stage = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const shown = useRef<ImageData>(undefined);
  const isTouch = useTouchScreen();
  const { transform, fit, zoomBy, reveal } = useZoom(stage, useSize(stage), frame, isTouch ? TOUCH_SIZE : TOOLS_WIDTH);
  useLayoutEffect(() => {
    const earlier = progress < 1 && shown.current?.width === width ? shown.current : undefined;
    shown.current = new ImageData(withBackdrop(pixels, image.states, earlier?.data), width, height);
    canvas.current?.getContext('2d')?.putImageData(shown.current, 0, 0);
  }, [pixels, image, progress, width, height]);

  const pixelAt = ({ clientX, clientY, currentTarget }: MouseEvent): Point | null => {
    const { left, top } = currentTarget.getBoundingClientRect();
    const [x, y] = transform.invert([clientX - left, clientY - top]).map(Math.floor);
    return x >= 0 && y >= 0 && x < width && y < height ? { x, y } : null;
  };
  // A finger cannot hover, so its first tap on a pixel only reads it.
  const click = (event: MouseEvent): void => {
    const pixel = pixelAt(event);
    onPoint(pixel);
    if (pixel && (event.nativeEvent as PointerEvent).pointerType !== 'touch') onChoose(pixel);
  };
  const press = (event: KeyboardEvent): void => {
    const from = pointed ?? chosen ?? { x: width >> 1, y: height >> 1 };
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) {
      const stride = event.shiftKey ? LONG_STRIDE : 1;
      const x = Math.min(Math.max(from.x + arrow[0] * stride, 0), width - 1);
      const y = Math.min(Math.max(from.y + arrow[1] * stride, 0), height - 1);
      onPoint({ x, y });
      reveal({ x: x + 0.5, y: y + 0.5 });
    } else if (event.key === 'Enter') onChoose(from);
    else if (event.key === '+' || event.key === '=') zoomBy(ZOOM_STEP);
    else if (event.key === '-') zoomBy(1 / ZOOM_STEP);
    else if (event.key === '0') fit();
    else return;
    event.preventDefault();
  };
  /** Of the cell that holds the pixel, in a grid of cells of this size. */
  const boxAround = ({ x, y }: Point, [across, down]: PictureSize): CSSProperties => ({
    left: transform.applyX(x - (x % across)),
    top: transform.applyY(y - (y % down)),
    width: across * transform.k,
    height: down * transform.k,
  });
  const outline = (pixel: Point | null, role: string): ReactNode =>
    pixel && (
      <>
        {tile && <i className="picture-wave" data-role={role} style={boxAround(pixel, tile)} />}
        <i className="picture-pixel" data-role={role} style={boxAround(pixel, [1, 1])} />
      </>
    );

  return (
    <div className="picture-stage">
      <div
        ref={stage}
        className="picture-surface"
        role="application"
        aria-label={`The picture, ${width} by ${height}. Arrow keys read a pixel, and Enter steps through its wave.`}
        aria-busy={progress < 1}
        tabIndex={0}
        onPointerMove={(event) => event.pointerType !== 'touch' && onPoint(pixelAt(event))}
        onPointerLeave={(event) => event.pointerType !== 'touch' && onPoint(null)}
        onClick={click}
        onKeyDown={press}
      >
        <canvas
          ref={canvas}
          width={width}
          height={height}
          data-crisp={transform.k >= CRISP_SCALE}
          style={boxAround({ x: 0, y: 0 }, [width, height])}
        />
        {outline(chosen, 'chosen')}
        {outline(pointed, 'pointed')}
      </div>
      {progress < 1 && <progress aria-label="Drawing" value={progress} />}
      <div className="canvas-tools">
        <IconButton icon={Plus} label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)} />
        <IconButton icon={Minus} label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <IconButton icon={Scan} label="Fit the picture" onClick={fit} />
        {children}
        <IconButton
          icon={Download}
          label="Save as PNG"
          disabled={progress < 1}
          onClick={() => canvas.current?.toBlob((png) => png && download(png, `${name}.png`))}
        />
      </div>
    </div>
  );
}
