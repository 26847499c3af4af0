/** Wave and quad operations, and derivatives. Reading a lane that is not active gives undef. */
import {
  fillDatum,
  isDefined,
  members,
  pack,
  undefDatum,
  unpack,
  type Datum,
  type Scalar,
} from '../../../compiler/ir/fold/datum.ts';
import { evaluatorFor } from '../../../compiler/ir/fold/evaluate.ts';
import { computableFormat } from '../../../compiler/ir/fold/rule.ts';
import { F32, I1, I32, scalarOf, vectorType, type Type } from '../../../compiler/ir/types.ts';
import { defined } from '../../../compiler/support/assert.ts';
import { allOnes } from '../../../compiler/support/integer.ts';
import { perWave, withLoop, type Behaviour, type Column } from '../behaviour.ts';
import { deferOddFloats, eachElement } from '../columns/loop.ts';
import { definedBits, laneMask, type Wave } from '../wave.ts';
import { binaryStep, step } from './arithmetic.ts';
import { oneOf } from './formats.ts';
import { immediate, selected, type OperationMaker, type OperationSite, type OperationTable } from './operation.ts';

type Combination = 'sum' | 'product' | 'min' | 'max' | 'and' | 'or' | 'xor';

/** What combines signed integers, unsigned integers and floats. */
const COMBINERS: Readonly<Record<Combination, readonly [string, string, string]>> = {
  sum: ['add', 'add', 'fadd'],
  product: ['mul', 'mul', 'fmul'],
  min: ['llvm.smin', 'llvm.umin', 'llvm.minnum'],
  max: ['llvm.smax', 'llvm.umax', 'llvm.maxnum'],
  and: ['and', 'and', 'and'],
  or: ['or', 'or', 'or'],
  xor: ['xor', 'xor', 'xor'],
};

/** A set of lanes is four words. */
const LANE_SET = vectorType(I32, 4);

/** Which active lanes take part in the current lane's result. */
type Participants = (wave: Wave, operands: readonly Column[]) => readonly number[];

const lowerLanes: Participants = ({ lanes, lane }) => lanes.filter((other) => other < lane);

const lowerLanesInSet: Participants = (wave, operands) => {
  const words = operands.slice(1, 5).map((column) => definedBits(column[wave.lane], 'the set of lanes'));
  return lowerLanes(wave, operands).filter((other) => (words[other >> 5] >> BigInt(other & 31)) & 1n);
};

const quadLanes: Participants = ({ lanes, lane }) => lanes.filter((other) => other >> 2 === lane >> 2);

/** For results that differ between lanes and depend on whole columns. */
function acrossLanes(run: (wave: Wave, operands: readonly Column[]) => Datum): Behaviour {
  return (wave, operands, result) => {
    for (const lane of wave.lanes) {
      wave.lane = lane;
      result[lane] = run(wave, operands);
    }
  };
}

function identity(combination: Combination, type: Type, { layout }: OperationSite): Scalar {
  if (combination === 'product') return oneOf(type);
  return combination === 'and' ? allOnes(layout.sizeInBits(type)) : 0n;
}

/** Prepares to combine values of the site's result type. */
function combiner(
  site: OperationSite,
  combination: Combination,
  isUnsigned = false,
): (values: readonly Datum[]) => Datum {
  const { type, dispatch } = site;
  const [signed, unsigned, float] = COMBINERS[combination];
  const combine = binaryStep(site, scalarOf(type).kind === 'float' ? float : isUnsigned ? unsigned : signed, type);
  const ofNothing = fillDatum(type, (scalar) => identity(combination, scalar, site));
  return (values) =>
    values.length === 0 ? ofNothing : dispatch.inOrder(values).reduce((total, value) => combine([total, value]));
}

/** Combines the first operand of all active lanes, or of those that `participants` picks for each. */
function combining(combine: (values: readonly Datum[]) => Datum, participants?: Participants): Behaviour {
  if (!participants) return perWave(({ lanes }, values) => combine(lanes.map((lane) => values[lane])));
  return acrossLanes((wave, operands) => combine(participants(wave, operands).map((lane) => operands[0][lane])));
}

function arithmetic(participants?: Participants): OperationMaker {
  return (site) => {
    const combination = selected<Combination>(site, 1, ['sum', 'product', 'min', 'max']);
    return combining(combiner(site, combination, immediate(site, 2) === 1), participants);
  };
}

function countBits(participants?: Participants): OperationMaker {
  return (site) => {
    const [sum, widen] = [combiner(site, 'sum'), step(site, 'zext', site.type, [I1])];
    return combining((bits) => sum(bits.map((bit) => widen([bit]))), participants);
  };
}

function allEqual(site: OperationSite): Behaviour {
  const [type] = site.operandTypes;
  const comparison = computableFormat(type)
    ? ({ opcode: 'fcmp', predicate: 'oeq' } as const)
    : ({ opcode: 'icmp', predicate: 'eq' } as const);
  const equal = defined(evaluatorFor({ ...site, ...comparison, flags: 0, operandTypes: [type, type] }), 'a comparison');
  const all = combiner(site, 'and');
  return combining((values) => all(values.map((value) => equal([value, values[0]]))));
}

/** The active lanes for which a condition holds. A lane that cannot tell leaves its bit undefined. */
function laneSet({ lanes, dispatch }: Wave, holds: (lane: number) => boolean | undefined): readonly Datum[] {
  const bits = laneMask(lanes.filter((lane) => holds(lane)));
  const unknown = laneMask(lanes.filter((lane) => holds(lane) === undefined));
  return members(unpack({ bits, unknown, poisoned: 0n }, LANE_SET, dispatch.layout));
}

function ballot(): Behaviour {
  return perWave((wave, bits) => laneSet(wave, (lane) => (isDefined(bits[lane]) ? bits[lane] === 1n : undefined)));
}

function match({ operandTypes: [type], layout }: OperationSite): Behaviour {
  return (wave, [values], result) => {
    const bits = values.map((value) => (isDefined(value) ? pack(value, type, layout).bits : undefined));
    for (const lane of wave.lanes) {
      result[lane] = laneSet(wave, (other) =>
        bits[lane] === undefined || bits[other] === undefined ? undefined : bits[lane] === bits[other],
      );
    }
  };
}

function valueIn({ lanes }: Wave, values: Column, lane: number, { type, layout }: OperationSite): Datum {
  return lanes.includes(lane) ? values[lane] : undefDatum(type, layout);
}

/** Reads the lane that the second operand leads to. */
function readLane(sourceOf: (lane: number, operand: number) => number): OperationMaker {
  return (site) =>
    acrossLanes((wave, [values, operands]) => {
      const operand = operands[wave.lane];
      return valueIn(wave, values, typeof operand === 'bigint' ? sourceOf(wave.lane, Number(operand)) : -1, site);
    });
}

/** `axisBit` is the bit of a lane's index that tells its column or its row. A coarse derivative is that of lane 0. */
function derivative(axisBit: 1 | 2, isFine: boolean): OperationMaker {
  return (site) => {
    const subtract = binaryStep(site, 'fsub', site.type);
    const toFirst = ~(isFine ? axisBit : 3);
    const behaviour = acrossLanes((wave, [values]) => {
      const first = wave.lane & toFirst;
      return subtract([valueIn(wave, values, first | axisBit, site), valueIn(wave, values, first, site)]);
    });
    if (scalarOf(site.type) !== F32) return behaviour;
    const loop = eachElement((result, operand) => (wave) => {
      const { active } = wave;
      if (!active.hasWholeQuads) return wave.deferAll();
      const [r, a] = [result.floats, operand.floats];
      deferOddFloats(wave, operand);
      for (const at of active.list) r[at] = a[(at & toFirst) | axisBit] - a[at & toFirst];
      result.define(active);
      deferOddFloats(wave, result);
    });
    return withLoop(behaviour, loop);
  };
}

export const WAVE_OPERATIONS: OperationTable = {
  WaveAnyTrue: (site) => combining(combiner(site, 'or')),
  WaveAllTrue: (site) => combining(combiner(site, 'and')),
  WaveActiveAllEqual: allEqual,
  WaveActiveBallot: ballot,
  WaveMatch: match,
  WaveReadLaneAt: readLane((_, source) => source),
  WaveReadLaneFirst: () => perWave(({ lanes }, values) => values[lanes[0]]),
  WaveActiveOp: arithmetic(),
  WavePrefixOp: arithmetic(lowerLanes),
  WaveActiveBit: (site) => combining(combiner(site, selected<Combination>(site, 1, ['and', 'or', 'xor']))),
  WaveMultiPrefixOp: (site) =>
    combining(combiner(site, selected<Combination>(site, 5, ['sum', 'and', 'or', 'xor', 'product'])), lowerLanesInSet),
  WaveAllBitCount: countBits(),
  WavePrefixBitCount: countBits(lowerLanes),
  WaveMultiPrefixBitCount: countBits(lowerLanesInSet),
  QuadReadLaneAt: readLane((lane, source) => (source < 4 ? (lane & ~3) + source : -1)),
  // Across x, across y, and across the diagonal.
  QuadOp: readLane((lane, direction) => lane ^ (direction + 1)),
  QuadVote: (site) => combining(combiner(site, selected<Combination>(site, 1, ['or', 'and'])), quadLanes),
  DerivCoarseX: derivative(1, false),
  DerivCoarseY: derivative(2, false),
  DerivFineX: derivative(1, true),
  DerivFineY: derivative(2, true),
};
