/**
 * Finds an existing value or a constant that can stand for an instruction. It changes nothing, so any pass may ask.
 * The arithmetic is in the table of rewrite/identities.ts. Upstream counterpart: `simplifyInstruction`.
 */
import { callArgument, intrinsicName } from '../ir/calls.ts';
import {
  constantMember,
  intConstant,
  isConstant,
  isUndefOrPoison,
  isZero,
  poisonConstant,
  splatValue,
  undefConstant,
} from '../ir/constants.ts';
import { isSimpleAccess } from '../ir/effects.ts';
import { foldLoad } from '../ir/fold/fold-load.ts';
import { foldInstruction } from '../ir/fold/fold.ts';
import { integerComparison } from '../ir/fold/integer-rules.ts';
import { type Instruction, isOp } from '../ir/instruction.ts';
import { Flag, isBinaryOpcode, type Opcode } from '../ir/opcodes.ts';
import type { Phi } from '../ir/phi.ts';
import { isSignedPredicate } from '../ir/predicates.ts';
import { memberCount } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import type { BlockDominators } from './dominators.ts';
import { mustFlush } from './flushing.ts';
import { knownBits, knownRange } from './known-bits.ts';
import { IDENTITIES } from './rewrite/identities.ts';
import { RuleSet } from './rewrite/rule-set.ts';
import { isWellDefined } from './well-defined.ts';

const identities = new RuleSet(IDENTITIES);

/** Chains of inserts are short, except in unreachable code, where they may be circles. */
const MAX_CHAIN = 256;

/** With `dominators`, it also sees through phis that merge one instruction with undef. */
export function simplifyInstruction(inst: Instruction, dominators?: BlockDominators): Value | undefined {
  if (inst.isTerminator || inst.type.kind === 'void' || inst.type.kind === 'token') return undefined;
  const simpler = inst.is('phi')
    ? simplifyPhi(inst, dominators)
    : (foldInstruction(inst) ?? propagatePoison(inst) ?? simplifyByKind(inst) ?? applyIdentity(inst));
  return simpler === inst ? undefined : simpler;
}

function applyIdentity(inst: Instruction): Value | undefined {
  const replacement = identities.find(inst)?.replacement;
  return replacement?.kind === 'new' ? undefined : replacement;
}

function propagatePoison(inst: Instruction): Value | undefined {
  const spreads = isBinaryOpcode(inst.opcode) || inst.opcode === 'icmp' || inst.opcode === 'fcmp';
  return spreads && inst.operandUses.some(({ value }) => value.kind === 'poison')
    ? poisonConstant(inst.type)
    : undefined;
}

function simplifyByKind(inst: Instruction): Value | undefined {
  if (inst.is('icmp')) return simplifyComparison(inst);
  if (inst.is('extractvalue')) return findMember(inst.operand(0), inst.data.indices);
  if (inst.is('shufflevector')) return simplifyShuffle(inst);
  if (inst.is('call')) return intrinsicName(inst)?.startsWith('llvm.expect') ? callArgument(inst, 0) : undefined;
  switch (inst.opcode) {
    case 'udiv':
    case 'urem':
      // Direct3D defines this, where LLVM's identity gives poison.
      return isZero(inst.operand(1)) && inst.function.module.triple?.startsWith('dxil')
        ? intConstant(inst.type, -1)
        : undefined;
    case 'select':
      return simplifySelect(inst);
    case 'freeze':
      return isWellDefined(inst.operand(0)) ? inst.operand(0) : undefined;
    case 'load':
      return isSimpleAccess(inst) ? foldLoad(inst.operand(0), inst.type, inst.function.module.layout) : undefined;
    case 'getelementptr': {
      const [base, ...indices] = inst.operands();
      return base.type === inst.type && indices.every(isZero) ? base : undefined;
    }
    case 'extractelement': {
      const lane = constantLane(inst.operand(1));
      return lane === undefined ? undefined : findElement(inst.operand(0), lane);
    }
    case 'insertelement':
      return simplifyInsertElement(inst);
    default:
      return simplifyCast(inst);
  }
}

function simplifyPhi(phi: Phi, dominators: BlockDominators | undefined): Value | undefined {
  const entries = new Set(phi.operands().filter((value) => value !== phi));
  const [only, other] = [...entries].filter((value) => !isUndefOrPoison(value));
  const hasUndef = entries.has(undefConstant(phi.type));
  if (!only) return hasUndef ? undefConstant(phi.type) : poisonConstant(phi.type);
  if (other) return undefined;
  if (entries.size === 1) return only;
  // Undef may become any value but poison, and the value must exist on the paths that brought undef.
  if (hasUndef && !isWellDefined(only)) return undefined;
  return only.kind !== 'instruction' || dominators?.dominatesInstruction(only, phi) ? only : undefined;
}

function simplifySelect(select: Instruction): Value | undefined {
  const [condition, ifTrue, ifFalse] = select.operands();
  const known = splatValue(condition);
  if (known?.kind === 'int') return known.value ? ifTrue : ifFalse;
  if (isUndefOrPoison(condition)) return isConstant(ifFalse) ? ifFalse : ifTrue;
  if (ifTrue === ifFalse || ifFalse.kind === 'poison') return ifTrue;
  return ifTrue.kind === 'poison' ? ifFalse : undefined;
}

/** Settles a comparison from the ranges that the known bits allow. */
function simplifyComparison(compare: Instruction<'icmp'>): Value | undefined {
  const { predicate } = compare.data;
  const answer = (outcome: boolean): Value => intConstant(compare.type, Number(outcome));
  if (compare.operand(0) === compare.operand(1)) return answer(integerComparison(predicate, 1)(0n, 0n));
  const [left, right] = compare.operands().map((operand) => knownBits(operand));
  if (left.width === 0) return undefined;
  if (predicate === 'eq' || predicate === 'ne') {
    return (left.zeros & right.ones) | (left.ones & right.zeros) ? answer(predicate === 'ne') : undefined;
  }
  const [[leftLeast, leftGreatest], [rightLeast, rightGreatest]] = [left, right].map((known) =>
    knownRange(known, isSignedPredicate(predicate)).map((bound) => BigInt.asUintN(known.width, bound)),
  );
  const holds = integerComparison(predicate, left.width);
  const outcome = holds(leftLeast, rightGreatest);
  return outcome === holds(leftGreatest, rightLeast) ? answer(outcome) : undefined;
}

/** For each cast, those whose every result it turns back. */
const UNDONE_BY: Partial<Record<Opcode, readonly Opcode[]>> = {
  trunc: ['zext', 'sext'],
  fptrunc: ['fpext'],
  bitcast: ['bitcast'],
  addrspacecast: ['addrspacecast'],
};

function simplifyCast(cast: Instruction): Value | undefined {
  const source = cast.operandUses.at(0)?.value;
  if (cast.opcode === 'bitcast' && source?.type === cast.type) return source;
  if (source?.kind !== 'instruction' || source.operandUses.at(0)?.value.type !== cast.type) return undefined;
  if (mustFlush(cast) || mustFlush(source)) return undefined;
  const losesNothing =
    source.opcode === 'trunc' &&
    ((cast.opcode === 'zext' && source.hasFlag(Flag.nuw)) || (cast.opcode === 'sext' && source.hasFlag(Flag.nsw)));
  return losesNothing || UNDONE_BY[cast.opcode]?.includes(source.opcode) ? source.operand(0) : undefined;
}

export function constantLane(index: Value): number | undefined {
  return index.kind === 'int' ? Number(index.value) : undefined;
}

/** Follows one lane back through inserts and shuffles, to the vector that last held it or the insert that set it. */
export function traceLane(start: Value, startLane: number): { vector: Value; lane: number } {
  let [vector, lane] = [start, startLane];
  for (let step = 0; step < MAX_CHAIN; step++) {
    if (isOp(vector, 'insertelement') && (constantLane(vector.operand(2)) ?? lane) !== lane) {
      vector = vector.operand(0);
    } else if (isOp(vector, 'shufflevector') && vector.data.mask[lane] >= 0) {
      const [picked, length] = [vector.data.mask[lane], memberCount(vector.operand(0).type)];
      [vector, lane] = [vector.operand(picked < length ? 0 : 1), picked % length];
    } else {
      break;
    }
  }
  return { vector, lane };
}

/** The scalar in one lane of a vector, if it exists as a value. */
export function findElement(start: Value, startLane: number): Value | undefined {
  const { vector, lane } = traceLane(start, startLane);
  if (isConstant(vector)) return constantMember(vector, lane);
  return isOp(vector, 'insertelement') && constantLane(vector.operand(2)) === lane ? vector.operand(1) : undefined;
}

function simplifyInsertElement(insert: Instruction): Value | undefined {
  const [vector, element, index] = insert.operands();
  const putsBack = isOp(element, 'extractelement') && element.operand(0) === vector && element.operand(1) === index;
  return putsBack || element.kind === 'poison' ? vector : undefined;
}

/** A shuffle, or a chain of them, that leaves every lane of one vector where it was. */
function simplifyShuffle(shuffle: Instruction<'shufflevector'>): Value | undefined {
  const { mask } = shuffle.data;
  const keepsLanes = (offset: number): boolean => mask.every((picked, lane) => picked < 0 || picked === lane + offset);
  const whole = shuffle
    .operands()
    .find((operand, side) => operand.type === shuffle.type && keepsLanes(side * mask.length));
  if (whole) return whole;
  const sources = mask.map((_, lane) => traceLane(shuffle, lane));
  const { vector } = sources[0];
  const isIdentity = sources.every((source, lane) => source.vector === vector && source.lane === lane);
  return isIdentity && vector.type === shuffle.type ? vector : undefined;
}

function findMember(start: Value, path: readonly number[]): Value | undefined {
  let aggregate = start;
  for (let step = 0; step < MAX_CHAIN && isOp(aggregate, 'insertvalue'); step++) {
    const { indices } = aggregate.data;
    const isApart = indices.some((index, depth) => depth < path.length && index !== path[depth]);
    if (!isApart) return indices.length === path.length ? aggregate.operand(1) : undefined;
    aggregate = aggregate.operand(0);
  }
  return isConstant(aggregate) && path.length === 1 ? constantMember(aggregate, path[0]) : undefined;
}
