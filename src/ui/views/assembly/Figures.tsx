import { useState, type ReactNode } from 'react';
import type { Assembly, RegisterSummary } from '../../../protocol/index.ts';
import { useSession } from '../../state/session.ts';

export type FigureValues = Readonly<Record<string, number>>;

const BYTE_FIGURES = ['Scratch', 'LDS', 'Code'];

const MEANINGS: Readonly<Record<string, string>> = {
  VGPRs: 'Vector registers, with any AGPRs: each holds one 32-bit value for every lane',
  SGPRs: 'Scalar registers: each holds one 32-bit value for the whole wave',
  Scratch: 'Private memory for each lane: arrays, and registers that were spilled',
  LDS: 'Memory shared by the workgroup',
  Occupancy: 'How many waves fit on one SIMD at a time, to hide each other’s waits',
};

/** By the names that they are shown under. */
export function figuresOf({ lines }: Assembly, summary: RegisterSummary): FigureValues {
  const figures = {
    VGPRs: summary.vgprs,
    SGPRs: summary.sgprs,
    Instructions: lines.filter((line) => line.pressure).length,
    Code: summary.codeBytes,
    Scratch: summary.scratchBytes,
    LDS: summary.ldsBytes,
    Occupancy: summary.occupancy?.waves,
  };
  return Object.fromEntries(
    Object.entries(figures).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
}

/** The figures that this function had before the last edit or change of options that moved any of them. */
export function useEarlierFigures(
  figures: FigureValues | undefined,
  name: string | undefined,
): FigureValues | undefined {
  const subject = `${useSession((session) => session.openings)} ${name}`;
  const [seen, setSeen] = useState<{ subject: string; figures?: FigureValues; earlier?: FigureValues }>({
    subject,
    figures,
  });
  if (seen.figures !== figures) {
    const moved = JSON.stringify(seen.figures) !== JSON.stringify(figures);
    const earlier = moved ? seen.figures : seen.earlier;
    setSeen({ subject, figures, earlier: seen.subject === subject ? earlier : undefined });
  }
  return seen.subject === subject ? seen.earlier : undefined;
}

interface FiguresProps {
  readonly values: FigureValues;
  readonly summary: RegisterSummary;
  /** The figures to show the changes from: the pinned ones, or else the previous result's. */
  readonly before: FigureValues | undefined;
  readonly isPinned: boolean;
}

export function Figures({ values, summary: { occupancy }, before, isPinned }: FiguresProps): ReactNode {
  return (
    <dl className="figures">
      {Object.entries(values).map(([name, value]) => {
        const isOccupancy = name === 'Occupancy';
        const change = value - (before?.[name] ?? value);
        const isBetter = isOccupancy ? change > 0 : change < 0;
        return (
          <div key={name} title={MEANINGS[name]}>
            <dt>{name}</dt>
            <dd>
              {value}
              {BYTE_FIGURES.includes(name) && <small> B</small>}
              {isOccupancy && <small> of {occupancy?.maximum} waves</small>}
              {change !== 0 && (
                <span
                  className={isBetter ? 'count-added' : 'count-removed'}
                  title={`It was ${value - change} in the ${isPinned ? 'pinned' : 'previous'} result`}
                >{` ${change > 0 ? '+' : '−'}${Math.abs(change)}`}</span>
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
