/** A pixel shader's inputs as the hardware holds them: a value at the first vertex, and the steps to the other two. */
import { float32ToNumber, numberToFloat32 } from '../../compiler/support/float.ts';
import { interpolated, planeOf } from '../launch/draw.ts';
import { elementToBits } from '../launch/elements.ts';
import { Trap, type LaneId } from '../launch/run-error.ts';
import { AXES, PRIMITIVE_MASK, type LaneWord, type LaneWords, type Stage } from './stage.ts';

/** A word with its undefined bits. */
export interface Word {
  readonly value: number;
  readonly unknown: number;
}

export const UNKNOWN_WORD: Word = { value: 0, unknown: -1 };

interface Attribute {
  readonly semantic: string;
  readonly isFlat: boolean;
  readonly read: LaneWord;
  /** P0, P10 and P20, if they are the same for the whole draw. */
  readonly coefficients: readonly number[] | undefined;
}

/** Adding it times a weight changes nothing, not even the sign of a zero. */
const NO_STEP = 0x80000000;

/**
 * A launch may list four values for a quad that no triangle gives. Where a quad shares its coefficients, the steps of
 * such an input are undefined but for a tag, which only interpolation understands: the attribute, and which step it is.
 */
const TAGGED = ~0xff;
const SECOND_STEP = 0x80;

export function knownWord(value: number): Word {
  return { value, unknown: 0 };
}

export class Attributes {
  private readonly stage: Stage;
  private readonly weights: LaneWords;
  private readonly byNumber = new Map<number, Attribute>();

  constructor(stage: Stage) {
    this.stage = stage;
    this.weights = stage.weights();
  }

  checkMask(m0: number): void {
    if (m0 !== PRIMITIVE_MASK) throw new Trap('hardware-rule', 'M0 must hold the primitive mask to read an attribute');
  }

  /** P0, P10 or P20, by `which`. `number` counts channels from the first attribute's x. */
  coefficient(number: number, which: number, lane: LaneId): number {
    const { coefficients, read, isFlat } = this.attribute(number);
    return coefficients?.[which] ?? (which === 0 || isFlat ? read(lane) : NO_STEP);
  }

  /** What a parameter load gives a lane: the three coefficients go to the first three lanes of each quad. */
  shared(number: number, lane: LaneId): Word {
    const which = lane.lane & 3;
    if (which === 3) return UNKNOWN_WORD;
    const { coefficients, read, isFlat, semantic } = this.attribute(number);
    const isAlike = (other: number): boolean => read({ ...lane, lane: lane.lane ^ other }) === read(lane);
    if (coefficients || [1, 2, 3].every(isAlike)) return knownWord(this.coefficient(number, which, lane));
    if (isFlat) {
      throw new Trap(
        'unsupported',
        `${semantic} is not interpolated, so it must be the same in the four pixels of a quad`,
      );
    }
    return which === 0 ? UNKNOWN_WORD : { value: number | (which === 2 ? SECOND_STEP : 0), unknown: TAGGED };
  }

  /** `base + weight × step` */
  interpolate(base: Word, weight: Word, step: Word, lane: LaneId): Word {
    if (weight.unknown !== 0) return UNKNOWN_WORD;
    if (step.unknown === TAGGED) {
      const isSecond = (step.value & SECOND_STEP) !== 0;
      if (weight.value >>> 0 !== this.weights(lane)[Number(isSecond)]) return UNKNOWN_WORD;
      return isSecond ? base : knownWord(this.attribute(step.value & 0xff).read(lane));
    }
    if ((base.unknown | step.unknown) !== 0) return UNKNOWN_WORD;
    if (step.value >>> 0 === NO_STEP) return base;
    const [from, by, along] = [base, weight, step].map(({ value }) => float32ToNumber(value >>> 0));
    return knownWord(numberToFloat32(interpolated(from, by, along)));
  }

  private attribute(number: number): Attribute {
    let attribute = this.byNumber.get(number);
    if (!attribute) this.byNumber.set(number, (attribute = this.find(number >> 2, number & 3)));
    return attribute;
  }

  private find(attribute: number, channel: number): Attribute {
    const { stage } = this;
    const slot = stage.driver.interface.inputs.find(
      ({ register, column = 0, columns }) => register === attribute && channel >= column && channel < column + columns,
    );
    if (!slot) throw new Trap('hardware-rule', `no input of the shader lies in attr${attribute}.${AXES[channel]}`);
    const { semantic, column = 0 } = slot;
    const [component, isFlat] = [channel - column, slot.flat === 1];
    const found = { semantic, isFlat, read: stage.input(slot, component), coefficients: undefined };
    const input = stage.driver.machine.launch.inputs?.[semantic];
    const hasOwnWeights = stage.driver.interface.inputs.some(({ system }) => system === 'Barycentrics');
    if (!input || !('corners' in input)) return found;
    // What is not interpolated is kept as it is at each vertex.
    if (isFlat)
      return { ...found, coefficients: input.corners.map((at) => Number(elementToBits(input.type, at[component]))) };
    if (input.type !== 'f32' || hasOwnWeights) return found;
    const { bits, p10, p20 } = planeOf(input, component);
    return { ...found, coefficients: [bits, numberToFloat32(p10), numberToFloat32(p20)] };
  }
}
