// Implicit conversions, and the choice among overloads that rests on them.

import type { Span } from '../../../support/diagnostics.ts';
import type { Expression } from '../../tree/expressions.ts';
import { isFloat, isNumeric, storedBytes, type Scalar, type ShaderType } from '../../tree/types.ts';
import type { Checker } from './checker.ts';
import { Maker } from './maker.ts';
import type { Signature } from './symbols.ts';
import { isSameType, spellType, UNKNOWN, withScalar } from './types.ts';

/** A scalar converts only to those after it. */
const ORDER: readonly Scalar[] = ['i8', 'u8', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64', 'f16', 'f32', 'f64'];

/** Undefined if there is no conversion. */
function scalarCost(c: Checker, from: Scalar, to: Scalar): number | undefined {
  if (from === to) return 0;
  const { isEs, version } = c.settings.dialect;
  const steps = ORDER.indexOf(to) - ORDER.indexOf(from);
  if (isEs || version < 120 || from === 'bool' || steps < 0 || storedBytes(to) < storedBytes(from)) return undefined;
  // Few shaders have 64-bit integers, so the overloads for those come last, and keep such integers out of the floats.
  const isWide = (scalar: Scalar): boolean => scalar === 'i64' || scalar === 'u64';
  if (isWide(from)) return isFloat(to) ? 100 : steps;
  return isWide(to) ? 20 + steps : steps;
}

function cost(c: Checker, from: ShaderType, to: ShaderType): number | undefined {
  if (isSameType(from, to)) return 0;
  return isNumeric(from) && isNumeric(to) && withScalar(from, to.scalar) === to
    ? scalarCost(c, from.scalar, to.scalar)
    : undefined;
}

export function commonScalar(c: Checker, one: Scalar, other: Scalar): Scalar | undefined {
  return [one, other, 'f32' as const, 'f64' as const].find(
    (to) => scalarCost(c, one, to) !== undefined && scalarCost(c, other, to) !== undefined,
  );
}

/** For where ES refuses what desktop GLSL would convert. */
export function adviceOnIntegers(c: Checker, types: readonly ShaderType[]): string {
  const scalars = types.flatMap((type) => (isNumeric(type) ? type.scalar : []));
  const isMixed = c.settings.dialect.isEs && scalars.includes('i32') && scalars.includes('f32');
  return isMixed ? '; GLSL ES never turns an int into a float, so write 1.0 or float(n)' : '';
}

export function convert(c: Checker, value: Expression, type: ShaderType, span: Span = value.span): Expression {
  if (value.type === UNKNOWN || type === UNKNOWN) return new Maker(span).unknown;
  if (cost(c, value.type, type) === undefined) {
    const hasOneShape = isNumeric(type) && isNumeric(value.type) && withScalar(type, value.type.scalar) === value.type;
    const advice = hasOneShape && type.scalar === 'f32' ? adviceOnIntegers(c, [type, value.type]) : '';
    return c.error(span, `cannot convert '${spellType(value.type)}' to '${spellType(type)}'${advice}`);
  }
  return isNumeric(type) ? new Maker(value.span).convert(value, type.scalar) : value;
}

/** The cost of each argument. */
function costsOf(c: Checker, { parameters }: Signature, given: readonly ShaderType[]): number[] | undefined {
  if (parameters.length !== given.length) return undefined;
  const costs: number[] = [];
  for (const [at, { type, direction }] of parameters.entries()) {
    const going = direction === 'out' ? 0 : cost(c, given[at], type);
    const coming = direction === 'in' ? 0 : cost(c, type, given[at]);
    if (going === undefined || coming === undefined) return undefined;
    costs.push(going + coming);
  }
  return costs;
}

export interface Choice<Overload> {
  readonly overload: Overload;
  readonly cost: number;
  /** Whether another is better for some argument. */
  readonly isAmbiguous: boolean;
}

export function bestOf<Overload extends Signature>(
  c: Checker,
  overloads: readonly Overload[],
  given: readonly ShaderType[],
): Choice<Overload> | undefined {
  const viable = overloads.flatMap((overload) => {
    const costs = costsOf(c, overload, given);
    return costs ? { overload, costs, cost: costs.reduce((sum, each) => sum + each, 0) } : [];
  });
  const best = viable.sort((a, b) => a.cost - b.cost).at(0);
  return best && { ...best, isAmbiguous: viable.some(({ costs }) => costs.some((each, at) => each < best.costs[at])) };
}
