// Hands each kind of declaration to its part of the checker, and deals with the small kinds itself.

import type { Statement } from '../../tree/program.ts';
import type { Token } from '../../c-family/preprocess/lexer.ts';
import { lastPart, modifierOf } from '../syntax/nodes.ts';
import type {
  Declaration,
  NamespaceDeclaration,
  StaticAssertion,
  TemplateDeclaration,
  UsingDeclaration,
  VariablesDeclaration,
} from '../syntax/nodes.ts';
import { checkModifiers } from './annotations.ts';
import type { Checker } from './checker.ts';
import { declareTypeTemplate } from './class-templates.ts';
import { constantInteger } from './conversions.ts';
import { declareFunctionTemplate, specialise } from './function-templates.ts';
import { declareFunction, overloadsIn } from './functions.ts';
import { find, reportMissingMember, reportRedefinition, resolveSpecifier, withDimensions } from './names.ts';
import { declareFields } from './records.ts';
import { Scope } from './scope.ts';
import { isOpaque } from './types.ts';
import type { Type } from './types.ts';
import { declareVariableTemplate } from './variable-templates.ts';
import { declareBuffer, declareVariables } from './variables.ts';

function declareAlias(c: Checker, { text: name, span }: Token, type: Type): void {
  const earlier = c.scope.types?.get(name);
  if (earlier && !isOpaque(type) && (earlier.kind !== 'type' || earlier.type.key !== type.key)) {
    return reportRedefinition(c, name, span, earlier.span);
  }
  const symbol = earlier ?? { kind: 'type', name, span, type };
  c.scope.addType(symbol);
  c.index.note(span, symbol);
}

function declareTypedefs(c: Checker, { specifier, declarators }: VariablesDeclaration): void {
  checkModifiers(c, specifier, 'typedef');

  const base = resolveSpecifier(c, specifier);
  for (const { path, dimensions, initialiser, semantic, registers } of declarators) {
    if (!path) continue;
    if (initialiser ?? semantic ?? registers)
      c.error(path.span, 'a typedef cannot have an initialiser, a semantic or a register');
    declareAlias(c, lastPart(path).name, withDimensions(c, base, dimensions, path.span));
  }
}

function declareNamespace(c: Checker, { name: token, span, members, extent }: NamespaceDeclaration): void {
  const outer = c.scope;
  if (outer.kind !== 'namespace') return void c.error(span, 'a namespace can only be declared at file scope');
  let scope = outer;
  if (token) {
    const { text: name } = token;
    const earlier = outer.types?.get(name);
    if (earlier && earlier.kind !== 'namespace') reportRedefinition(c, name, span, earlier.span);
    const symbol =
      earlier?.kind === 'namespace'
        ? earlier
        : { kind: 'namespace' as const, name, span, scope: new Scope('namespace', outer, outer.prefix + name) };
    outer.addType(symbol);
    c.index.note(span, symbol);
    scope = symbol.scope;
  }
  c.index.scopes.push({ extent, scope });
  c.at({ scope }, () => members.forEach((member) => c.declaration(member)));
}

function declareUsing(c: Checker, { path, isNamespace, alias }: UsingDeclaration): void {
  const { scope } = c;
  const { text: name, span } = lastPart(path).name;
  const found = find(c, path, isNamespace ? 'type' : 'any');
  if (!found || (isNamespace && name === 'hlsl')) return;
  const { symbol, qualifier } = found;
  if (!symbol) return reportMissingMember(c, qualifier ?? scope, lastPart(path));
  c.index.note(span, symbol);
  if (symbol.kind === 'namespace') {
    if (alias) scope.addType(symbol, alias.text);
    else if (isNamespace) (scope.used ??= []).push(symbol.scope);
    else c.error(span, `'${name}' is a namespace; write 'using namespace'`);
  } else if (isNamespace) c.error(span, `'${name}' is not a namespace`);
  else if (symbol.kind === 'type' || symbol.kind === 'template') scope.addType(symbol);
  else if (symbol.kind !== 'overloads') scope.values.set(name, symbol);
  else {
    const members = overloadsIn(c, scope, name, span)?.members;
    members?.push(...symbol.members.filter((member) => !members.includes(member)));
  }
}

function declareTemplate(c: Checker, { parameters, declaration, span, isInstantiation }: TemplateDeclaration): void {
  if (c.scope.kind === 'block') c.error(span, 'a template cannot be declared within a function');
  else if (declaration.kind === 'function' && isInstantiation) specialise(c, declaration, true);
  else if (declaration.kind === 'function') declareFunctionTemplate(c, parameters, declaration);
  else if (declaration.kind === 'alias') declareTypeTemplate(c, parameters, declaration);
  else if (declaration.kind === 'template' && declaration.declaration.kind === 'function') {
    declareFunctionTemplate(c, parameters, declaration.declaration, declaration.parameters);
  } else if (declaration.kind === 'variables' && declaration.specifier.base.kind === 'record') {
    declareTypeTemplate(c, parameters, declaration.specifier.base);
  } else if (declaration.kind === 'variables') declareVariableTemplate(c, parameters, declaration);
  else c.error(span, 'only functions, structs, aliases and variables can be templates');
}

function checkAssertion(c: Checker, { condition, message, span }: StaticAssertion): void {
  const value = constantInteger(c, c.expression(condition), 'the condition of a static assertion');
  if (value === 0n) c.error(span, `static assertion failed${message ? `: ${message}` : ''}`);
}

/** Yields the statements that declare local variables. */
export function checkDeclaration(c: Checker, node: Declaration): Statement[] {
  const { record } = c.scope;
  if (node.kind === 'variables') {
    if (modifierOf(node.specifier, 'typedef')) declareTypedefs(c, node);
    else if (record && !modifierOf(node.specifier, 'static')) declareFields(c, record, node);
    else return declareVariables(c, node);
  } else if (node.kind === 'function') declareFunction(c, node);
  else if (node.kind === 'buffer') declareBuffer(c, node);
  else if (node.kind === 'namespace') declareNamespace(c, node);
  else if (node.kind === 'template') declareTemplate(c, node);
  else if (node.kind === 'alias') declareAlias(c, node.name, c.type(node.type));
  else if (node.kind === 'using') declareUsing(c, node);
  else checkAssertion(c, node);
  return [];
}
