// Operations across the lanes of a subgroup, which is a wave.

import { I1, I32, scalarBits, vectorType, withScalar } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { numberIn } from '../../lower/emitter.ts';
import type { Builtin, SubgroupOperation } from '../../tree/builtins.ts';
import { SpirvInstruction } from '../instruction.ts';
import { resized, type Family, type Lowering, type Lowerings, type Site } from './site.ts';

const MASK = vectorType(I32, 4);
const SUBGROUP_SCOPE = 3;

function ownLane(site: Site): Value {
  return site.builtin('waveLaneIndex', I32, []);
}

function moving(name: Builtin, from: (site: Site) => Value[] = () => []): Lowering {
  return (site) => site.builtin(name, site.result(), [site.value(0, site.result()), ...from(site)]);
}

function relative(opcode: 'xor' | 'add' | 'sub'): Lowering {
  return moving('waveReadLane', (site) => [site.out.binary(opcode, ownLane(site), site.words(1, 1))]);
}

function chosen<T>(site: Site, choices: Readonly<Record<string, T>>): T {
  const word = site.inst.word(0);
  return Object.hasOwn(choices, word) ? choices[word] : site.refuse(`${word} is not an operation that fits here`, 0);
}

const FORMS = {
  Reduce: 'Reduced',
  InclusiveScan: 'Inclusive',
  ExclusiveScan: 'Exclusive',
  ClusteredReduce: 'Clustered',
} as const;

function arithmetic(operation: SubgroupOperation, family: Family, isSigned = false): Lowering {
  return (site) => {
    const [{ out }, form, x] = [site, chosen(site, FORMS), site.value(1, site.result(family))];
    const size = form === 'Clustered' ? [numberIn(I32, site.constant(2))] : [];
    const apply = (value: Value): Value =>
      site.builtin(`wave${form}${operation}`, value.type, [value, ...size], isSigned);
    if (scalarBits(x.type) !== 8 || !isSigned) return apply(x);
    // At the top of a word, a byte has the word's least and greatest values, which the first lane of a scan gets.
    const atTop = out.binary('shl', resized(out, x, I32, true), 24);
    return out.cast('trunc', out.binary('ashr', apply(atTop), 24), x.type);
  };
}

function allEqual(site: Site): Value {
  const x = site.number(0);
  return site.builtin('all', I1, [site.builtin('waveAllEqual', withScalar(x.type, I1), [x])]);
}

const COUNTS = {
  Reduce: 'maskCount',
  InclusiveScan: 'maskInclusiveCount',
  ExclusiveScan: 'maskExclusiveCount',
} as const;
const DIRECTIONS = ['quadReadAcrossX', 'quadReadAcrossY', 'quadReadAcrossDiagonal'] as const;

/** Without the operand for the scope. */
const OPERATIONS: Lowerings = {
  Elect: (site) => site.builtin('waveIsFirstLane', I1, []),
  All: (site) => site.builtin('waveAll', I1, [site.value(0, I1)]),
  Any: (site) => site.builtin('waveAny', I1, [site.value(0, I1)]),
  AllEqual: allEqual,
  Broadcast: moving('waveReadLane', (site) => [site.words(1, 1)]),
  BroadcastFirst: moving('waveReadFirst'),
  Ballot: (site) => site.builtin('waveBallot', MASK, [site.value(0, I1)]),
  InverseBallot: (site) => site.builtin('maskHasLane', I1, [site.value(0, MASK), ownLane(site)]),
  BallotBitExtract: (site) => site.builtin('maskHasLane', I1, [site.value(0, MASK), site.words(1, 1)]),
  BallotBitCount: (site) => site.builtin(chosen(site, COUNTS), I32, [site.value(1, MASK)]),
  BallotFindLSB: (site) => site.builtin('maskLowestLane', I32, [site.value(0, MASK)]),
  BallotFindMSB: (site) => site.builtin('maskHighestLane', I32, [site.value(0, MASK)]),
  Shuffle: moving('waveReadLane', (site) => [site.words(1, 1)]),
  ShuffleXor: relative('xor'),
  ShuffleUp: relative('sub'),
  ShuffleDown: relative('add'),
  IAdd: arithmetic('Add', 'integer'),
  FAdd: arithmetic('Add', 'float'),
  IMul: arithmetic('Mul', 'integer'),
  FMul: arithmetic('Mul', 'float'),
  SMin: arithmetic('Min', 'integer', true),
  UMin: arithmetic('Min', 'integer'),
  FMin: arithmetic('Min', 'float'),
  SMax: arithmetic('Max', 'integer', true),
  UMax: arithmetic('Max', 'integer'),
  FMax: arithmetic('Max', 'float'),
  BitwiseAnd: arithmetic('And', 'integer'),
  BitwiseOr: arithmetic('Or', 'integer'),
  BitwiseXor: arithmetic('Xor', 'integer'),
  LogicalAnd: arithmetic('And', 'boolean'),
  LogicalOr: arithmetic('Or', 'boolean'),
  LogicalXor: arithmetic('Xor', 'boolean'),
  QuadBroadcast: moving('quadReadLane', (site) => [site.words(1, 1)]),
  QuadSwap: (site) => moving(DIRECTIONS[site.constant(1)] ?? site.refuse('a direction is 0, 1 or 2', 1))(site),
};

function inScope(lower: Lowering): Lowering {
  return (site) => {
    const { op, opcode, result, resultType, operands } = site.inst;
    if (site.constant(0) !== SUBGROUP_SCOPE) site.refuse('in Vulkan the scope of this must be Subgroup', 0);
    return lower(site.within(new SpirvInstruction(op, opcode, result, resultType, operands.slice(1))));
  };
}

export const SUBGROUPS: Lowerings = {
  ...Object.fromEntries(Object.entries(OPERATIONS).map(([name, lower]) => [`GroupNonUniform${name}`, inScope(lower)])),
  SubgroupBallot: OPERATIONS.Ballot,
  SubgroupFirstInvocation: OPERATIONS.BroadcastFirst,
  SubgroupReadInvocation: OPERATIONS.Broadcast,
  SubgroupAll: OPERATIONS.All,
  SubgroupAny: OPERATIONS.Any,
  SubgroupAllEqual: OPERATIONS.AllEqual,
};
