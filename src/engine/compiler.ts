// Turns the page's requests into steps, streaming them as they come. The newest revision wins.

import { hasErrors } from '../compiler/support/diagnostics.ts';
import type {
  CompileRequest,
  CompileSummary,
  Diagnostic,
  Scheduler,
  ShaderSummary,
  StepSummary,
} from '../protocol/index.ts';
import { CompiledSteps } from './compiled-steps.ts';
import { titlesOf } from './demangle/index.ts';
import type { DumpSteps } from './dump/dump-steps.ts';
import { isDump, openDump } from './dump/open-dump.ts';
import { EditorSource } from './editor-source.ts';
import { firstFunctionOf } from './first-function.ts';
import type { OpenedCode, Reading, SourceInput } from './frontends/frontend.ts';
import { loadFrontend } from './frontends/index.ts';
import { Pacer } from './pacer.ts';
import { planForPage } from './page-plan.ts';
import { pictureKindOf, pictureKindOfDump } from './picture/kind.ts';
import { OptionError, parsePipeline, printPipeline } from './pipelines/parse.ts';
import type { Steps } from './steps.ts';

type StepListener = (steps: readonly StepSummary[]) => void;
type Outcome = Pick<CompileSummary, 'outcome'> & Partial<CompileSummary>;

/** A batch this size crosses to the page without a long task on its main thread. */
const STEPS_PER_BATCH = 2000;

const UNREAD_SHADER: ShaderSummary = { includedFiles: [], missingFiles: [], entryPoints: [], needsEntry: false };

export class Compiler {
  /** What views describe: the newest compile that ran to its end. */
  steps: Steps | undefined;
  /** Those of the newest compile that has started, as far as it has come. */
  stepsSoFar: Steps | undefined;
  /** The dump that was opened last. */
  dump: DumpSteps | undefined;
  private newestRevision = -Infinity;
  private readonly source: EditorSource;

  constructor(source = new EditorSource()) {
    this.source = source;
  }

  async compile(request: CompileRequest, onSteps: StepListener): Promise<CompileSummary> {
    const started = performance.now();
    if (request.revision > this.newestRevision) this.stepsSoFar = undefined;
    this.newestRevision = Math.max(this.newestRevision, request.revision);
    const { target, waveSize, pipeline } = request;
    const outcome = await this.compileInput(request, onSteps);
    const functions = this.steps?.functionNames() ?? [];
    return {
      diagnostics: [],
      dialect: '',
      functions,
      titles: titlesOf(functions),
      resolved: { target, waveSize, pipeline },
      milliseconds: performance.now() - started,
      ...outcome,
    };
  }

  private async compileInput(request: CompileRequest, onSteps: StepListener): Promise<Outcome> {
    const { input } = request;
    if (input.kind === 'source' && !isDump(input.text))
      return this.compileSource(this.source.input(input), request, onSteps);
    const dump = input.kind === 'source' ? await openDump(input.text) : this.dump;
    if (!dump) return rejected([{ severity: 'error', message: 'the dump is no longer open; open it again' }]);
    const outcome = await this.stream(dump, dump.summaries, request, onSteps);
    return {
      outcome,
      diagnostics: dump.diagnostics,
      dialect: 'Pass dump',
      picture: pictureKindOfDump(dump),
      firstFunction: firstFunctionOf(dump),
    };
  }

  private async compileSource(source: SourceInput, request: CompileRequest, onSteps: StepListener): Promise<Outcome> {
    const frontend = await loadFrontend(source);
    if (frontend.open) return this.showCode(frontend.open(source, request.target ?? undefined), request, onSteps);
    const reading = blaming('flags', () => frontend.read(source));
    if ('severity' in reading) return { ...rejected([reading]), shader: UNREAD_SHADER };
    return {
      ...(await this.compileReading(source, reading, request, onSteps)),
      shader: reading.shader,
      sketch: reading.sketch,
    };
  }

  private async showCode(code: OpenedCode, request: CompileRequest, onSteps: StepListener): Promise<Outcome> {
    const { steps, diagnostics, description: dialect, firstFunction, statedCpu, cpu, waveSize } = code;
    if (hasErrors(diagnostics)) return rejected(diagnostics);
    return {
      outcome: await this.stream(steps, steps.summaries, request, onSteps),
      diagnostics,
      dialect,
      firstFunction,
      machineCode: { namesProcessor: statedCpu !== undefined },
      resolved: { target: cpu ?? null, waveSize: waveSize ?? null, pipeline: request.pipeline },
    };
  }

  private async compileReading(
    source: SourceInput,
    reading: Reading,
    request: CompileRequest,
    onSteps: StepListener,
  ): Promise<Outcome> {
    const { module, copy, description: dialect } = reading;
    const diagnostics = withFlagsBlamed(source, reading);
    const passes = blaming('pipeline', () => parsePipeline(request.pipeline));
    if ('severity' in passes) return rejected([passes, ...diagnostics]);
    if (!module) return rejected(diagnostics);
    const planned = blaming('target', () => planForPage(module, source, request, passes));
    if ('severity' in planned) return rejected([planned]);
    const { plan, schedulers, followsRunLine, notes, commandFlags } = planned;
    const picture = pictureKindOf(module);
    const steps = new CompiledSteps(plan, copy);
    const outcome = await this.stream(steps, scheduledBy(schedulers, steps.run(module)), request, onSteps);
    return {
      outcome,
      diagnostics: [...diagnostics, ...notes, ...steps.diagnostics],
      firstFunction:
        request.pipelineMode === 'v1' ? undefined : firstFunctionOf(steps, followsRunLine ? plan.backendStart : 0),
      beforeBackend: {
        pipeline: printPipeline(plan.passes.slice(0, plan.backendStart)),
        scheduler: followsRunLine ? 'run-line' : (schedulers[plan.backendStart - 1] ?? 'pipeline'),
      },
      dialect,
      picture,
      commandFlags,
      offers: plan.obstacle?.offers,
      resolved: { target: plan.target.name, waveSize: plan.options.waveSize ?? null, pipeline: printPipeline(passes) },
    };
  }

  private async stream(
    steps: Steps,
    summaries: Iterable<StepSummary>,
    { revision }: CompileRequest,
    onSteps: StepListener,
  ): Promise<CompileSummary['outcome']> {
    if (revision === this.newestRevision) this.stepsSoFar = steps;
    const pacer = new Pacer();
    let batch: StepSummary[] = [];
    const send = (): void => {
      onSteps(batch);
      batch = [];
    };
    for (const summary of summaries) {
      if (revision < this.newestRevision) return 'superseded';
      batch.push(summary);
      if (!pacer.isDue && batch.length < STEPS_PER_BATCH) continue;
      send();
      await pacer.pause();
      if (revision < this.newestRevision) return 'superseded';
    }
    this.steps = steps;
    if (batch.length > 0) send();
    return 'compiled';
  }
}

function blaming<T>(option: Diagnostic['option'], work: () => T): T | Diagnostic {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof OptionError)) throw error;
    return { severity: 'error', message: error.message, option };
  }
}

/** In a shader that was read, only what a flag asked for can be wrong at no place in the text. */
function withFlagsBlamed({ flags }: SourceInput, { diagnostics, shader }: Reading): readonly Diagnostic[] {
  if (!shader || !flags?.length) return diagnostics;
  return diagnostics.map((each) => (each.severity === 'error' && !each.span ? { ...each, option: 'flags' } : each));
}

function* scheduledBy(schedulers: readonly Scheduler[], steps: Iterable<StepSummary>): Generator<StepSummary> {
  for (const step of steps) yield { ...step, scheduler: schedulers[step.index - 1] };
}

function rejected(diagnostics: readonly Diagnostic[]): Outcome {
  return { outcome: 'rejected', diagnostics };
}
