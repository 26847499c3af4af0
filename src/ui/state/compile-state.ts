/** What the compiler has said and what it still owes, as a function of what has happened. */
import type { Dump } from '../../formats/document.ts';
import type { CompileSummary, Diagnostic, ShaderSummary, SketchLanguage, StepSummary } from '../../protocol/index.ts';

export interface CompileState {
  readonly steps: readonly StepSummary[];
  /** Of the last compile that gave steps. */
  readonly summary: CompileSummary | null;
  /** Of the last compile, whether or not it gave steps. */
  readonly diagnostics: readonly Diagnostic[];
  /** Likewise. Null if the source is no shader's, and undefined until that is known. */
  readonly shader: ShaderSummary | null | undefined;
  /** Likewise. */
  readonly sketch: SketchLanguage | undefined;
  /** Whether the steps belong to an earlier source, because this one has errors. */
  readonly stale: boolean;
  /** True from a change of the input until the answer to it. */
  readonly compiling: boolean;
  /** The last step that a slow compile has reported, while it runs. */
  readonly reached: StepSummary | null;
  /** Why the worker was stopped, until the next compile. */
  readonly stopped: string | null;
  /** Grows whenever the steps are replaced, which tells the views to ask again. */
  readonly generation: number;
  readonly requests: Requests;
}

interface Requests {
  /** Of the last request that was sent. */
  readonly revision: number;
  /** Of the request whose steps are on show. */
  readonly shown: number;
  /** Requests before this one were made for another document. */
  readonly firstOfDocument: number;
  /** Whether a change is waiting for a pause in the typing. */
  readonly isDue: boolean;
  readonly unanswered: readonly number[];
  /** The last revision that was sent to a worker which had already fallen silent. */
  readonly sentIntoSilence: number;
  readonly dumpInWorker: Dump | null;
}

export type CompileEvent =
  /** Another document is on show. If it has the same input and options, the output stays until it is replaced. */
  | { readonly kind: 'opened'; readonly keepsOutput: boolean }
  | { readonly kind: 'changed' }
  | { readonly kind: 'sent'; readonly intoSilence: boolean }
  | { readonly kind: 'progressed'; readonly revision: number; readonly steps: readonly StepSummary[] }
  | {
      readonly kind: 'answered';
      readonly revision: number;
      readonly summary: CompileSummary;
      readonly steps: readonly StepSummary[];
    }
  | { readonly kind: 'failed'; readonly revision: number; readonly reason: string }
  /** The worker is gone, with all that it held, or has not been started on an input that hung it. */
  | { readonly kind: 'stopped'; readonly reason: string }
  /** Null while the worker is reading files, which may replace the dump that it had. */
  | { readonly kind: 'holds'; readonly dump: Dump | null };

const NO_OUTPUT = { steps: [], summary: null, stale: false, reached: null } satisfies Partial<CompileState>;

export const NOTHING_COMPILED: CompileState = {
  ...NO_OUTPUT,
  diagnostics: [],
  shader: undefined,
  sketch: undefined,
  compiling: false,
  stopped: null,
  generation: 0,
  requests: {
    revision: 0,
    shown: 0,
    firstOfDocument: 0,
    isDue: false,
    unanswered: [],
    sentIntoSilence: 0,
    dumpInWorker: null,
  },
};

export function reduceCompile(state: CompileState, event: CompileEvent): CompileState {
  const { requests } = state;
  const next = (output: Partial<CompileState>, change: Partial<Requests> = {}): CompileState => ({
    ...state,
    ...output,
    requests: { ...requests, ...change },
  });
  switch (event.kind) {
    case 'opened': {
      const output = event.keepsOutput ? {} : { ...NO_OUTPUT, diagnostics: [], shader: undefined, sketch: undefined };
      return next(
        { ...output, stopped: null, compiling: true },
        { firstOfDocument: requests.revision + 1, isDue: true },
      );
    }
    case 'changed':
      return next({ compiling: true }, { isDue: true });
    case 'sent': {
      const revision = requests.revision + 1;
      const sentIntoSilence = event.intoSilence ? revision : requests.sentIntoSilence;
      const unanswered = [...requests.unanswered, revision];
      // The steps of a compile that this one interrupts will never be whole.
      return next(
        { compiling: true, reached: null, stopped: null, steps: state.summary ? state.steps : [] },
        { revision, isDue: false, unanswered, sentIntoSilence },
      );
    }
    case 'progressed':
      // Progress has a port of its own, so it may arrive after the answer, or after the worker was stopped.
      if (!isNewest(state, event.revision) || !requests.unanswered.includes(event.revision)) return state;
      // Steps are replaced all at once, so those that have come are shown only while there are no others.
      return next({ reached: event.steps.at(-1) ?? null, steps: state.summary ? state.steps : event.steps });
    case 'answered': {
      const output = outputOf(state, event);
      const shown = output.steps ? event.revision : requests.shown;
      return next(output, { ...withoutRequest(requests, event.revision), shown });
    }
    case 'failed':
      return next(
        isNewest(state, event.revision) ? stoppedOutput(state, event.reason) : {},
        withoutRequest(requests, event.revision),
      );
    case 'stopped':
      return next(stoppedOutput(state, event.reason), { unanswered: [], dumpInWorker: null });
    case 'holds':
      return next({}, { dumpInWorker: event.dump });
  }
}

/** Whether a request is waiting behind other work, and so is not what the worker is stuck on. */
export function isEditQueued({ requests: { unanswered, sentIntoSilence } }: CompileState): boolean {
  return unanswered.length > 1 || unanswered.includes(sentIntoSilence);
}

export function isNewest({ requests }: CompileState, revision: number): boolean {
  return revision === requests.revision && revision >= requests.firstOfDocument;
}

function outputOf(
  state: CompileState,
  { revision, summary, steps }: Extract<CompileEvent, { kind: 'answered' }>,
): Partial<CompileState> {
  const { requests } = state;
  if (revision < Math.max(requests.firstOfDocument, requests.shown)) return {};
  // Steps take longer to arrive than errors, so they may come after the errors of a later edit, which then stand.
  if (!requests.unanswered.includes(requests.revision)) {
    const isOfUse = summary.outcome === 'compiled' && state.stopped === null;
    return isOfUse ? { steps, summary, stale: true, generation: state.generation + 1 } : {};
  }
  const { diagnostics, shader = null, sketch } = summary;
  const compiling = requests.isDue || !isNewest(state, revision);
  // Steps that an edit has already overtaken are still the ones that the engine's views now describe.
  if (summary.outcome === 'compiled') {
    return { steps, summary, diagnostics, shader, sketch, stale: false, compiling, generation: state.generation + 1 };
  }
  return isNewest(state, revision) ? { diagnostics, shader, sketch, stale: state.summary !== null, compiling } : {};
}

function stoppedOutput({ requests }: CompileState, reason: string): Partial<CompileState> {
  return { ...NO_OUTPUT, stopped: reason, compiling: requests.isDue };
}

function withoutRequest({ unanswered }: Requests, revision: number): Partial<Requests> {
  return { unanswered: unanswered.filter((other) => other !== revision) };
}
