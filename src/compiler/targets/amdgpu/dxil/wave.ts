/**
 * Wave and quad operations, derivatives and barriers.
 *
 * A reduction or scan is a scalar loop over the active lanes, in the order of their numbers. Drivers use a tree of DPP
 * moves with all lanes switched on, which is faster and may round differently.
 */
import { blocksInReversePostorder } from '../../../analysis/block-graph.ts';
import { uniformity } from '../../../analysis/uniformity.ts';
import { hasAttribute } from '../../../ir/attributes.ts';
import { Term, type Trip } from '../../../ir/formula.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { I1, I32, intType, VOID } from '../../../ir/types.ts';
import type { ModulePass } from '../../../pass/pass.ts';
import { WAVES_INCLUDE_HELPERS } from '../graphics-intrinsics.ts';
import { lastBlockWithAllLanes } from '../whole-quads.ts';
import * as lanes from './lanes.ts';
import { lowerCalls, operationCalls, startJob, type Job, type Lowerings, type OperationCall } from './lowering.ts';

export const lowerDxilWave: ModulePass = {
  name: 'amdgpu-dxil-wave',
  unit: 'module',
  summary: 'Replace wave and quad operations, derivatives and barriers by their AMDGPU equivalents',
  explanation:
    'A vote is a comparison, whose result already has a bit for each lane. Quad operations and derivatives read ' +
    'neighbouring lanes with DPP. Sums and other reductions become a loop that visits each active lane. In a pixel ' +
    'shader, helper lanes take part in quad operations but not in wave operations.',
  run(module, context): void {
    const job = startJob(module, context);
    hoistDerivatives(job);
    lowerCalls(job, WAVE_LOWERINGS, readsOfOneLane(job));
  },
};

/** DPP cannot read a parked lane, so a derivative in a branch moves up to where its operand's quads are whole. */
function hoistDerivatives(job: Job): void {
  const calls = operationCalls(job).filter(({ operation }) => operation.name.startsWith('Deriv'));
  if (calls.length === 0) return;
  const derivatives = new Set(calls.map(({ inst }) => inst));
  const divergence = uniformity(job.entry);
  for (const block of blocksInReversePostorder(job.entry)) {
    for (const inst of [...block.instructions].filter((each) => derivatives.has(each))) {
      const home = lastBlockWithAllLanes([inst.operand(2)], block, divergence);
      if (home === block) continue;
      inst.moveBefore(home.terminator);
      job.context.remark('Moved a derivative out of divergent control flow', inst);
    }
  }
}

/** The calls of `WaveReadLaneAt` in which all lanes name the same lane. */
function readsOfOneLane(job: Job): ReadonlySet<Instruction> {
  const reads = operationCalls(job).filter(({ operation }) => operation.name === 'WaveReadLaneAt');
  const isUniform = ({ inst }: OperationCall): boolean => !uniformity(job.entry).isDivergentUse(inst.operandUses[3]);
  return new Set(reads.filter(isUniform).map(({ inst }) => inst));
}

interface Combination {
  readonly combine: (a: Term, b: Term) => Term;
  readonly identity: (like: Term) => Term;
}

const SUM: Combination = { combine: (a, b) => a.add(b), identity: (x) => x.like(0) };
const PRODUCT: Combination = { combine: (a, b) => a.mul(b), identity: (x) => x.like(1) };
const AND: Combination = { combine: (a, b) => a.and(b), identity: (x) => x.like(-1) };
const OR: Combination = { combine: (a, b) => a.or(b), identity: SUM.identity };
const XOR: Combination = { combine: (a, b) => a.xor(b), identity: SUM.identity };

function extreme(call: OperationCall, which: 'min' | 'max'): Combination {
  const { type, bits } = call.operand('value');
  const using = (name: string, identity: number | bigint): Combination => ({
    combine: (a, b) => a.call(name, b),
    identity: (x) => x.like(identity),
  });
  if (type.kind === 'float') return using(`${which}num`, NaN);
  if (call.choice('sop', [false, true])) return using(`u${which}`, which === 'min' ? -1 : 0);
  return using(`s${which}`, (1n << BigInt(bits - 1)) - (which === 'min' ? 1n : 0n));
}

function hasHelpers({ job }: OperationCall): boolean {
  return job.shader.stage === 'pixel';
}

function skipsHelpers(call: OperationCall): boolean {
  return hasHelpers(call) && !hasAttribute(call.job.entry.attributes.function, WAVES_INCLUDE_HELPERS);
}

/**
 * The active lanes in which a condition holds. Helper lanes count if the shader asks for that, or else only when no
 * live lane is active. Their results are undefined, but a loop that serves one value on each trip must end for them
 * too.
 */
function ballot(call: OperationCall, condition?: Term): Term {
  const mask = intType(call.job.subtarget.waveSize);
  const lanesWith = (vote: Term): Term => call.amdgcn('ballot', [mask], mask, vote);
  if (!skipsHelpers(call)) return lanesWith(condition ?? call.constant(I1, 1));
  const isLive = call.amdgcn('live.mask', [], I1);
  const counts = lanesWith(isLive).icmp('eq', 0).or(isLive);
  return lanesWith(condition ? counts.and(condition) : counts);
}

/** The mask must not be empty. */
function lowestLane(mask: Term): Term {
  return mask.intrinsic('cttz', [mask.type], mask.type, mask.site.constant(I1, 1)).resize(32);
}

/** Visits the active lanes in order, and gives `step` the value so far, the lane's `value`, and its number. */
function foldLanes(call: OperationCall, initial: Term, step: (soFar: Term, value: Term, lane: Term) => Term): Term {
  const active = ballot(call);
  const trip = (remaining: Term, soFar: Term): Trip => {
    const lane = lowestLane(remaining);
    const rest = remaining.and(remaining.sub(1));
    const next = step(soFar, lanes.readLane(call, call.operand('value'), lane), lane);
    return { next: [rest, next], again: rest.icmp('ne', 0) };
  };
  return call.loop('lanes', [active, initial], trip)[1];
}

function reduce(call: OperationCall, { combine, identity }: Combination): Term {
  return foldLanes(call, identity(call.operand('value')), (soFar, value) => combine(soFar, value));
}

/** Combines the values of the lanes below this one, or of those among them that are in `members`. */
function scan(call: OperationCall, { combine, identity }: Combination, members?: Term): Term {
  const own = lanes.laneIndex(call);
  return foldLanes(call, identity(call.operand('value')), (soFar, value, lane) => {
    const isBelow = lane.icmp('ult', own);
    const counts = members ? isBelow.and(members.lshr(lane.resize(members.bits)).resize(1)) : isBelow;
    return counts.choose(combine(soFar, value), soFar);
  });
}

function firstValue(call: OperationCall): Term {
  const value = call.operand('value');
  if (skipsHelpers(call)) return lanes.readLane(call, value, lowestLane(ballot(call)));
  return lanes.wordByWord(call, value, (word) => word.call('amdgcn.readfirstlane'));
}

function valueAtLane(call: OperationCall, uniformReads: ReadonlySet<Instruction>): Term {
  const [value, lane] = call.inputs;
  if (uniformReads.has(call.inst)) return lanes.readLane(call, value, lane);
  const { ldsPermuteLanes, waveSize } = call.job.subtarget;
  if (ldsPermuteLanes >= waveSize) return lanes.shuffle(call, value, lane);
  return foldLanes(call, value, (soFar, candidate, at) => at.icmp('eq', lane).choose(candidate, soFar));
}

function allTrue(call: OperationCall, condition: Term): Term {
  return ballot(call, condition.xor(1)).icmp('eq', 0);
}

function allEqual(call: OperationCall): Term {
  const [value, first] = [call.operand('value'), firstValue(call)];
  return allTrue(call, value.type.kind === 'float' ? value.fcmp('oeq', first) : value.icmp('eq', first));
}

function matchingLanes(call: OperationCall): Term[] {
  const own = call.operand('value').asInteger();
  const none = call.constant(intType(call.job.subtarget.waveSize), 0);
  const mask = foldLanes(call, none, (soFar, value, lane) =>
    soFar.or(value.asInteger().icmp('eq', own).resize(none.bits).shl(lane.resize(none.bits))),
  );
  return asFourWords(call, mask);
}

/** DXIL's lane masks have 128 bits. */
function asFourWords(call: OperationCall, mask: Term): Term[] {
  return [0, 32, 64, 96].map((shift) => (shift < mask.bits ? mask.lshr(shift).resize(32) : call.i32(0)));
}

function maskOperand(call: OperationCall): Term {
  const [low, high] = call.series('mask', 2);
  return call.job.subtarget.waveSize === 32 ? low : low.resize(64).or(high.resize(64).shl(32));
}

function readQuadLane(call: OperationCall): Term {
  const [value, lane] = call.inputs;
  if (lane.value.kind === 'int')
    return lanes.permuteQuad(call, value, lanes.fromQuadLane(Number(lane.value.value & 3n)));
  return lanes.shuffle(call, value, lanes.laneIndex(call).and(~3).or(lane.and(3)));
}

function quadVote(call: OperationCall): Term {
  const { combine } = call.choice('op', [OR, AND]);
  const widen = (vote: Term, pattern: lanes.QuadPattern): Term => combine(vote, lanes.permuteQuad(call, vote, pattern));
  const votes = [lanes.ACROSS_X, lanes.ACROSS_Y].reduce(widen, call.operand('cond').resize(32));
  return lanes.inWholeQuads(call, votes).icmp('ne', 0);
}

function derivative(axis: 'x' | 'y', isFine: boolean): (call: OperationCall) => Term {
  return (call) => lanes.inWholeQuads(call, lanes.derivative(call, call.operand('value'), axis, isFine));
}

/** Bits of the mode of `Barrier`, and of the semantic flags of the later barriers. */
const SYNCHRONISES = 1;
const LEGACY_DEVICE_SCOPE = 2;
const DEVICE_SCOPE = 4;

function barrier(operand: string, deviceScope: number): (call: OperationCall) => undefined {
  return (call) => {
    const flags = call.number(operand);
    const syncScope = flags & deviceScope ? 'agent' : 'workgroup';
    if (!(flags & SYNCHRONISES)) return call.fence('acq_rel', syncScope);
    call.fence('release', syncScope);
    call.amdgcn('s.barrier', [], VOID);
    return call.fence('acquire', syncScope);
  };
}

/** It names a resource, so it goes with the other users of handles. Its fence covers all memory. */
export const lowerScopedBarrier = barrier('SemanticFlags', DEVICE_SCOPE);

type WaveLowerings = Lowerings<ReadonlySet<Instruction>>;

/** Marks each result as needing whole quads, if the shader wants its helper lanes to take part. */
function keepingHelpers(lowerings: WaveLowerings): WaveLowerings {
  const keep =
    (lower: WaveLowerings[string]): WaveLowerings[string] =>
    (call, uniformReads) => {
      const result = lower(call, uniformReads);
      if (skipsHelpers(call)) return result;
      if (result instanceof Term) return lanes.inWholeQuads(call, result);
      return result?.map((member) => member && lanes.inWholeQuads(call, member));
    };
  return Object.fromEntries(Object.entries(lowerings).map(([name, lower]) => [name, keep(lower)]));
}

const ACROSS_ACTIVE_LANES: WaveLowerings = {
  WaveIsFirstLane: (call) => lanes.laneIndex(call).icmp('eq', lowestLane(ballot(call))),
  WaveAnyTrue: (call) => ballot(call, call.input(0)).icmp('ne', 0),
  WaveAllTrue: (call) => allTrue(call, call.input(0)),
  WaveActiveAllEqual: allEqual,
  WaveActiveBallot: (call) => asFourWords(call, ballot(call, call.input(0))),
  WaveAllBitCount: (call) => ballot(call, call.input(0)).call('ctpop').resize(32),
  WavePrefixBitCount: (call) => lanes.countBelow(call, ballot(call, call.input(0))),
  WaveMultiPrefixBitCount: (call) => lanes.countBelow(call, ballot(call, call.input(0)).and(maskOperand(call))),
  WaveReadLaneFirst: firstValue,
  WaveReadLaneAt: valueAtLane,
  WaveActiveOp: (call) => reduce(call, call.choice('op', [SUM, PRODUCT, extreme(call, 'min'), extreme(call, 'max')])),
  WaveActiveBit: (call) => reduce(call, call.choice('op', [AND, OR, XOR])),
  WavePrefixOp: (call) => scan(call, call.choice('op', [SUM, PRODUCT])),
  WaveMultiPrefixOp: (call) => scan(call, call.choice('op', [SUM, AND, OR, XOR, PRODUCT]), maskOperand(call)),
  WaveMatch: matchingLanes,
};

export const WAVE_LOWERINGS: WaveLowerings = {
  ...keepingHelpers(ACROSS_ACTIVE_LANES),
  WaveGetLaneIndex: lanes.laneIndex,
  WaveGetLaneCount: (call) => call.constant(I32, call.job.subtarget.waveSize),
  QuadReadLaneAt: (call) => lanes.inWholeQuads(call, readQuadLane(call)),
  QuadOp: (call) => {
    const pattern = call.choice('op', [lanes.ACROSS_X, lanes.ACROSS_Y, lanes.DIAGONAL]);
    return lanes.inWholeQuads(call, lanes.permuteQuad(call, call.operand('value'), pattern));
  },
  QuadVote: quadVote,
  DerivCoarseX: derivative('x', false),
  DerivCoarseY: derivative('y', false),
  DerivFineX: derivative('x', true),
  DerivFineY: derivative('y', true),
  IsHelperLane: (call) => (hasHelpers(call) ? call.amdgcn('live.mask', [], I1).xor(1) : call.constant(I1, 0)),
  Barrier: barrier('barrierMode', LEGACY_DEVICE_SCOPE),
  BarrierByMemoryType: lowerScopedBarrier,
};
