/** Moving values between the lanes of a wave. */
import { poisonConstant } from '../../../ir/constants.ts';
import type { Term } from '../../../ir/formula.ts';
import { F32, I1, I32, intType, vectorType } from '../../../ir/types.ts';
import type { GcnSite, OperationCall } from './lowering.ts';

/** For each lane of a quad, the lane that it reads. A quad is two lanes across and two down. */
export type QuadPattern = readonly [number, number, number, number];

export const ACROSS_X: QuadPattern = [1, 0, 3, 2];
export const ACROSS_Y: QuadPattern = [2, 3, 0, 1];
export const DIAGONAL: QuadPattern = [3, 2, 1, 0];

const ALL_ROWS_OR_BANKS = 0xf;

/** The hardware moves 32 bits at a time. */
export function wordByWord(site: GcnSite, value: Term, move: (word: Term) => Term): Term {
  if (value.bits <= 32) return move(value.asInteger().resize(32)).resize(value.bits).cast('bitcast', value.type);
  const words = site.bitcast(value, vectorType(I32, 2));
  return site.bitcast(site.vector([0, 1].map((at) => move(words.element(at)))), value.type);
}

export function fromQuadLane(lane: number): QuadPattern {
  return [lane, lane, lane, lane];
}

export function permuteQuad(site: GcnSite, value: Term, pattern: QuadPattern): Term {
  const control = pattern.reduce((bits, source, lane) => bits | (source << (2 * lane)), 0);
  const [old, zeroFill] = [site.term(poisonConstant(I32)), site.constant(I1, 1)];
  return wordByWord(site, value, (word) =>
    site.amdgcn('update.dpp', [I32], I32, old, word, control, ALL_ROWS_OR_BANKS, ALL_ROWS_OR_BANKS, zeroFill),
  );
}

/** Marks a value as made from a whole quad, so that a pixel shader runs its helper lanes. */
export function inWholeQuads(call: OperationCall, value: Term): Term {
  return call.job.shader.stage === 'pixel' ? wordByWord(call, value, (word) => word.call('amdgcn.wqm')) : value;
}

/** A coarse derivative is the same for the whole quad; a fine one differs between its rows or columns. */
export function derivative(site: GcnSite, value: Term, axis: 'x' | 'y', isFine: boolean): Term {
  const step = axis === 'x' ? 1 : 2;
  const other = isFine ? 3 - step : 0;
  const near: QuadPattern = [0, 1 & other, 2 & other, other];
  const far: QuadPattern = [step, near[1] | step, near[2] | step, near[3] | step];
  const wide = value.cast('fpext', F32);
  return permuteQuad(site, wide, far)
    .sub(permuteQuad(site, wide, near))
    .cast('fptrunc', value.type);
}

/** How many bits of a lane mask are set below this lane's. */
export function countBelow(call: OperationCall, mask: Term): Term {
  const low = call.amdgcn('mbcnt.lo', [], I32, mask.resize(32), 0);
  return mask.bits === 32 ? low : call.amdgcn('mbcnt.hi', [], I32, mask.lshr(32).resize(32), low);
}

export function laneIndex(call: OperationCall): Term {
  return countBelow(call, call.constant(intType(call.job.subtarget.waveSize), -1));
}

/** `lane` must be the same in all lanes. */
export function readLane(site: GcnSite, value: Term, lane: Term): Term {
  return wordByWord(site, value, (word) => site.amdgcn('readlane', [I32], I32, word, lane));
}

/** Each lane reads a lane of its own choice, through the LDS crossbar. */
export function shuffle(site: GcnSite, value: Term, lane: Term): Term {
  const address = lane.shl(2);
  return wordByWord(site, value, (word) => site.amdgcn('ds.bpermute', [], I32, address, word));
}
