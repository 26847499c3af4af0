import { useMemo, useRef, type MouseEvent, type ReactNode } from 'react';
import type { Timeline, Visit } from '../../../protocol/index.ts';
import { useSize } from '../../controls/useSize.ts';
import { countLanes, lanePath } from './lanes.ts';
import { timelineLabels } from './timeline-labels.ts';

/** A long run is charted a page at a time. */
const VISITS_PER_PAGE = 80;
/** An empty element this many characters wide tells how much room the names take. */
const RULER_COLUMNS = 10;

interface TimelineChartProps {
  readonly timeline: Timeline;
  readonly position: number;
  readonly onSeek: (position: number) => void;
}

/** Time runs to the right and lanes run down. A lane is filled in wherever it was active. */
export function TimelineChart({
  timeline: { visits, laneCount, ids },
  position,
  onSeek,
}: TimelineChartProps): ReactNode {
  const page = Math.floor(visits.findLastIndex(({ start }) => start <= position) / VISITS_PER_PAGE);
  const shown = useMemo(() => visits.slice(page * VISITS_PER_PAGE, (page + 1) * VISITS_PER_PAGE), [visits, page]);
  const from = shown[0].start;
  const length = shown.reduce((sum, visit) => sum + visit.length, 0);
  const activeShare = useMemo(
    () => visits.reduce((sum, visit) => sum + visit.length * countLanes(visit.lanes), 0) / (ids.length * laneCount),
    [visits, ids, laneCount],
  );

  const chart = useRef<HTMLDivElement>(null);
  const ruler = useRef<HTMLSpanElement>(null);
  const columns = (RULER_COLUMNS * useSize(chart).width) / useSize(ruler).width;
  const labels = timelineLabels(shown, columns / length, position);

  const seekToPointer = (event: MouseEvent): void => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    onSeek(from + Math.floor(((event.clientX - left) / width) * length));
  };
  return (
    <figure className="timeline">
      <div ref={chart} className="timeline-chart" onClick={seekToPointer}>
        {labels.map(({ text, start }) => (
          <span key={start} className="timeline-label" style={{ left: `${((start - from) / length) * 100}%` }}>
            {text}
          </span>
        ))}
        {shown.map((visit) => (
          <div
            key={visit.start}
            style={{ flexGrow: visit.length }}
            title={`${visit.block}: ${countLanes(visit.lanes)} of ${laneCount} lanes`}
          >
            <Lanes visit={visit} laneCount={laneCount} />
          </div>
        ))}
        <span ref={ruler} className="timeline-ruler" style={{ width: `${RULER_COLUMNS}ch` }} />
        <span className="timeline-cursor" style={{ left: `${((position - from) / length) * 100}%` }} />
      </div>
      <figcaption>
        <strong>{Math.round(activeShare * 100)}%</strong>
        of lanes active on average
      </figcaption>
    </figure>
  );
}

function Lanes({ visit, laneCount }: { readonly visit: Visit; readonly laneCount: number }): ReactNode {
  return (
    <svg viewBox={`0 0 1 ${laneCount}`} preserveAspectRatio="none" aria-hidden>
      <path d={lanePath(visit.lanes)} />
    </svg>
  );
}
