// The values of constant expressions, for sizes, labels and layouts. The lowering folds all else.

import type { Expression } from '../../tree/expressions.ts';
import { convertComponent, foldBinary, foldBuiltin, foldUnary, type Component } from '../../tree/fold.ts';
import type { Variable } from '../../tree/program.ts';
import { isNumeric, type ShaderType } from '../../tree/types.ts';
import { visitTree } from '../../tree/visit.ts';
import { numericTypeOf, range } from './maker.ts';
import { contentsOf, lengthOf } from './types.ts';

/** Every scalar of a value, in order. */
type Scalars = readonly Component[];

/** Constants can double in size with each declaration. */
const MOST_SCALARS = 2 ** 16;

export class Constants {
  /** The value is undefined where it takes a function that only the lowering folds. */
  private readonly variables = new Map<Variable, Scalars | undefined>();

  declare(variable: Variable, value: Expression): void {
    this.variables.set(variable, this.valueOf(value));
  }

  /** By GLSL's rule: it reads no variable but constants, and calls only built-in functions. */
  isConstant(expression: Expression): boolean {
    const held = new Set<Variable>();
    let isConstant = true;
    visitTree(expression, (node) => {
      if (node.kind === 'let') held.add(node.variable);
      else if (node.kind === 'variable') isConstant &&= held.has(node.variable) || this.variables.has(node.variable);
      else if (node.kind === 'builtin')
        isConstant &&= node.arguments.length > 0 && !/^(wave|quad|dd[xy])/.test(node.builtin);
      else if (node.kind === 'call') isConstant = false;
    });
    return isConstant;
  }

  /** A number's value in place of its expression, if that is known. */
  folded(expression: Expression): Expression {
    const { type, span } = expression;
    const components = isNumeric(type) ? this.valueOf(expression) : undefined;
    return components ? { kind: 'constant', type, span, components } : expression;
  }

  integerOf(expression: Expression): bigint | undefined {
    const value = expression.type.kind === 'scalar' ? this.valueOf(expression)?.[0] : undefined;
    return typeof value === 'bigint' ? value : undefined;
  }

  valueOf(node: Expression): Scalars | undefined {
    switch (node.kind) {
      case 'constant':
        return node.components;
      case 'specialised':
        return node.value.components;
      case 'variable':
        return this.variables.get(node.variable);
      case 'field': {
        const earlier = node.object.type.kind === 'struct' ? node.object.type.fields.slice(0, node.index) : [];
        return this.partOf(
          node.object,
          earlier.reduce((sum, { type }) => sum + contentsOf(type).count, 0),
          node.type,
        );
      }
      case 'index': {
        const index = Number(this.integerOf(node.index) ?? -1);
        if (index < 0 || index >= lengthOf(node.object.type)) return undefined;
        return this.partOf(node.object, index * contentsOf(node.type).count, node.type);
      }
      case 'swizzle': {
        const whole = this.valueOf(node.object);
        return whole && node.components.map((at) => whole[at]);
      }
      case 'unary':
        return this.eachOf([node.operand], ([x]) => foldUnary(node.operator, x, numericTypeOf(node).scalar));
      case 'binary':
        return this.eachOf([node.left, node.right], ([a, b]) =>
          foldBinary(node.operator, a, b, numericTypeOf(node.left).scalar),
        );
      case 'logical':
        return this.eachOf([node.left, node.right], ([a, b]) => (node.operator === '&&' ? a && b : a || b));
      case 'conditional': {
        const truth = this.integerOf(node.condition);
        return truth === undefined ? undefined : this.valueOf(truth ? node.ifTrue : node.ifFalse);
      }
      case 'convert':
        return this.eachOf([node.operand], ([x]) => convertComponent(x, numericTypeOf(node).scalar));
      case 'compose':
        return this.composed(node.type, node.parts);
      case 'builtin': {
        const [{ type }, from] = [node, node.arguments.at(0)?.type];
        if (!from || !isNumeric(from) || !isNumeric(type)) return undefined;
        return this.eachOf(node.arguments, (values) => foldBuiltin(node.builtin, values, from.scalar, type.scalar));
      }
      case 'let': {
        this.declare(node.variable, node.value);
        const value = this.valueOf(node.body);
        this.variables.delete(node.variable);
        return value;
      }
      default:
        return undefined;
    }
  }

  private partOf(whole: Expression, start: number, type: ShaderType): Scalars | undefined {
    return this.valueOf(whole)?.slice(start, start + contentsOf(type).count);
  }

  private valuesOf(operands: readonly Expression[]): Scalars[] | undefined {
    const values: Scalars[] = [];
    for (const operand of operands) {
      const value = this.valueOf(operand);
      if (!value) return undefined;
      values.push(value);
    }
    return values;
  }

  private eachOf(
    operands: readonly Expression[],
    fold: (values: Component[]) => Component | undefined,
  ): Scalars | undefined {
    const values = this.valuesOf(operands);
    const results = values?.[0].map((_, at) => fold(values.map((value) => value[at])));
    return results?.every((result) => result !== undefined) ? results : undefined;
  }

  private composed(type: ShaderType, parts: readonly Expression[]): Scalars | undefined {
    const { count } = contentsOf(type);
    const given = count > MOST_SCALARS ? undefined : this.valuesOf(parts)?.flat();
    if (!given || !isNumeric(type)) return given;
    return range(0, count).map((at) => convertComponent(given[at] ?? given[0], type.scalar));
  }
}
