// Turns the page's requests into steps, streaming them as they come. The newest revision wins.

import type { CompileRequest, CompileSummary, Diagnostic, StepSummary } from '../protocol/index.ts';
import { CompiledSteps } from './compiled-steps.ts';
import type { DumpSteps } from './dump/dump-steps.ts';
import { isDump, openDump } from './dump/open-dump.ts';
import { loadFrontend } from './frontends/index.ts';
import { Pacer } from './pacer.ts';
import { OptionError, parsePipeline, printPipeline } from './pipelines/parse.ts';
import { planFor } from './plan.ts';
import type { Steps } from './steps.ts';

type StepListener = (steps: readonly StepSummary[]) => void;
type Outcome = Pick<CompileSummary, 'outcome'> & Partial<CompileSummary>;

/** A batch this size crosses to the page without a long task on its main thread. */
const STEPS_PER_BATCH = 2000;

export class Compiler {
  /** What views describe: the newest compile that ran to its end. */
  steps: Steps | undefined;
  /** The dump that was opened last. */
  dump: DumpSteps | undefined;
  private newestRevision = -Infinity;

  async compile(request: CompileRequest, onSteps: StepListener): Promise<CompileSummary> {
    const started = performance.now();
    this.newestRevision = Math.max(this.newestRevision, request.revision);
    const { target, waveSize, pipeline } = request;
    const outcome = await this.compileInput(request, onSteps).catch((error: unknown) => {
      if (error instanceof OptionError) return rejected([{ severity: 'error', message: error.message }]);
      throw error;
    });
    return {
      diagnostics: [],
      dialect: '',
      functions: this.steps?.functionNames() ?? [],
      resolved: { target, waveSize, pipeline },
      milliseconds: performance.now() - started,
      ...outcome,
    };
  }

  private async compileInput(request: CompileRequest, onSteps: StepListener): Promise<Outcome> {
    const { input } = request;
    if (input.kind === 'source' && !isDump(input.text)) return this.compileSource(input.text, request, onSteps);
    const dump = input.kind === 'source' ? await openDump(input.text) : this.dump;
    if (!dump) return rejected([{ severity: 'error', message: 'the dump is no longer open; open it again' }]);
    const outcome = await this.stream(dump, dump.summaries, request, onSteps);
    return { outcome, diagnostics: dump.diagnostics, dialect: 'Pass dump' };
  }

  private async compileSource(text: string, request: CompileRequest, onSteps: StepListener): Promise<Outcome> {
    const source = { text };
    const { module, diagnostics, copy, description: dialect } = (await loadFrontend(source)).read(source);
    if (!module) return rejected(diagnostics);
    const passes = parsePipeline(request.pipeline);
    const plan = planFor(module, {
      target: request.target ?? undefined,
      waveSize: request.waveSize ?? undefined,
      passes,
      // A pass of ours that goes wrong must fail by name, not show a wrong answer.
      verifyEach: true,
    });
    const steps = new CompiledSteps(plan, copy);
    return {
      outcome: await this.stream(steps, steps.run(module), request, onSteps),
      diagnostics: [...diagnostics, ...steps.diagnostics],
      dialect,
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

function rejected(diagnostics: readonly Diagnostic[]): Outcome {
  return { outcome: 'rejected', diagnostics };
}
