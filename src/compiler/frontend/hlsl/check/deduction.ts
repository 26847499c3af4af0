// Gives a template's parameters their arguments: those written, those deduced from types, and the defaults.

import type { Span } from '../../../support/diagnostics.ts';
import { bareName, lastPart } from '../syntax/nodes.ts';
import type { Dimension, Specifier, TemplateArgument, TemplateParameter } from '../syntax/nodes.ts';
import { isFloating } from './bases.ts';
import { builtinArguments } from './builtin-types.ts';
import type { Checker } from './checker.ts';
import { convertComponent } from '../../tree/fold.ts';
import { resolveArguments } from './names.ts';
import { Scope } from './scope.ts';
import { defined, isOpaque, nameOf, valueArgument } from './types.ts';
import type { Argument, Type } from './types.ts';

export interface Binding {
  readonly arguments: readonly Argument[];
  /** Has the parameters' names. */
  readonly scope: Scope;
}

/** Undefined if an argument is missing or wrong, which is then reported. */
export function bind(
  c: Checker,
  parameters: readonly TemplateParameter[],
  parent: Scope,
  given: readonly (Argument | undefined)[],
  span: Span,
): Binding | undefined {
  const fail = (message: string): undefined => void c.error(span, message);
  if (given.length > parameters.length) return fail('too many template arguments');
  const scope = new Scope('template', parent);
  const values: Argument[] = [];
  for (const [at, { name, type: typeName, fallback }] of parameters.entries()) {
    const label = name ? `'${name.text}'` : `${at + 1}`;
    let value = given[at] ?? (fallback && c.apart(scope, () => resolveArguments(c, [fallback])[0]));
    if (!value) return fail(`the template parameter ${label} has no argument`);
    if (value.kind === 'unknown') return undefined;
    const named = { name: name?.text ?? '', span: name?.span };
    if (!typeName) {
      if (value.kind === 'value') return fail(`the template parameter ${label} needs a type, but is given a value`);
      value = c.asArgument(value);
      scope.addType({ kind: 'type', ...named, type: value });
    } else {
      const type = c.apart(scope, () => c.type(typeName));
      if (value.kind !== 'value') return fail(`the template parameter ${label} needs a value, but is given a type`);
      if (type.kind !== 'enum' && (type.kind !== 'numeric' || type.shape !== 'scalar' || isFloating(type.base))) {
        return isOpaque(type) ? undefined : fail(`a template parameter cannot have the type '${nameOf(type)}'`);
      }
      value = valueArgument(BigInt(convertComponent(value.value, type.shader.scalar)));
      scope.values.set(named.name, { kind: 'constant', ...named, type, value: value.value });
    }
    const symbol = scope.member(named.name, 'any');
    if (name && symbol) c.index.note(name.span, symbol);
    values.push(value);
  }
  return { arguments: values, scope };
}

export function keyOfArguments(values: readonly Argument[]): string {
  return values.map(({ key }) => key).join();
}

/** Matches types as they are written in a template against actual ones. What it cannot tell from, it passes over. */
export class Deduction {
  readonly arguments: (Argument | undefined)[];
  /** Two places disagree about a parameter, or a type has the wrong form. */
  problem: string | undefined;
  private readonly parameters: readonly TemplateParameter[];
  private readonly stated: number;

  constructor(parameters: readonly TemplateParameter[], stated: readonly Argument[] = []) {
    this.parameters = parameters;
    this.arguments = [...stated];
    this.stated = stated.length;
  }

  match(pattern: TemplateArgument, actual: Argument): void {
    if (pattern.kind === 'type' && actual.kind !== 'value')
      this.matchType(pattern.specifier, pattern.dimensions, actual);
    else this.give(bareName(pattern), actual);
  }

  matchType({ base }: Specifier, dimensions: readonly Dimension[], actual: Type): void {
    let type = actual;
    for (const dimension of dimensions) {
      if (type.kind !== 'array') return;
      if (dimension) this.match(dimension, valueArgument(BigInt(type.length === Infinity ? 0 : type.length)));
      type = type.element;
    }
    if (base.kind !== 'path') return;
    const { name, arguments: patterns } = lastPart(base);
    if (!patterns) return this.give(bareName(base), type);
    const values = templateArgumentsOf(name.text, type) ?? [];
    patterns.slice(0, values.length).forEach((pattern, at) => this.match(pattern, values[at]));
  }

  private give(name: string | undefined, actual: Argument): void {
    const at = name === undefined ? -1 : this.parameters.findIndex((parameter) => parameter.name?.text === name);
    if (at < this.stated) return;
    const earlier = (this.arguments[at] ??= actual);
    if (earlier.key !== actual.key)
      this.problem ??= `'${name}' would be both '${nameOf(earlier)}' and '${nameOf(actual)}'`;
  }
}

function templateArgumentsOf(template: string, type: Type): readonly Argument[] | undefined {
  if (type.kind !== 'struct') return builtinArguments(template, type);
  if (type.template?.symbol.name === template) return type.template.arguments;
  const { base } = defined(type);
  return base && templateArgumentsOf(template, base);
}

/** Higher for patterns that fewer types match. It stands in for C++'s partial ordering. */
export function specificity(patterns: readonly TemplateArgument[], parameters: readonly TemplateParameter[]): number {
  const unseen = new Set(parameters.map(({ name }) => name?.text));
  const weigh = (pattern: TemplateArgument | undefined): number => {
    if (pattern?.kind === 'type') {
      const { base } = pattern.specifier;
      return pattern.dimensions.reduce((sum, each) => sum + 1 + weigh(each), base.kind === 'path' ? weigh(base) : 1);
    }
    if (pattern?.kind !== 'path') return 1;
    const name = bareName(pattern);
    if (name !== undefined && unseen.delete(name)) return 0;
    // A name such as `float4` says as much as `vector<float, 4>`.
    return lastPart(pattern).arguments?.reduce((sum, each) => sum + weigh(each), 1) ?? 4;
  };
  return patterns.reduce((sum, pattern) => sum + weigh(pattern), 0);
}
