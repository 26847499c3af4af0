// HLSL's scalar types, and the type in which two of them meet.

import { isFloat } from '../../tree/types.ts';
import type { Scalar } from '../../tree/types.ts';

interface BaseInfo {
  /** Literals are worked out in 64 bits. */
  readonly scalar: Scalar;
  /** 0 for those that take the width of whatever they meet. */
  readonly bits: number;
  readonly isMinimum?: boolean;
}

/** `half` is the 32-bit type that the name means without native 16-bit types. With them it means `float16_t`. */
const BASE_INFO = {
  bool: { scalar: 'bool', bits: 0 },
  'literal int': { scalar: 'i64', bits: 0 },
  'literal float': { scalar: 'f64', bits: 0 },
  int16_t: { scalar: 'i16', bits: 16 },
  uint16_t: { scalar: 'u16', bits: 16 },
  int: { scalar: 'i32', bits: 32 },
  uint: { scalar: 'u32', bits: 32 },
  int64_t: { scalar: 'i64', bits: 64 },
  uint64_t: { scalar: 'u64', bits: 64 },
  float16_t: { scalar: 'f16', bits: 16 },
  half: { scalar: 'f32', bits: 32 },
  float: { scalar: 'f32', bits: 32 },
  double: { scalar: 'f64', bits: 64 },
  min10float: { scalar: 'minF16', bits: 10, isMinimum: true },
  min16float: { scalar: 'minF16', bits: 16, isMinimum: true },
  min12int: { scalar: 'minI16', bits: 12, isMinimum: true },
  min16int: { scalar: 'minI16', bits: 16, isMinimum: true },
  min16uint: { scalar: 'minU16', bits: 16, isMinimum: true },
  int8_t4_packed: { scalar: 'u32', bits: 32 },
  uint8_t4_packed: { scalar: 'u32', bits: 32 },
} as const satisfies Record<string, BaseInfo>;

export type Base = keyof typeof BASE_INFO;
export const BASES: Readonly<Record<Base, BaseInfo>> = BASE_INFO;

export function isLiteral(base: Base): boolean {
  return base === 'literal int' || base === 'literal float';
}

export function isFloating(base: Base): boolean {
  return isFloat(BASES[base].scalar);
}

export function isUnsigned(base: Base): boolean {
  const { scalar } = BASES[base];
  return scalar === 'u16' || scalar === 'u32' || scalar === 'u64' || scalar === 'minU16';
}

function combineFloats(left: Base, right: Base): Base {
  const [a, b] = [BASES[left], BASES[right]];
  if (a.bits === 0 || b.bits === 0) return a.bits === 0 ? right : left;
  if (a.isMinimum && b.isMinimum) return 'min16float';
  const bits = Math.max(a.bits, b.bits);
  return bits === 64 ? 'double' : bits === 32 ? 'float' : 'float16_t';
}

/** Unlike in C, a narrower unsigned operand makes the result unsigned too. */
function combineIntegers(left: Base, right: Base): Base {
  const [a, b] = [BASES[left], BASES[right]];
  const bits = Math.max(a.bits, b.bits) || 32;
  const unsigned = isUnsigned(left) || isUnsigned(right);
  if (bits === 64) return unsigned ? 'uint64_t' : 'int64_t';
  if (bits === 32) return unsigned ? 'uint' : 'int';
  if (bits === 12) return 'min12int';
  if (a.isMinimum || b.isMinimum) return unsigned ? 'min16uint' : 'min16int';
  return unsigned ? 'uint16_t' : 'int16_t';
}

export function combineBases(left: Base, right: Base): Base {
  if (left === right) return left;
  if (isLiteral(left) && isLiteral(right)) return 'literal float';
  if (isFloating(left) && isFloating(right)) return combineFloats(left, right);
  const float = isFloating(left) ? left : isFloating(right) ? right : undefined;
  if (!float) return combineIntegers(left, right);
  const isWidened = float === 'half' && BASES[float === left ? right : left].bits > 0;
  return float === 'literal float' || isWidened ? 'float' : float;
}
