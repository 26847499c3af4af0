// Class and alias templates. An instance is checked from the template's syntax, with the arguments in scope.

import type { Span } from '../../../support/diagnostics.ts';
import { LIMITS } from '../../c-family/limits.ts';
import { lastPart } from '../syntax/nodes.ts';
import type { AliasDeclaration, RecordDeclaration, TemplateParameter } from '../syntax/nodes.ts';
import type { Checker } from './checker.ts';
import { bind, Deduction, keyOfArguments, specificity } from './deduction.ts';
import type { Binding } from './deduction.ts';
import { defineFunction, hasParameters, resolveSignature } from './functions.ts';
import { find, reportRedefinition, resolveArguments } from './names.ts';
import { defineStruct } from './records.ts';
import { newStruct } from './structs.ts';
import type { TypeTemplate } from './symbols.ts';
import { instanceName, UNKNOWN } from './types.ts';
import type { Argument, Struct, Type } from './types.ts';

export function declareTypeTemplate(
  c: Checker,
  parameters: readonly TemplateParameter[],
  declaration: RecordDeclaration | AliasDeclaration,
): void {
  const { span } = declaration;
  const { scope } = c;
  const path = declaration.kind === 'record' ? declaration.path : undefined;
  const name = declaration.kind === 'alias' ? declaration.name.text : path && lastPart(path).name.text;
  if (name === undefined) return void c.error(span, 'a class template needs a name');
  const definition =
    declaration.kind === 'record' && declaration.members ? { parameters, declaration, scope } : undefined;
  const pattern = path && lastPart(path).arguments;
  const earlier = path && pattern ? find(c, path, 'type')?.symbol : scope.types?.get(name);
  if (earlier) c.index.note(span, earlier);
  if (pattern) {
    if (earlier?.kind !== 'template') c.error(span, `there is no template '${name}' to specialise`);
    else if (definition) earlier.specialisations.push({ ...definition, pattern });
  } else if (!earlier) {
    const first = { parameters, declaration, scope };
    const order = Math.min(c.nextNumber(), c.place.horizon);
    const symbol: TypeTemplate = {
      kind: 'template',
      name,
      span,
      first,
      definition,
      order,
      specialisations: [],
      methods: [],
      instances: new Map(),
    };
    scope.addType(symbol);
    c.index.note(span, symbol);
  } else if (earlier.kind !== 'template' || (definition && earlier.definition))
    reportRedefinition(c, name, span, earlier.span);
  else if (definition) Object.assign(earlier, { definition, order: c.nextNumber() });
}

/** Fills in the defaults. A definition may add some to those of the first declaration. */
function bindPrimary(
  c: Checker,
  { first, definition }: TypeTemplate,
  given: readonly Argument[],
  span: Span,
): Binding | undefined {
  const { parameters, scope } = definition?.parameters.some(({ fallback }) => fallback) ? definition : first;
  return bind(c, parameters, scope, given, span);
}

function matchSpecialisation(
  c: Checker,
  template: TypeTemplate,
  { parameters, pattern, scope }: TypeTemplate['specialisations'][number],
  values: readonly Argument[],
  span: Span,
): Binding | undefined {
  const deduction = new Deduction(parameters);
  pattern.slice(0, values.length).forEach((each, at) => deduction.match(each, values[at]));
  if (deduction.problem) return undefined;
  return c.reporter.tentatively(() => {
    const binding = bind(c, parameters, scope, deduction.arguments, span);
    const spelt =
      binding &&
      bindPrimary(
        c,
        template,
        c.apart(binding.scope, () => resolveArguments(c, pattern)),
        span,
      );
    return spelt && keyOfArguments(spelt.arguments) === keyOfArguments(values) ? binding : undefined;
  });
}

/** Gives bodies to the methods that the class only declares. They may follow the code that calls them. */
function attachOuterMethods(c: Checker, template: TypeTemplate, struct: Struct, values: readonly Argument[]): void {
  for (const overloads of struct.scope.values.values()) {
    for (const method of overloads.kind === 'overloads' ? overloads.members : []) {
      const candidates = (): TypeTemplate['methods'] =>
        template.methods.filter(({ declaration }) => lastPart(declaration.path).name.text === method.name);
      if (method.kind === 'functionTemplate') {
        method.findDefinition = () => {
          const wanted = method.first.declaration.parameters.length;
          const found = candidates().find(({ own, declaration }) => own && declaration.parameters.length === wanted);
          const scope = found && bind(c, found.parameters, struct.scope, values, found.declaration.span)?.scope;
          return found?.own && scope && { parameters: found.own, declaration: found.declaration, scope };
        };
      } else if (!method.isDefined) {
        method.instantiate = () => {
          for (const { parameters, declaration, own } of method.isDefined ? [] : candidates()) {
            const scope = own ? undefined : bind(c, parameters, struct.scope, values, declaration.span)?.scope;
            if (
              scope &&
              hasParameters(
                method,
                c.apart(scope, () => resolveSignature(c, declaration)),
              )
            ) {
              return defineFunction(c, method, declaration, scope);
            }
          }
        };
      }
    }
  }
}

function defineInstance(
  c: Checker,
  template: TypeTemplate,
  struct: Struct,
  values: readonly Argument[],
  span: Span,
): void {
  const templateDepth = c.place.templateDepth + 1;
  if (!c.mayInstantiate(span, templateDepth)) return;
  const matches = template.specialisations.flatMap((source) => {
    const binding = c.at({ templateDepth }, () => matchSpecialisation(c, template, source, values, span));
    return binding
      ? {
          source,
          binding,
          weight: source.parameters.length === 0 ? Infinity : specificity(source.pattern, source.parameters),
        }
      : [];
  });
  const best = matches.reduce((a, b) => (b.weight > a.weight ? b : a), matches[0]) as
    (typeof matches)[number] | undefined;
  const source = best?.source ?? template.definition;
  const binding = best?.binding ?? (source && bind(c, source.parameters, source.scope, values, span));
  if (!source || !binding) {
    // The definition may yet follow.
    struct.define = () => defineInstance(c, template, struct, values, span);
    return;
  }
  struct.scope.parent = binding.scope;
  struct.scope.addType({ kind: 'type', name: template.name, span: template.span, type: struct });
  c.instantiating(struct.name, span, () => {
    c.at({ templateDepth, horizon: best ? c.nextNumber() : template.order }, () =>
      defineStruct(c, struct, source.declaration),
    );
  });
  attachOuterMethods(c, template, struct, values);
}

export function instantiateType(c: Checker, template: TypeTemplate, given: readonly Argument[], span: Span): Type {
  const templateDepth = c.place.templateDepth + 1;
  if (templateDepth > LIMITS.templateDepth && !c.mayInstantiate(span, templateDepth)) return UNKNOWN;
  const binding = c.at({ templateDepth }, () => bindPrimary(c, template, given, span));
  if (!binding) return UNKNOWN;
  const key = keyOfArguments(binding.arguments);
  let type = template.instances.get(key);
  if (type) return type;
  const { declaration, scope } = template.first;
  if (declaration.kind === 'alias') {
    if (!c.mayInstantiate(span, templateDepth)) return UNKNOWN;
    type = c.apart(binding.scope, () => c.type(declaration.type), { templateDepth });
    if (type === UNKNOWN) return type;
  } else {
    const name = instanceName(scope.prefix + template.name, binding.arguments);
    const struct = newStruct(c, name, binding.scope, { template: { symbol: template, arguments: binding.arguments } });
    struct.define = () => defineInstance(c, template, struct, binding.arguments, span);
    type = struct;
  }
  template.instances.set(key, type);
  return type;
}
