/** What an ALU instruction computes in one lane. The scalar and the vector unit share this form. */

/** `bit` is SCC or the lane's bit of a mask. `lane` is the lane's number, which no operand names. */
export type ValueType = 'i16' | 'u16' | 'f16' | 'i32' | 'u32' | 'f32' | 'i64' | 'u64' | 'f64' | 'bit' | 'lane';

export type Value = number | bigint;

type ValueOf<Type> = Type extends 'i64' | 'u64' ? bigint : number;
type ValuesOf<Types extends readonly ValueType[]> = { -readonly [Index in keyof Types]: ValueOf<Types[Index]> };

export interface Traits {
  /** The destination is also a source: the last one that is not a `bit`. */
  readonly accumulates?: boolean;
  /** Behaves as if `clamp` were always given. */
  readonly saturates?: boolean;
  /** Overrides the wave's denormal mode for 32-bit values. */
  readonly denormals?: 'flush' | 'keep';
  /** In IEEE mode, a signalling NaN source makes the result NaN. */
  readonly quietsSignalling?: boolean;
  /** The sources' types as operands are written, where `compute` takes a float's bits. */
  readonly writtenAs?: readonly ValueType[];
  /** Runs on the transcendental unit. */
  readonly transcendental?: boolean;
}

export interface Operation extends Traits {
  /** Absent from a compare, which gives only a flag. */
  readonly result?: ValueType;
  readonly sources: readonly ValueType[];
  /** May return more than fits: the result is then wrapped, or saturated under `clamp`; floats are rounded. */
  readonly compute?: (a: Value, b: Value, c: Value, d: Value) => Value;
  /** SCC or the lane's bit of a mask: a carry, or the outcome of a compare. It sees the result before wrapping. */
  readonly flag?: (a: Value, b: Value, c: Value, result: Value) => boolean;
}

export type OperationTable = Readonly<Record<string, Operation>>;

/** `compute` is always passed four values, so it must not be variadic as `Math.min` is. */
export function operation<Result extends ValueType, const Sources extends readonly ValueType[]>(
  result: Result,
  sources: Sources,
  compute: (...values: ValuesOf<Sources>) => ValueOf<Result>,
  traits?: Traits,
): Operation {
  return { result, sources, compute: compute as Operation['compute'], ...traits };
}

export function predicate<const Sources extends readonly ValueType[]>(
  sources: Sources,
  test: (...values: ValuesOf<Sources>) => boolean,
): Operation {
  return { sources, flag: test as Operation['flag'] };
}

/** Adds a flag that says whether the exact result lies outside the result's type. */
export function withOverflow(base: Operation): Operation {
  const [low, high] = INTEGER_RANGES[base.result ?? 'u32'] ?? [0, 0];
  return { ...base, flag: (_a, _b, _c, result) => result < low || result > high };
}

/** The same operation with its first two sources exchanged, as in `v_subrev` and `v_lshlrev`. */
export function reversed(base: Operation): Operation {
  const [first, second, ...others] = base.sources;
  return { ...base, sources: [second, first, ...others], compute: (a, b, c, d) => base.compute?.(b, a, c, d) ?? 0 };
}

export const INTEGER_RANGES: Partial<Record<ValueType, readonly [low: Value, high: Value]>> = {
  i16: [-0x8000, 0x7fff],
  u16: [0, 0xffff],
  i32: [-0x80000000, 0x7fffffff],
  u32: [0, 0xffffffff],
  i64: [-(2n ** 63n), 2n ** 63n - 1n],
  u64: [0n, 2n ** 64n - 1n],
};

export function widthOf(type: ValueType): 16 | 32 | 64 {
  return type.endsWith('16') ? 16 : type.endsWith('64') ? 64 : 32;
}

export type FloatType = 'f16' | 'f32' | 'f64';

export const FLOAT_FORMATS = { f16: 'half', f32: 'float', f64: 'double' } as const;

export function isFloat(type: ValueType | undefined): type is FloatType {
  return type === 'f16' || type === 'f32' || type === 'f64';
}
