import type { Catalog, ProcessorMode } from './catalog.ts';
import type { Answer, Place } from './common.ts';
import type { CompileRequest, CompileSummary, Excerpt, Opened, OpenedFile, StepSummary } from './compile.ts';
import type { Cost, CostRequest } from './cost.ts';
import type { ExerciseQueries } from './exercises.ts';
import type { Facts, FactsRequest, Liveness } from './facts.ts';
import type { HistoryEntry, HistoryRequest } from './history.ts';
import type { EditorQueries } from './language.ts';
import type { Moment, MomentRequest } from './moments.ts';
import type { InputsRequest, PictureFrame, PictureRequest, ShaderInputs } from './picture.ts';
import type { ReduceRequest, Reduction } from './reduce.ts';
import type { BisectRequest, BisectResult, RunRequest, RunResult, Verdict } from './run.ts';
import type { Source } from './source.ts';
import type { Holder, ValueQueries } from './values.ts';
import type { Assembly, Cfg, CodePlace, Comparison, Counts, CountsRequest, Diff, Listing, Remark } from './views.ts';
import type { Timeline, WaveRequest, WaveState } from './wave.ts';

/** Each query brings the editor's source, and may have to wait for that language's front end. */
export type LanguageQueries = {
  [Name in keyof EditorQueries]: (
    source: Source,
    ...rest: Parameters<EditorQueries[Name]>
  ) => Promise<ReturnType<EditorQueries[Name]>>;
};

/**
 * Everything that the page can ask. Arguments and results are plain data. Views describe the newest compile that
 * finished. The asynchronous methods yield to the event loop as they work: a worker that stays silent is restarted.
 */
export interface Engine extends ExerciseQueries, LanguageQueries, ValueQueries {
  catalog(): Catalog;

  /** Which of a folder's files are worth reading. */
  filesToOpen(names: readonly string[]): readonly string[];
  /** Decodes one file, or takes several as a shader with its includes or as the steps of a dump. */
  open(files: readonly OpenedFile[]): Promise<Answer<Opened>>;
  /** Sends the steps in order, in batches, before it resolves. */
  compile(request: CompileRequest, onSteps: (steps: readonly StepSummary[]) => void): Promise<CompileSummary>;

  listing(place: Place): Answer<Listing>;
  diff(comparison: Comparison): Answer<Diff>;
  /** A step of the compile that is running, in the function asked for or else in one that it changed. */
  earlyDiff(place: Place): Answer<Diff>;
  /** The lines that some steps changed. Other queries go first, and a newer request ends this one. */
  counts(request: CountsRequest): Promise<Answer<Counts>>;
  cfg(comparison: Comparison): Answer<Cfg>;
  remarks(place: Place): readonly Remark[];
  facts(about: FactsRequest): Answer<Facts>;
  history(request: HistoryRequest): Answer<readonly HistoryEntry[]>;
  liveness(place: Place): Answer<Liveness>;
  /** One moment of a pass or an analysis at work. */
  moment(request: MomentRequest): Promise<Answer<Moment>>;
  /** The backend's output, or another compiler's machine code, for one function or the whole file. */
  assembly(place: CodePlace): Answer<Assembly>;
  cost(request: CostRequest): Promise<Answer<Cost>>;
  costOfText(pinned: { readonly text: string; readonly processor: ProcessorMode }): Promise<Answer<Cost>>;
  /** The DXIL of a shader that was compiled on to GCN. It is the whole module's, whichever function is on show. */
  dxil(place: CodePlace): Answer<Assembly>;
  /** What is in registers just after the instruction with this id, in the assembly. The largest come first. */
  liveValues(at: CodePlace & { readonly id: number }): Answer<{ readonly holders: readonly Holder[] }>;

  /** Whether passes and backends can go on from a step, or why not. */
  canBeSource(step: number): Answer<object>;
  /** An IR step as a module that can become the source. */
  moduleText(step: number): Answer<{ readonly text: string }>;
  /** A dump that `open` accepts and that holds only these steps, in order, for a link. */
  dumpExcerpt(steps: readonly number[], functionName: string | null): Promise<Answer<Excerpt>>;

  run(request: RunRequest): Promise<Answer<RunResult>>;
  /** Draws for a short while, from where the same request last stopped. */
  picture(request: PictureRequest): Promise<Answer<PictureFrame>>;
  shaderInputs(request: InputsRequest): Answer<ShaderInputs>;
  timeline(request: WaveRequest): Promise<Answer<Timeline>>;
  waveState(request: WaveRequest & { readonly position: number }): Promise<Answer<WaveState>>;
  bisect(request: BisectRequest, onVerdict: (verdict: Verdict) => void): Promise<Answer<BisectResult>>;
  /** One runs at a time. */
  reduce(request: ReduceRequest, onProgress: (best: Reduction) => void): Promise<Answer<Reduction>>;
  /** Makes `reduce` answer with the best so far. */
  stopReducing(): void;
}
