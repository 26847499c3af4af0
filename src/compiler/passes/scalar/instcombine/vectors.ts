// Combiners that follow single lanes of vectors, and members of aggregates.

import { constantLane, findElement, traceLane } from '../../../analysis/simplify.ts';
import type { Builder } from '../../../ir/builder.ts';
import { intrinsicName } from '../../../ir/calls.ts';
import { poisonConstant } from '../../../ir/constants.ts';
import { type Instruction, isOp } from '../../../ir/instruction.ts';
import { type BinaryOpcode, isBinaryOpcode } from '../../../ir/opcodes.ts';
import { memberCount } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { Combiner } from './combiner.ts';

export const VECTOR_COMBINERS: readonly Combiner[] = [
  { opcodes: ['extractelement'], effect: 'it reads the lane from where that came from', apply: extractFromSource },
  { opcodes: ['extractelement'], effect: 'only one lane of the operation is needed', apply: computeOneLane },
  { opcodes: ['insertelement'], effect: 'it overwrites an earlier insert', apply: skipOverwrittenInsert },
  { opcodes: ['insertelement'], effect: 'it gathers lanes of at most two vectors', apply: insertsToShuffle },
  { opcodes: ['shufflevector'], effect: 'it picks its lanes from where they came from', apply: mergeShuffles },
  { opcodes: ['extractvalue'], effect: 'the overflow bit is not used', apply: dropOverflowCheck },
];

function extractFromSource(extract: Instruction, builder: Builder): Value | undefined {
  const lane = constantLane(extract.operand(1));
  const source = lane === undefined ? undefined : traceLane(extract.operand(0), lane);
  return source && source.vector !== extract.operand(0)
    ? builder.extractElement(source.vector, source.lane)
    : undefined;
}

function computeOneLane(extract: Instruction, builder: Builder): Value | undefined {
  const [vector, index] = extract.operands();
  const lane = constantLane(index);
  if (lane === undefined || lane >= memberCount(vector.type) || !vector.hasOneUse) return undefined;
  if (vector.kind !== 'instruction' || !isBinaryOpcode(vector.opcode)) return undefined;
  const known = vector.operands().map((operand) => findElement(operand, lane));
  if (known.every((element) => element === undefined)) return undefined;
  const [left, right] = known.map((element, side) => element ?? builder.extractElement(vector.operand(side), index));
  return builder.binary(vector.opcode, left, right, '', vector.flags);
}

function skipOverwrittenInsert(insert: Instruction): Value | undefined {
  const lane = constantLane(insert.operand(2));
  if (lane === undefined) return undefined;
  let later = insert;
  for (let steps = memberCount(insert.type); steps > 0; steps--) {
    const earlier = later.operand(0);
    if (!isOp(earlier, 'insertelement') || !earlier.hasOneUse) break;
    if (constantLane(earlier.operand(2)) === lane) {
      earlier.replaceWith(earlier.operand(0));
      return insert;
    }
    later = earlier;
  }
  return undefined;
}

interface LaneSource {
  readonly vector: Value;
  readonly lane: number;
}

/** Longer vectors are left alone, since every lane is traced. */
const MAX_LANES = 32;

/** As `traceLane`, and on through an inserted element that was itself extracted. */
function sourceOfLane(start: Value, startLane: number): LaneSource {
  const source = traceLane(start, startLane);
  const element = findElement(source.vector, source.lane);
  if (!isOp(element, 'extractelement')) return source;
  const lane = constantLane(element.operand(1));
  return lane !== undefined && lane < memberCount(element.operand(0).type)
    ? { vector: element.operand(0), lane }
    : source;
}

/** One shuffle that gives the same lanes as `inst`, if it would not just read `inst` or its operands again. */
function asOneShuffle(inst: Instruction, builder: Builder): Value | undefined {
  if (inst.type.kind !== 'vector' || inst.type.scalable || inst.type.length > MAX_LANES) return undefined;
  const sources = Array.from({ length: inst.type.length }, (_, lane) => sourceOfLane(inst, lane));
  const isPoison = ({ vector, lane }: LaneSource): boolean =>
    vector.kind === 'poison' || (isOp(vector, 'shufflevector') && vector.data.mask[lane] < 0);
  const vectors = [...new Set(sources.filter((source) => !isPoison(source)).map(({ vector }) => vector))];
  if (vectors.length === 0 || vectors.length > 2 || vectors.includes(inst)) return undefined;
  const [first, second = poisonConstant(first.type)] = vectors;
  const isNoGain = inst.opcode === 'shufflevector' && vectors.every((vector) => inst.operands().includes(vector));
  if (first.type !== second.type || isNoGain) return undefined;
  const mask = sources.map((source) =>
    isPoison(source) ? -1 : source.lane + vectors.indexOf(source.vector) * memberCount(first.type),
  );
  return builder.shuffleVector(first, second, mask);
}

function insertsToShuffle(insert: Instruction, builder: Builder): Value | undefined {
  const isLastOfChain = !insert.users().some((user) => user.opcode === 'insertelement');
  return isLastOfChain && isOp(insert.operand(1), 'extractelement') ? asOneShuffle(insert, builder) : undefined;
}

function mergeShuffles(shuffle: Instruction, builder: Builder): Value | undefined {
  return shuffle.operands().some((operand) => isOp(operand, 'shufflevector'))
    ? asOneShuffle(shuffle, builder)
    : undefined;
}

function dropOverflowCheck(extract: Instruction, builder: Builder): Value | undefined {
  const call = extract.operand(0);
  const operation = /^llvm\.[su](add|sub|mul)\.with\.overflow$/.exec(intrinsicName(call) ?? '')?.[1];
  if (
    !operation ||
    !isOp(call, 'call') ||
    !call.hasOneUse ||
    !extract.is('extractvalue') ||
    extract.data.indices[0] !== 0
  )
    return undefined;
  return builder.binary(operation as BinaryOpcode, call.operand(1), call.operand(2));
}
