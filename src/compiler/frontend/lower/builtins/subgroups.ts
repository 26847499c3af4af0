// Vulkan's subgroup arithmetic and questions about masks, from Direct3D's wave operations. A wave has 64 lanes at most.

import { i32Constant, TRUE } from '../../../ir/constants.ts';
import { I32, I64, scalarBits } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { SUBGROUP_OPERATIONS, type SubgroupBuiltin, type SubgroupOperation } from '../../tree/builtins.ts';
import { bySign, convert, operate } from '../arithmetic.ts';
import { numberIn, type Emitter } from '../emitter.ts';
import { allLanes } from '../lanes.ts';
import { MATH } from './math.ts';
import type { Lowering, Lowerings, Site } from './site.ts';
import { WAVES } from './waves.ts';

const MOST_LANES = 64;

type Operation = (site: Site, x: Value, operation: SubgroupOperation, ...rest: Value[]) => Value;

const OPERATORS = { Add: '+', Mul: '*', And: '&', Or: '|', Xor: '^' } as const;

// prettier-ignore
const REDUCTIONS: Readonly<Record<SubgroupOperation, Lowering>> = {
  Add: WAVES.waveSum, Mul: WAVES.waveProduct, Min: WAVES.waveMin, Max: WAVES.waveMax,
  And: WAVES.waveAnd, Or: WAVES.waveOr, Xor: WAVES.waveXor,
};

function combined(site: Site, operation: SubgroupOperation, a: Value, b: Value): Value {
  if (operation === 'Min' || operation === 'Max') return MATH[operation === 'Min' ? 'min' : 'max'](site, a, b);
  return operate(site.out, OPERATORS[operation], site.scalar, a, b);
}

function identityOf({ scalar }: Site, operation: SubgroupOperation, { type }: Value): Value {
  const signBit = 1n << BigInt(scalarBits(type) - 1);
  if (operation === 'Min') return numberIn(type, bySign(scalar, Infinity, signBit - 1n, -1));
  if (operation === 'Max') return numberIn(type, bySign(scalar, -Infinity, signBit, 0));
  return numberIn(type, operation === 'Mul' ? 1 : operation === 'And' ? -1 : 0);
}

function ownLane(out: Emitter): Value {
  return out.call('dx.wave.getlaneindex', I32, []);
}

/** The lanes of a mask of four words, as one `i64`. */
function lanesIn(out: Emitter, mask: Value): Value {
  const [low, high] = allLanes(out, mask)
    .slice(0, 2)
    .map((word) => out.cast('zext', word, I64));
  return out.binary('or', low, out.binary('shl', high, 32), 'lanes');
}

function lanesUpTo(out: Emitter, last: Value): Value {
  const beyond = out.cast('zext', out.binary('sub', i32Constant(MOST_LANES - 1), last), I64);
  return out.binary('lshr', numberIn(I64, -1), beyond);
}

function lanesBelow(out: Emitter, lane: Value): Value {
  return out.binary('lshr', lanesUpTo(out, lane), 1);
}

/** -1 if there is none. */
function highestOf(out: Emitter, lanes: Value): Value {
  const fromTop = out.call('dx.firstbituhigh', I32, [lanes], [I64]);
  return out.select(out.icmp('eq', fromTop, -1), fromTop, out.binary('sub', i32Constant(MOST_LANES - 1), fromTop));
}

function activeLanes(site: Site): Value {
  return lanesIn(site.out, WAVES.waveBallot(site, TRUE));
}

/** What `lane` holds, or `otherwise` if that is -1. */
function readLane(out: Emitter, x: Value, lane: Value, otherwise: Value): Value {
  const isNone = out.icmp('slt', lane, 0);
  return out.select(isNone, otherwise, out.apply('dx.wave.readlane', x, out.select(isNone, ownLane(out), lane)));
}

/**
 * An inclusive scan over runs of up to `length` lanes. `previous` is the active lane before this one in its run. Each
 * round takes in what that lane has gathered, and then looks twice as far back, so no inactive lane is ever read.
 */
function scan(site: Site, x: Value, operation: SubgroupOperation, previous: Value, length: number): Value {
  const { out } = site;
  let [gathered, from] = [x, previous];
  for (let reach = 1; reach < length; reach *= 2) {
    if (reach > 1) from = readLane(out, from, from, from);
    gathered = combined(site, operation, readLane(out, gathered, from, identityOf(site, operation, x)), gathered);
  }
  return gathered;
}

function previousIn(out: Emitter, lanes: Value): Value {
  return highestOf(out, out.binary('and', lanes, lanesBelow(out, ownLane(out))));
}

const exclusive: Operation = (site, x, operation) => {
  if (operation === 'Add') return WAVES.wavePrefixSum(site, x);
  if (operation === 'Mul') return WAVES.wavePrefixProduct(site, x);
  const previous = previousIn(site.out, activeLanes(site));
  return readLane(site.out, scan(site, x, operation, previous, MOST_LANES), previous, identityOf(site, operation, x));
};

const clustered: Operation = (site, x, operation, size) => {
  const { out } = site;
  const length = size.kind === 'int' ? Math.min(Number(size.value), MOST_LANES) : 0;
  if (!Number.isInteger(Math.log2(length))) out.refuse("a cluster's size must be a constant power of two");
  const first = out.cast('zext', out.binary('and', ownLane(out), -length), I64);
  const cluster = out.binary('shl', numberIn(I64, (1n << BigInt(length)) - 1n), first);
  const members = out.binary('and', activeLanes(site), cluster);
  return out.apply(
    'dx.wave.readlane',
    scan(site, x, operation, previousIn(out, members), length),
    highestOf(out, members),
  );
};

const FORMS: Readonly<Record<string, Operation>> = {
  Reduced: (site, x, operation) => REDUCTIONS[operation](site, x),
  Inclusive: (site, x, operation) => combined(site, operation, exclusive(site, x, operation), x),
  Exclusive: exclusive,
  Clustered: clustered,
};

/** Booleans travel as words of all ones or all zeros. */
function loweringOf(form: Operation, operation: SubgroupOperation): Lowering {
  return (site, x, ...rest) => {
    if (site.scalar !== 'bool') return form(site, x, operation, ...rest);
    const words = site.out.negate(convert(site.out, x, 'bool', 'u32'));
    return convert(site.out, form({ ...site, scalar: 'u32' }, words, operation, ...rest), 'u32', 'bool');
  };
}

const ARITHMETIC = Object.fromEntries(
  Object.entries(FORMS).flatMap(([name, form]) =>
    SUBGROUP_OPERATIONS.map((operation) => [`wave${name}${operation}`, loweringOf(form, operation)]),
  ),
) as Lowerings<Extract<SubgroupBuiltin, `wave${string}`>>;

function wholeWave(out: Emitter): Value {
  return lanesUpTo(out, out.binary('sub', out.call('dx.wave.get.lane.count', I32, []), 1));
}

/** `among` gives the lanes that count. */
function question(answer: (out: Emitter, lanes: Value) => Value, among = wholeWave): Lowering {
  return ({ out }, mask) => answer(out, out.binary('and', lanesIn(out, mask), among(out)));
}

function countOf(out: Emitter, lanes: Value): Value {
  return out.cast('trunc', out.apply('ctpop', lanes), I32);
}

export const SUBGROUPS: Lowerings<SubgroupBuiltin> = {
  ...ARITHMETIC,
  maskHasLane({ out }, mask, lane) {
    const fromLane = operate(out, '>>', 'u64', lanesIn(out, mask), out.cast('zext', lane, I64));
    return out.icmp('ne', out.binary('and', fromLane, 1), 0);
  },
  maskCount: question(countOf),
  maskInclusiveCount: question(countOf, (out) => lanesUpTo(out, ownLane(out))),
  maskExclusiveCount: question(countOf, (out) => lanesBelow(out, ownLane(out))),
  maskLowestLane: question((out, lanes) => out.call('dx.firstbitlow', I32, [lanes], [I64])),
  maskHighestLane: question(highestOf),
};
