import { create } from 'zustand';
import type { Dump } from '../../formats/document.ts';
import type {
  BisectResult,
  Catalog,
  Diagnostic,
  Holder,
  SelectionDescription,
  Timeline,
  Unavailable,
  Verdict,
  WaveState,
} from '../../protocol/index.ts';
import { NOTHING_COMPILED, type CompileState } from './compile-state.ts';
import type { MeasuredLines } from './line-costs.ts';
import type { Notice } from './notices.ts';

export interface Bisection {
  readonly verdicts: ReadonlyMap<number, Verdict>;
  /** Null while it runs. */
  readonly result: BisectResult | null;
}

/** What the engine has said about the workspace. Listings and graphs are not here: views ask for their own. */
export interface Session extends CompileState {
  readonly catalog: Catalog | null;
  readonly dump: Dump | null;
  readonly bisection: Bisection | null;
  /** Where the selection comes from. */
  readonly selectedSource: Omit<SelectionDescription, 'related'> | null;
  /** Of the last shader that compiled to its end. */
  readonly measuredLines: MeasuredLines | null;
  /** Where the wave stands, while the stepper is on show. */
  readonly waveState: WaveState | null;
  /** All that the wave does, while the stepper is on show. */
  readonly timeline: Timeline | null;
  /** Why the stepper has no timeline, if it has none. */
  readonly noTimeline: Unavailable | null;
  /** The row of the assembly whose live values are on show, or -1. */
  readonly inspectedRow: number;
  /** What holds registers there. */
  readonly holders: readonly Holder[];
  /** Where a run of the machine code in the editor stopped. */
  readonly runProblem: Diagnostic | null;
  /**
   * Grows when another document is shown, so that results are never compared across two of them. 0 before the first.
   */
  readonly openings: number;
  /** Set while something is being read that is to become the next document. */
  readonly opening: Notice | null;
}

/** What one document must not inherit from the last. */
export const NOTHING_SHOWN = {
  bisection: null,
  selectedSource: null,
  measuredLines: null,
  waveState: null,
  timeline: null,
  noTimeline: null,
  inspectedRow: -1,
  holders: [],
  runProblem: null,
  opening: null,
} satisfies Partial<Session>;

export const useSession = create<Session>(() => ({
  ...NOTHING_COMPILED,
  ...NOTHING_SHOWN,
  catalog: null,
  dump: null,
  openings: 0,
}));

export function updateSession(change: Partial<Session>): void {
  useSession.setState(change);
}

/** Whether the steps take a shader's source through DXIL and on to a GPU's code. */
export function hasDxilOnTheWay({ summary }: Session): boolean {
  return summary?.shader?.entry !== undefined && !['dxil', 'none'].includes(summary.resolved.target ?? 'none');
}
