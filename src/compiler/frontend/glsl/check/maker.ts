// Makes the tree's expressions, all at one span. It checks nothing.

import { assert, defined } from '../../../support/assert.ts';
import type { Span } from '../../../support/diagnostics.ts';
import type { Builtin } from '../../tree/builtins.ts';
import type { BinaryOperator, Constant, Expression, Unary } from '../../tree/expressions.ts';
import { convertComponent, type Component } from '../../tree/fold.ts';
import type { Variable } from '../../tree/program.ts';
import { componentCount, isNumeric, type NumericType, type Scalar, type ShaderType } from '../../tree/types.ts';
import { elementOf, INT, UNKNOWN, vector, withScalar } from './types.ts';

const COMPARISONS = new Set(['==', '!=', '<', '<=', '>', '>=']);

export function numericTypeOf({ type }: Expression): NumericType {
  assert(isNumeric(type), 'a number');
  return type;
}

export function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, at) => start + at);
}

export class Maker {
  readonly span: Span;

  constructor(span: Span) {
    this.span = span;
  }

  get unknown(): Expression {
    return { kind: 'sequence', type: UNKNOWN, span: this.span, expressions: [] };
  }

  /** One value fills every component. */
  constant(type: NumericType, ...values: Component[]): Constant {
    const components = range(0, componentCount(type)).map((at) =>
      convertComponent(values[at] ?? values[0], type.scalar),
    );
    return { kind: 'constant', type, span: this.span, components };
  }

  variable(variable: Variable): Expression {
    return { kind: 'variable', type: variable.type, span: this.span, variable };
  }

  convert(operand: Expression, scalar: Scalar): Expression {
    const type = withScalar(numericTypeOf(operand), scalar);
    if (type === operand.type) return operand;
    if (operand.kind === 'constant') return this.constant(type, ...operand.components);
    return { kind: 'convert', type, span: this.span, operand };
  }

  /** Gives a scalar the shape of `like`, and leaves anything else as it is. */
  spread(x: Expression, like: ShaderType): Expression {
    if (x.type.kind !== 'scalar' || !isNumeric(like) || like.kind === 'scalar') return x;
    return this.compose(withScalar(like, x.type.scalar), [x]);
  }

  unary(operator: Unary['operator'], operand: Expression): Expression {
    return { kind: 'unary', type: operand.type, span: this.span, operator, operand };
  }

  /** The operands have one scalar type. One of them may be a scalar, and the right one a plain number. */
  binary(first: Expression, operator: BinaryOperator, second: Expression | number): Expression {
    const given = typeof second === 'number' ? this.constant(numericTypeOf(first), second) : second;
    const [left, right] = [this.spread(first, given.type), this.spread(given, first.type)];
    const type = COMPARISONS.has(operator) ? withScalar(numericTypeOf(left), 'bool') : left.type;
    return { kind: 'binary', type, span: this.span, operator, left, right };
  }

  builtin(builtin: Builtin, type: ShaderType, ...given: Expression[]): Expression {
    return { kind: 'builtin', type, span: this.span, builtin, arguments: given };
  }

  swizzle(object: Expression, components: readonly number[]): Expression {
    const type = vector(numericTypeOf(object).scalar, components.length);
    return { kind: 'swizzle', type, span: this.span, object, components };
  }

  compose(type: ShaderType, parts: readonly Expression[]): Expression {
    return { kind: 'compose', type, span: this.span, parts };
  }

  index(object: Expression, index: Expression): Expression {
    return { kind: 'index', type: defined(elementOf(object.type), 'an element'), span: this.span, object, index };
  }

  /** A field, an element, a column or a component. */
  part(object: Expression, index: number): Expression {
    if (object.type.kind !== 'struct') return this.index(object, this.constant(INT, index));
    return { kind: 'field', type: object.type.fields[index].type, span: this.span, object, index };
  }

  /** What a block holds. */
  contents(resource: Expression): Expression {
    assert(resource.type.kind === 'resource', 'a block');
    return { kind: 'element', type: resource.type.element, span: this.span, resource };
  }

  assign(target: Expression, value: Expression): Expression {
    return { kind: 'assign', type: target.type, span: this.span, target, value };
  }

  /** Has the type of the last, unless another is given. */
  sequence(expressions: readonly Expression[], type = expressions[expressions.length - 1].type): Expression {
    return { kind: 'sequence', type, span: this.span, expressions };
  }

  /** Evaluates each value once, in order, however often and in whatever order `use` mentions it. */
  once(values: readonly Expression[], use: (...held: Expression[]) => Expression): Expression {
    const { span } = this;
    const variables = values.map(({ kind, type }): Variable | undefined =>
      kind === 'constant' ? undefined : { name: 'held', type, span, storage: 'local', isConstant: true },
    );
    return variables.reduceRight<Expression>(
      (body, variable, at) =>
        variable ? { kind: 'let', type: body.type, span, variable, value: values[at], body } : body,
      use(...variables.map((variable, at) => (variable ? this.variable(variable) : values[at]))),
    );
  }

  /** Evaluates the indices of a place first, so that `use` may mention it twice, or after what changes them. */
  settled(place: Expression, use: (place: Expression) => Expression): Expression {
    if (place.kind === 'element') return this.settled(place.resource, (resource) => use({ ...place, resource }));
    if (place.kind === 'field' || place.kind === 'swizzle')
      return this.settled(place.object, (object) => use({ ...place, object }));
    if (place.kind !== 'index') return use(place);
    return this.settled(place.object, (object) =>
      this.once([place.index], (index) => use({ ...place, object, index })),
    );
  }
}
