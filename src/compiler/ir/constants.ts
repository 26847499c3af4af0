// Constants are immutable and interned, so `===` compares them. Only globals have use lists.

import { assert } from '../support/assert.ts';
import type { Block } from './block.ts';
import type { Func } from './function.ts';
import type { Global } from './globals.ts';
import { intern, nextKey, type Interned, type Scope } from './interning.ts';
import type { FloatPredicate, IntPredicate, Opcode } from './opcodes.ts';
import { I1, I32, I64, memberCount, memberType, type FloatType, type IntType, type Type } from './types.ts';
import { ValueBase, type Value } from './value.ts';

abstract class ConstantBase extends ValueBase implements Interned {
  readonly key: number = nextKey();
  readonly scope: Scope;

  constructor(type: Type, scope: Scope) {
    super(type, false);
    this.scope = scope;
  }
}

export class IntConstant extends ConstantBase {
  readonly kind = 'int';
  declare type: IntType;
  /** Unsigned: from 0 to 2^bits - 1. */
  readonly value: bigint;

  constructor(type: IntType, scope: Scope, value: bigint) {
    super(type, scope);
    this.value = value;
  }

  get signed(): bigint {
    return BigInt.asIntN(this.type.bits, this.value);
  }
}

export class FloatConstant extends ConstantBase {
  readonly kind = 'float';
  declare type: FloatType;
  /** The bit pattern in the type's own format. A JS number would alter signalling NaNs. */
  readonly bits: bigint;

  constructor(type: FloatType, scope: Scope, bits: bigint) {
    super(type, scope);
    this.bits = bits;
  }
}

/** `zero` is `null`, `none` or `zeroinitializer`, by type. A zero integer or float is an ordinary number. */
export class SimpleConstant extends ConstantBase {
  readonly kind: 'undef' | 'poison' | 'zero';

  constructor(type: Type, scope: Scope, kind: SimpleConstant['kind']) {
    super(type, scope);
    this.kind = kind;
  }
}

/** A vector, array or struct. Strings are arrays of `i8`. */
export class AggregateConstant extends ConstantBase {
  readonly kind = 'aggregate';
  readonly elements: readonly Constant[];

  constructor(type: Type, scope: Scope, elements: readonly Constant[]) {
    super(type, scope);
    this.elements = elements;
  }
}

/** Besides instructions' opcodes, the wrappers that exist only as constants. `splat` is for scalable vectors. */
export type ExpressionOpcode = Opcode | 'splat' | 'dso_local_equivalent' | 'no_cfi' | 'ptrauth';

export interface ExpressionDetails {
  readonly flags?: number;
  readonly sourceType?: Type;
  readonly predicate?: IntPredicate | FloatPredicate;
  /** Of `extractvalue` and `insertvalue`, or the mask of `shufflevector`. */
  readonly indices?: readonly number[];
  /** A GEP's `inrange(a, b)` as `a, b`, or the operand index that carries the older `inrange` keyword. */
  readonly inRange?: string | number;
}

export class ConstantExpression extends ConstantBase {
  readonly kind = 'expression';
  readonly opcode: ExpressionOpcode;
  readonly operands: readonly Constant[];
  readonly details: ExpressionDetails;

  constructor(type: Type, scope: Scope, parts: Pick<ConstantExpression, 'opcode' | 'operands' | 'details'>) {
    super(type, scope);
    this.opcode = parts.opcode;
    this.operands = parts.operands;
    this.details = parts.details;
  }
}

export class BlockAddress extends ConstantBase {
  readonly kind = 'blockaddress';
  readonly function: Func;
  readonly block: Block;

  constructor(type: Type, fn: Func, block: Block) {
    super(type, fn.scope);
    this.function = fn;
    this.block = block;
  }
}

export type Constant =
  IntConstant | FloatConstant | SimpleConstant | AggregateConstant | ConstantExpression | BlockAddress | Global;

export function isConstant(value: Value): value is Constant {
  // Asking an instruction for a field that it lacks searches all its prototypes.
  return value.kind !== 'instruction' && 'key' in value;
}

/** Wraps `value` to the type's width. For a vector type it gives a splat. */
export function intConstant(type: IntType, value: bigint | number): IntConstant;
export function intConstant(type: Type, value: bigint | number): Constant;
export function intConstant(type: Type, value: bigint | number): Constant {
  if (type.kind === 'vector') return splatConstant(type, intConstant(type.element, value));
  assert(type.kind === 'int', 'an integer constant has an integer type');
  const wrapped = BigInt.asUintN(type.bits, BigInt(value));
  // In decimal, the key of a very wide integer would take seconds to make.
  return intern(`#${wrapped.toString(16)}`, [type], (_, scope) => new IntConstant(type, scope, wrapped));
}

export function floatConstant(type: FloatType, bits: bigint): FloatConstant {
  return intern(`#${bits}`, [type], (_, scope) => new FloatConstant(type, scope, bits));
}

export const TRUE = intConstant(I1, 1);
export const FALSE = intConstant(I1, 0);

export function boolConstant(value: boolean): IntConstant {
  return value ? TRUE : FALSE;
}

/** Indices, components and opcodes, which passes ask for all the time. */
const SMALL_I32 = Array.from({ length: 256 }, (_, value) => intConstant(I32, value));

export function i32Constant(value: bigint | number): IntConstant {
  return SMALL_I32[Number(value)] ?? intConstant(I32, value);
}

export function i64Constant(value: bigint | number): IntConstant {
  return intConstant(I64, value);
}

function simpleConstant(kind: SimpleConstant['kind'], type: Type): SimpleConstant {
  return intern(kind, [type], (_, scope) => new SimpleConstant(type, scope, kind));
}

export function undefConstant(type: Type): SimpleConstant {
  return simpleConstant('undef', type);
}

/** The printer spells it `undef` in dialects that predate poison. */
export function poisonConstant(type: Type): SimpleConstant {
  return simpleConstant('poison', type);
}

export function zeroConstant(type: Type): Constant {
  if (type.kind === 'int') return intConstant(type, 0);
  return type.kind === 'float' ? floatConstant(type, 0n) : simpleConstant('zero', type);
}

/** All zero, all undef and all poison collapse to their short forms, so that each value has one spelling. */
export function aggregateConstant(type: Type, elements: readonly Constant[]): Constant {
  if (elements.every(isZero)) return zeroConstant(type);
  if (elements.every((element) => element.kind === 'poison')) return poisonConstant(type);
  if (elements.every((element) => element.kind === 'undef')) return undefConstant(type);
  return intern('[', [type, ...elements], (_, scope) => new AggregateConstant(type, scope, elements));
}

export function splatConstant(type: Type, element: Constant): Constant {
  if (type.kind !== 'vector') return element;
  if (type.scalable) return isZero(element) ? zeroConstant(type) : constantExpression('splat', type, [element]);
  const elements = Array.from({ length: type.length }, () => element);
  return aggregateConstant(type, elements);
}

/** Folds nothing. */
export function constantExpression(
  opcode: ExpressionOpcode,
  type: Type,
  operands: readonly Constant[],
  details: ExpressionDetails = {},
): ConstantExpression {
  const { flags = 0, sourceType, predicate, indices, inRange } = details;
  const tag = `(${opcode} ${flags} ${predicate} ${indices?.join('.')} ${inRange}`;
  const parts = [type, sourceType ?? type, ...operands];
  return intern(tag, parts, (_, scope) => new ConstantExpression(type, scope, { opcode, operands, details }));
}

/** All bits zero, so not -0.0. */
export function isZero(value: Value): boolean {
  if (value.kind === 'int') return value.value === 0n;
  return value.kind === 'zero' || (value.kind === 'float' && value.bits === 0n);
}

export function isUndefOrPoison(value: Value): boolean {
  return value.kind === 'undef' || value.kind === 'poison';
}

/** A member of a constant vector, array or struct, or undefined if it cannot be told or does not exist. */
export function constantMember(constant: Constant, index: number): Constant | undefined {
  if (constant.kind === 'aggregate') return constant.elements[index];
  const type = index < memberCount(constant.type) ? memberType(constant.type, index) : undefined;
  if (!type) return undefined;
  if (constant.kind === 'zero') return zeroConstant(type);
  return constant.kind === 'undef' || constant.kind === 'poison' ? simpleConstant(constant.kind, type) : undefined;
}

/** A scalar constant itself, or the one element that fills a constant vector. */
export function splatValue(value: Value): Constant | undefined {
  if (!isConstant(value)) return undefined;
  if (value.type.kind !== 'vector') return value;
  if (value.kind === 'expression') return value.opcode === 'splat' ? value.operands[0] : undefined;
  const first = constantMember(value, 0);
  return value.kind !== 'aggregate' || value.elements.every((element) => element === first) ? first : undefined;
}

/** The constants directly inside `constant`. A global's initializer is not among them. */
export function constantParts(constant: Constant): readonly Constant[] {
  if (constant.kind === 'aggregate') return constant.elements;
  if (constant.kind === 'blockaddress') return [constant.function];
  return constant.kind === 'expression' ? constant.operands : [];
}
