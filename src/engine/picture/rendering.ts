/** One run of a launch, a workgroup at a time, with a record of what each wave did. */
import { volume, type Launch } from '../../exec/launch/launch.ts';
import { RunError, type LaneId } from '../../exec/launch/run-error.ts';
import type { Probe, Run, WaveProfile, Work } from '../../exec/launch/run.ts';
import type { Executable } from '../run/executable.ts';

export const Outcome = { pending: 0, finished: 1, faulted: 2 } as const;

/** What a probe asks of each wave. */
export type Watch = Omit<Probe, 'onWave'>;

export class Rendering {
  readonly launch: Launch;
  readonly run: Run;
  /** By workgroup. */
  readonly outcomes: Uint8Array;
  fault: RunError | undefined;
  /** From 0 to 1. */
  progress = 0;
  private readonly profiles: WaveProfile[][] = [];
  private readonly work: Work<void>;

  /** The launch's step budget is for each workgroup. Throws an `InputError` if the code cannot be started. */
  constructor({ start }: Executable, launch: Launch, watch: Watch = {}) {
    const onWave = (profile: WaveProfile): void => {
      (this.profiles[profile.workgroup] ??= [])[profile.wave] = profile;
    };
    const stepBudget = launch.stepBudget && launch.stepBudget * (launch.draw ? 1 : volume(launch.workgroups));
    this.launch = launch;
    this.run = start({ ...launch, stepBudget }, { keepsUndefined: true, probe: { ...watch, onWave } });
    this.outcomes = new Uint8Array(this.run.workgroupCount);
    this.work = this.runWorkgroups();
  }

  /** Works for a millisecond or so. */
  advance(): void {
    if (this.work.next().done) this.progress = 1;
  }

  profileOf({ workgroup, wave }: LaneId): WaveProfile | undefined {
    return this.profiles[workgroup]?.[wave];
  }

  private *runWorkgroups(): Work<void> {
    const order = this.order();
    for (const [done, workgroup] of order.entries()) {
      this.progress = done / order.length;
      try {
        yield* this.withinBudget(this.run.workgroup(workgroup));
        this.outcomes[workgroup] = Outcome.finished;
      } catch (error) {
        if (!(error instanceof RunError)) throw error;
        this.outcomes[workgroup] = Outcome.faulted;
        // A loop that never ends here is unlikely to end in the thousands of others.
        const isEndless = error.kind === 'step-budget';
        if (isEndless || !this.fault) this.fault = error;
        if (isEndless) return;
      }
      yield;
    }
  }

  /** A draw holds each wave to the budget by itself. A dispatch knows only a budget for all its workgroups together. */
  private *withinBudget(work: Work<void>): Work<void> {
    if (this.run.raster) return yield* work;
    const { stepBudget = Infinity } = this.launch;
    const before = this.run.result().steps;
    while (!work.next().done) {
      if (this.run.result().steps - before > stepBudget) {
        throw new RunError('step-budget', `a workgroup spent its budget of ${stepBudget} steps, and may never end`);
      }
      yield;
    }
  }

  /**
   * A draw grows from its middle, where its subject tends to be. Workgroups may share memory, so they keep their order.
   */
  private order(): number[] {
    const { raster, workgroupCount } = this.run;
    const all = Array.from({ length: workgroupCount }, (_, workgroup) => workgroup);
    if (!raster) return all;
    const { width, height, tileWidth, tileHeight } = raster;
    const distances = all.map((wave) =>
      Math.hypot(raster.x(wave, 0) - (width - tileWidth) / 2, raster.y(wave, 0) - (height - tileHeight) / 2),
    );
    return all.sort((a, b) => distances[a] - distances[b]);
  }
}
