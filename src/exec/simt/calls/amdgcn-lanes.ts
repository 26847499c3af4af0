/** The intrinsics by which the lanes of a wave see one another, including those of structured control flow. */
import {
  POISON,
  Undef,
  partlyKnown,
  someBits,
  undefDatum,
  type Datum,
  type Scalar,
} from '../../../compiler/ir/fold/datum.ts';
import { binaryEvaluator, evaluatorFor } from '../../../compiler/ir/fold/evaluate.ts';
import { FLOAT_PREDICATES, INT_PREDICATES } from '../../../compiler/ir/opcodes.ts';
import { I1, type Type } from '../../../compiler/ir/types.ts';
import { defined } from '../../../compiler/support/assert.ts';
import { countOnes, wrap } from '../../../compiler/support/integer.ts';
import { Trap } from '../../launch/run-error.ts';
import {
  firstArgument,
  noEffect,
  perLane,
  perWave,
  type Behaviour,
  type BehaviourMaker,
  type CallTable,
  type Column,
  type Site,
} from '../behaviour.ts';
import { definedBits, laneMask, type Wave } from '../wave.ts';
import { SET_INACTIVE } from '../whole-wave.ts';

/** The mask of the active lanes for which a condition holds. A lane that cannot tell leaves its bit undefined. */
function ballot(wave: Wave, conditionOf: (lane: number) => Datum): Scalar {
  const holds = wave.lanes.filter((lane) => conditionOf(lane) === 1n);
  const unknown = wave.lanes.filter((lane) => typeof conditionOf(lane) !== 'bigint');
  return partlyKnown(laneMask(holds), laneMask(unknown));
}

function bitOf(mask: Datum, lane: number): Scalar {
  if (mask === POISON) return POISON;
  const shift = BigInt(lane);
  const unknown = mask instanceof Undef ? (mask.unknown >> shift) & 1n : 0n;
  return partlyKnown((someBits(mask as Scalar) >> shift) & 1n, unknown);
}

function negate(condition: Datum): Datum {
  return typeof condition === 'bigint' ? condition ^ 1n : condition;
}

function requireWideEnough({ dispatch, layout }: Site, mask: Type): void {
  const width = layout.sizeInBits(mask);
  if (width >= dispatch.waveSize) return;
  throw new Trap('unsupported', `a ${width}-bit lane mask needs "waveSize": ${width} in the launch`);
}

/** `if` and `else` tell each lane whether it enters the arm, and give the mask of those that do not. */
function enterArm(entersOf: (operand: Datum, lane: number) => Datum): BehaviourMaker {
  return (site) => {
    if (site.type.kind === 'struct') requireWideEnough(site, site.type.fields[1]);
    return (wave, [operand], result) => {
      const skipping = ballot(wave, (lane) => negate(entersOf(operand[lane], lane)));
      for (const lane of wave.lanes) result[lane] = [entersOf(operand[lane], lane), skipping];
    };
  };
}

/** Adds the lanes that now leave a loop to those that have left it. */
function ifBreak(site: Site): Behaviour {
  requireWideEnough(site, site.type);
  const union = defined(binaryEvaluator('or', site.type, site.layout), 'or');
  return (wave, [leaves, left], result) => {
    const leaving = ballot(wave, (lane) => leaves[lane]);
    for (const lane of wave.lanes) result[lane] = union([leaving, left[lane]]);
  };
}

const ownBit: BehaviourMaker = () => perLane((wave, mask) => bitOf(mask, wave.lane));

function ballotOf(site: Site, conditionOf: (operands: readonly Column[], lane: number) => Datum): Behaviour {
  requireWideEnough(site, site.type);
  return perWave((wave, ...operands) => ballot(wave, (lane) => conditionOf(operands, lane)));
}

/** The third argument is the predicate, in LLVM's numbering. */
function compareLanes(opcode: 'icmp' | 'fcmp'): BehaviourMaker {
  return (site) => {
    const code = site.inst.operand(3);
    const number = code.kind === 'int' ? Number(code.value) : -1;
    const predicate = opcode === 'icmp' ? INT_PREDICATES[number - 32] : FLOAT_PREDICATES[number];
    const operandTypes = site.operandTypes.slice(0, 2);
    const compare =
      predicate && evaluatorFor({ ...site, opcode, intrinsic: undefined, predicate, type: I1, operandTypes, flags: 0 });
    return ballotOf(site, ([left, right], lane) => (compare ? compare([left[lane], right[lane]]) : POISON));
  };
}

/** Counts the bits of half a mask that belong to lower lanes. */
function countLowerLanes(firstLane: number): BehaviourMaker {
  return () =>
    perLane((wave, mask, addend) => {
      if (typeof mask !== 'bigint') return mask === POISON ? POISON : new Undef(0n, wrap(32, -1n));
      if (typeof addend !== 'bigint') return addend === POISON ? POISON : new Undef(0n, wrap(32, -1n));
      return wrap(32, addend + BigInt(countOnes(wrap(Math.max(0, wave.lane - firstLane), mask))));
    });
}

function laneNumber(wave: Wave, datum: Datum): number {
  return Number(definedBits(datum, 'the lane number') % BigInt(wave.dispatch.waveSize));
}

/** A lane that is switched off holds whatever it held, which the IR does not describe. */
function readLane({ type, layout }: Site): Behaviour {
  return perWave((wave, values, lanes) => {
    const source = laneNumber(wave, lanes[wave.lanes[0]]);
    return wave.lanes.includes(source) ? values[source] : undefDatum(type, layout);
  });
}

/** Each lane reads the operand of another, and gets `fallback` if there is none or it is switched off. */
function gather(
  operand: number,
  sourceOf: (wave: Wave, ...operands: Datum[]) => number | undefined,
  fallback: (...operands: Datum[]) => Datum = () => 0n,
): Behaviour {
  return (wave, columns, result) => {
    for (const lane of wave.lanes) {
      wave.lane = lane;
      const operands = columns.map((column) => column[lane]);
      const source = sourceOf(wave, ...operands);
      result[lane] =
        source !== undefined && wave.lanes.includes(source) ? columns[operand][source] : fallback(...operands);
    }
  };
}

function addressedLane(wave: Wave, byteAddress: Datum): number {
  return laneNumber(wave, definedBits(byteAddress, 'the lane address') >> 2n);
}

const permute: BehaviourMaker =
  () =>
  (wave, [addresses, values], result) => {
    const received = new Map(wave.lanes.map((lane) => [addressedLane(wave, addresses[lane]), values[lane]]));
    for (const lane of wave.lanes) result[lane] = received.get(lane) ?? 0n;
  };

function inQuad(lane: number, selectors: number): number {
  return (lane & ~3) | ((selectors >> (2 * (lane & 3))) & 3);
}

function swizzleSource(lane: number, pattern: number): number {
  if (pattern >= 0xc000) throw new Trap('unsupported', 'the interpreter has no rotating or FFT swizzles');
  if (pattern & 0x8000) return inQuad(lane, pattern);
  const [and, or, xor] = [0, 5, 10].map((shift) => (pattern >> shift) & 31);
  return (lane & 32) | (((lane & and) | or) ^ xor);
}

/** The lane that a DPP control reads, if it is in range. Rows have 16 lanes. */
function dppSource(lane: number, control: number): number | undefined {
  const [row, column, amount] = [lane & ~15, lane & 15, control & 15];
  if (control < 0x100) return inQuad(lane, control);
  if (control < 0x110) return column + amount < 16 ? lane + amount : undefined;
  if (control < 0x120) return column >= amount ? lane - amount : undefined;
  if (control < 0x130) return row | ((column - amount) & 15);
  if (control >= 0x160) return row | (column ^ amount);
  if (control >= 0x150) return row | amount;
  const fixed: Record<number, number | undefined> = {
    0x130: lane + 1,
    0x134: (lane + 1) & 63,
    0x138: lane - 1,
    0x13c: (lane - 1) & 63,
    0x140: lane ^ 15,
    0x141: lane ^ 7,
    0x142: row - 1,
    0x143: lane >= 32 ? 31 : undefined,
  };
  return fixed[control];
}

const updateDpp: BehaviourMaker =
  () =>
  (wave, [old, values, ...settings], result) => {
    const [control, rows, banks, zeroesMissing] = settings.map((column) => Number(column[wave.lanes[0]] as bigint));
    for (const lane of wave.lanes) {
      const source = dppSource(lane, control);
      if (!((rows >> (lane >> 4)) & (banks >> ((lane >> 2) & 3)) & 1)) result[lane] = old[lane];
      else if (source !== undefined && wave.lanes.includes(source)) result[lane] = values[source];
      else result[lane] = zeroesMissing ? 0n : old[lane];
    }
  };

function moveDpp(site: Site): Behaviour {
  const update = updateDpp(site);
  const old = Array.from({ length: site.dispatch.waveSize }, () => undefDatum(site.type, site.layout));
  return (wave, operands, result) => update(wave, [old, ...operands], result);
}

/** `rowFlip` is 16 for the form that reads from the other row of a pair. */
function permuteRow(rowFlip: number): BehaviourMaker {
  return () =>
    gather(
      1,
      ({ lane }, _old, _value, low, high) => {
        const selectors = (definedBits(high, 'the lane selector') << 32n) | definedBits(low, 'the lane selector');
        return ((lane & ~15) ^ rowFlip) | Number(wrap(4, selectors >> BigInt(4 * (lane & 15))));
      },
      (old, _value, _low, _high, _fetchesInactive, zeroesMissing) => (zeroesMissing ? 0n : old),
    );
}

function reduceWave(combiner: string): BehaviourMaker {
  return ({ type, layout }) => {
    const combine = defined(binaryEvaluator(combiner, type, layout), combiner);
    return perWave((wave, values) =>
      wave.lanes.map((lane) => values[lane]).reduce((total, next) => combine([total, next])),
    );
  };
}

export const AMDGCN_LANE_CALLS: CallTable = {
  'llvm.amdgcn.if': enterArm((condition) => condition),
  'llvm.amdgcn.else': enterArm(bitOf),
  'llvm.amdgcn.if.break': ifBreak,
  'llvm.amdgcn.loop': ownBit,
  'llvm.amdgcn.end.cf': noEffect,
  'llvm.amdgcn.ballot': (site) => ballotOf(site, ([conditions], lane) => conditions[lane]),
  'llvm.amdgcn.inverse.ballot': ownBit,
  'llvm.amdgcn.icmp': compareLanes('icmp'),
  'llvm.amdgcn.fcmp': compareLanes('fcmp'),
  'llvm.amdgcn.mbcnt.lo': countLowerLanes(0),
  'llvm.amdgcn.mbcnt.hi': countLowerLanes(32),
  'llvm.amdgcn.readfirstlane': () => perWave((wave, values) => values[wave.lanes[0]]),
  'llvm.amdgcn.readlane': readLane,
  'llvm.amdgcn.writelane': () =>
    perLane((wave, value, lane, old) => (laneNumber(wave, lane) === wave.lane ? value : old)),
  [SET_INACTIVE]:
    () =>
    (wave, [active, inactive], result) => {
      for (const lane of wave.wholeWave)
        result[lane] = wave.lanes.includes(lane) ? active[lane] : inactive[wave.lanes[0]];
    },
  'llvm.amdgcn.strict.wwm': firstArgument,
  'llvm.amdgcn.wwm': firstArgument,
  'llvm.amdgcn.ds.bpermute': () => gather(1, addressedLane),
  'llvm.amdgcn.ds.permute': permute,
  'llvm.amdgcn.ds.swizzle': () => gather(0, ({ lane }, _, pattern) => swizzleSource(lane, Number(pattern as bigint))),
  'llvm.amdgcn.update.dpp': updateDpp,
  'llvm.amdgcn.mov.dpp': moveDpp,
  'llvm.amdgcn.permlane16': permuteRow(0),
  'llvm.amdgcn.permlanex16': permuteRow(16),
  'llvm.amdgcn.permlane64': () => gather(0, ({ lane, dispatch }) => (lane ^ 32) % dispatch.waveSize),
  'llvm.amdgcn.wave.reduce.add': reduceWave('add'),
  'llvm.amdgcn.wave.reduce.and': reduceWave('and'),
  'llvm.amdgcn.wave.reduce.or': reduceWave('or'),
  'llvm.amdgcn.wave.reduce.xor': reduceWave('xor'),
  'llvm.amdgcn.wave.reduce.min': reduceWave('llvm.smin'),
  'llvm.amdgcn.wave.reduce.max': reduceWave('llvm.smax'),
  'llvm.amdgcn.wave.reduce.umin': reduceWave('llvm.umin'),
  'llvm.amdgcn.wave.reduce.umax': reduceWave('llvm.umax'),
};
