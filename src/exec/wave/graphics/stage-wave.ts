/** One wave of a pixel or vertex shader, and the rules that its exports must keep. */
import type { Attributes } from '../../driver/attributes.ts';
import { Target, type Exports } from '../../driver/exports.ts';
import type { Stage } from '../../driver/stage.ts';
import type { LaneId } from '../../launch/run-error.ts';
import { breakRule } from '../faults.ts';
import { forEachActiveLane } from '../memory/transfers.ts';
import type { Wave } from '../wave.ts';

export interface Export {
  readonly target: number;
  /** The register of each channel that is sent. */
  readonly channels: readonly (number | undefined)[];
  readonly isDone: boolean;
  /** EXEC says which pixels survive. */
  readonly marksLive: boolean;
  readonly line: number;
}

export class StageWave {
  readonly attributes: Attributes;
  private readonly wave: Wave;
  private readonly stage: Stage;
  private readonly exports: Exports;
  private readonly sent = new Set<number>();
  private doneAt: number | undefined;
  private survivors: readonly number[] | undefined;

  constructor(wave: Wave, stage: Stage, attributes: Attributes, exports: Exports) {
    this.wave = wave;
    this.stage = stage;
    this.attributes = attributes;
    this.exports = exports;
  }

  get isPixel(): boolean {
    return this.stage.name === 'pixel';
  }

  idOf(lane: number): LaneId {
    const { shared, wave } = this.wave.memory;
    return { workgroup: shared.workgroup, wave, lane };
  }

  /** Whether the lane started with a pixel or a vertex. */
  isReal(lane: number): boolean {
    return this.stage.itemOf(this.idOf(lane)) >= 0;
  }

  send({ target, channels, isDone, marksLive, line }: Export): void {
    const { wave } = this;
    this.checkOrder(target, isDone);
    forEachActiveLane(wave, (lane) => {
      if (!this.isReal(lane)) breakRule('a helper lane is still active at this export');
      const writer = { ...this.idOf(lane), site: line };
      channels.forEach((register, channel) => {
        if (register === undefined) return;
        const word = wave.read(register, lane);
        if (word.unknown !== 0 && !wave.memory.shared.keepsUndefined) wave.quads?.blameExport();
        this.exports.write(target, channel, word, writer);
      });
      if (isDone) this.exports.drainRing(writer);
    });
    if (marksLive) this.survivors = wave.activeLanes;
    if (isDone) this.doneAt = line;
  }

  end(): void {
    const { doneAt, survivors } = this;
    if (doneAt === undefined) breakRule('the wave ends without an export that says done, for which the hardware waits');
    if (!this.isPixel) return;
    if (!survivors) breakRule('no export has said with vm which pixels survive');
    for (let lane = 0; lane < this.wave.size; lane++)
      if (!survivors.includes(lane)) this.exports.discard({ ...this.idOf(lane), site: doneAt });
  }

  private checkOrder(target: number, isDone: boolean): void {
    const isParameter = target >= Target.parameter;
    if (this.isPixel !== target < Target.position)
      breakRule(`a ${this.stage.name} shader cannot export to this target`);
    if (this.doneAt !== undefined && !isParameter) breakRule(`the export on line ${this.doneAt} has already said done`);
    if (isDone && isParameter) breakRule('done belongs on the last export of a position');
    if (this.sent.has(target) && this.wave.activeLanes.length > 0)
      breakRule('this target has already been exported to');
    if (!this.isPixel && !isParameter && target > Target.position && !this.sent.has(target - 1))
      breakRule('positions must be exported in order, without gaps');
    const store = isDone && this.stage.ring ? this.wave.counters.storeInFlight() : undefined;
    if (store) breakRule(`pixel shaders may start from here on, and the store on line ${store} has not finished`);
    this.sent.add(target);
  }
}
