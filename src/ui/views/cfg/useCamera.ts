/**
 * Pan and zoom. The camera keeps the graph fitted until the user moves it, and again once they ask for a fit.
 * Where they put it is part of the document's view, so a link or a reload starts there.
 */
import { select } from 'd3-selection';
import { zoom, zoomIdentity, type D3ZoomEvent } from 'd3-zoom';
import { useEffect, useEffectEvent, useState, type RefObject } from 'react';
import type { Workspace } from '../../../formats/workspace.ts';
import type { Box, Point, Size } from '../../../protocol/index.ts';
import { TOUCH_SIZE, useTouchScreen } from '../../controls/useTouchScreen.ts';
import { useSession } from '../../state/session.ts';
import { updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { overlaps } from './geometry.ts';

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
  /** Whether it was put somewhere, and so no longer keeps to the subject's `interest`. */
  readonly isPlaced: boolean;
  readonly fit: () => void;
  readonly zoomBy: (factor: number) => void;
  readonly centreOn: (point: Point, scale?: number) => void;
  /** Brings what is selected or running into view, unless the user had moved away from it. */
  readonly pursue: (box: Box) => void;
}

type Place = NonNullable<Workspace['camera']>['place'];

/** What the camera is pointed at. */
export interface Subject {
  /** The field of the workspace that keeps its place. */
  readonly slot?: 'camera' | 'treeCamera';
  readonly functionName: string;
  readonly size: Size;
  /** What to show when the graph would fit only below `legibleScale`. */
  readonly interest: Point;
  readonly legibleScale: number;
  /** The id of what is selected or running. */
  readonly followed: number | null;
}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function useCamera(canvas: RefObject<SVGSVGElement | null>, viewport: Size, subject: Subject): Camera {
  const { slot = 'camera', functionName, followed } = subject;
  const key = `${useSession((session) => session.openings)} ${functionName}`;
  const stored = useWorkspace(({ [slot]: camera }) => (camera?.function === functionName ? camera : null));
  const [lastMove, setLastMove] = useState<{ key: string; place: Place; byHand: boolean }>();
  const [behaviour] = useState(() =>
    zoom<SVGSVGElement, unknown>().scaleExtent(SCALE_RANGE).clickDistance(4).filter(movesCamera),
  );
  const moved = lastMove?.key === key ? lastMove : undefined;
  const toolsWidth = useTouchScreen() ? TOUCH_SIZE + 4 : TOOLS_WIDTH;
  const { x, y, k } = transformOf(moved?.place ?? stored?.place, viewport, toolsWidth, subject);
  const visible = { x: -x / k, y: -y / k, width: viewport.width / k, height: viewport.height / k };

  const keep = (place: Place): void => updateWorkspace({ [slot]: { function: functionName, place, followed } });
  const moveTo = (place: Place): void => {
    setLastMove({ key, place, byHand: false });
    keep(place);
  };
  const onGesture = useEffectEvent(({ type, sourceEvent, transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
    if (!sourceEvent) return;
    const [centreX, centreY] = transform.invert([viewport.width / 2, viewport.height / 2]);
    const place = { x: centreX, y: centreY, scale: transform.k };
    if (type === 'zoom') setLastMove({ key, place, byHand: true });
    // A click is a gesture too, and moves nothing.
    else if (moved?.byHand || transform.x !== x || transform.y !== y) keep(place);
  });
  useEffect(() => {
    behaviour.on('zoom end', (event: D3ZoomEvent<SVGSVGElement, unknown>) => onGesture(event));
    select(canvas.current as SVGSVGElement)
      .call(behaviour)
      .on('dblclick.zoom', null);
  }, [canvas, behaviour]);

  // Gestures must start from wherever the camera has put itself, or a change of size has put it.
  const byHand = moved?.byHand ?? false;
  const align = useEffectEvent(() =>
    behaviour.transform(select(canvas.current as SVGSVGElement), zoomIdentity.translate(x, y).scale(k)),
  );
  useEffect(() => {
    if (!byHand) align();
  }, [byHand, x, y, k]);
  useEffect(() => align(), [viewport.width, viewport.height]);

  const centreOn = (point: Point, scale = k): void => moveTo({ x: point.x, y: point.y, scale: allowedScale(scale) });
  return {
    transform: { x, y, k },
    visible,
    glides: !byHand,
    isPlaced: (moved ?? stored) !== null,
    fit: () => moveTo('whole'),
    zoomBy: (factor) => centreOn(centreOf(visible), k * factor),
    centreOn,
    pursue(box) {
      if (overlaps(visible, box) || (!moved && stored?.followed === followed)) return;
      setLastMove({ key, place: { ...centreOf(box), scale: k }, byHand: false });
    },
  };
}

/** The library's own rule, but what is marked `data-grabs` takes its own drags. */
function movesCamera({ type, ctrlKey, button, target }: MouseEvent): boolean {
  return type === 'wheel' || (!ctrlKey && !button && !(target as Element).closest('[data-grabs]'));
}

function allowedScale(scale: number): number {
  return Math.min(Math.max(scale, SCALE_RANGE[0]), SCALE_RANGE[1]);
}

function transformOf(
  place: Place | undefined,
  viewport: Size,
  toolsWidth: number,
  { size, interest, legibleScale }: Subject,
): Transform {
  if (typeof place === 'object') {
    const k = allowedScale(place.scale);
    return { x: viewport.width / 2 - place.x * k, y: viewport.height / 2 - place.y * k, k };
  }
  const clear = { width: viewport.width - toolsWidth, height: viewport.height };
  return fitted(size, clear, interest, place === 'whole' ? 0 : legibleScale);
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
