/** Operations that choose, move or combine whole members: selects, vector and aggregate operations, and reductions. */
import { allOnes, toSigned, wrap } from '../../support/integer.ts';
import { scalarCount, scalarOf } from '../types.ts';
import {
  POISON,
  freezeDatum,
  isDefined,
  isList,
  members,
  pack,
  partlyKnown,
  poisonDatum,
  someBits,
  undefDatum,
  unknownBits,
  unpack,
  type Datum,
  type Scalar,
} from './datum.ts';
import { resultWidth, type Evaluator, type Operation } from './rule.ts';
import { elementwise, keepingPromises } from './scalar-evaluator.ts';

type EvaluatorTable = Readonly<Record<string, ((operation: Operation) => Evaluator) | undefined>>;

/** What is known of a value that may be either of two. */
function eitherOf(first: Datum, second: Datum): Datum {
  if (isList(first)) return first.map((member, index) => eitherOf(member, members(second)[index]));
  if (first === POISON || second === POISON) return POISON;
  const other = second as Scalar;
  return partlyKnown(someBits(first), unknownBits(first) | unknownBits(other) | (someBits(first) ^ someBits(other)));
}

function select(operation: Operation): Evaluator {
  const { type } = operation;
  const element = scalarOf(type);
  const choose = keepingPromises({ ...operation, type: element }, (operands) => {
    const condition = operands[0];
    if (typeof condition === 'bigint') return operands[condition ? 1 : 2];
    return condition === POISON ? poisonDatum(element) : eitherOf(operands[1], operands[2]);
  });
  return type.kind === 'vector' ? elementwise(choose, type.length) : choose;
}

function bitcast({ type, operandTypes: [from], layout }: Operation): Evaluator {
  if (type.kind !== 'vector' && from.kind !== 'vector') return (operands) => operands[0];
  return ([datum]) => unpack(pack(datum, from, layout), type, layout);
}

/** Undefined for an index that is out of range or not defined, either of which gives poison. */
function position(vector: Datum, index: Datum): number | undefined {
  return typeof index === 'bigint' && index < members(vector).length ? Number(index) : undefined;
}

function replaceAtPath(aggregate: Datum, path: readonly number[], member: Datum): Datum {
  if (path.length === 0) return member;
  const list = members(aggregate);
  return list.with(path[0], replaceAtPath(list[path[0]], path.slice(1), member));
}

export const SHAPE_INSTRUCTIONS: EvaluatorTable = {
  select,
  bitcast,
  freeze:
    ({ type, layout }) =>
    ([datum]) =>
      freezeDatum(datum, type, layout, 0n),
  extractelement:
    () =>
    ([vector, index]) => {
      const at = position(vector, index);
      return at === undefined ? POISON : members(vector)[at];
    },
  insertelement:
    ({ type }) =>
    ([vector, element, index]) => {
      const at = position(vector, index);
      return at === undefined ? poisonDatum(type) : members(vector).with(at, element);
    },
  shufflevector:
    ({ indices = [] }) =>
    ([first, second]) => {
      const both = [...members(first), ...members(second)];
      return indices.map((index) => (index < 0 ? POISON : both[index]));
    },
  extractvalue:
    ({ indices = [] }) =>
    ([aggregate]) =>
      indices.reduce((inner, index) => members(inner)[index], aggregate),
  insertvalue:
    ({ indices = [] }) =>
    ([aggregate, member]) =>
      replaceAtPath(aggregate, indices, member),
};

/** Makes an evaluator from a function of all the operands, for operations that need no preparation. */
function plain(evaluate: (operation: Operation, ...operands: Datum[]) => Datum): (operation: Operation) => Evaluator {
  return (operation) => (operands) => evaluate(operation, ...operands);
}

const firstOperand = plain((_, datum) => datum);

function resultElements<Element>({ type }: Operation, element: (index: number) => Element): Element[] {
  return Array.from({ length: scalarCount(type) }, (_, index) => element(index));
}

export const SHAPE_INTRINSICS: EvaluatorTable = {
  'llvm.expect': firstOperand,
  'llvm.expect.with.probability': firstOperand,
  'llvm.ssa.copy': firstOperand,
  'llvm.arithmetic.fence': firstOperand,
  'llvm.matrix.transpose': plain((operation, matrix, rows, columns) =>
    resultElements(
      operation,
      (at) => members(matrix)[(at % Number(columns)) * Number(rows) + Math.floor(at / Number(columns))] ?? POISON,
    ),
  ),
  'llvm.vector.reverse': plain((_, vector) => members(vector).toReversed()),
  'llvm.vector.extract': plain((operation, vector, start) =>
    resultElements(operation, (index) => members(vector)[Number(start) + index] ?? POISON),
  ),
  'llvm.vector.insert': plain((_, vector, part, start) =>
    members(vector).map((element, index) => members(part)[index - Number(start)] ?? element),
  ),
  'llvm.vector.splice': plain((operation, first, second, offset) => {
    const signed = Number(toSigned(32, offset as bigint));
    const both = [...members(first), ...members(second)].slice(signed < 0 ? members(first).length + signed : signed);
    return resultElements(operation, (index) => both[index] ?? POISON);
  }),
  'llvm.vector.interleave2': plain((_, even, odd) =>
    members(even).flatMap((element, at) => [element, members(odd)[at]]),
  ),
  'llvm.vector.deinterleave2': plain((_, vector) =>
    [0, 1].map((parity) => members(vector).filter((_element, index) => index % 2 === parity)),
  ),
  'llvm.experimental.vector.compress': plain(({ type, layout }, vector, mask, rest) => {
    if (!isDefined(mask)) return undefDatum(type, layout);
    const kept = members(vector).filter((_, index) => members(mask)[index]);
    return members(rest).map((element, index) => kept[index] ?? element);
  }),
  'llvm.stepvector': plain((operation) => resultElements(operation, (at) => wrap(resultWidth(operation), BigInt(at)))),
  'llvm.get.active.lane.mask': plain((operation, base, count) =>
    typeof base === 'bigint' && typeof count === 'bigint'
      ? resultElements(operation, (index) => (base + BigInt(index) < count ? allOnes(1) : 0n))
      : undefDatum(operation.type, operation.layout),
  ),
};
