/**
 * The wave emulator: runs a kernel or a shader from its assembly text, and is stricter than hardware about waits,
 * hazards, undefined values and bounds. It judges the backend, so it shares no table or parser with it.
 */
import { InputError } from '../../compiler/support/diagnostics.ts';
import type { Raster } from '../launch/draw.ts';
import { DEFAULT_STEP_BUDGET, LOADER_WORKGROUP, type Launch } from '../launch/launch.ts';
import { createGlobalMemory, type Memory } from '../launch/memory.ts';
import type { RunOptions, RunResult } from '../launch/results.ts';
import { finish, type Run, type Work } from '../launch/run.ts';
import { Image } from './assembly/image.ts';
import { INIT_KERNEL, findKernel, type Kernel } from './assembly/kernel.ts';
import { readListing, type Listing } from './assembly/listing.ts';
import { findShader } from './assembly/shader.ts';
import type { Checks } from './checks/hazards.ts';
import { Program } from './decode/program.ts';
import { Dispatch, type Launcher } from './dispatch.ts';
import { atSpan } from './faults.ts';
import { Draw } from './graphics/draw.ts';
import { findProcessor, type Processor } from './processors.ts';
import { Scheduler } from './scheduler.ts';

export interface EmulateOptions extends RunOptions {
  /** May be left out when the assembly has an `.amdgcn_target`. */
  readonly cpu?: string;
  /** Set for code that was spelled out from machine IR. */
  readonly unfinished?: {
    readonly checks: Checks;
    /** For each line, the number that messages and traces know it by. */
    readonly lineNumbers: readonly number[];
  };
}

/** Throws an `InputError`, which is a `RunError` at a line of the assembly wherever a line is to blame. */
export function emulate(assembly: string, launch: Launch, options: EmulateOptions = {}): RunResult {
  return finish(emulating(assembly, launch, options));
}

/** The same, a little at a time. */
export function* emulating(assembly: string, launch: Launch, options: EmulateOptions = {}): Work<RunResult> {
  const run = startEmulating(assembly, launch, options);
  for (const workgroup of options.workgroups ?? Array<void>(run.workgroupCount).keys()) yield* run.workgroup(workgroup);
  return run.result();
}

/** A run whose workgroups the caller picks as it goes. */
export function startEmulating(assembly: string, launch: Launch, options: EmulateOptions = {}): Run {
  return new Emulation(readListing(assembly, options.unfinished?.lineNumbers), launch, options);
}

class Emulation implements Run {
  readonly raster: Raster | undefined;
  readonly workgroupCount: number;
  private readonly image: Image;
  private readonly kernel: Kernel;
  private readonly launcher: Launcher;
  private readonly scheduler: Scheduler;
  private mostSteps = 0;

  constructor(listing: Listing, launch: Launch, options: EmulateOptions) {
    const { trace } = options;
    const processor = chooseProcessor(listing, options.cpu);
    const memory = createGlobalMemory();
    const image = atSpan({ line: 1, column: 1 }, () => new Image(listing, processor, memory));
    const kernel = listing.metadata?.isForGraphics
      ? findShader(image, listing.metadata)
      : findKernel(image, launch.kernel);
    if (listing.descriptors.has(INIT_KERNEL) && kernel.name !== INIT_KERNEL) runConstructors(image, memory, launch);
    this.image = image;
    this.kernel = kernel;
    this.launcher = atSpan(
      kernel.span,
      () => new (kernel.arguments ? Draw : Dispatch)(processor, kernel, launch, memory, options),
    );
    this.scheduler = new Scheduler(
      new Program(image, kernel, options.unfinished !== undefined),
      processor,
      launch.stepBudget ?? DEFAULT_STEP_BUDGET,
      options,
      options.unfinished?.checks,
    );
    this.raster = this.launcher.raster;
    this.workgroupCount = this.launcher.workgroupCount;
    if (!trace) return;
    trace.waveSize = kernel.waveSize;
    for (const { region } of this.launcher.buffers.values()) trace.store(region);
    for (const region of image.regions) if (region.size > 0) trace.store(region);
  }

  *workgroup(index: number): Work<void> {
    const { scheduler } = this;
    if (this.raster) scheduler.steps = 0;
    yield* scheduler.runWorkgroup(atSpan(this.kernel.span, () => this.launcher.createWaves(index)));
    this.mostSteps = Math.max(this.mostSteps, scheduler.steps);
  }

  result(): RunResult {
    const { buffers } = this.launcher;
    return { buffers, steps: this.mostSteps, variable: (name, size) => this.image.copyOf(name, size) };
  }
}

function runConstructors(image: Image, memory: Memory, { stepBudget = DEFAULT_STEP_BUDGET }: Launch): void {
  const kernel = findKernel(image, INIT_KERNEL);
  const launch: Launch = { workgroupSize: [1, 1, 1], workgroups: [1, 1, 1], args: [], resources: {} };
  const dispatch = atSpan(kernel.span, () => new Dispatch(image.processor, kernel, launch, memory, {}));
  const scheduler = new Scheduler(new Program(image, kernel), image.processor, stepBudget, {});
  finish(scheduler.runWorkgroup(dispatch.createWaves(LOADER_WORKGROUP)));
}

function chooseProcessor({ target }: Listing, cpu: string | undefined): Processor {
  const name = cpu ?? target?.text;
  if (name === undefined) throw new InputError('the assembly has no .amdgcn_target, so name its processor with -mcpu');
  const processor = findProcessor(name);
  if (target && target.text !== processor.name) {
    throw new InputError(`the assembly is for ${target.text}, not ${processor.name}`, target.span);
  }
  return processor;
}
