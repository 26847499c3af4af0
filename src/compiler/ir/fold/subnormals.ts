/** Flushing the subnormal operands and results of float arithmetic to zero. */
import { FLOAT_LAYOUTS, type FloatFormat } from '../../support/float.ts';
import { SINGLES_FLUSHED, SUBNORMALS_KEPT, isKept, modeOf, type Flushing } from '../subnormal-modes.ts';
import type { Type } from '../types.ts';
import { isList, members, type Datum } from './datum.ts';
import { computableFormat, type Evaluator, type Operation } from './rule.ts';

/** The result depends on a `dynamic` mode, which only a run settles. */
export class UnknownSubnormalMode extends Error {}

/** Of the operations that have a rule, these only look at bits. */
const KEEPS_BITS = /^(fneg|llvm\.(fabs|copysign|is\.fpclass|amdgcn\.class))$/;
/** The hardware flushes their `float`s in every mode. */
const ALWAYS_FLUSHES = /^llvm\.amdgcn\.(rcp|rsq|sqrt|log|exp2|fdiv\.fast|(rcp|rsq)\.legacy|(rsq|log)\.clamp)$/;

export function flushSubnormal(format: FloatFormat, bits: bigint, flushing: Flushing): bigint {
  const { exponentMask, fractionMask, signMask } = FLOAT_LAYOUTS[format];
  if (flushing === 'ieee' || (bits & exponentMask) !== 0n || (bits & fractionMask) === 0n) return bits;
  if (flushing === 'dynamic') throw new UnknownSubnormalMode();
  return flushing === 'preserve-sign' ? bits & signMask : 0n;
}

function flushDatum(datum: Datum, type: Type, flushingOf: (format: FloatFormat) => Flushing): Datum {
  if (type.kind === 'struct') return members(datum).map((field, at) => flushDatum(field, type.fields[at], flushingOf));
  if (isList(datum)) return datum.map((element) => flushDatum(element, type, flushingOf));
  const format = computableFormat(type);
  return format && typeof datum === 'bigint' ? flushSubnormal(format, datum, flushingOf(format)) : datum;
}

/** Whether a subnormal mode changes what the operation gives, supposing that it does more than move values about. */
export function mayFlush({ opcode, intrinsic, type, operandTypes, subnormals = SUBNORMALS_KEPT }: Operation): boolean {
  if (subnormals === SUBNORMALS_KEPT || KEEPS_BITS.test(intrinsic ?? opcode)) return false;
  const formats = [type, ...operandTypes].flatMap((each) => computableFormat(each) ?? []);
  // Between these two a conversion is integer arithmetic.
  if ((opcode === 'fpext' || opcode === 'fptrunc') && formats.includes('bfloat') && formats.includes('float'))
    return false;
  return formats.some((format) => !isKept(modeOf(subnormals, format)));
}

export function obeyingSubnormalMode(operation: Operation, evaluate: Evaluator): Evaluator {
  const { intrinsic, type, operandTypes, subnormals: stated = SUBNORMALS_KEPT } = operation;
  const subnormals =
    intrinsic && ALWAYS_FLUSHES.test(intrinsic) ? { ...stated, single: SINGLES_FLUSHED.single } : stated;
  if (subnormals === SUBNORMALS_KEPT || !mayFlush({ ...operation, subnormals })) return evaluate;
  const input = (format: FloatFormat): Flushing => modeOf(subnormals, format).input;
  const output = (format: FloatFormat): Flushing => modeOf(subnormals, format).output;
  return (operands) =>
    flushDatum(evaluate(operands.map((operand, at) => flushDatum(operand, operandTypes[at], input))), type, output);
}
