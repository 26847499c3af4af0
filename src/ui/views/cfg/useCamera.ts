/** Pan and zoom. The camera keeps the graph fitted until the user moves it, and again once they ask for a fit. */
import { select } from 'd3-selection';
import { zoom, zoomIdentity, type D3ZoomEvent } from 'd3-zoom';
import { useEffect, useState, type RefObject } from 'react';
import type { Box, Point, Size } from '../../../protocol/index.ts';

const MARGIN = 14;
/** A fitted graph keeps clear of the buttons at the right. */
const TOOLS_WIDTH = 30;
const MAX_FIT_SCALE = 1.25;
const SCALE_RANGE: [number, number] = [0.002, 4];

/** A point of the graph is drawn at `k` times its coordinates, plus `x` and `y`. */
export interface Transform extends Point {
  readonly k: number;
}

export interface Camera {
  readonly transform: Transform;
  /** The part of the graph in view. */
  readonly visible: Box;
  /** Whether the last move was not a drag or a scroll, and so may be animated. */
  readonly glides: boolean;
  readonly fit: () => void;
  readonly zoomBy: (factor: number) => void;
  readonly centreOn: (point: Point, scale?: number) => void;
}

type Position = 'automatic' | 'whole' | (Transform & { readonly byHand: boolean });

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** `interest` is what to show when the graph would fit only below `legibleScale`. A new `subject` starts afresh. */
export function useCamera(
  canvas: RefObject<SVGSVGElement | null>,
  viewport: Size,
  graph: Size,
  interest: Point,
  subject: string,
  legibleScale: number,
): Camera {
  const [moved, setMoved] = useState<{ subject: string; position: Position }>();
  const [behaviour] = useState(() => zoom<SVGSVGElement, unknown>().scaleExtent(SCALE_RANGE).clickDistance(4));
  const position = moved?.subject === subject ? moved.position : 'automatic';
  const leastScale = position === 'whole' ? 0 : legibleScale;
  const clear = { width: viewport.width - TOOLS_WIDTH, height: viewport.height };
  const { x, y, k } = typeof position === 'string' ? fitted(graph, clear, interest, leastScale) : position;

  useEffect(() => {
    const element = canvas.current as SVGSVGElement;

    behaviour.on('zoom', ({ sourceEvent, transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      if (sourceEvent)
        setMoved({ subject, position: { x: transform.x, y: transform.y, k: transform.k, byHand: true } });
    });
    select(element).call(behaviour).on('dblclick.zoom', null);
  }, [canvas, behaviour, subject]);

  // Gestures must start from wherever the camera has put itself.
  const byHand = typeof position !== 'string' && position.byHand;
  useEffect(() => {
    if (!byHand) behaviour.transform(select(canvas.current as SVGSVGElement), zoomIdentity.translate(x, y).scale(k));
  }, [canvas, behaviour, byHand, x, y, k]);

  const visible = { x: -x / k, y: -y / k, width: viewport.width / k, height: viewport.height / k };
  const centreOn = (point: Point, scale = k): void => {
    const clamped = Math.min(Math.max(scale, SCALE_RANGE[0]), SCALE_RANGE[1]);
    const origin = { x: viewport.width / 2 - point.x * clamped, y: viewport.height / 2 - point.y * clamped };
    setMoved({ subject, position: { ...origin, k: clamped, byHand: false } });
  };
  return {
    transform: { x, y, k },
    visible,
    glides: !byHand,
    fit: () => setMoved({ subject, position: 'whole' }),
    zoomBy: (factor) => centreOn(centreOf(visible), k * factor),
    centreOn,
  };
}

function fitted(graph: Size, viewport: Size, interest: Point, leastScale: number): Transform {
  const scales = [(viewport.width - 2 * MARGIN) / graph.width, (viewport.height - 2 * MARGIN) / graph.height];
  const k = Math.max(Math.min(...scales, MAX_FIT_SCALE), leastScale, SCALE_RANGE[0]);
  const offset = (room: number, extent: number, wanted: number): number => {
    if (extent <= room - MARGIN) return (room - extent) / 2;
    return Math.min(Math.max(room / 2 - wanted, room - MARGIN - extent), MARGIN);
  };
  return {
    x: offset(viewport.width, graph.width * k, interest.x * k),
    y: offset(viewport.height, graph.height * k, interest.y * k),
    k,
  };
}
