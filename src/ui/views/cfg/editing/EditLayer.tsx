import { useEffect, useEffectEvent, useRef, useState, type PointerEvent, type ReactNode } from 'react';
import type { Drawing, DrawnBlock, Point } from '../../../../protocol/index.ts';
import { select } from '../../../state/selection.ts';
import { translated } from '../EdgeShape.tsx';
import { overlaps, roundedPath } from '../geometry.ts';
import { edgesOf } from '../Scene.tsx';
import type { Sight } from '../Viewport.tsx';
import {
  addBlock,
  addEdge,
  isSameEdge,
  moveEdge,
  namedEdge,
  selectEdge,
  useGraphEditor,
  type NamedEdge,
} from './actions.ts';
import { pressKey } from './keys.ts';

/** In the graph's units: how far a press may move and still be a click, and how near a block counts as on it. */
const SLACK = 6;

/** An edge on its way to a block: a new one, or `edge`. */
interface Drag {
  readonly source: DrawnBlock;
  readonly edge?: NamedEdge;
  readonly start: Point;
  readonly pressed: Point;
  /** Set once it has moved. */
  readonly tip?: Point;
}

/** The handles over an edge list's graph. */
export default function EditLayer({ drawing, selected, window }: { readonly drawing: Drawing } & Sight): ReactNode {
  const layer = useRef<SVGGElement>(null);
  const [drag, setDrag] = useState<Drag>();
  const selectedEdge = useGraphEditor(({ edge }) => (selected ? null : edge));

  const pointOf = ({ clientX, clientY }: Pick<MouseEvent, 'clientX' | 'clientY'>): Point =>
    new DOMPoint(clientX, clientY).matrixTransform(layer.current?.getScreenCTM()?.inverse());
  const blockAt = ({ x, y }: Point): DrawnBlock | undefined =>
    drawing.blocks.find(({ box }) =>
      overlaps(box, { x: x - SLACK, y: y - SLACK, width: 2 * SLACK, height: 2 * SLACK }),
    );

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (pressKey(event, drawing, selected)) event.preventDefault();
  });
  const onDoubleClick = useEffectEvent((event: MouseEvent) => {
    // Elsewhere a double click folds a loop.
    event.stopPropagation();
    if ((event.target as Element).closest('.edit-layer')) return;
    const block = blockAt(pointOf(event));
    if (!block) return addBlock();
    select(block);
    useGraphEditor.setState({ renaming: true });
  });
  useEffect(() => {
    const canvas = layer.current?.ownerSVGElement;
    const stop = new AbortController();
    const options = { signal: stop.signal };
    const forgetEdge = (): void => useGraphEditor.setState({ edge: null });
    canvas?.addEventListener('keydown', (event) => onKey(event), options);
    canvas?.addEventListener('dblclick', (event) => onDoubleClick(event), options);
    canvas?.addEventListener('pointerdown', forgetEdge, options);
    return () => {
      stop.abort();
      useGraphEditor.setState({ edge: null, renaming: false });
    };
  }, []);

  const press = (event: PointerEvent, grabbed: Omit<Drag, 'pressed'>): void => {
    if (event.button !== 0) return;
    layer.current?.setPointerCapture(event.pointerId);
    setDrag({ ...grabbed, pressed: pointOf(event) });
  };
  const move = (event: PointerEvent): void => {
    if (!drag) return;
    const { x, y } = pointOf(event);
    if (drag.tip || Math.hypot(x - drag.pressed.x, y - drag.pressed.y) > SLACK) setDrag({ ...drag, tip: { x, y } });
  };
  const target = drag?.tip && blockAt(drag.tip);
  const release = (event: PointerEvent): void => {
    setDrag(undefined);
    const isInside = layer.current?.ownerSVGElement?.contains(document.elementFromPoint(event.clientX, event.clientY));
    if (!drag || !isInside) return;
    if (!drag.edge) addEdge(drag.source.name, target?.name);
    else if (target && target.name !== drag.edge.to) moveEdge(drag.edge, target.name);
    else selectEdge(drag.edge);
  };

  return (
    <g
      ref={layer}
      className="edit-layer"
      data-grabs
      onPointerMove={move}
      onPointerUp={release}
      onPointerCancel={() => setDrag(undefined)}
    >
      {edgesOf(drawing.blocks)
        .filter(({ bounds }) => !window || overlaps(window, bounds))
        .map(({ key, source, index }) => {
          const [edge, route] = [namedEdge(drawing, source, index), source.routes[index]];
          return (
            <path
              key={key}
              className="edge-handle"
              data-selected={isSameEdge(edge, drag?.edge ?? selectedEdge)}
              d={roundedPath(route)}
              onPointerDown={(event) => press(event, { source, edge, start: route[0] })}
            >
              <title>{`${edge.from} → ${edge.to}: click to select it, or drag it to another block`}</title>
            </path>
          );
        })}
      {drawing.blocks
        .filter(({ box }) => !window || overlaps(window, box))
        .map((source) => {
          const { x, y, width, height } = source.box;
          const start = { x: x + width, y: y + height / 2 };
          return (
            <g
              key={source.id}
              className="block-handle"
              data-selected={source === selected}
              style={translated(start)}
              onPointerDown={(event) => press(event, { source, start })}
            >
              <title>{`Drag to a block for an edge from ${source.name}, or click for a new block`}</title>
              <circle className="handle-reach" r={11} />
              <circle r={5.5} />
              <path d="M-3 0h6M0 -3v6" />
            </g>
          );
        })}
      {target && <rect className="drop-target" {...target.box} rx={5} />}
      {drag?.tip && (
        <path className="dragged-edge" d={`M${drag.start.x} ${drag.start.y}L${drag.tip.x} ${drag.tip.y}`} />
      )}
    </g>
  );
}
