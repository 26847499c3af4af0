import type { Span } from '../../../support/diagnostics.ts';
import { didYouMean } from '../../../support/nearest.ts';
import { LIMITS } from '../../c-family/limits.ts';
import type { Expression } from '../../tree/expressions.ts';
import type { ShaderType } from '../../tree/types.ts';
import { BUILTIN_FUNCTIONS } from '../builtins/index.ts';
import { whyMissing } from '../builtins/missing.ts';
import type { Dimensions, Expr } from '../syntax/nodes.ts';
import { builtinVariable, builtinVariableNames, whyNoBuiltinVariable } from './builtin-variables.ts';
import { checkCall } from './calls.ts';
import type { Checker } from './checker.ts';
import { checkConstructor, checkParts, sizedLike } from './constructors.ts';
import { convert } from './conversions.ts';
import { checkNumber } from './literals.ts';
import { Maker } from './maker.ts';
import { checkAssignment, checkBinary, checkConditional, checkUnary } from './operators.ts';
import { checkIndex, checkLength, checkMember } from './places.ts';
import { BOOL, BUILTIN_TYPES, contentsOf, elementOf, spellType, UNKNOWN } from './types.ts';

export function checkExpression(c: Checker, node: Expr): Expression {
  const { span } = node;
  const make = new Maker(span);
  const check = (operand: Expr): Expression => checkExpression(c, operand);
  switch (node.kind) {
    case 'name':
      return checkName(c, node.text, span);
    case 'number':
      return checkNumber(c, node.text, span);
    case 'prefix':
    case 'postfix':
      return checkUnary(c, node.operator, check(node.operand), span, node.kind === 'prefix' ? 'new' : 'old');
    case 'binary':
      return checkBinary(c, node.operator, check(node.left), check(node.right), span);
    case 'assign':
      return checkAssignment(c, node.operator, check(node.left), check(node.right), span);
    case 'conditional':
      return checkConditional(c, check(node.condition), check(node.ifTrue), check(node.ifFalse), span);
    case 'call':
      return checkApplication(c, node.callee, node.arguments, span);
    case 'index':
      return checkIndex(
        c,
        check(node.object),
        node.index ? check(node.index) : c.error(span, 'expected an index'),
        span,
      );
    case 'member': {
      const object = check(node.object);
      c.index.dots.push({ span: node.dot, type: object.type });
      return node.name === undefined ? make.unknown : checkMember(c, object, node.name, span);
    }
    case 'comma':
      return make.sequence(node.parts.map(check));
    case 'list':
    case 'missing':
      return make.unknown;
  }
}

export function undeclared(c: Checker, name: string, span: Span, candidates: Iterable<string>): Expression {
  const known = [...c.scope.visible().map((symbol) => symbol.name), ...candidates];
  const advice = name.length > 2 ? didYouMean(name, known) : '';
  return c.error(span, whyNoBuiltinVariable(c, name) ?? whyMissing(name) ?? `'${name}' is not declared${advice}`);
}

function checkName(c: Checker, name: string, span: Span): Expression {
  const make = new Maker(span);
  if (name === 'true' || name === 'false') return make.constant(BOOL, Number(name === 'true'));
  const symbol = c.scope.find(name) ?? builtinVariable(c, name, span);
  if (symbol) c.note(span, symbol);
  if (symbol?.kind === 'variable') {
    c.mentioned.set(symbol.variable, span);
    return symbol.use?.(make) ?? make.variable(symbol.variable);
  }
  if (symbol?.kind === 'type' || (!symbol && BUILTIN_TYPES.has(name)))
    return c.error(span, `'${name}' is a type, not a value`);
  if (symbol || BUILTIN_FUNCTIONS.has(name))
    return c.error(span, `'${name}' is a function, so it needs brackets and arguments`);
  return undeclared(c, name, span, builtinVariableNames(c.settings));
}

/** Undefined if the name is no type's. */
export function namedType(c: Checker, name: string, span: Span): ShaderType | undefined {
  const symbol = c.scope.find(name);
  if (symbol?.kind !== 'type') return BUILTIN_TYPES.get(name);
  c.note(span, symbol);
  return symbol.type;
}

/** An array that leaves its length open has the length `Infinity`. */
export function withDimensions(c: Checker, element: ShaderType, dimensions: Dimensions, span: Span): ShaderType {
  return dimensions.reduceRight((inner: ShaderType, size): ShaderType => {
    const length = size ? c.integerOf(checkExpression(c, size), "an array's size", 1) : Infinity;
    if (inner === UNKNOWN || length === undefined) return UNKNOWN;
    if (inner.kind === 'void') return c.error(span, "there are no arrays of 'void'").type;
    return withinLimits(c, { kind: 'array', element: inner, length }, span);
  }, element);
}

export function withinLimits(c: Checker, type: ShaderType, span: Span): ShaderType {
  const { count, depth } = contentsOf(type);
  if (depth > LIMITS.typeDepth) return c.error(span, `types are nested more than ${LIMITS.typeDepth} deep`).type;
  const isTooLarge = Number.isFinite(count) && count > LIMITS.typeSize;
  return isTooLarge ? c.error(span, `a type may hold at most ${LIMITS.typeSize} scalars`).type : type;
}

/** A call, a constructor or `.length()`. */
function checkApplication(c: Checker, callee: Expr, nodes: readonly Expr[], span: Span): Expression {
  if (callee.kind === 'member' && callee.name === 'length' && nodes.length === 0)
    return checkLength(c, checkExpression(c, callee.object), span);
  const given = nodes.map((node) => checkExpression(c, node));
  const dimensions: (Expr | undefined)[] = [];
  let named = callee;
  for (; named.kind === 'index'; named = named.object) dimensions.unshift(named.index);
  if (named.kind === 'missing') return new Maker(span).unknown;
  if (named.kind !== 'name') return c.error(span, 'only a function or a type can be called');
  const { text: name } = named;
  const symbol = c.scope.find(name);
  // WebGL shaders call their samplers `texture`, and Vulkan has types with the names of WebGL's functions.
  if (
    dimensions.length === 0 &&
    (symbol?.kind === 'overloads' || (symbol?.kind !== 'type' && BUILTIN_FUNCTIONS.has(name)))
  )
    return checkCall(c, name, symbol?.kind === 'overloads' ? symbol : undefined, given, span);
  const type = namedType(c, name, named.span);
  if (type) return checkConstructor(c, withDimensions(c, type, dimensions, span), given, named.span);
  if (!symbol) return undeclared(c, name, named.span, [...BUILTIN_FUNCTIONS.keys(), ...BUILTIN_TYPES.keys()]);
  c.note(named.span, symbol);
  return c.error(span, `'${name}' is a variable here, so it cannot be called`);
}

/** Its type is `type`, with any open length filled in. */
export function checkInitialiser(c: Checker, node: Expr, type: ShaderType): Expression {
  if (node.kind !== 'list') {
    const value = checkExpression(c, node);
    return convert(c, value, sizedLike(type, value.type));
  }
  const partType = (at: number): ShaderType =>
    (type.kind === 'struct' ? type.fields[at]?.type : elementOf(type)) ?? UNKNOWN;
  const parts = node.parts.map((part, at) => checkInitialiser(c, part, partType(at)));
  if (type === UNKNOWN) return new Maker(node.span).unknown;
  if (type.kind === 'scalar') return c.error(node.span, `a '${spellType(type)}' takes no list in braces`);
  return checkParts(c, type, parts, node.span);
}
