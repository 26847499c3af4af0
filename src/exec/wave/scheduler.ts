/** Runs the waves of a workgroup in turn, and applies the checks around each instruction. */
import type { RunOptions } from '../launch/results.ts';
import { Trap } from '../launch/run-error.ts';
import { emptyProfile, type WaveProfile, type Work } from '../launch/run.ts';
import type { TraceRecorder } from '../launch/trace.ts';
import { ALL_CHECKS, hazardChecks, type Checks, type HazardCheck } from './checks/hazards.ts';
import type { Program } from './decode/program.ts';
import { placed, useUndefined } from './faults.ts';
import type { Instruction } from './instruction.ts';
import type { Processor } from './processors.ts';
import { profileStep } from './profile.ts';
import { EXEC } from './registers.ts';
import { traceEffects, traceInitialRegisters, traceStep } from './tracing.ts';
import type { Wave } from './wave.ts';

/** Waves take turns of this many instructions, so that one may spin while it waits for another. */
const TURN_LENGTH = 4096;
/** The run pauses after this many, which take about a millisecond. */
const STRETCH_LENGTH = 256;

interface Member {
  readonly wave: Wave;
  readonly hazards: readonly HazardCheck[];
  readonly profile: WaveProfile | undefined;
}

export class Scheduler {
  steps = 0;
  private readonly program: Program;
  private readonly processor: Processor;
  private readonly budget: number;
  private readonly options: RunOptions;
  private readonly checks: Checks;

  constructor(
    program: Program,
    processor: Processor,
    budget: number,
    options: RunOptions,
    checks: Checks = ALL_CHECKS,
  ) {
    this.program = program;
    this.processor = processor;
    this.budget = budget;
    this.options = options;
    this.checks = checks;
  }

  *runWorkgroup(waves: readonly Wave[]): Work<void> {
    const { probe } = this.options;
    const members = waves.map((wave): Member => {
      const trace = this.traceOf(wave);
      if (trace) traceInitialRegisters(trace, wave);
      const profile = probe && emptyProfile(wave.memory.shared.workgroup, wave.memory.wave, wave.size);
      return { wave, hazards: hazardChecks(this.processor, wave.size, this.checks), profile };
    });
    while (waves.some(({ state }) => state !== 'ended')) {
      for (const member of members) {
        for (let taken = 0; taken < TURN_LENGTH && member.wave.state === 'running'; taken += STRETCH_LENGTH) {
          this.runStretch(member);
          yield;
        }
      }
      if (waves.every(({ state }) => state !== 'running')) releaseBarrier(waves);
    }
    for (const { profile } of members) if (profile) probe?.onWave(profile);
  }

  private traceOf({ memory }: Wave): TraceRecorder | undefined {
    const { trace } = this.options;
    return trace?.follows(memory.shared.workgroup, memory.wave) ? trace : undefined;
  }

  private runStretch({ wave, hazards, profile }: Member): void {
    const [trace, { probe }] = [this.traceOf(wave), this.options];
    for (let taken = 0; taken < STRETCH_LENGTH && wave.state === 'running'; taken++) {
      const instruction = this.program.fetch(wave);
      const lanes = profile && wave.activeLanes;
      try {
        if (trace) traceStep(trace, wave, instruction);
        this.step(wave, instruction, hazards);
        if (trace) traceEffects(trace, wave, instruction);
        if (probe && profile && lanes) profileStep(probe, profile, wave, instruction, lanes);
      } catch (error) {
        const { currentLane: lane, memory } = wave;
        const id = lane === undefined ? undefined : { workgroup: memory.shared.workgroup, wave: memory.wave, lane };
        throw placed(wave.quads?.explain(error) ?? error, instruction.statement.span, id);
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
    if (this.checks.waits) wave.counters.issue(instruction);
    if (wave.unknown[EXEC] !== 0 || wave.unknown[EXEC + 1] !== 0) useUndefined('the new value of EXEC');
    wave.quads?.follow(instruction);
    if (wave.state === 'ended') wave.stage?.end();
  }
}

/** A wave that has ended no longer takes part in barriers. */
function releaseBarrier(waves: readonly Wave[]): void {
  const unfinished = waves.map(({ state, signalled, counters }) =>
    state === 'ended' ? [] : (signalled ?? counters.localStoresInFlight()),
  );
  waves[0].memory.shared.races.passBarrier(unfinished);
  for (const wave of waves) {
    wave.signalled = undefined;
    if (wave.state === 'at-barrier') wave.state = 'running';
  }
}
