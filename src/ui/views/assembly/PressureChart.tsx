import { useMemo, type MouseEvent, type ReactNode } from 'react';
import type { AssemblyLine, RegisterSummary } from '../../../protocol/index.ts';
import { counted } from '../../controls/words.ts';

const SNAP_PIXELS = 4;

interface PressureChartProps {
  readonly lines: readonly AssemblyLine[];
  readonly summary: RegisterSummary | undefined;
  readonly peak: number;
  /** The row whose live values are on show, or -1. */
  readonly cursor: number;
  readonly onInspect: (row: number) => void;
}

/** Live VGPRs from the first instruction to the last, so that the peak of a long shader is one click away. */
export function PressureChart({ lines, summary, peak, cursor, onInspect }: PressureChartProps): ReactNode {
  const rows = useMemo(() => [...lines.keys()].filter((row) => lines[row].pressure), [lines]);
  const [all, atPeak] = useMemo(() => {
    const heights = rows.map((row) => lines[row].pressure?.vgprs ?? 0);
    return [heights, heights.map((height) => (height === peak ? height : 0))].map(outline);
  }, [lines, rows, peak]);
  const { occupancy, nextOccupancy } = summary ?? {};
  const goal =
    summary && nextOccupancy && occupancy?.limiter === 'VGPRs' && summary.vgprs - nextOccupancy.fewerRegisters;
  const top = Math.max(peak, goal || 1);

  const inspectAtPointer = ({ currentTarget, clientX }: MouseEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const column = ((clientX - left) / width) * rows.length;
    // The peak may be less than a pixel wide, so a click beside it means it.
    const reach = (SNAP_PIXELS / width) * rows.length;
    const near = rows.slice(Math.max(0, column - reach), column + reach + 1);
    const under = rows[Math.min(Math.floor(column), rows.length - 1)];
    onInspect([under, ...near].find((row) => lines[row].pressure?.vgprs === peak) ?? under);
  };
  return (
    <svg
      className="pressure-chart"
      viewBox={`0 ${-top} ${rows.length} ${top}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={`Live VGPRs at each instruction. The peak is ${peak}.`}
      onClick={inspectAtPointer}
    >
      <title>{`Live VGPRs at each instruction. Click to see what holds them.${goal ? ` The dashed line is ${goal}.` : ''}`}</title>
      <path d={all} />
      <path className="pressure-peak" d={atPeak} />
      {goal && <path className="pressure-goal" d={`M0 ${-goal}H${rows.length}`} />}
      {cursor >= 0 && <path className="pressure-cursor" d={`M${rows.indexOf(cursor) + 0.5} 0V${-top}`} />}
    </svg>
  );
}

function outline(heights: readonly number[]): string {
  const steps = heights.map((height, column) => (height === heights[column - 1] ? '' : `H${column}V${-height}`));
  return `M0 0${steps.join('')}H${heights.length}V0z`;
}

/** What holds occupancy down, and how many registers fewer would raise it. */
export function OccupancyAdvice({
  summary: { occupancy, nextOccupancy },
}: {
  readonly summary: RegisterSummary;
}): ReactNode {
  if (!occupancy) return null;
  if (!occupancy.limiter) return <span className="muted">Occupancy is at its maximum.</span>;
  return (
    <span className="muted">
      Limited by {occupancy.limiter}
      {nextOccupancy && `: ${nextOccupancy.fewerRegisters} fewer would give ${counted(nextOccupancy.waves, 'wave')}`}.
    </span>
  );
}
