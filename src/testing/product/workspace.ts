import { defined } from '../../compiler/support/assert.ts';
import { createSession } from '../../engine/session.ts';
import { createWorkspace, sourceOf, type WorkspaceFields } from '../../formats/workspace.ts';
import { passOf, type CompileSummary, type Engine, type Place, type StepSummary } from '../../protocol/index.ts';

export interface OpenedWorkspace {
  readonly engine: Engine;
  readonly summary: CompileSummary;
  readonly steps: readonly StepSummary[];
  /** The workspace's step, or the input if it names none. */
  readonly step: StepSummary;
  /** That step, in the first function. */
  readonly place: Place;
}

/** Compiles a workspace as the page would, without a worker. */
export async function openWorkspace(fields: WorkspaceFields): Promise<OpenedWorkspace> {
  const workspace = createWorkspace(fields);
  const { target, waveSize, pipeline, pipelineMode, step: key } = workspace;
  const engine = createSession();
  let steps: StepSummary[] = [];
  const summary = await engine.compile(
    { revision: 1, input: { kind: 'source', ...sourceOf(workspace) }, target, waveSize, pipeline, pipelineMode },
    (batch) => (steps = steps.concat(batch)),
  );
  const wanted = key?.name ?? 'input';
  const step = defined(
    steps.find((candidate) => passOf(candidate) === wanted),
    `the step ${wanted}, given ${JSON.stringify(summary.diagnostics)}`,
  );
  return { engine, summary, steps, step, place: { step: step.index, function: summary.functions[0] } };
}
