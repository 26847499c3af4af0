// The form in which built-in functions are written down.

import { defined } from '../../../support/assert.ts';
import type { Builtin } from '../../tree/builtins.ts';
import type { Expression } from '../../tree/expressions.ts';
import type { Stage } from '../../tree/program.ts';
import type { NumericType, Scalar, ShaderType } from '../../tree/types.ts';
import type { Checker } from '../check/checker.ts';
import type { Maker } from '../check/maker.ts';
import type { ParameterInfo, Signature } from '../check/symbols.ts';
import { BUILTIN_TYPES, SIZES, vector, withScalar } from '../check/types.ts';

/** One call of a built-in function. */
export interface Site {
  readonly c: Checker;
  readonly make: Maker;
  readonly result: ShaderType;
}

/** The arguments have their parameters' types. */
export type Build = (site: Site, ...given: Expression[]) => Expression;

export interface Overload extends Signature {
  readonly build: Build;
}

export interface BuiltinFunction {
  readonly meaning: string;
  /** The only one that has it. */
  readonly stage?: Stage;
  /** Those that a first argument of this type could fit. */
  overloads(first: ShaderType | undefined): readonly Overload[];
}

export type Entry = readonly [name: string, BuiltinFunction];

/**
 * `signature` is a prototype without its name, such as `T(T x, S y)`, which stands for one overload for each of
 * `types`. `T` is that type and `S` its scalar. `B`, `I` and `U` are booleans, `int` and `uint` of its shape.
 */
export type Form = readonly [signature: string, types: readonly NumericType[], build: Build | Builtin];

export function anySize(scalars: readonly Scalar[]): NumericType[] {
  return scalars.flatMap((scalar) => [1, ...SIZES].map((size) => vector(scalar, size)));
}

export function vectorsOf(scalars: readonly Scalar[]): NumericType[] {
  return anySize(scalars).filter(({ kind }) => kind === 'vector');
}

/** For a signature that has no `T`. */
export const FIXED = [vector('f32')];

export function calling(builtin: Builtin): Build {
  return ({ make, result }, ...given) => make.builtin(builtin, result, ...given);
}

/** A scalar argument stands for every component. */
export function eachComponent(builtin: Builtin): Build {
  return ({ make, result }, ...given) =>
    make.builtin(builtin, result, ...given.map((each) => make.spread(each, result)));
}

const OF_SHAPE: Readonly<Record<string, Scalar | undefined>> = { B: 'bool', I: 'i32', U: 'u32' };

function typeNamed(name: string, generic: NumericType): ShaderType {
  const scalar = OF_SHAPE[name];
  if (scalar) return withScalar(generic, scalar);
  return name === 'T' ? generic : name === 'S' ? vector(generic.scalar) : defined(BUILTIN_TYPES.get(name), name);
}

function overloadsOf([signature, types, build]: Form): Overload[] {
  const [result, list] = signature.slice(0, -1).split('(');
  return types.map((generic) => ({
    result: typeNamed(result, generic),
    parameters: (list ? list.split(', ') : []).map((parameter): ParameterInfo => {
      const [name, type, direction] = parameter.split(' ').reverse();
      return {
        name,
        type: typeNamed(type, generic),
        direction: direction === 'out' || direction === 'inout' ? direction : 'in',
      };
    }),
    build: typeof build === 'string' ? calling(build) : build,
  }));
}

/** `overloads` is called when they are first needed. */
export function lazily(name: string, meaning: string, overloads: () => Overload[]): Entry {
  let known: Overload[] | undefined;
  return [name, { meaning, overloads: () => (known ??= overloads()) }];
}

export function define(name: string, meaning: string, ...forms: Form[]): Entry {
  return lazily(name, meaning, () => forms.flatMap(overloadsOf));
}

export function onlyIn(stage: Stage, entries: readonly Entry[]): Entry[] {
  return entries.map(([name, builtin]) => [name, { ...builtin, stage }]);
}
