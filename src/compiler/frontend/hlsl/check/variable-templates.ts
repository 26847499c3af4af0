// `template <typename T> static const T pi = 3.14;`

import { lastPart, modifierOf } from '../syntax/nodes.ts';
import type { PathPart, TemplateParameter, VariablesDeclaration } from '../syntax/nodes.ts';
import type { Checker } from './checker.ts';
import { bind, keyOfArguments } from './deduction.ts';
import { reportRedefinition, resolveArguments } from './names.ts';
import { Scope } from './scope.ts';
import type { ValueSymbol, VariableTemplate } from './symbols.ts';
import { instanceName } from './types.ts';

export function declareVariableTemplate(
  c: Checker,
  parameters: readonly TemplateParameter[],
  declaration: VariablesDeclaration,
): void {
  const path = declaration.declarators.length === 1 ? declaration.declarators[0].path : undefined;
  if (!path || path.parts.length > 1 || lastPart(path).arguments || !modifierOf(declaration.specifier, 'static')) {
    return void c.error(
      path?.span ?? declaration.span,
      'a variable template must declare one static variable, and cannot be specialised or defined outside its struct',
    );
  }
  const { text: name, span } = lastPart(path).name;
  const earlier = c.scope.values.get(name);
  if (earlier) return reportRedefinition(c, name, span, earlier.span);
  const symbol: VariableTemplate = {
    kind: 'variableTemplate',
    name,
    span,
    first: { parameters, declaration, scope: c.scope },
    instances: new Map(),
  };
  c.scope.values.set(name, symbol);
  c.index.note(span, symbol);
}

/** Undefined if it cannot be made, which is then reported. */
export function instantiateVariable(
  c: Checker,
  { name, first, instances }: VariableTemplate,
  use: PathPart,
): ValueSymbol | undefined {
  const { span } = use.name;
  const binding = bind(c, first.parameters, first.scope, resolveArguments(c, use.arguments ?? []), span);
  if (!binding) return undefined;
  const key = keyOfArguments(binding.arguments);
  const known = instances.get(key);
  const templateDepth = c.place.templateDepth + 1;
  if (known || !c.mayInstantiate(span, templateDepth)) return known?.values.get(name);
  const title = instanceName(first.scope.prefix + name, binding.arguments);
  const scope = new Scope('namespace', binding.scope, title);
  instances.set(key, scope);
  c.instantiating(title, span, () => c.apart(scope, () => c.declaration(first.declaration), { templateDepth }));
  return scope.values.get(name);
}
