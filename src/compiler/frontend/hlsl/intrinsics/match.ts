// Finds the signature of an intrinsic that a call means, and the types that it takes on there.

import { inDxcOrder } from '../check/argument-order.ts';
import { BASES, combineBases, isFloating, isLiteral } from '../check/bases.ts';
import type { Base } from '../check/bases.ts';
import type { Checker } from '../check/checker.ts';
import { convert } from '../check/conversions.ts';
import { defaultBase } from '../check/literals.ts';
import { rank } from '../check/overloads.ts';
import type { ParameterInfo } from '../check/symbols.ts';
import { matrixShape, nameOf, numeric, numericOf, SCALAR, vectorShape } from '../check/types.ts';
import type { Numeric, Shape, Type } from '../check/types.ts';
import type { Value } from '../check/values.ts';
import type { Intrinsic, Pattern, Signature, Slot, Use } from './signatures.ts';

export interface Match {
  readonly cost: number;
  readonly make: () => Value;
}

interface Generic {
  readonly pattern: Pattern;
  readonly value: Value;
  readonly type: Numeric;
}

function isPattern(type: Slot['type']): type is Pattern {
  return type !== 'any' && type.kind === undefined;
}

/** The smallest of those that are not scalars. */
function commonShape({ shape: wanted }: Signature, generics: readonly Generic[]): Shape | undefined {
  const shapes = generics
    .filter(({ pattern, type }) => !pattern.shape && type.shape !== 'scalar')
    .map(({ type }) => type);
  const kind = wanted ?? shapes[0]?.shape;
  if (!kind) return SCALAR;
  if (shapes.some(({ shape }) => shape !== kind)) return undefined;
  const least = (sizes: number[]): number => (sizes.length > 0 ? Math.min(...sizes) : 1);
  const columns = least(shapes.map((shape) => shape.columns));
  return kind === 'vector' ? vectorShape(columns) : matrixShape(least(shapes.map(({ rows }) => rows)), columns);
}

function commonBase({ family, keepsLiterals }: Signature, generics: readonly Generic[]): Base | undefined {
  const deciding = generics.filter(({ pattern }) => !pattern.base);
  if (!family || deciding.length === 0) return 'float';
  const { bases, isStrict } = family;
  let base = deciding.map(({ type }) => type.base).reduce(combineBases);
  if (isLiteral(base)) {
    if (keepsLiterals && bases.includes(isFloating(base) ? 'float' : 'int')) return base;
    base = deciding.map(({ value, type }) => defaultBase(value, type.base)).reduce(combineBases);
    return bases.includes(base) ? base : bases[0];
  }
  if (base.endsWith('_packed')) base = 'uint';
  return bases.includes(base) ? base : isStrict ? undefined : bases[0];
}

function matchSignature(c: Checker, signature: Signature, use: Use): Match | string {
  const { values, stated } = use;
  if (stated && use.object && !signature.isTemplate) return 'it takes no template arguments';
  const generics: Generic[] = [];
  for (const [at, { type: pattern }] of signature.slots.entries()) {
    if (!isPattern(pattern)) continue;
    const type = numericOf(values[at].type);
    if (!type)
      return `argument ${at + 1} must be a scalar, a vector or a matrix, but is a '${nameOf(values[at].type)}'`;
    generics.push({ pattern, value: values[at], type });
  }
  const shape = commonShape(signature, generics);
  const base = commonBase(signature, generics);
  if (!shape) return signature.shape ? `it needs a ${signature.shape}` : 'it cannot mix vectors and matrices';
  if (!base) return `it needs ${signature.family?.name} components`;

  const typeOf = (type: Pattern | Type): Type => {
    if (!isPattern(type)) return type;
    const isEmulated = type.base && BASES[type.base].scalar === 'f16' && !c.options.has16BitTypes;
    return numeric(isEmulated ? 'half' : (type.base ?? base), type.shape ?? shape);
  };
  const parameters = signature.slots.map(({ name, type, direction }, at): ParameterInfo => ({
    name,
    type: type === 'any' ? values[at].type : typeOf(type),
    direction: direction ?? 'in',
  }));
  const cost = signature.check?.(use) ?? rank(c, parameters, values);
  if (typeof cost === 'string') return cost;
  const make = (): Value => {
    const passed = values.map((value, at) =>
      parameters[at].direction === 'in' ? convert(c, value, parameters[at].type, value.node.span) : value,
    );
    const { span, object } = use;
    return inDxcOrder(
      passed,
      (at) => parameters[at].direction === 'in',
      (ordered) => signature.build({ c, span, stated, object, values: ordered, result: typeOf(signature.result) }),
    );
  };
  return { cost, make };
}

/** The match, or why there is none. */
export function matchIntrinsic(c: Checker, { signatures, minor = 0 }: Intrinsic, use: Use): Match | string {
  let problem: string | undefined;
  for (const signature of signatures) {
    if (signature.slots.length !== use.values.length) continue;
    const match = matchSignature(c, signature, use);
    if (typeof match === 'string') problem ??= match;
    else return { cost: match.cost, make: () => (c.needsModel(minor), match.make()) };
  }
  const counts = [...new Set(signatures.map(({ slots }) => slots.length))].sort((a, b) => a - b);
  const wanted = counts.length > 1 ? `${counts.slice(0, -1).join(', ')} or ${counts.at(-1)}` : `${counts[0]}`;
  return problem ?? `it takes ${wanted} argument${wanted === '1' ? '' : 's'}, but is given ${use.values.length}`;
}
