/** Decides which steps the pass list shows, and which it folds away. */
import type { Scheduler, StepSummary } from '../../protocol/index.ts';
import { changesFunction } from '../state/steps.ts';

/** A run of steps that changed nothing. Once opened, its steps are rows of their own. */
export interface FoldRow {
  readonly folded: readonly StepSummary[];
}

/** Stands where the passes start to be another's choice, and where IR turns into machine code. */
export interface HeadingRow {
  readonly heading: string;
}

const HEADINGS: Record<Scheduler, string> = {
  pipeline: 'Pipeline',
  'run-line': 'From the RUN line',
  promotion: 'Added by Auto',
  backend: 'Backend',
};

export type Row = StepSummary | FoldRow | HeadingRow;

export interface RowOptions {
  readonly functionName: string | null;
  readonly filter: string;
  /** Whether a step is shown even if it changed nothing. */
  readonly isKept: (step: StepSummary) => boolean;
}

export function isFold(row: Row): row is FoldRow {
  return 'folded' in row;
}

export function isHeading(row: Row): row is HeadingRow {
  return 'heading' in row;
}

export function rowsOf(steps: readonly StepSummary[], { functionName, filter, isKept }: RowOptions): Row[] {
  const relevant = steps.filter(
    (step) => functionName === null || (step.onlyFunction ?? functionName) === functionName,
  );
  const wanted = filter.trim().toLowerCase();
  if (wanted !== '') return relevant.filter((step) => step.name.toLowerCase().includes(wanted));

  const rows: Row[] = [];
  let run: StepSummary[] = [];
  const endRun = (): void => {
    // A fold of one step would save no room.
    if (run.length > 0) rows.push(run.length === 1 ? run[0] : { folded: run });
    run = [];
  };
  const firstMachine = relevant.find((step) => step.kind === 'machine');
  for (const step of relevant) {
    const { scheduler, index } = step;
    const heading = scheduler && scheduler !== steps[index - 1].scheduler ? HEADINGS[scheduler] : undefined;
    if (heading || step === firstMachine) {
      endRun();
      rows.push({ heading: heading ?? 'Machine code' });
    }
    if (isAlwaysShown(step) || changesFunction(step, functionName) || isKept(step)) {
      endRun();
      rows.push(step);
    } else {
      run.push(step);
    }
  }
  endRun();
  return rows;
}

function isAlwaysShown({ index, kind, failure }: StepSummary): boolean {
  return index === 0 || kind === 'absent' || kind === 'assembly' || failure !== undefined;
}
