/** Extends a rule, which knows only defined scalars, to poison, undef, fast-math promises and vectors. */
import { floatToNumber } from '../../support/float.ts';
import { allOnes } from '../../support/integer.ts';
import { Flag } from '../opcodes.ts';
import { scalarOf, structType, type Type } from '../types.ts';
import {
  POISON,
  Undef,
  UndefinedBehaviour,
  isList,
  memberTypes,
  members,
  partlyKnown,
  poisonDatum,
  someBits,
  unknownBits,
  type Datum,
  type Scalar,
} from './datum.ts';
import { computableFormat, type Evaluator, type Operation, type Rule, type RuleMaker } from './rule.ts';
import { obeyingSubnormalMode } from './subnormals.ts';

const DIVISIONS: ReadonlySet<string> = new Set(['udiv', 'sdiv', 'urem', 'srem']);

/** Operations that only move their first operand's bits about, so that applying them to its mask gives the result's. */
const BIT_MOVES: ReadonlySet<string> = new Set(
  'trunc zext sext ptrtoint inttoptr shl lshr ashr llvm.bswap llvm.bitreverse'.split(' '),
);

export function evaluatorFromRule(operation: Operation, makeRule: RuleMaker): Evaluator {
  const vector = operation.operandTypes.find((type) => type.kind === 'vector');
  if (!vector) return scalarEvaluator(operation, makeRule);
  const { type } = operation;
  const element = {
    ...operation,
    type: type.kind === 'struct' ? structType(type.fields.map(scalarOf)) : scalarOf(type),
    operandTypes: operation.operandTypes.map(scalarOf),
  };
  const evaluate = elementwise(scalarEvaluator(element, makeRule), vector.length);
  if (type.kind !== 'struct') return evaluate;
  // A vector of pairs is returned as a pair of vectors.
  return (operands) => {
    const pairs = members(evaluate(operands));
    return type.fields.map((_, field) => pairs.map((pair) => members(pair)[field]));
  };
}

/** An operand that is not a vector goes to every element. */
export function elementwise(evaluate: Evaluator, length: number): Evaluator {
  return (operands) =>
    Array.from({ length }, (_, index) =>
      evaluate(operands.map((operand) => (isList(operand) ? operand[index] : operand))),
    );
}

function scalarEvaluator(operation: Operation, makeRule: RuleMaker): Evaluator {
  const rule = makeRule(operation);
  const evaluate: Evaluator = (operands) => {
    for (const operand of operands) {
      if (typeof operand !== 'bigint') return evaluateUndefined(operation, makeRule, operands as readonly Scalar[]);
    }
    return apply(rule, operands as readonly bigint[]);
  };
  return keepingPromises(operation, obeyingSubnormalMode(operation, evaluate));
}

function apply(rule: Rule, bits: readonly bigint[]): Datum {
  return bits.length === 2
    ? rule(bits[0], bits[1], 0n, 0n)
    : rule(bits[0], bits[1] ?? 0n, bits[2] ?? 0n, bits[3] ?? 0n);
}

/** Makes the result poison when `nnan` or `ninf` is broken. Operands and result are scalars. */
export function keepingPromises(operation: Operation, evaluate: Evaluator): Evaluator {
  const { flags, type, operandTypes } = operation;
  if ((flags & (Flag.nnan | Flag.ninf)) === 0) return evaluate;
  const breaks = (datum: Datum, of: Type): boolean => {
    const format = computableFormat(of);
    if (!format || typeof datum !== 'bigint') return false;
    const value = floatToNumber(format, datum);
    return (flags & (Number.isNaN(value) ? Flag.nnan : Number.isFinite(value) ? 0 : Flag.ninf)) !== 0;
  };
  // The arm that a select passes over is not held to the promise.
  const promised = operation.opcode === 'select' ? [] : operandTypes;
  return (operands) => {
    const result = evaluate(operands);
    return breaks(result, type) || promised.some((of, index) => breaks(operands[index], of))
      ? poisonDatum(type)
      : result;
  };
}

function evaluateUndefined(operation: Operation, makeRule: RuleMaker, operands: readonly Scalar[]): Datum {
  const { opcode, type } = operation;
  if (DIVISIONS.has(opcode) && (operands[1] === POISON || (someBits(operands[1]) & ~unknownBits(operands[1])) === 0n)) {
    const divisor = typeof operands[1] === 'bigint' ? 'zero' : operands[1] === POISON ? 'poison' : 'undef';
    throw new UndefinedBehaviour(`division by ${divisor}`);
  }
  if (operands.includes(POISON)) return poisonDatum(type);
  // Whether a promise such as `nsw` holds depends on the bits that are not known, so it is not checked.
  const rule = makeRule({ ...operation, flags: 0 });
  const result = apply(rule, operands.map(someBits));
  const unknown = unknownResultBits(operation, rule, operands);
  if (unknown !== undefined && typeof result === 'bigint') return partlyKnown(result, unknown);
  const forget = (datum: Datum, of: Type): Datum =>
    isList(datum)
      ? memberTypes(of).map((member, index) => forget(datum[index], member))
      : new Undef(someBits(datum), allOnes(operation.layout.sizeInBits(of)));
  return result === POISON && typeof operands.at(-1) === 'bigint' && BIT_MOVES.has(opcode)
    ? POISON
    : forget(result, type);
}

/** Which bits of the result are undefined, for the operations where that may be fewer than all. */
function unknownResultBits(operation: Operation, rule: Rule, [a, b = 0n]: readonly Scalar[]): bigint | undefined {
  const [left, right] = [unknownBits(a), unknownBits(b)];
  switch (operation.opcode) {
    case 'and':
      return (left | right) & (someBits(a) | left) & (someBits(b) | right);
    case 'or':
      return (left | right) & (~someBits(a) | left) & (~someBits(b) | right);
    case 'xor':
      return left | right;
    case 'add':
    case 'sub': {
      // The carries that are in doubt are those in which the least result and the greatest differ.
      const [[leastA, mostA], [leastB, mostB]] = [a, b].map((each) => [
        someBits(each) & ~unknownBits(each),
        someBits(each) | unknownBits(each),
      ]);
      const carries =
        operation.opcode === 'add' ? (leastA + leastB) ^ (mostA + mostB) : (leastA - mostB) ^ (mostA - leastB);
      return (carries | left | right) & allOnes(operation.layout.sizeInBits(operation.type));
    }
    case 'mul': {
      if (a === 0n || b === 0n) return 0n;
      // Carries only travel upwards.
      const either = left | right;
      return (either | -either) & allOnes(operation.layout.sizeInBits(operation.type));
    }
    case 'icmp': {
      const differsForCertain = ((someBits(a) ^ someBits(b)) & ~(left | right)) !== 0n;
      return differsForCertain && (operation.predicate === 'eq' || operation.predicate === 'ne') ? 0n : undefined;
    }
    default: {
      if (right !== 0n || !BIT_MOVES.has(operation.intrinsic ?? operation.opcode)) return undefined;
      return someBits(rule(left, someBits(b), 0n, 0n) as Scalar);
    }
  }
}
