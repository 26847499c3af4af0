/** The forms in which the meaning of an operation is written down. */
import { assert } from '../../support/assert.ts';
import { floatToNumber, numberToFloat, type FloatFormat } from '../../support/float.ts';
import type { DataLayout } from '../data-layout.ts';
import type { FloatPredicate, IntPredicate, Opcode } from '../opcodes.ts';
import type { SubnormalModes } from '../subnormal-modes.ts';
import { scalarOf, type Type } from '../types.ts';
import type { Datum } from './datum.ts';

/** An instruction, or a constant expression, apart from the values of its operands. */
export interface Operation {
  readonly opcode: Opcode;
  /** For a call, the intrinsic's name without type suffixes. */
  readonly intrinsic?: string;
  readonly type: Type;
  readonly operandTypes: readonly Type[];
  readonly flags: number;
  readonly predicate?: IntPredicate | FloatPredicate;
  /** Of `extractvalue` and `insertvalue`, or the mask of `shufflevector`. */
  readonly indices?: readonly number[];
  readonly layout: DataLayout;
  /** Without one, subnormals are kept. */
  readonly subnormals?: SubnormalModes;
}

/** Computes a result from operands of any shape, defined or not. It must not keep the list. */
export type Evaluator = (operands: readonly Datum[]) => Datum;

/** Computes a result from scalar operands that are fully defined. */
export type Rule = (a: bigint, b: bigint, c: bigint, d: bigint) => Datum;

/** A rule is made once for an operation, so that widths and flags are looked up once. */
export type RuleMaker = (operation: Operation) => Rule;

/** By opcode or intrinsic. */
export type RuleTable = Readonly<Record<string, RuleMaker | undefined>>;

/** The width of the first operand's scalars. */
export function operandWidth({ operandTypes, layout }: Operation, index: number = 0): number {
  return layout.sizeInBits(scalarOf(operandTypes[index]));
}

export function resultWidth({ type, layout }: Operation): number {
  return layout.sizeInBits(scalarOf(type));
}

/** The format of a float or of a vector's elements, unless it is one of the long formats that no GPU has. */
export function computableFormat(type: Type): FloatFormat | undefined {
  const scalar = scalarOf(type);
  return scalar.kind === 'float' && scalar.bits <= 64 ? (scalar.format as FloatFormat) : undefined;
}

export function formatOf(type: Type): FloatFormat {
  const format = computableFormat(type);
  assert(format, 'a float operation has operands of a format that we compute in');
  return format;
}

/** A rule from a function of up to three numbers, whose result is rounded to the operands' format. */
export function numeric(compute: (a: number, b: number, c: number, format: FloatFormat) => number): RuleMaker {
  return ({ operandTypes }) => {
    const format = formatOf(operandTypes[0]);
    const read = (bits: bigint, index: number): number =>
      index < operandTypes.length ? floatToNumber(format, bits) : 0;
    return (a, b, c) => numberToFloat(format, compute(read(a, 0), read(b, 1), read(c, 2), format));
  };
}
