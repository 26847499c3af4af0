/**
 * Lane loops: the quick way to run an instruction whose values lie in typed arrays.
 *
 * A loop adds no meaning. It does the usual case, and defers each lane that holds anything else, such as poison, a NaN
 * or a broken promise, to the instruction's behaviour. A loop that has effects must defer before it has had any.
 */
import type { Wave } from '../wave.ts';
import type { Words } from './words.ts';

/** The scalars of a value, in order. */
export type Scalars = readonly Words[];

/** Sets the wave's `active` lanes of the result. */
export type LaneLoop = (wave: Wave) => void;

/** Ties a loop to the places of one frame. Undefined if there is none for these after all. */
export type LoopMaker = (operands: readonly Scalars[], result: Scalars) => LaneLoop | undefined;

export function inTurn(loops: readonly (LaneLoop | undefined)[]): LaneLoop | undefined {
  if (!loops.every((loop) => loop !== undefined)) return undefined;
  if (loops.length === 1) return loops[0];
  return (wave) => {
    for (const loop of loops) loop(wave);
  };
}

/** An operand that is not a vector goes to every element. */
export function eachElement(make: (result: Words, ...operands: Words[]) => LaneLoop | undefined): LoopMaker {
  return (operands, result) =>
    inTurn(result.map((words, at) => make(words, ...operands.map((each) => each[each.length === 1 ? 0 : at]))));
}

/** Each scalar of the result is a copy of its source, or poison if it has none. */
export function copying(result: Scalars, sources: readonly (Words | undefined)[]): LaneLoop {
  return ({ active }) => {
    for (let at = 0; at < result.length; at++) {
      const source = sources[at];
      if (source) result[at].copy(source, active);
      else result[at].poison(active);
    }
  };
}

export function deferFlawed(wave: Wave, words: Words): void {
  wave.defer(words.flawedLow, words.flawedHigh);
}

/** Defers all but zeros and normal numbers. With those in and out, no subnormal mode or fast-math flag matters. */
export function deferOddFloats(wave: Wave, words: Words): void {
  words.classify(wave.active);
  wave.defer(~words.ordinaryLow, ~words.ordinaryHigh);
}
