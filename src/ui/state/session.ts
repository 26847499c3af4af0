import { create } from 'zustand';
import type {
  BisectResult,
  Catalog,
  CompileSummary,
  Diagnostic,
  StepSummary,
  Timeline,
  Verdict,
  WaveState,
} from '../../protocol/index.ts';

export interface OpenDump {
  readonly name: string;
  /** Kept so that a restarted worker can open them again. */
  readonly files: readonly File[];
  /** Whether it came from a link, which holds only some steps. */
  readonly excerpt: boolean;
}

export interface Bisection {
  readonly verdicts: ReadonlyMap<number, Verdict>;
  /** Null while it runs. */
  readonly result: BisectResult | null;
}

/** What the engine has said about the workspace. Listings and graphs are not here: views ask for their own. */
export interface Session {
  readonly catalog: Catalog | null;
  readonly dump: OpenDump | null;
  readonly steps: readonly StepSummary[];
  /** Of the last compile that gave steps. */
  readonly summary: CompileSummary | null;
  /** Of the last compile, whether or not it gave steps. */
  readonly diagnostics: readonly Diagnostic[];
  /** Whether the steps belong to an earlier source, because this one has errors. */
  readonly stale: boolean;
  readonly compiling: boolean;
  /** The last step that a slow compile has reported, while it runs. */
  readonly reached: StepSummary | null;
  /** Why the worker was stopped, until the next compile. */
  readonly stopped: string | null;
  /** Grows whenever the steps are replaced, which tells the views to ask again. */
  readonly generation: number;
  readonly bisection: Bisection | null;
  /** Where the selection comes from. Everything that comes from that line is highlighted with it. */
  readonly selectedSourceLine: number | null;
  /** Where the wave stands, while the stepper is on show. */
  readonly waveState: WaveState | null;
  /** All that the wave does, while the stepper is on show. */
  readonly timeline: Timeline | null;
  /** By source line, how many VGPRs its values hold, while the live values are on show. */
  readonly heldVgprs: ReadonlyMap<number, number> | null;
  /** Grows when another workspace is shown, so that results are never compared across two of them. */
  readonly openings: number;
}

export const useSession = create<Session>(() => ({
  catalog: null,
  dump: null,
  steps: [],
  summary: null,
  diagnostics: [],
  stale: false,
  compiling: false,
  reached: null,
  stopped: null,
  generation: 0,
  bisection: null,
  selectedSourceLine: null,
  waveState: null,
  timeline: null,
  heldVgprs: null,
  openings: 0,
}));

export function updateSession(change: Partial<Session>): void {
  useSession.setState(change);
}
