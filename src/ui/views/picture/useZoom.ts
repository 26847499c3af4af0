/** Pan and zoom over a picture, which stays fitted until the user moves it. */
import { select } from 'd3-selection';
import { zoom, zoomIdentity, type D3ZoomEvent, type ZoomTransform } from 'd3-zoom';
import { useEffect, useEffectEvent, useState, type RefObject } from 'react';
import type { Point, Size } from '../../../protocol/index.ts';

const MARGIN = 12;
/** In pixels of the screen for one of the picture. */
const SCALE_RANGE: [number, number] = [0.05, 96];

export interface Zoom {
  readonly transform: ZoomTransform;
  readonly fit: () => void;
  readonly zoomBy: (factor: number) => void;
  /** Moves only if the point is out of sight. */
  readonly reveal: (point: Point) => void;
}

/** `toolsWidth` is kept clear at the right. */
export function useZoom(stage: RefObject<HTMLElement | null>, viewport: Size, picture: Size, toolsWidth: number): Zoom {
  const [behaviour] = useState(() => zoom<HTMLElement, unknown>().scaleExtent(SCALE_RANGE).clickDistance(4));
  const subject = `${picture.width} ${picture.height}`;
  const [moved, setMoved] = useState<{ subject: string; transform: ZoomTransform }>();
  const transform = moved?.subject === subject ? moved.transform : fitted(picture, viewport, toolsWidth);
  const { x, y, k } = transform;
  const moveTo = (to: ZoomTransform): void => setMoved({ subject, transform: to });
  const centreOn = ([atX, atY]: readonly number[], scale: number): void =>
    moveTo(zoomIdentity.translate(viewport.width / 2 - atX * scale, viewport.height / 2 - atY * scale).scale(scale));

  const onZoom = useEffectEvent((event: D3ZoomEvent<HTMLElement, unknown>) => {
    if (event.sourceEvent) moveTo(event.transform);
  });
  useEffect(() => {
    behaviour.on('zoom', (event: D3ZoomEvent<HTMLElement, unknown>) => onZoom(event));
    select(stage.current as HTMLElement)
      .call(behaviour)
      .on('dblclick.zoom', null);
  }, [stage, behaviour]);
  // Gestures must start from what is on show. Setting the property, unlike `behaviour.transform`, ends none of them.
  useEffect(() => {
    select(stage.current).property('__zoom', zoomIdentity.translate(x, y).scale(k));
  }, [stage, x, y, k]);

  return {
    transform,
    fit: () => setMoved(undefined),
    zoomBy: (factor) =>
      centreOn(
        transform.invert([viewport.width / 2, viewport.height / 2]),
        Math.min(Math.max(k * factor, SCALE_RANGE[0]), SCALE_RANGE[1]),
      ),
    reveal(point) {
      const [left, top] = transform.apply([point.x, point.y]);
      if (left < 0 || top < 0 || left > viewport.width || top > viewport.height) centreOn([point.x, point.y], k);
    },
  };
}

function fitted(picture: Size, { width, height }: Size, toolsWidth: number): ZoomTransform {
  const room = width - toolsWidth;
  const scales = [(room - 2 * MARGIN) / picture.width, (height - 2 * MARGIN) / picture.height];
  const k = Math.max(Math.min(...scales, SCALE_RANGE[1]), SCALE_RANGE[0]);
  const left = Math.min((width - picture.width * k) / 2, room - MARGIN - picture.width * k);
  return zoomIdentity.translate(Math.round(left), Math.round((height - picture.height * k) / 2)).scale(k);
}
