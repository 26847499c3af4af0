import type { Span } from '../../../support/diagnostics.ts';
import { counted } from '../../c-family/reporter.ts';
import type { Expression } from '../../tree/expressions.ts';
import { componentCount, isNumeric, type MatrixType, type NumericType, type ShaderType } from '../../tree/types.ts';
import type { Checker } from './checker.ts';
import { convert } from './conversions.ts';
import { Maker, numericTypeOf, range } from './maker.ts';
import { isBareSampler, opaqueOf, type Opaque } from './opaque-types.ts';
import { contentsOf, lengthOf, partTypesOf, spellType, UNKNOWN, vector } from './types.ts';

export function checkConstructor(c: Checker, type: ShaderType, given: readonly Expression[], span: Span): Expression {
  const make = new Maker(span);
  if (type === UNKNOWN || given.some((each) => each.type === UNKNOWN)) return make.unknown;
  if (given.length === 0) return c.error(span, `the constructor of '${spellType(type)}' needs arguments`);
  if (isNumeric(type)) return constructNumber(c, make, type, given);
  const opaque = opaqueOf(type);
  if (opaque?.role === 'sampler') return combineSampler(c, make, type, opaque, given);
  if (type.kind === 'void' || contentsOf(type).isOpaque)
    return c.error(span, `a '${spellType(type)}' has no constructor`);
  return checkParts(c, type, given, span);
}

/** `type`, with the lengths that it leaves open taken from `other`. */
export function sizedLike(type: ShaderType, other: ShaderType): ShaderType {
  if (type.kind !== 'array' || other.kind !== 'array') return type;
  return {
    ...type,
    element: sizedLike(type.element, other.element),
    length: type.length === Infinity ? other.length : type.length,
  };
}

/** One value for each member, element, column or component. */
export function checkParts(c: Checker, stated: ShaderType, given: readonly Expression[], span: Span): Expression {
  const type = sizedLike(stated, { kind: 'array', element: given[0].type, length: given.length });
  const count = type.kind === 'struct' ? type.fields.length : lengthOf(type);
  if (count !== given.length)
    return c.error(span, `a '${spellType(type)}' takes ${counted(count, 'value')}, but is given ${given.length}`);
  return new Maker(span).compose(
    type,
    partTypesOf(type).map((part, at) => convert(c, given[at], part)),
  );
}

function constructNumber(c: Checker, make: Maker, type: NumericType, given: readonly Expression[]): Expression {
  const stray = given.find((each) => !isNumeric(each.type));
  if (stray) return c.error(stray.span, `a '${spellType(type)}' cannot be made from a '${spellType(stray.type)}'`);
  const [first] = given;
  const types = given.map(numericTypeOf);
  if (given.length === 1 && first.type.kind === 'scalar' && type.kind === 'scalar' && first.kind === 'constant')
    return make.convert(first, type.scalar);
  if (type.kind === 'matrix' && given.length === 1 && first.type.kind !== 'vector')
    return matrixFrom(make, type, first);
  if (type.kind === 'matrix' && types.some(({ kind }) => kind === 'matrix'))
    return c.error(make.span, 'a matrix that is made from a matrix takes no other argument');
  const wanted = componentCount(type);
  const total = types.reduce((sum, each) => sum + componentCount(each), 0);
  const isLastUnused = total - componentCount(types[types.length - 1]) >= wanted;
  if (isLastUnused || (total < wanted && total > 1))
    return c.error(make.span, `a '${spellType(type)}' takes ${counted(wanted, 'component')}, but is given ${total}`);
  return make.compose(type, given);
}

/** A scalar fills the diagonal. A matrix fills the top left corner, and the identity the rest. */
function matrixFrom(make: Maker, type: MatrixType, given: Expression): Expression {
  const from = numericTypeOf(given);
  if (from.kind === 'matrix' && from.rows === type.rows && from.columns === type.columns)
    return make.compose(type, [given]);
  return make.once([given], (held) => {
    const cell = (column: number, row: number): Expression => {
      if (from.kind === 'matrix' && column < from.rows && row < from.columns)
        return make.swizzle(held, [column * from.columns + row]);
      return from.kind === 'scalar' && column === row
        ? held
        : make.constant(vector(type.scalar), Number(column === row));
    };
    return make.compose(
      type,
      range(0, type.rows).flatMap((column) => range(0, type.columns).map((row) => cell(column, row))),
    );
  });
}

function combineSampler(
  c: Checker,
  make: Maker,
  type: ShaderType,
  wanted: Opaque,
  given: readonly Expression[],
): Expression {
  const texture = opaqueOf(given[0].type);
  const fits = texture?.role === 'texture' && texture.shape === wanted.shape && texture.scalar === wanted.scalar;
  if (!fits || given.length !== 2 || !isBareSampler(given[1].type))
    return c.error(make.span, `a '${spellType(type)}' is made from a texture of its kind and a sampler`);
  c.needs.vulkan = true;
  return type.kind === 'struct' ? make.compose(type, given) : make.sequence([given[0]], type);
}
