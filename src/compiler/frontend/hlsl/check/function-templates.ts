// Function templates. An instance gets its signature when a call considers it, and its body once a call chooses it.

import type { Span } from '../../../support/diagnostics.ts';
import { lastPart } from '../syntax/nodes.ts';
import type { FunctionDeclaration, TemplateArgument, TemplateParameter } from '../syntax/nodes.ts';
import type { Checker } from './checker.ts';
import { bind, Deduction, keyOfArguments, specificity } from './deduction.ts';
import {
  checkOperatorName,
  declareFunction,
  defineFunction,
  hasParameters,
  newFunction,
  overloadsIn,
  resolveSignature,
} from './functions.ts';
import { find, qualifierOf, reportRedefinition, resolveArguments } from './names.ts';
import type { FunctionSymbol, FunctionTemplate, TemplateSource } from './symbols.ts';
import { instanceName } from './types.ts';
import type { Argument, Type } from './types.ts';

function parameterTypes({ parameters }: FunctionDeclaration): TemplateArgument[] {
  return parameters.map(({ specifier, declarator: { dimensions, span } }) => ({
    kind: 'type',
    span,
    specifier,
    dimensions,
  }));
}

export function specificityOf({ first }: FunctionTemplate): number {
  return specificity(parameterTypes(first.declaration), first.parameters);
}

/** Equal for two declarations of one template, whatever they call its parameters. */
function outline({ parameters, declaration }: TemplateSource<FunctionDeclaration>): string {
  const names = parameters.map(({ name }) => name?.text);
  const parts = [
    parameters.map(({ type }) => type),
    declaration.result,
    parameterTypes(declaration),
    declaration.isConst,
  ];
  return JSON.stringify(parts, (key, value: unknown) => {
    if (['span', 'dot', 'extent', 'modifiers', 'packing', 'startsLine', 'followsSpace'].includes(key)) return undefined;
    return key === 'text' && typeof value === 'string' && names.includes(value) ? names.indexOf(value) : value;
  });
}

/** The instance for arguments of these types, or why there is none. */
export function instanceFor(
  c: Checker,
  template: FunctionTemplate,
  stated: readonly Argument[],
  types: readonly Type[],
  span: Span,
  result?: Type,
): FunctionSymbol | string {
  const { parameters, declaration, scope } = template.first;
  const deduction = new Deduction(parameters, stated);
  parameterTypes(declaration)
    .slice(0, types.length)
    .forEach((pattern, at) => deduction.match(pattern, types[at]));
  if (result) deduction.match(declaration.result, result);
  if (deduction.problem) return deduction.problem;
  const missing = parameters.find(({ fallback }, at) => !fallback && !deduction.arguments[at]);
  if (missing) return `the template parameter '${missing.name?.text ?? ''}' cannot be deduced`;

  const binding = c.reporter.tentatively(() => bind(c, parameters, scope, deduction.arguments, span));
  if (!binding) return 'the template arguments do not fit its parameters';
  const key = keyOfArguments(binding.arguments);
  const known = template.instances.get(key);
  if (known) return known;
  const name = instanceName(scope.prefix + template.name, binding.arguments);
  const templateDepth = c.place.templateDepth + 1;
  const signature =
    c.mayInstantiate(span, templateDepth) &&
    c.reporter.tentatively(() => c.apart(binding.scope, () => resolveSignature(c, declaration), { templateDepth }));
  if (!signature) return `the signature of '${name}' is not valid`;
  const symbol = newFunction(c, declaration, signature, name, template.owner);
  symbol.instantiate = () => {
    const source = template.definition ?? template.findDefinition?.();
    const outer =
      source && !symbol.isDefined && bind(c, source.parameters, source.scope, binding.arguments, span)?.scope;
    if (outer) c.at({ horizon: template.order }, () => defineFunction(c, symbol, source.declaration, outer));
  };
  template.instances.set(key, symbol);
  return symbol;
}

export function scheduleBody(c: Checker, symbol: FunctionSymbol, span: Span): void {
  const { instantiate } = symbol;
  const templateDepth = c.place.templateDepth + 1;
  symbol.instantiate = undefined;
  if (!instantiate || !c.mayInstantiate(span, templateDepth)) return;
  c.instantiations.push(() => c.instantiating(symbol.shader.name, span, () => c.at({ templateDepth }, instantiate)));
}

/**
 * An explicit instantiation names its instance as a specialisation does, and has the template's body checked for it.
 */
export function specialise(c: Checker, node: FunctionDeclaration, isInstantiation = false): void {
  const { span, path } = node;
  const { name, arguments: written = [] } = lastPart(path);
  const found = find(c, path, 'any');
  if (!found) return;
  const templates =
    found.symbol?.kind === 'overloads'
      ? found.symbol.members.filter((member) => member.kind === 'functionTemplate')
      : [];
  // `template <> void S<int>::f() {}` replaces the method of one instance of a class.
  if (templates.length === 0 && found.qualifier?.record?.template && found.symbol?.kind === 'overloads') {
    if (isInstantiation) return;
    for (const member of found.symbol.members)
      if (member.kind === 'function' && member.instantiate) member.isDefined = false;
    return declareFunction(c, node);
  }
  const scope = found.qualifier ?? c.scope;
  const signature = c.at({ scope }, () => resolveSignature(c, node));
  const stated = resolveArguments(c, written);
  const types = signature.parameters.map(({ type }) => type);
  for (const template of templates.sort((a, b) => specificityOf(b) - specificityOf(a))) {
    const symbol = instanceFor(c, template, stated, types, span, signature.result);
    if (typeof symbol === 'string' || !hasParameters(symbol, signature) || symbol.result.key !== signature.result.key)
      continue;
    c.index.note(span, template);
    if (isInstantiation) return scheduleBody(c, symbol, span);
    if (!node.body) return;
    if (symbol.isDefined) return reportRedefinition(c, symbol.shader.name, span, symbol.shader.span);
    symbol.isDefined = true;
    symbol.instantiate = undefined;
    if (c.scope.record) c.postponed.push(() => defineFunction(c, symbol, node, scope));
    else defineFunction(c, symbol, node, scope);
    return;
  }
  c.error(span, `no template '${name.text}' matches this ${isInstantiation ? 'instantiation' : 'specialisation'}`);
}

/** `own` are the parameters of a member template that is defined outside a class template. */
export function declareFunctionTemplate(
  c: Checker,
  parameters: readonly TemplateParameter[],
  declaration: FunctionDeclaration,
  own?: readonly TemplateParameter[],
): void {
  const { path, span, body } = declaration;
  if (parameters.length === 0)
    return own?.length ? declareFunctionTemplate(c, own, declaration) : specialise(c, declaration);
  if (path.parts.at(-2)?.arguments) {
    const owner = find(c, { ...path, parts: path.parts.slice(0, -1) }, 'type')?.symbol;
    if (owner?.kind !== 'template') return void c.error(span, 'the qualifier of this method is no class template');
    owner.methods.push({ parameters, declaration, scope: c.scope, own });
    return;
  }
  const {
    name: { text: name },
    arguments: pattern,
  } = lastPart(path);
  if (pattern) return void c.error(span, 'a function template cannot be partly specialised');
  const qualifier = qualifierOf(c, path);
  if (qualifier === null) return;
  const scope = qualifier ?? c.scope;
  checkOperatorName(c, declaration, scope);
  const overloads = overloadsIn(c, scope, name, span);
  const source = { parameters, declaration, scope };
  const order = Math.min(c.nextNumber(), c.place.horizon);
  let template = overloads?.members.find(
    (member): member is FunctionTemplate =>
      member.kind === 'functionTemplate' && outline(member.first) === outline(source),
  );
  if (!template) {
    template = {
      kind: 'functionTemplate',
      name,
      span,
      first: source,
      definition: undefined,
      owner: scope.record,
      order,
      instances: new Map(),
    };
    overloads?.members.push(template);
  }
  c.index.note(span, template);
  if (body && template.definition) reportRedefinition(c, name, span, template.definition.declaration.span);
  else if (body) Object.assign(template, { definition: source, order });
}
