/**
 * The wave emulator: runs a kernel from its assembly text, and is stricter than hardware about waits, hazards,
 * undefined values and bounds. It judges the backend, so it shares no table or parser with it.
 */
import { InputError } from '../../compiler/support/diagnostics.ts';
import { DEFAULT_STEP_BUDGET, LOADER_WORKGROUP, volume, type Launch } from '../launch/launch.ts';
import { createGlobalMemory, type Memory } from '../launch/memory.ts';
import type { RunOptions, RunResult } from '../launch/results.ts';
import { Trap } from '../launch/run-error.ts';
import type { TraceRecorder } from '../launch/trace.ts';
import { Image } from './assembly/image.ts';
import { INIT_KERNEL, findKernel } from './assembly/kernel.ts';
import { readListing, type Listing } from './assembly/listing.ts';
import { hazardChecks, type HazardCheck } from './checks/hazards.ts';
import { Program } from './decode/program.ts';
import { Dispatch } from './dispatch.ts';
import { atSpan, placed, useUndefined } from './faults.ts';
import type { Instruction } from './instruction.ts';
import { findProcessor, type Processor } from './processors.ts';
import { EXEC } from './registers.ts';
import { traceEffects, traceInitialRegisters, traceStep } from './tracing.ts';
import type { Wave } from './wave.ts';

export interface EmulateOptions extends RunOptions {
  /** May be left out when the assembly has an `.amdgcn_target`. */
  readonly cpu?: string;
}

/** Waves take turns of this many instructions, so that one may spin while it waits for another. */
const TURN_LENGTH = 4096;

/** Throws an `InputError`, which is a `RunError` at a line of the assembly wherever a line is to blame. */
export function emulate(assembly: string, launch: Launch, options: EmulateOptions = {}): RunResult {
  const { trace } = options;
  const listing = readListing(assembly);
  const processor = chooseProcessor(listing, options.cpu);
  const memory = createGlobalMemory();
  const image = atSpan({ line: 1, column: 1 }, () => new Image(listing, processor, memory));
  const kernel = findKernel(image, launch.kernel);
  if (listing.descriptors.has(INIT_KERNEL) && kernel.name !== INIT_KERNEL) runConstructors(image, memory, launch);
  const dispatch = atSpan(kernel.span, () => new Dispatch(processor, kernel, launch, memory));
  const scheduler = new Scheduler(
    new Program(image, kernel),
    processor,
    launch.stepBudget ?? DEFAULT_STEP_BUDGET,
    trace,
  );
  if (trace) {
    trace.waveSize = kernel.waveSize;
    for (const { region } of dispatch.buffers.values()) trace.store(region);
    for (const region of image.regions) if (region.size > 0) trace.store(region);
  }
  for (let workgroup = 0; workgroup < volume(launch.workgroups); workgroup++) {
    scheduler.runWorkgroup(dispatch.createWaves(workgroup, trace));
  }
  return { buffers: dispatch.buffers, steps: scheduler.steps, variable: (name, size) => image.copyOf(name, size) };
}

function runConstructors(image: Image, memory: Memory, { stepBudget = DEFAULT_STEP_BUDGET }: Launch): void {
  const kernel = findKernel(image, INIT_KERNEL);
  const launch: Launch = { workgroupSize: [1, 1, 1], workgroups: [1, 1, 1], args: [], resources: {} };
  const dispatch = atSpan(kernel.span, () => new Dispatch(image.processor, kernel, launch, memory));
  const scheduler = new Scheduler(new Program(image, kernel), image.processor, stepBudget, undefined);
  scheduler.runWorkgroup(dispatch.createWaves(LOADER_WORKGROUP, undefined));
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

class Scheduler {
  steps = 0;
  private readonly program: Program;
  private readonly processor: Processor;
  private readonly budget: number;
  private readonly trace: TraceRecorder | undefined;

  constructor(program: Program, processor: Processor, budget: number, trace: TraceRecorder | undefined) {
    this.program = program;
    this.processor = processor;
    this.budget = budget;
    this.trace = trace;
  }

  runWorkgroup(waves: readonly Wave[]): void {
    const hazards = waves.map((wave) => hazardChecks(this.processor, wave.size));
    for (const wave of waves) {
      const trace = this.traceOf(wave);
      if (trace) traceInitialRegisters(trace, wave);
    }
    while (waves.some(({ state }) => state !== 'ended')) {
      waves.forEach((wave, index) => this.takeTurn(wave, hazards[index]));
      if (waves.every(({ state }) => state !== 'running')) releaseBarrier(waves);
    }
  }

  private traceOf({ memory }: Wave): TraceRecorder | undefined {
    return this.trace?.follows(memory.shared.workgroup, memory.wave) ? this.trace : undefined;
  }

  private takeTurn(wave: Wave, hazards: readonly HazardCheck[]): void {
    const trace = this.traceOf(wave);
    for (let taken = 0; taken < TURN_LENGTH && wave.state === 'running'; taken++) {
      const instruction = this.program.fetch(wave);
      try {
        if (trace) traceStep(trace, wave, instruction);
        this.step(wave, instruction, hazards);
        if (trace) traceEffects(trace, wave, instruction);
      } catch (error) {
        const { currentLane: lane, memory } = wave;
        const id = lane === undefined ? undefined : { workgroup: memory.shared.workgroup, wave: memory.wave, lane };
        throw placed(error, instruction.statement.span, id);
      }
    }
  }

  private step(wave: Wave, instruction: Instruction, hazards: readonly HazardCheck[]): void {
    if (++this.steps > this.budget) {
      throw new Trap('step-budget', `the run has not ended after ${this.budget} steps; raise stepBudget in the launch`);
    }
    wave.counters.check(instruction);
    for (const hazard of hazards) hazard.observe(instruction, wave);
    wave.next++;
    instruction.run(wave);
    wave.counters.issue(instruction);
    if (wave.unknown[EXEC] !== 0 || wave.unknown[EXEC + 1] !== 0) useUndefined('the new value of EXEC');
  }
}

/** A wave that has ended no longer takes part in barriers. */
function releaseBarrier(waves: readonly Wave[]): void {
  const unfinished = waves.map(({ state, counters }) => (state === 'ended' ? [] : counters.localStoresInFlight()));
  waves[0].memory.shared.races.passBarrier(unfinished);
  for (const wave of waves) if (wave.state === 'at-barrier') wave.state = 'running';
}
