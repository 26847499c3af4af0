// How the table describes an intrinsic. A signature is generic in one base and one shape, which the arguments decide.

import type { Span } from '../../../support/diagnostics.ts';
import type { Builtin } from '../../tree/builtins.ts';
import type { Base } from '../check/bases.ts';
import type { Checker } from '../check/checker.ts';
import type { Argument, Shape, Type } from '../check/types.ts';
import { builtin } from '../check/values.ts';
import type { Value } from '../check/values.ts';

/** What it leaves out is generic. */
export interface Pattern {
  readonly kind?: undefined;
  readonly base?: Base;
  readonly shape?: Shape;
}

/** The generic base in the generic shape. */
export const T: Pattern = {};

export interface Family {
  readonly name: string;
  /** Other bases convert to the first. */
  readonly bases: readonly Base[];
  /** Other bases are refused. */
  readonly isStrict?: boolean;
}

export interface Slot {
  readonly name: string;
  /** `any` is passed as it is. */
  readonly type: Pattern | Type | 'any';
  /** An `out` argument stays the place that it is, and receives what is converted from the slot's type. */
  readonly direction?: 'out' | 'inout';
}

export interface Use {
  readonly span: Span;
  readonly values: readonly Value[];
  readonly stated?: readonly Argument[];
  /** Of a method. */
  readonly object?: Value;
}

/** A use whose `in` arguments have been converted. */
export interface Application extends Use {
  readonly c: Checker;
  readonly result: Type;
}

export interface Signature {
  readonly slots: readonly Slot[];
  readonly result: Pattern | Type;
  readonly family?: Family;
  /** What the generic shape must be, if not just anything. */
  readonly shape?: 'vector' | 'matrix';
  /** It takes a type in angle brackets. */
  readonly isTemplate?: boolean;
  /** Of literals it yields a literal. */
  readonly keepsLiterals?: boolean;
  /** Says why the arguments do not fit, where the slots cannot. */
  readonly check?: (use: Use) => string | undefined;
  readonly build: (application: Application) => Value;
}

export interface Intrinsic {
  readonly description: string;
  readonly signatures: readonly Signature[];
  /** The least shader model 6.`minor`. */
  readonly minor?: number;
  /** Why we cannot compile it. */
  readonly refusal?: string;
}

const INTEGER_BASES: readonly Base[] = ['int', 'uint', 'int16_t', 'uint16_t', 'int64_t', 'uint64_t'];
const FLOAT_BASES: readonly Base[] = ['float', 'half', 'float16_t', 'min16float', 'min10float'];
const NUMBER_BASES: readonly Base[] = [...FLOAT_BASES, 'double', ...INTEGER_BASES, 'min16int', 'min12int', 'min16uint'];

export const FLOATS: Family = { name: 'float or half', bases: FLOAT_BASES };
export const ALL_FLOATS: Family = { name: 'float, half or double', bases: [...FLOAT_BASES, 'double'] };
export const INTEGERS: Family = { name: 'integer', bases: INTEGER_BASES };
export const NUMBERS: Family = { name: 'float or integer', bases: NUMBER_BASES };
export const ANYTHING: Family = { name: 'float, integer or bool', bases: [...NUMBER_BASES, 'bool'] };

export function slots(types: Readonly<Record<string, Slot['type']>>, direction?: Slot['direction']): Slot[] {
  return Object.entries(types).map(([name, type]) => ({ name, type, direction }));
}

/** Passes the arguments to a builtin of the tree as they are, after a method's object. */
export function calling(name: Builtin): Signature['build'] {
  return ({ values, object, result, span }) => builtin(name, object ? [object, ...values] : values, result, span);
}
