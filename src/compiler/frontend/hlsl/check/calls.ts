// Calls of functions, methods, intrinsics and overloaded operators.

import type { Span } from '../../../support/diagnostics.ts';
import { INTRINSICS } from '../intrinsics/functions.ts';
import { matchIntrinsic } from '../intrinsics/match.ts';
import { methodsOf } from '../intrinsics/methods.ts';
import type { Intrinsic } from '../intrinsics/signatures.ts';
import { lastPart } from '../syntax/nodes.ts';
import type { CallExpr, Expr, MemberExpr, Path, PathPart } from '../syntax/nodes.ts';
import { inDxcOrder } from './argument-order.ts';
import type { Checker } from './checker.ts';
import { asBase, classify, convert } from './conversions.ts';
import { instanceFor, scheduleBody, specificityOf } from './function-templates.ts';
import { defaultValue } from './functions.ts';
import { construct } from './initialisers.ts';
import { concrete } from './literals.ts';
import { checkObject, findMember, objectAs, reportUndeclared, useFound, useMember } from './members.ts';
import { find, mayBeBuiltIn, namesType, resolveArguments, typeOfFound } from './names.ts';
import { rank } from './overloads.ts';
import { requireComplete } from './structs.ts';
import type { FunctionSymbol, FunctionTemplate, Overloads, ParameterInfo } from './symbols.ts';
import { defined, elementOf, isOpaque, nameOf } from './types.ts';
import type { Argument } from './types.ts';
import { unknownValue } from './values.ts';
import type { Value } from './values.ts';

type Member = FunctionSymbol | FunctionTemplate;

interface Call {
  readonly name: string;
  readonly span: Span;
  readonly values: readonly Value[];
  readonly stated?: readonly Argument[];
  readonly object?: Value;
}

interface Candidate {
  readonly cost: number;
  /** Decides between equal costs. */
  readonly preference: number;
  readonly span: Span | undefined;
  readonly make: () => Value;
}

interface Rejection {
  readonly span: Span | undefined;
  readonly reason: string;
}

/** At equal cost, a plain function wins over any template. */
const PLAIN_PREFERENCE = 1e6;
const MOST_NOTES = 4;

function passed(c: Checker, { type, direction }: ParameterInfo, value: Value): Value {
  if (direction === 'in') return convert(c, value, type, value.node.span);
  return classify(c, value.type, type) === 'base' ? asBase(value, type, value.node.span) : value;
}

function callFunction(c: Checker, symbol: FunctionSymbol, { span, values, object }: Call): Value {
  const { parameters, result, shader } = symbol;
  const self = symbol.object && objectAs(c, object, symbol.object, symbol.name, span);
  if (symbol.object && !self) return unknownValue(span);
  if (result.kind !== 'void' && !requireComplete(c, result, span, `the result of '${symbol.name}'`))
    return unknownValue(span);
  const all = parameters.map((parameter, at) => {
    const { fallback, type } = parameter;
    if (at < values.length || !fallback) return passed(c, parameter, values[at]);
    return defaultValue(c, fallback, type);
  });
  symbol.isCalled = true;
  c.place.usage.reaches.add(symbol.usage);
  scheduleBody(c, symbol, span);
  const isInput = (at: number): boolean => parameters[self ? at - 1 : at]?.direction === 'in';
  return inDxcOrder(self ? [self, ...all] : all, isInput, (ordered) => ({
    type: result,
    node: { kind: 'call', type: result.shader, span, callee: shader, arguments: ordered.map(({ node }) => node) },
  }));
}

function consider(c: Checker, member: Member, overloads: Overloads | undefined, call: Call): Candidate | Rejection {
  const { span } = member;
  const { values, stated, object } = call;
  if (member.kind === 'function' && stated) return { span, reason: 'it is not a template' };
  const symbol =
    member.kind === 'function'
      ? member
      : instanceFor(
          c,
          member,
          stated ?? [],
          values.map(({ type }) => concrete(type)),
          call.span,
        );
  if (typeof symbol === 'string') return { span, reason: symbol };
  const cost = rank(c, symbol.parameters, values);
  if (typeof cost === 'string') return { span, reason: cost };
  const suitsObject = symbol.isConst === (typeof object?.access === 'string');
  const preference = (member.kind === 'function' ? PLAIN_PREFERENCE : specificityOf(member)) + (suitsObject ? 0.5 : 0);
  const make = (): Value => {
    c.index.note(call.span, symbol, overloads);
    return callFunction(c, symbol, call);
  };
  return { cost, preference, span, make };
}

function reportRejections(c: Checker, { name, span, values }: Call, rejections: readonly Rejection[]): Value {
  const types = values.map(({ type }) => nameOf(concrete(type))).join(', ');
  c.error(
    span,
    `no matching function for the call '${name}(${types})'${rejections.length === 1 ? `: ${rejections[0].reason}` : ''}`,
  );
  for (const { span: where, reason } of rejections.slice(0, MOST_NOTES)) {
    if (rejections.length === 1) c.reporter.note(where, `'${name}' is declared here`);
    else c.reporter.note(where ?? span, `${where ? 'this candidate' : 'the intrinsic'} does not fit: ${reason}`);
  }
  return unknownValue(span);
}

function resolve(
  c: Checker,
  members: readonly Member[],
  overloads: Overloads | undefined,
  intrinsic: Intrinsic | undefined,
  call: Call,
): Value {
  const { name, span, values, stated } = call;
  const noteUnresolved = (): void => {
    if (overloads) c.index.note(span, overloads, overloads);
    else if (intrinsic) c.index.note(span, { kind: 'intrinsic', name, intrinsic });
  };
  if (values.some(({ type }) => isOpaque(elementOf(type))) || stated?.some(isOpaque)) {
    noteUnresolved();
    for (const member of members) if (member.kind === 'function') member.isCalled = true;
    return intrinsic?.refusal ? c.refuse(span, intrinsic.refusal) : unknownValue(span);
  }
  const outcomes = members.map((member) => consider(c, member, overloads, call));
  const candidates = outcomes
    .filter((outcome) => 'make' in outcome)
    .sort((a, b) => a.cost - b.cost || b.preference - a.preference);
  const best = candidates.at(0);
  const match = intrinsic && !intrinsic.refusal ? matchIntrinsic(c, intrinsic, call) : undefined;
  if (typeof match === 'string') outcomes.push({ span: undefined, reason: match });
  else if (match && intrinsic) {
    // In DXC an intrinsic that fits at all wins over any function of the user's.
    if (best && best.cost <= match.cost) {
      c.warn(span, `this calls the intrinsic '${name}', as in DXC, and not the function of that name`);
      c.reporter.note(best.span, 'give this function another name, or qualify the call');
    }
    c.index.note(span, { kind: 'intrinsic', name, intrinsic });
    return match.make();
  }
  const tied = candidates.filter(({ cost, preference }) => cost === best?.cost && preference === best.preference);
  if (tied.length === 1) return tied[0].make();
  noteUnresolved();
  if (!best) {
    if (intrinsic?.refusal) return c.refuse(span, intrinsic.refusal);
    return reportRejections(
      c,
      call,
      outcomes.filter((outcome) => 'reason' in outcome),
    );
  }
  c.error(span, `the call of '${name}' is ambiguous`);
  for (const candidate of tied.slice(0, MOST_NOTES))
    c.reporter.note(candidate.span, 'this candidate fits as well as another');
  return unknownValue(span);
}

/** A template sees what was declared before it, and later functions only through the types of the arguments. */
function visibleMembers(c: Checker, overloads: Overloads | undefined, values: readonly Value[]): readonly Member[] {
  const members = overloads?.members ?? [];
  const { horizon } = c.place;
  if (horizon === Infinity || values.some(({ type }) => type.kind !== 'numeric' || type.shape !== 'scalar'))
    return members;
  const earlier = members.filter(({ order }) => order <= horizon);
  return earlier.length > 0 ? earlier : members;
}

/** Functions of the namespaces that the arguments' types come from. */
function membersNearArguments(c: Checker, name: string, values: readonly Value[]): Member[] {
  const members: Member[] = [];
  for (const { type } of values) {
    const element = elementOf(type);
    let scope = element.kind === 'struct' || element.kind === 'enum' ? element.scope.parent : undefined;
    if (element.kind === 'resource' || (element.kind === 'numeric' && element.shape !== 'scalar')) scope = c.fileScope;
    while (scope && scope.kind !== 'namespace') scope = scope.parent;
    const symbol = scope?.values.get(name);
    if (symbol?.kind === 'overloads') members.push(...symbol.members);
  }
  return members;
}

function callOf(
  c: Checker,
  { name: { text: name, span }, arguments: stated }: PathPart,
  nodes: readonly Expr[],
  object: Value | undefined,
): Call {
  return {
    name,
    span,
    stated: stated && resolveArguments(c, stated),
    values: nodes.map((node) => c.expression(node)),
    object,
  };
}

/** Undefined if the object does not overload the operator. */
export function callOperator(
  c: Checker,
  operator: string,
  object: Value,
  operands: () => Value[],
  span: Span,
): Value | undefined {
  if (object.type.kind !== 'struct') return undefined;
  const name = `operator${operator}`;
  const overloads = defined(object.type).scope.member(name, 'any');
  if (overloads?.kind !== 'overloads') return undefined;
  return resolve(c, overloads.members, overloads, undefined, { name, span, values: operands(), object });
}

function callValue(c: Checker, callee: Value, nodes: readonly Expr[], span: Span): Value {
  const values = nodes.map((node) => c.expression(node));
  if (isOpaque(callee.type)) return unknownValue(span);
  return (
    callOperator(c, '()', callee, () => values, span) ?? c.error(span, `a '${nameOf(callee.type)}' cannot be called`)
  );
}

function callNamed(c: Checker, path: Path, nodes: readonly Expr[]): Value {
  const part = lastPart(path);
  const { text: name, span } = part.name;
  const found = find(c, path, 'any');
  if (!found) return callValue(c, unknownValue(span), nodes, span);
  if (namesType(c, found, name)) return construct(c, typeOfFound(c, found, part), nodes, span);
  const { symbol, qualifier } = found;
  if (symbol && symbol.kind !== 'overloads') return callValue(c, useFound(c, found, path), nodes, span);

  const isMethod = symbol?.members.some((member) => (member.kind === 'function' ? member.object : member.owner));
  const call = callOf(c, part, nodes, isMethod ? c.place.self : undefined);
  const near = qualifier || isMethod ? [] : membersNearArguments(c, name, call.values);
  const visible = isMethod ? (symbol?.members ?? []) : visibleMembers(c, symbol, call.values);
  const members = near.length > 0 ? [...new Set([...visible, ...near])] : visible;
  const intrinsic = (qualifier ? mayBeBuiltIn(c, found) : !isMethod) ? INTRINSICS.get(name) : undefined;
  return members.length > 0 || intrinsic
    ? resolve(c, members, symbol, intrinsic, call)
    : reportUndeclared(c, found, path);
}

function callMethod(c: Checker, callee: MemberExpr, member: Path, nodes: readonly Expr[]): Value {
  const object = checkObject(c, callee);
  const { type } = object;
  const part = lastPart(member);
  const method = type.kind === 'resource' ? methodsOf(type).get(part.name.text) : undefined;
  if (method) return resolve(c, [], undefined, method, callOf(c, part, nodes, object));
  const symbol = type.kind === 'struct' ? findMember(c, type, member) : undefined;
  if (symbol?.kind === 'overloads')
    return resolve(c, symbol.members, symbol, undefined, callOf(c, part, nodes, object));
  return callValue(c, useMember(c, object, member), nodes, member.span);
}

export function checkCall(c: Checker, { callee, arguments: nodes, span }: CallExpr): Value {
  if (callee.kind === 'path') return callNamed(c, callee, nodes);
  if (callee.kind === 'member' && callee.member) return callMethod(c, callee, callee.member, nodes);
  return callValue(c, c.expression(callee), nodes, span);
}
