// Declarations and definitions of functions.

import { symbolOf } from '../../c-family/editor/answers.ts';
import { fallsOffEnd } from '../../tree/flow.ts';
import type { BlockStatement, Parameter, Statement, Switch } from '../../tree/program.ts';
import { visitTree } from '../../tree/visit.ts';
import type { Block, FunctionDeclaration, ParameterDeclaration } from '../syntax/nodes.ts';
import type { Checker } from './checker.ts';
import { checkType, nonVoid, sized } from './declared-types.ts';
import { withDimensions } from './expressions.ts';
import { Maker } from './maker.ts';
import { checkQualifiers, requirePlain } from './qualifiers.ts';
import { checkStatements } from './statements.ts';
import type { FunctionSymbol, Overloads, ParameterInfo } from './symbols.ts';
import { contentsOf, isSameType, spellType, UNKNOWN } from './types.ts';
import { declareVariable, zeroOf } from './variables.ts';

function checkParameter(
  c: Checker,
  { qualifiers, type: specifier, declarator }: ParameterDeclaration,
): Parameter & ParameterInfo {
  const { text: name, span } = declarator?.name ?? { text: '', span: specifier.name.span };
  const qualified = checkQualifiers(c, qualifiers);
  const { storage = 'in', words } = qualified;
  const direction = storage === 'out' || storage === 'inout' ? storage : 'in';
  requirePlain(c, { ...qualified, storage: storage === direction ? undefined : storage }, 'a parameter', span);
  const stated = withDimensions(c, checkType(c, specifier), declarator?.dimensions ?? [], span);
  const type = sized(c, nonVoid(c, stated, name, span), name, span);
  if (declarator?.initialiser) c.error(declarator.initialiser.span, 'GLSL has no default arguments');
  if (direction !== 'in' && (contentsOf(type).isOpaque || words.has('const')))
    c.error(span, `a ${words.has('const') ? 'constant' : `'${spellType(type)}'`} cannot be '${direction}'`);
  const parameter = {
    name,
    span,
    type,
    direction,
    storage: 'parameter',
    isConstant: false,
    isPrecise: words.has('precise'),
  } as const;
  if (words.has('const') || words.has('readonly'))
    c.readOnly.set(parameter, `'${name}', which is ${words.has('const') ? 'const' : 'readonly'}`);
  return parameter;
}

function overloadsOf(c: Checker, { name, span }: FunctionDeclaration): Overloads {
  const known = c.fileScope.symbols.get(name);
  if (known?.kind === 'overloads') return known;
  const overloads = { kind: 'overloads', name, span, members: [] } satisfies Overloads;
  c.declare(overloads);
  return overloads;
}

export function checkFunction(c: Checker, node: FunctionDeclaration): void {
  const { name, span, body } = node;
  const qualified = checkQualifiers(c, node.qualifiers);
  requirePlain(c, qualified, 'a function', span);
  const result = sized(c, checkType(c, node.result), name, span);
  if (contentsOf(result).isOpaque) c.error(span, `a function cannot return a '${spellType(result)}'`);
  const parameters = node.parameters.map((parameter) => checkParameter(c, parameter));
  const { members } = overloadsOf(c, node);
  const isAlike = (other: FunctionSymbol): boolean =>
    other.parameters.length === parameters.length &&
    parameters.every(({ type }, at) => type !== UNKNOWN && isSameType(type, other.parameters[at].type));
  const earlier = members.find(isAlike);
  const shader = { name, span, result, parameters, body: undefined, isPrecise: qualified.words.has('precise') };
  const symbol: FunctionSymbol = earlier ?? {
    kind: 'function',
    name,
    span,
    result,
    parameters,
    shader,
    isDefined: false,
  };
  if (!earlier) members.push(symbol);
  else if (body && earlier.isDefined) c.error(span, `'${name}' is already defined`);
  else if (
    !isSameType(result, earlier.result) ||
    parameters.some(({ direction }, at) => direction !== earlier.parameters[at].direction)
  )
    c.error(span, `'${name}' was declared with another result or other qualifiers`);
  c.note(span, symbol);
  c.outline.push(symbolOf(name, 'function', span, body?.span));
  if (!body) return;
  Object.assign(symbol, { parameters, isDefined: true });
  c.function = symbol;
  const extent = { ...body.span, line: span.line, column: span.column, endLine: body.span.endLine ?? body.span.line };
  Object.assign(symbol.shader, { span, parameters, body: c.inScope(extent, () => checkBody(c, parameters, body)) });
  c.function = undefined;
  c.functions.push(symbol.shader);
  if (result.kind !== 'void') checkReturns(c, symbol);
}

function checkBody(c: Checker, parameters: readonly Parameter[], body: Block): BlockStatement {
  for (const parameter of parameters)
    if (parameter.name) declareVariable(c, parameter, parameter.direction === 'in' ? '' : parameter.direction);
  const cleared = parameters
    .filter(({ direction }) => direction === 'out' && c.startsAtZero)
    .map((parameter): Statement => {
      const make = new Maker(parameter.span);
      return {
        kind: 'evaluate',
        span: make.span,
        expression: make.assign(make.variable(parameter), zeroOf(parameter.type, make.span)),
      };
    });
  const checked = checkStatements(c, body);
  return { ...checked, statements: [...cleared, ...checked.statements] };
}

function checkReturns(c: Checker, { name, result, shader }: FunctionSymbol): void {
  const { body, span } = shader;
  const exhaustive = new Set<Switch>();
  let returns = false;
  visitTree(body, (node) => {
    returns ||= node.kind === 'return';
    const labels = node.kind === 'switch' && node.body.kind === 'block' ? node.body.statements : [];
    if (node.kind === 'switch' && labels.some((each) => each.kind === 'case' && each.value === undefined))
      exhaustive.add(node);
  });
  if (!body || c.reporter.hasErrors || !fallsOffEnd(body, exhaustive)) return;
  if (!returns) return void c.error(span, `'${name}' must return a '${spellType(result)}'`);
  c.reporter.warning(span, `'${name}' can reach its end without returning a value`);
  if (c.startsAtZero)
    shader.body = { ...body, statements: [...body.statements, { kind: 'return', span, value: zeroOf(result, span) }] };
}
