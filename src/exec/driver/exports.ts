/** Where the words that a shader exports go among the results. */
import type { Slot } from '../../compiler/ir/shader/driver-interface.ts';
import { defined } from '../../compiler/support/assert.ts';
import { DISCARDED_KEY, allocateOutputs, outputKey } from '../launch/draw.ts';
import type { ElementType } from '../launch/elements.ts';
import { UNDEFINED, type Region, type Writer } from '../launch/memory.ts';
import type { TraceRecorder } from '../launch/trace.ts';
import { UNKNOWN_WORD, knownWord, type Word } from './attributes.ts';
import { RING_STRIDE, type Stage } from './stage.ts';

/** The numbers of the targets, as the hardware has them. The first eight are colours. */
export const Target = { depth: 8, null: 9, position: 12, parameter: 32 } as const;

// prettier-ignore
const DEPTH_CHANNELS: Partial<Record<string, number>> = { Depth: 0, DepthLessEqual: 0, DepthGreaterEqual: 0, StencilRef: 1, Coverage: 2 };

interface Destination {
  readonly region: Region;
  readonly column: number;
  readonly columns: number;
}

function typeOf({ component }: Slot): ElementType {
  return component.includes('f') ? 'f32' : /^i\d\d/.test(component) ? 'i32' : 'u32';
}

/** The target and the first channel. A shading rate is exported in the hardware's terms, and cannot be read back. */
function placeOf({ system = '', register = 0, column = 0 }: Slot, stage: Stage): [number, number] | undefined {
  if (stage.name === 'pixel') return system === 'Target' ? [register, 0] : [Target.depth, DEPTH_CHANNELS[system] ?? 3];
  if (system === 'ShadingRate') return undefined;
  return system === 'Position' ? [Target.position, 0] : [Target.parameter + register, column];
}

export class Exports {
  private readonly stage: Stage;
  private readonly trace: TraceRecorder | undefined;
  /** By four times the target, plus the channel. */
  private readonly destinations = new Map<number, Destination>();
  private readonly discarded: Destination | undefined;

  /** Adds the outputs to the results. */
  constructor(stage: Stage, trace: TraceRecorder | undefined) {
    const { memory, buffers } = stage.driver.machine;
    const slots = stage.driver.interface.outputs.filter((slot) => placeOf(slot, stage));
    const outputs = slots.map((slot) => ({ semantic: slot.semantic, type: typeOf(slot), channels: slot.columns }));
    const made = allocateOutputs(memory, outputs, stage.count, stage.name === 'pixel');
    for (const [key, buffer] of made) buffers.set(key, buffer);
    for (const slot of slots) {
      const [target, first] = defined(placeOf(slot, stage), "an output's place");
      const { region } = defined(made.get(outputKey(slot.semantic)), 'an output');
      for (let column = 0; column < slot.columns; column++)
        this.destinations.set(4 * target + first + column, { region, column, columns: slot.columns });
    }
    const region = made.get(DISCARDED_KEY)?.region;
    this.stage = stage;
    this.trace = trace;
    this.discarded = region && { region, column: 0, columns: 1 };
  }

  /** A channel that no output of the shader lies in is dropped. */
  write(target: number, channel: number, word: Word, writer: Writer): void {
    const destination = this.destinations.get(4 * target + channel);
    if (destination) this.store(destination, word, writer);
  }

  /** What the pixel has output no longer counts. */
  discard(writer: Writer): void {
    for (const destination of this.destinations.values()) this.store(destination, UNKNOWN_WORD, writer);
    if (this.discarded) this.store(this.discarded, knownWord(1), writer);
  }

  /** Takes a vertex's parameters out of the attribute ring, once its position has been exported. */
  drainRing(writer: Writer): void {
    const { ring } = this.stage;
    if (!ring) return;
    for (const [place, destination] of this.destinations) {
      if (place < 4 * Target.parameter) continue;
      const offset = this.stage.ringSlot(writer) * RING_STRIDE + 4 * (place - 4 * Target.parameter);
      this.store(destination, ring.state(offset, 4) === 0 ? knownWord(ring.read(offset, 4)) : UNKNOWN_WORD, writer);
      ring.write(offset, 4, 0, UNDEFINED);
    }
  }

  private store({ region, column, columns }: Destination, { value, unknown }: Word, writer: Writer): void {
    const item = this.stage.itemOf(writer);
    if (item < 0) return;
    const offset = 4 * (item * columns + column);
    region.write(offset, 4, value);
    for (let byte = 0; unknown !== 0 && byte < 4; byte++) region.states[offset + byte] = (unknown >> (8 * byte)) & 0xff;
    region.recordWriter(offset, 4, writer);
    if (this.trace?.follows(writer.workgroup, writer.wave)) this.trace.store(region, offset, 4);
  }
}
