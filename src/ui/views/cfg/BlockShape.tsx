import { memo, type MouseEvent, type ReactNode } from 'react';
import { BLOCK_METRICS, type Box, type DrawnBlock, type DrawnLine } from '../../../protocol/index.ts';
import { CHANGE_SIGNS } from '../../code/CodeLine.tsx';
import { tokenize } from '../../code/tokens.ts';
import { toggleSelection, type Highlight, type Selectable } from '../../state/selection.ts';
import { useSession } from '../../state/session.ts';
import { lanePath } from '../run/lanes.ts';
import { translated } from './EdgeShape.tsx';
import { toggleFold } from './folding.ts';
import type { Annotation } from './overlays.ts';

const { characterWidth, lineHeight, headerHeight, padding } = BLOCK_METRICS;
const FONT_SIZE = 11;
const MAX_NAME_SIZE = 44;

interface BlockShapeProps extends Partial<Annotation> {
  readonly block: DrawnBlock;
  /** From far away the code is unreadable, so the name takes its place. */
  readonly distant: boolean;
  readonly highlight: (line: Selectable) => Highlight;
  /** Whether it or one of its lines is selected. */
  readonly holdsSelection?: boolean;
  /** Of a very tall block, only the lines between these heights are drawn. */
  readonly top?: number;
  readonly bottom?: number;
  readonly onReveal: (ids: readonly number[]) => void;
  /** Takes a click anywhere in the block, which then selects nothing. */
  readonly onPick?: (name: string) => void;
}

export const BlockShape = memo(function BlockShape({
  block,
  distant,
  highlight,
  holdsSelection,
  top = -Infinity,
  bottom = Infinity,
  onReveal,
  onPick,
  tag,
  tone,
  lanes,
}: BlockShapeProps): ReactNode {
  const { box, change } = block;
  // Without its sigil, a changed block's number would read as an estimate.
  const title = change === 'same' ? block.name : `${CHANGE_SIGNS[change]} ${block.name.replace(/^\d+$/, '%$&')}`;
  const showsCode = !distant && block.lines.some(({ id }) => id !== undefined);
  const holdsHighlight = !showsCode && block.holds.some((id) => highlight({ id }));
  const isInView = (index: number): boolean => {
    const y = box.y + headerHeight + index * lineHeight;
    return top - 2 * lineHeight <= y && y <= bottom;
  };
  return (
    <g
      className="block"
      data-change={change}
      data-tone={tone}
      data-distant={distant}
      data-highlight={holdsSelection || holdsHighlight ? 'selected' : highlight(block)}
      style={translated(box)}
      onClickCapture={(event) => {
        if (!onPick) return;
        event.stopPropagation();
        onPick(block.name);
      }}
      onClick={() => toggleSelection(block)}
      onDoubleClick={() => !onPick && block.structure?.cycle?.header === block.id && toggleFold(block.id)}
    >
      <g className="block-shape">
        <rect className="block-body" width={box.width} height={box.height} rx={5} />
        <rect className="block-header" width={box.width} height={distant ? box.height : headerHeight} rx={5} />
        {distant ? (
          <text
            className="block-name"
            x={box.width / 2}
            y={box.height / 2}
            textAnchor="middle"
            style={{ fontSize: nameSize(block, title) }}
          >
            {title}
          </text>
        ) : (
          <>
            <text className="block-name" x={padding} y={headerHeight / 2}>
              {title}
            </text>
            {block.lines.map(
              (line, index) =>
                isInView(index) && (
                  <LineShape
                    key={index}
                    line={line}
                    index={index}
                    width={box.width}
                    highlight={highlight(line)}
                    onReveal={onReveal}
                  />
                ),
            )}
          </>
        )}
        <rect className="block-outline" width={box.width} height={box.height} rx={5} />
        {lanes !== undefined && <LaneStrip lanes={lanes} box={box} />}
        {tag && distant && <Tag text={tag} left={box.width - padding} right={box.width} scale={2.2} />}
        {tag && !distant && (
          <Tag text={tag} left={2 * padding + title.length * characterWidth} right={box.width - 3} scale={1} />
        )}
      </g>
    </g>
  );
});

function nameSize({ box }: DrawnBlock, title: string): number {
  const fitting = (FONT_SIZE * (box.width - padding)) / (title.length * characterWidth);
  return Math.min(fitting, box.height * 0.7, MAX_NAME_SIZE);
}

const LANE_STRIP_WIDTH = 9;

/** One stripe for each lane that is here, down the block's left side, in the order of the timeline's. */
function LaneStrip({ lanes, box }: { readonly lanes: bigint; readonly box: Box }): ReactNode {
  const laneCount = useSession((session) => session.timeline?.laneCount ?? 1);
  return (
    <g
      className="block-lanes"
      transform={`translate(${-LANE_STRIP_WIDTH - 2}) scale(${LANE_STRIP_WIDTH} ${box.height / laneCount})`}
    >
      <rect width={1} height={laneCount} />
      <path d={lanePath(lanes)} />
    </g>
  );
}

interface LineShapeProps extends Pick<BlockShapeProps, 'onReveal'> {
  readonly line: DrawnLine;
  readonly index: number;
  readonly width: number;
  readonly highlight: Highlight;
}

function LineShape({ line, index, width, highlight, onReveal }: LineShapeProps): ReactNode {
  const top = headerHeight + padding / 2 + index * lineHeight;
  const middle = top + lineHeight / 2;
  const choose = (event: MouseEvent): void => {
    if (line.id === undefined && !line.hides) return;
    event.stopPropagation();
    if (line.hides) onReveal(line.hides);
    else toggleSelection(line);
  };
  return (
    <g className="block-line" data-change={line.change} data-highlight={highlight} onClick={choose}>
      {(line.wholeText ?? line.hides) && <title>{line.wholeText ?? 'Click to show them'}</title>}
      <rect y={top} width={width} height={lineHeight} />
      {line.divergent && <rect className="divergent-bar" x={width - 5} y={top + 1} width={3} height={lineHeight - 2} />}
      {line.change !== 'same' && (
        <text className="block-sign" x={3} y={middle}>
          {CHANGE_SIGNS[line.change]}
        </text>
      )}
      <text x={padding + characterWidth * 0.8} y={middle}>
        {tokenize(line.text).map(({ start, end, kind }) =>
          kind === 'plain' ? (
            line.text.slice(start, end)
          ) : (
            <tspan key={start} className={`token-${kind}`}>
              {line.text.slice(start, end)}
            </tspan>
          ),
        )}
      </text>
    </g>
  );
}

interface TagProps {
  readonly text: string;
  /** It ends here, unless it would then start before `left`. */
  readonly right: number;
  readonly left: number;
  readonly scale: number;
}

function Tag({ text, left, right, scale }: TagProps): ReactNode {
  const width = text.length * characterWidth + 12;
  const x = Math.max(left, right - width * scale);
  return (
    <g className="block-tag" transform={`translate(${x} ${headerHeight / 2}) scale(${scale})`}>
      <rect y={-8} width={width} height={16} rx={8} />
      <text x={6}>{text}</text>
    </g>
  );
}
