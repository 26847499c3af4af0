import type { ReactNode } from 'react';
import type { Assembly, RegisterSummary } from '../../../protocol/index.ts';

export type FigureValues = Readonly<Record<string, number>>;

const BYTE_FIGURES = ['Scratch', 'LDS', 'Code'];

/** By the names that they are shown under. */
export function figuresOf({ lines }: Assembly, summary: RegisterSummary): FigureValues {
  return {
    VGPRs: summary.vgprs,
    SGPRs: summary.sgprs,
    Instructions: lines.filter((line) => line.pressure).length,
    Code: summary.codeBytes,
    Scratch: summary.scratchBytes,
    LDS: summary.ldsBytes,
    ...(summary.occupancy && { Occupancy: summary.occupancy.waves }),
  };
}

interface FiguresProps {
  readonly values: FigureValues;
  readonly summary: RegisterSummary;
  /** The figures to show the changes from. */
  readonly pinned: FigureValues | undefined;
}

export function Figures({ values, summary: { occupancy, nextOccupancy }, pinned }: FiguresProps): ReactNode {
  return (
    <dl className="figures">
      {Object.entries(values).map(([name, value]) => {
        const isOccupancy = name === 'Occupancy';
        const change = value - (pinned?.[name] ?? value);
        const isBetter = isOccupancy ? change > 0 : change < 0;
        return (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              {value}
              {BYTE_FIGURES.includes(name) && ' B'}
              {isOccupancy && ` of ${occupancy?.maximum} waves`}
              {change !== 0 && (
                <span
                  className={isBetter ? 'count-added' : 'count-removed'}
                >{` ${change > 0 ? '+' : '−'}${Math.abs(change)}`}</span>
              )}
              {isOccupancy && occupancy?.limiter && (
                <span className="muted">
                  , limited by {occupancy.limiter}
                  {nextOccupancy && `; ${nextOccupancy.fewerRegisters} fewer would give ${nextOccupancy.waves}`}
                </span>
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
