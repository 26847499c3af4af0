// The intrinsics that are more than one builtin of the tree.

import type { Builtin } from '../../tree/builtins.ts';
import type { Expression } from '../../tree/expressions.ts';
import { innermost } from '../../tree/types.ts';
import type { InterpolationModifier } from '../../tree/types.ts';
import { combineBases, isFloating } from '../check/bases.ts';
import { cast, constantInteger, convert, convertNumber } from '../check/conversions.ts';
import { settled } from '../check/literals.ts';
import { matrixShape, nameOf, numeric, numericOf, UINT, vectorShape } from '../check/types.ts';
import type { Numeric, Shape } from '../check/types.ts';
import { assigned, binary, builtin, discarded, once, sequence, unknownValue } from '../check/values.ts';
import type { Value } from '../check/values.ts';
import type { Application, Signature, Use } from './signatures.ts';

/** Of an argument that a slot has made sure is a number. */
export function numberType({ type }: Value): Numeric {
  return numericOf(type) ?? UINT;
}

/** Writes to an `out` argument. */
export function stored({ c, span }: Application, target: Value, value: Value): Value {
  return assigned(target, cast(c, value, target.type, span), span);
}

/** Writes a function of the first argument to each of the others. */
export function splitting(...parts: Builtin[]): Signature['build'] {
  return (application) => {
    const {
      values: [input, ...targets],
      span,
    } = application;
    const partType = (part: Builtin): Numeric =>
      numeric(part.startsWith('double') ? 'uint' : numberType(input).base, numberType(input));
    return discarded(
      once(input, 'x', (x) =>
        sequence(
          parts.map((part, at) => stored(application, targets[at], builtin(part, [x], partType(part), span))),
          span,
        ),
      ),
    );
  };
}

export function buildModf(application: Application): Value {
  const {
    values: [input, target],
    span,
  } = application;
  const type = numberType(input);
  return once(input, 'x', (x) =>
    once(builtin('trunc', [x], type, span), 'whole', (whole) =>
      sequence([stored(application, target, whole), binary('-', x, whole, type, span)], span),
    ),
  );
}

export function buildFrexp(application: Application): Value {
  const {
    values: [input, target],
    result,
    span,
  } = application;
  return once(input, 'x', (x) =>
    sequence(
      [
        stored(application, target, builtin('frexpExponent', [x], result, span)),
        builtin('frexpMantissa', [x], result, span),
      ],
      span,
    ),
  );
}

export function buildBitcast({ values: [value], result, span }: Application): Value {
  const isSame = result.kind === 'numeric' && numberType(value).shader.scalar === result.shader.scalar;
  return isSame ? { type: result, node: value.node } : builtin('bitcast', [value], result, span);
}

export function combining(operator: '&' | '|'): Signature['build'] {
  return ({ values: [left, right], span }) => binary(operator, left, right, numberType(left), span);
}

export function requireNumbers({ values }: Use): string | undefined {
  const at = values.findIndex(({ type }) => !numericOf(type));
  return at < 0
    ? undefined
    : `argument ${at + 1} must be a scalar, a vector or a matrix, but is a '${nameOf(values[at].type)}'`;
}

/** Sizes that do not fit are cut down until they do. */
export function buildMul({ c, values, span }: Application): Value {
  const [a, b] = values.map(numberType);
  const combined = combineBases(a.base, b.base);
  const base =
    combined === 'bool' || combined === 'literal float' ? 'float' : combined === 'literal int' ? 'int' : combined;
  const operands = (left: Shape, right: Shape): Value[] =>
    [left, right].map((shape, at) => convert(c, values[at], numeric(base, shape), values[at].node.span));
  if (a.shape === 'scalar' || b.shape === 'scalar') {
    const shape = a.shape === 'scalar' ? b : a;
    const [left, right] = operands(shape, shape);
    return binary('*', left, right, numeric(base, shape), span);
  }
  const inner = Math.min(a.columns, b.shape === 'matrix' ? b.rows : b.columns);
  const left = a.shape === 'matrix' ? matrixShape(a.rows, inner) : vectorShape(inner);
  const right = b.shape === 'matrix' ? matrixShape(inner, b.columns) : vectorShape(inner);
  if (a.shape === 'vector' && b.shape === 'vector') return builtin('dot', operands(left, right), numeric(base), span);
  const shape =
    a.shape === 'vector'
      ? vectorShape(b.columns)
      : b.shape === 'vector'
        ? vectorShape(a.rows)
        : matrixShape(a.rows, b.columns);
  return builtin('matrixMultiply', operands(left, right), numeric(base, shape), span);
}

export function buildTranspose({ values: [matrix], span }: Application): Value {
  const { base, rows, columns } = numberType(matrix);
  return builtin('transpose', [matrix], numeric(base, matrixShape(columns, rows)), span);
}

export function buildDeterminant({ c, values: [matrix], result, span }: Application): Value {
  const { base, rows, columns } = numberType(matrix);
  const size = Math.min(rows, columns);
  return builtin('determinant', [convert(c, matrix, numeric(base, matrixShape(size, size)), span)], result, span);
}

export function buildNonUniform({ values: [given], span }: Application): Value {
  const type = numberType(given);
  const index =
    isFloating(type.base) || type.base === 'bool' ? convertNumber(given, numeric('uint', type), span) : given;
  return builtin('nonUniform', [index], index.type, span);
}

export function buildAddUint64({ c, values, result, span }: Application): Value {
  const { columns } = numberType(values[0]);
  return columns % 2 === 0
    ? builtin('addUint64', values, result, span)
    : c.error(span, 'AddUint64 takes only uint2 and uint4');
}

export function buildBarrier({ c, values: [what, flags], result, span }: Application): Value {
  const isResource = what.type.kind === 'resource';
  const memory = isResource ? what : convert(c, settled(what), UINT, span);
  if (what.type.kind === 'resource' && !what.type.shader.isWritable)
    return c.error(span, 'a barrier needs a writable resource');
  const memoryBits = isResource ? 0n : constantInteger(c, memory, "a barrier's memory flags");
  const semanticBits = constantInteger(c, flags, "a barrier's semantic flags");
  if (memoryBits === undefined || semanticBits === undefined) return unknownValue(span);
  if (memoryBits > 15n || semanticBits > 7n)
    return c.error(span, `the barrier has unknown ${memoryBits > 15n ? 'memory' : 'semantic'} flags`);
  return builtin(isResource ? 'barrierOnResource' : 'barrierByFlags', [memory, flags], result, span);
}

/** The modifiers on the way from a variable to a part of it. */
function interpolationOf(node: Expression): readonly InterpolationModifier[] {
  if (node.kind === 'variable') return node.variable.interpolation ?? [];
  if (node.kind !== 'field' && node.kind !== 'index' && node.kind !== 'swizzle') return [];
  const holder = innermost(node.object.type);
  const own = node.kind === 'field' && holder.kind === 'struct' ? holder.fields[node.index].interpolation : undefined;
  return own ?? interpolationOf(node.object);
}

export function buildAttributeAtVertex({ c, values, result, span }: Application): Value {
  // A helper's parameter gets its value from an input elsewhere.
  const isEntry = c.place.function?.name === (c.options.entry ?? 'main');
  if (!isEntry || interpolationOf(values[0].node).includes('nointerpolation'))
    return builtin('attributeAtVertex', values, result, span);
  return c.error(span, "the argument of GetAttributeAtVertex must be declared 'nointerpolation'");
}
