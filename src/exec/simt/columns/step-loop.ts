/** Chooses the lane loop that a frame runs for an instruction, if any. */
import type { Behaviour } from '../behaviour.ts';
import type { Dispatch } from '../dispatch.ts';
import type { Bound } from '../frame.ts';
import type { LaneLoop, Scalars } from './loop.ts';

const doNothing: LaneLoop = () => {};

export function loopOf(bound: Bound, dispatch: Dispatch): LaneLoop | undefined {
  const { action, promises, token, isWholeWave, mayPoll } = bound.prepared;
  if (action === 'none') return doNothing;
  if (typeof action !== 'function' || promises || token || isWholeWave || mayPoll) return undefined;
  const operands = bound.operands.map(({ words }) => words);
  const result = bound.result.words;
  if (!result || !operands.every((each) => each !== undefined)) return undefined;
  const loop = action.loop?.(operands, result);
  return loop ?? (action.isPure && !dispatch.watch ? remembering(action, bound, operands.flat(), result) : undefined);
}

/** Where all lanes have the same operands, as with a handle, one lane works for all, and only when those change. */
function remembering(behaviour: Behaviour, bound: Bound, operands: Scalars, result: Scalars): LaneLoop {
  const constants = new Set(bound.operands.flatMap(({ isConstant, words = [] }) => (isConstant ? words : [])));
  const varying = operands.filter((words) => !constants.has(words));
  const lastOperands = new Int32Array(varying.length);
  const lastResult = new Int32Array(result.length);
  let isKnown = false;
  return (wave) => {
    const { active } = wave;
    const lane = active.list[0];
    for (let at = 0; at < varying.length; at++) {
      if (!varying[at].isUniformIn(active)) return wave.deferAll();
      if (lastOperands[at] !== varying[at].ints[lane]) isKnown = false;
      lastOperands[at] = varying[at].ints[lane];
    }
    if (!isKnown) {
      wave.lanes = [lane];
      behaviour(
        wave,
        bound.operands.map((operand) => operand.column(wave.lanes)),
        bound.result.draft,
      );
      bound.result.commit(wave.lanes);
      if (result.some((words) => words.isFlawed(lane))) return wave.deferAll();
      result.forEach((words, at) => (lastResult[at] = words.ints[lane]));
      isKnown = true;
    }
    for (let at = 0; at < result.length; at++) result[at].fill(lastResult[at], active);
  };
}
