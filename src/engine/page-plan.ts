// Settles what the page runs: what the user chose, exactly, and for the rest what the source asks for.

import type { Module } from '../compiler/ir/module.ts';
import { FROM_SHADER_SOURCE } from '../compiler/ir/shader/markers.ts';
import type { ScheduledPass } from '../compiler/pass/pass.ts';
import { unsupportedOperation } from '../compiler/targets/amdgpu/dxil/supported.ts';
import { outlineOf } from '../compiler/targets/dxil/description.ts';
import type { CompileOptions, Diagnostic, Scheduler } from '../protocol/index.ts';
import { isCompiledForGcnStage } from './choose-target.ts';
import { commandFlags } from './command-flags.ts';
import { effortOf } from './frontends/dxc-flags.ts';
import type { SourceInput } from './frontends/frontend.ts';
import { OptionError, parsePipeline } from './pipelines/parse.ts';
import { readRunLines, type RunLine } from './pipelines/run-lines.ts';
import { planFor, type Plan, type PlanRequest } from './plan.ts';
import { DXIL_TARGET, findTarget, NO_TARGET } from './targets.ts';
import { whyNoBackend } from './unfinished.ts';

export interface PagePlan {
  readonly plan: Plan;
  /** For each of its passes. */
  readonly schedulers: readonly Scheduler[];
  /** Whether the passes before the backend are a RUN line's. */
  readonly followsRunLine: boolean;
  readonly notes: readonly Diagnostic[];
  readonly commandFlags: readonly string[];
}

/** `passes` is `options.pipeline`. Throws an `OptionError` if the target or the wave size makes no sense. */
export function planForPage(
  module: Module,
  { text, flags = [] }: SourceInput,
  options: CompileOptions,
  passes: ScheduledPass[],
): PagePlan {
  const { pipelineMode = 'automatic' } = options;
  const exact = pipelineMode === 'exact';
  const effort = effortOf(flags);
  const usualTarget = pipelineMode === 'v1' ? firstReleaseTarget(module) : undefined;
  const chosen: PlanRequest = {
    target: options.target ?? (effort === 'front-end' ? NO_TARGET.name : usualTarget),
    optLevel: effort === 'required' ? 0 : 2,
    waveSize: options.waveSize ?? undefined,
    passes,
    exact,
    // A pass of ours that goes wrong must fail by name, not show a wrong answer.
    verifyEach: true,
    // The Assembly view says it, and under a source that is being written it would never go away.
    omitsDriverNote: module.namedMetadata.has(FROM_SHADER_SOURCE),
  };
  const isSettled = pipelineMode === 'v1' || (exact && options.target !== null);
  const notes: Diagnostic[] = [];
  for (const run of isSettled ? [] : readRunLines(text)) {
    try {
      return followRunLine(module, run, chosen);
    } catch (error) {
      if (!(error instanceof OptionError)) throw error;
      notes.push({ severity: 'note', message: `this RUN line is not followed: ${error.message}`, span: run.span });
    }
  }
  return planned(module, chosen, false, notes.slice(0, 1));
}

/** Version 0.1.0 took DXC's output to gfx900, or to gfx1030 if it needs waves of 32. */
function firstReleaseTarget(module: Module): string | undefined {
  const shader = isCompiledForGcnStage(module) && !whyNoBackend(module) ? outlineOf(module) : undefined;
  const { least = 32, most = 64 } = shader?.waveSizes ?? {};
  if (!shader || most < 32 || least > 64) return undefined;
  return most >= 64 ? 'gfx900' : 'gfx1030';
}

function planned(
  module: Module,
  request: PlanRequest,
  followsRunLine: boolean,
  notes: readonly Diagnostic[],
): PagePlan {
  const short = request.target === undefined ? targetShortOfGcn(module) : undefined;
  const plan = planFor(module, short ? { ...request, target: short.target } : request);
  const schedulers = plan.passes.map((_, index): Scheduler => {
    if (index >= plan.backendStart) return 'backend';
    if (index >= (request.passes?.length ?? 0)) return 'promotion';
    return followsRunLine ? 'run-line' : 'pipeline';
  });
  const why: Diagnostic[] = short ? [{ severity: 'note', message: short.why }] : [];
  return { plan, schedulers, followsRunLine, notes: [...notes, ...why], commandFlags: commandFlags(plan, request) };
}

/** Where Auto stops, if the backend that the module suggests would only refuse it. */
function targetShortOfGcn(module: Module): { target: string; why: string } | undefined {
  const obstacle = whyNoBackend(module);
  if (obstacle) return { target: NO_TARGET.name, why: `no backend runs, because ${obstacle}` };
  const operation = isCompiledForGcnStage(module) ? unsupportedOperation(module) : undefined;
  if (!operation) return undefined;
  return { target: DXIL_TARGET.name, why: `this stays DXIL, because Reconverge cannot compile ${operation} to GCN` };
}

function followRunLine(module: Module, run: RunLine, chosen: PlanRequest): PagePlan {
  const [setsPasses, setsTarget] = [!chosen.exact, chosen.target === undefined];
  const passes = setsPasses ? parsePipeline(run.pipeline) : chosen.passes;
  // An opt test's triple tells its passes which values are divergent.
  const triple = !run.hasBackend && chosen.target !== DXIL_TARGET.name ? run.flags.mtriple : undefined;
  const request = {
    ...chosen,
    passes,
    exact: true,
    flags: run.flags,
    triple,
    ...(setsTarget && targetOfRun(module, run, chosen)),
  };
  const result = planned(module, request, setsPasses, []);
  const { plan } = result;

  const set = [
    ...(setsPasses ? [`the pipeline (${run.pipeline || 'no passes'})`] : []),
    ...(setsTarget ? [`the target (${plan.target.name})`] : []),
  ];
  const kept = setsPasses && setsTarget ? '' : `; your choice of ${setsPasses ? 'target' : 'pipeline'} stands`;
  const ignored = run.ignored.length > 0 ? `; set aside: ${run.ignored.join(' ')}` : '';
  const message = `this RUN line sets ${set.join(' and ')}${kept}${ignored}`;
  const cpu = plan.options.cpu ?? (run.hasBackend ? undefined : run.flags.mcpu);
  const withCpu = { ...plan, options: { ...plan.options, cpu } };
  return {
    ...result,
    plan: withCpu,
    commandFlags: commandFlags(withCpu, request),
    notes: [{ severity: 'note', message, span: run.span }, ...result.notes],
  };
}

function targetOfRun(module: Module, { hasBackend, flags }: RunLine, chosen: PlanRequest): PlanRequest {
  if (!hasBackend) return { target: NO_TARGET.name };
  const triple: string | undefined = flags.mtriple ?? (flags.march && `${flags.march}--`);
  const architecture = triple ?? module.triple;
  if (architecture && !/^(?:amdgcn|dxil)/.test(architecture))
    throw new OptionError(`there is no backend for '${architecture}'`);
  const features = flags.mattr?.split(',') ?? [];
  const waveSize = ([32, 64] as const).find((size) => features.includes(`+wavefrontsize${size}`));
  return {
    target: architecture?.startsWith('dxil') ? DXIL_TARGET.name : flags.mcpu && findTarget(flags.mcpu).name,
    triple,
    features: flags.mattr,
    waveSize: chosen.waveSize ?? waveSize,
    optLevel: flags.O0 ? 0 : 2,
  };
}
