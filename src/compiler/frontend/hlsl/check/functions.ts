// Declares and defines functions and methods.

import type { Span } from '../../../support/diagnostics.ts';
import type { Parameter } from '../../tree/program.ts';
import { lastPart, modifierOf } from '../syntax/nodes.ts';
import type { FunctionDeclaration, ParameterDeclaration, Specifier } from '../syntax/nodes.ts';
import { annotationsOf, checkModifiers, placementOf, registerLetterOf } from './annotations.ts';
import { readFunctionAttributes } from './attributes.ts';
import type { Checker } from './checker.ts';
import { initialise } from './initialisers.ts';
import { describeScope, qualifierOf, reportRedefinition, resolveSpecifier, withDimensions } from './names.ts';
import { Scope } from './scope.ts';
import { checkBody } from './statements.ts';
import { requireComplete } from './structs.ts';
import { newUsage } from './symbols.ts';
import type { DefaultArgument, FunctionSymbol, Overloads, ParameterInfo } from './symbols.ts';
import { elementOf, isOpaque, isSpeltAlike, nameOf, UNKNOWN } from './types.ts';
import type { Struct, Type } from './types.ts';
import type { Value } from './values.ts';
import { addVariable } from './variables.ts';

export interface Signature {
  readonly result: Type;
  readonly parameters: readonly ParameterInfo[];
}

// prettier-ignore
const OVERLOADABLE = new Set(
  ['+', '-', '*', '/', '%', '&', '|', '^', '~', '!',  '<', '>', '<=', '>=', '==', '!=', '&&', '||', ',', '()', '[]'].map((operator) => `operator${operator}`),
);

function directionOf(specifier: Specifier): ParameterInfo['direction'] {
  if (modifierOf(specifier, 'groupshared')) return 'reference';
  const isOut = modifierOf(specifier, 'out');
  return modifierOf(specifier, 'inout') || (isOut && modifierOf(specifier, 'in')) ? 'inout' : isOut ? 'out' : 'in';
}

function resolveParameter(c: Checker, { specifier, declarator }: ParameterDeclaration): ParameterInfo {
  const { path, dimensions, span, initialiser } = declarator;
  checkModifiers(c, specifier, 'parameter');
  let type = withDimensions(c, resolveSpecifier(c, specifier), dimensions, span);
  if (type.kind === 'void') type = c.error(span, "a parameter cannot have the type 'void'").type;
  if (elementOf(type).kind === 'string') type = c.error(span, 'a parameter cannot be a string').type;
  const fallback = initialiser && { value: initialiser, scope: c.scope };
  return { name: path ? lastPart(path).name.text : '', type, direction: directionOf(specifier), fallback };
}

export function resolveSignature(c: Checker, { result, parameters }: FunctionDeclaration): Signature {
  checkModifiers(c, result.specifier, 'function');
  const { base } = result.specifier;
  if (base.kind === 'record' && base.members)
    c.error(base.span, "a struct cannot be defined in a function's result type");
  return { result: c.type(result), parameters: parameters.map((parameter) => resolveParameter(c, parameter)) };
}

export function hasParameters(symbol: Signature, { parameters }: Signature): boolean {
  const isSame = ({ type, direction }: ParameterInfo, at: number): boolean =>
    isSpeltAlike(type, parameters[at].type) && direction === parameters[at].direction;
  return symbol.parameters.length === parameters.length && symbol.parameters.every(isSame);
}

function parameterVariables(
  c: Checker,
  symbol: Signature & Pick<FunctionSymbol, 'object'>,
  node: FunctionDeclaration,
): Parameter[] {
  const variables = node.parameters.map(({ specifier, declarator: { span, semantic, registers } }, at): Parameter => {
    const { name, type, direction } = symbol.parameters[at];
    return {
      name,
      type: type.shader,
      span,
      storage: 'parameter',
      direction,
      isConstant: modifierOf(specifier, 'const') !== undefined,
      ...annotationsOf(specifier, semantic),
      ...(modifierOf(specifier, 'uniform') && { isUniform: true }),
      ...(registers && { registers: placementOf(c, registers, registerLetterOf(type)).registers }),
    };
  });
  if (!symbol.object) return variables;
  const { shader: type } = symbol.object;
  return [
    { name: 'this', type, span: node.span, storage: 'parameter', direction: 'reference', isConstant: false },
    ...variables,
  ];
}

/** `name` has its qualifiers and template arguments. */
export function newFunction(
  c: Checker,
  node: FunctionDeclaration,
  signature: Signature,
  name: string,
  owner: Struct | undefined,
): FunctionSymbol {
  const { span, result, semantic, isConst } = node;
  const object = modifierOf(result.specifier, 'static') ? undefined : owner;
  const parameters = parameterVariables(c, { ...signature, object }, node);
  return {
    kind: 'function',
    name: lastPart(node.path).name.text,
    span,
    ...signature,
    shader: {
      name,
      span,
      result: signature.result.shader,
      parameters,
      body: undefined,
      ...annotationsOf(result.specifier, semantic),
    },
    object,
    isConst,
    order: Math.min(c.nextNumber(), c.place.horizon),
    usage: newUsage(),
    attributes: { spans: new Map() },
    isDefined: false,
    isCalled: false,
  };
}

function declareParameters(c: Checker, symbol: FunctionSymbol, node: FunctionDeclaration): void {
  const variables = symbol.shader.parameters.slice(symbol.object ? 1 : 0);
  symbol.parameters.forEach(({ name, type }, at) => {
    const variable = variables[at];
    const { span } = variable;
    const element = elementOf(type);
    if (element.kind === 'foreign') c.refuse(span, element.refusal);
    const { packOffset } = node.parameters[at].declarator;
    if (packOffset) c.error(packOffset.row.span, 'packoffset is only allowed in a constant buffer');
    const isSound = requireComplete(c, type, span, `the parameter '${name}'`);
    if (name) addVariable(c, { kind: 'variable', name, span, type: isSound ? type : UNKNOWN, variable, owner: symbol });
  });
}

/** Checks the body. `outer` is the scope that it sees around its parameters. */
export function defineFunction(c: Checker, symbol: FunctionSymbol, node: FunctionDeclaration, outer: Scope): void {
  const { body, span, result, semantic } = node;
  if (!body) return;
  const { shader, object, usage } = symbol;
  symbol.isDefined = true;
  symbol.parameters = symbol.parameters.map((parameter, at) => {
    const { path } = node.parameters[at].declarator;
    return { ...parameter, name: path ? lastPart(path).name.text : '' };
  });
  Object.assign(
    shader,
    { span, parameters: parameterVariables(c, symbol, node) },
    annotationsOf(result.specifier, semantic),
  );
  c.functions.set(shader, symbol);

  const scope = new Scope('block', outer);
  const access = symbol.isConst ? 'a member in a const method' : true;
  const self: Value | undefined = object && {
    type: object,
    node: { kind: 'variable', type: object.shader, span, variable: shader.parameters[0] },
    access,
  };
  c.index.scopes.push({ extent: body.span, scope });
  const check = (): void => {
    if (symbol.result.kind !== 'void') requireComplete(c, symbol.result, span, `the result of '${symbol.name}'`);
    declareParameters(c, symbol, node);
    shader.body = checkBody(c, symbol, body);
  };
  c.apart(scope, check, { function: symbol, self, usage });
}

/** Undefined if the name is taken by something else, which is then reported. */
export function overloadsIn(c: Checker, scope: Scope, name: string, span: Span): Overloads | undefined {
  const earlier = scope.values.get(name);
  if (earlier?.kind === 'overloads') return earlier;
  if (earlier) {
    reportRedefinition(c, name, span, earlier.span);
    return undefined;
  }
  const overloads: Overloads = { kind: 'overloads', name, span, members: [] };
  scope.values.set(name, overloads);
  return overloads;
}

export function checkOperatorName(c: Checker, { path, span }: FunctionDeclaration, scope: Scope): void {
  const { text } = lastPart(path).name;
  if (!/^operator\W/.test(text)) return;
  if (!OVERLOADABLE.has(text)) c.error(span, `overloading '${text}' is not allowed`);
  else if (!scope.record) c.error(span, `'${text}' can only be overloaded as a member of a struct`);
}

export function defaultValue(c: Checker, fallback: DefaultArgument, type: Type): Value {
  const { value: node, scope } = fallback;
  if (fallback.checked === 'underway') return c.error(node.span, 'the default argument depends on itself');
  if (!fallback.checked) {
    const usage = newUsage();
    fallback.checked = 'underway';
    const value = c.apart(scope, () => initialise(c, node, type, node.span, 'in the default argument'), { usage });
    fallback.checked = { value, usage };
  }
  c.place.usage.reaches.add(fallback.checked.usage);
  return fallback.checked.value;
}

function checkDefaults(c: Checker, { parameters }: Signature, node: FunctionDeclaration): void {
  parameters.forEach(({ name, type, fallback }, at) => {
    const { span } = node.parameters[at].declarator;
    if (!fallback && parameters[at - 1]?.fallback)
      c.error(span, `the parameter '${name}' needs a default, as the one before it has`);
    // That of a method may name members that are yet to come.
    if (fallback && !c.scope.record) defaultValue(c, fallback, type);
  });
}

function redeclare(
  c: Checker,
  symbol: FunctionSymbol,
  signature: Signature,
  { span, body }: FunctionDeclaration,
): boolean {
  if (symbol.result.key !== signature.result.key && !isOpaque(symbol.result) && !isOpaque(signature.result)) {
    c.error(
      span,
      `'${symbol.name}' was declared to return '${nameOf(symbol.result)}'; overloads must differ in their parameters`,
    );
    return false;
  }
  if (body && symbol.isDefined) {
    reportRedefinition(c, symbol.name, span, symbol.shader.span);
    return false;
  }
  symbol.parameters = symbol.parameters.map((earlier, at) => {
    const later = signature.parameters[at];
    return { ...(body ? later : earlier), fallback: earlier.fallback ?? later.fallback };
  });
  return true;
}

export function declareFunction(c: Checker, node: FunctionDeclaration): void {
  const { path, span, body } = node;
  const name = lastPart(path).name.text;
  const qualifier = qualifierOf(c, path);
  if (qualifier === null) return;
  if (c.scope.kind === 'block' && body) return void c.error(span, 'a function cannot be defined within another');
  const scope = qualifier ?? (c.scope.kind === 'block' ? c.fileScope : c.scope.home);
  checkOperatorName(c, node, scope);
  const result = qualifier && c.type(node.result);
  const signature =
    qualifier && result
      ? {
          result,
          parameters: c.at({ scope }, () => node.parameters.map((parameter) => resolveParameter(c, parameter))),
        }
      : resolveSignature(c, node);
  const overloads = overloadsIn(c, scope, name, span);
  const isDamaged = signature.parameters.some(({ type }) => type === UNKNOWN);
  let symbol = overloads?.members.find(
    (member): member is FunctionSymbol =>
      member.kind === 'function' && !isDamaged && member.isConst === node.isConst && hasParameters(member, signature),
  );
  if (!symbol || !redeclare(c, symbol, signature, node)) {
    if (!symbol && qualifier && !isDamaged)
      c.error(span, `${describeScope(qualifier)} declares no '${name}' with these parameters`);
    const isNew = !symbol;
    symbol = newFunction(c, node, signature, scope.prefix + name, scope.record);
    if (isNew) overloads?.members.push(symbol);
  }
  c.index.note(span, symbol);
  checkDefaults(c, symbol, node);
  readFunctionAttributes(c, node.attributes, symbol.attributes);
  if (!body) return;

  const declared = symbol;
  const define = (): void => defineFunction(c, declared, node, scope);
  symbol.isDefined = true;
  if (c.scope.kind !== 'record') define();
  else if (c.place.horizon === Infinity) c.postponed.push(define);
  else {
    const { horizon } = c.place;
    symbol.instantiate = () => c.at({ horizon }, define);
  }
}
