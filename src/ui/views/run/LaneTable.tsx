import { useEffect, useRef, type ReactNode } from 'react';
import type { RegisterRow, Timeline, WaveState } from '../../../protocol/index.ts';
import { hasLane } from './lanes.ts';

const MAX_CELL_LENGTH = 10;

const isLong = (value: string): boolean => value.length > MAX_CELL_LENGTH;

interface LaneTableProps {
  readonly state: WaveState;
  readonly laneCount: number;
  /** Its lane is marked, and kept in sight. */
  readonly pixel: Timeline['pixel'];
}

/** One column for each lane: whether it is active, and then its values, the newest first. */
export function LaneTable({ state, laneCount, pixel }: LaneTableProps): ReactNode {
  const followed = useRef<HTMLTableCellElement>(null);
  // Columns widen as values arrive.
  useEffect(() => {
    followed.current?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [state, pixel?.lane]);
  const active = Array.from({ length: laneCount }, (_, lane) => hasLane(state.next?.lanes ?? 0n, lane));
  const cells = ({ values, isMask }: RegisterRow): ReactNode => {
    // A long value that every lane has, such as a mask, would only push the other lanes out of sight.
    if (values.length < laneCount || (isLong(values[0]) && values.every((value) => value === values[0])))
      return (
        <td className="lane-scalar" colSpan={laneCount}>
          {values[0]}
        </td>
      );
    return values.map((value, lane) => (
      <td
        key={lane}
        data-active={isMask || active[lane]}
        data-followed={lane === pixel?.lane || undefined}
        data-set={isMask ? value === '1' : undefined}
        title={isLong(value) ? value : undefined}
      >
        {isLong(value) ? `${value.slice(0, MAX_CELL_LENGTH - 1)}…` : value}
      </td>
    ));
  };
  return (
    <table className="lane-table">
      <thead>
        <tr>
          <th scope="col">lane</th>
          {active.map((_, lane) =>
            lane === pixel?.lane ? (
              <th
                key={lane}
                ref={followed}
                scope="col"
                data-followed
                title={`The lane of pixel (${pixel.x}, ${pixel.y})`}
              >
                {lane}
              </th>
            ) : (
              <th key={lane} scope="col">
                {lane}
              </th>
            ),
          )}
        </tr>
        <tr className="lane-exec">
          <th scope="row">EXEC</th>
          {active.map((isActive, lane) => (
            <td key={lane} data-active={isActive}>
              {isActive ? 1 : 0}
            </td>
          ))}
        </tr>
      </thead>
      <tbody>
        {state.registers.map((row) => (
          <tr key={row.name} data-fresh={row.fresh}>
            <th scope="row" title={row.isMask ? 'A mask, with each bit under its lane' : undefined}>
              {row.name}
              {row.variable && (
                <strong className="lane-variable" title={row.variable}>
                  {' '}
                  {row.variable}
                </strong>
              )}
            </th>
            {cells(row)}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
