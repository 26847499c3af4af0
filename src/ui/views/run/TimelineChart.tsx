import { useMemo, type MouseEvent, type ReactNode } from 'react';
import type { Timeline, Visit } from '../../../protocol/index.ts';
import { countLanes, lanePath } from './lanes.ts';

/** A long run is charted a page at a time. */
const VISITS_PER_PAGE = 80;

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

  const seekToPointer = (event: MouseEvent): void => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    onSeek(from + Math.floor(((event.clientX - left) / width) * length));
  };
  return (
    <figure className="timeline">
      <div className="timeline-chart" onClick={seekToPointer}>
        {shown.map((visit, index) => (
          <div
            key={visit.start}
            style={{ flexGrow: visit.length }}
            title={`${visit.block}: ${countLanes(visit.lanes)} of ${laneCount} lanes`}
          >
            <span className="truncated" data-runs-on={shown[index + 1]?.block === visit.block}>
              {shown[index - 1]?.block !== visit.block && visit.block.replace(/^BB\w+ /, '')}
            </span>
            <Lanes visit={visit} laneCount={laneCount} />
          </div>
        ))}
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
