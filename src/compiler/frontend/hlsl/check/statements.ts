// Checks statements.

import type { Span } from '../../../support/diagnostics.ts';
import type { BlockStatement, Loop, Statement } from '../../tree/program.ts';
import { bareName } from '../syntax/nodes.ts';
import type { Attribute, Block, Condition, Expr, IfStmt, LoopStmt, Stmt, SwitchStmt } from '../syntax/nodes.ts';
import { integerArguments } from './attributes.ts';
import { BASES, isFloating } from './bases.ts';
import type { Checker, OpenSwitch } from './checker.ts';
import { asCondition, cast, constantInteger, convert } from './conversions.ts';
import { fallsOffEnd } from '../../tree/flow.ts';
import { initialise } from './initialisers.ts';
import { settled } from './literals.ts';
import { Scope } from './scope.ts';
import { newUsage } from './symbols.ts';
import type { FunctionSymbol } from './symbols.ts';
import { components, INT, isOpaque, nameOf, numeric, UNKNOWN, VOID } from './types.ts';
import { integerOf } from './values.ts';
import type { Value } from './values.ts';
import { declareVariables } from './variables.ts';

function block(statements: readonly Statement[], span: Span): BlockStatement {
  return { kind: 'block', span, statements };
}

function scoped<T>(c: Checker, extent: Span | undefined, work: () => T): T {
  const scope = new Scope('block', c.scope);
  if (extent) c.index.scopes.push({ extent, scope });
  return c.at({ scope }, work);
}

function checkNested(c: Checker, node: Stmt): Statement {
  const statements =
    node.kind === 'block' ? checkStatement(c, node) : scoped(c, undefined, () => checkStatement(c, node));
  return statements.length === 1 ? statements[0] : block(statements, node.span);
}

/** The variable that a condition declares goes into `before`. */
function checkCondition(c: Checker, node: Condition, before: Statement[]): Value {
  if (node.kind !== 'variables') return c.expression(node);
  before.push(...declareVariables(c, node));
  return c.expression(node.declarators[0].path ?? { kind: 'error', span: node.span });
}

/** The first of `hints` that is there. `others` are allowed, and mean nothing to us. */
function hintOf<Hint extends string>(
  c: Checker,
  attributes: readonly Attribute[],
  hints: readonly Hint[],
  others: readonly string[],
): Hint | undefined {
  for (const { name, span } of attributes) {
    if (![...hints, ...others].includes(name))
      c.warn(span, `the attribute '${name}' does not apply to this statement, and is ignored`);
  }
  return hints.find((hint) => attributes.some(({ name }) => name === hint));
}

function checkIf(c: Checker, node: IfStmt): Statement[] {
  const { span } = node;
  const statements: Statement[] = [];
  const hint = hintOf(c, node.attributes, ['branch', 'flatten'], []);
  const condition = asCondition(c, checkCondition(c, node.condition, statements), 'if');
  const known = integerOf(condition);
  // An arm that a constant rules out may use what we refuse. It is left out then, unless a switch can jump into it.
  const checkArm = (arm: Stmt, isDead: boolean): Statement => {
    if (!isDead) return checkNested(c, arm);
    const [usage, labels] = [newUsage(), c.place.switch?.labels.size];
    const checked = c.at({ usage }, () => checkNested(c, arm));
    if (labels === c.place.switch?.labels.size) return block([], arm.span);
    c.place.usage.reaches.add(usage);
    return checked;
  };
  const ifTrue = checkArm(node.ifTrue, known === 0n);
  const ifFalse = node.ifFalse && checkArm(node.ifFalse, known === 1n);
  return [
    ...statements,
    { kind: 'if', span, condition: condition.node, ifTrue, ...(ifFalse && { ifFalse }), ...(hint && { hint }) },
  ];
}

function loopHints(c: Checker, { attributes, span }: LoopStmt): Pick<Loop, 'hint' | 'unrollCount'> {
  const hint = hintOf(c, attributes, ['loop', 'unroll'], ['fastopt', 'allow_uav_condition']);
  const unroll = hint === 'unroll' ? attributes.find(({ name }) => name === 'unroll') : undefined;
  if (hint === 'loop' && attributes.some(({ name }) => name === 'unroll'))
    c.error(attributes[0].span, "'loop' and 'unroll' cannot be used together");
  const [unrollCount] = (unroll && integerArguments(c, unroll, 0, 1)) ?? [];
  if (unroll && unrollCount <= 0) c.refuse(span, "the count of this loop's 'unroll' must be positive");
  return { ...(hint && { hint }), ...(unrollCount > 0 && { unrollCount }) };
}

function checkLoop(c: Checker, node: LoopStmt): Statement {
  const { kind: form, span } = node;
  const hints = loopHints(c, node);
  const checkLoopBody = (): Statement => c.at({ isInLoop: true }, () => checkNested(c, node.body));
  const first = form === 'do' ? checkLoopBody() : undefined;
  const before: Statement[] = [];
  const condition = node.condition && asCondition(c, checkCondition(c, node.condition, before), form).node;
  const step = node.step && settled(c.expression(node.step)).node;
  const body = first ?? checkLoopBody();
  if (before.length === 0 || !condition) return { kind: 'loop', span, form, condition, step, body, ...hints };
  // The condition's variable is declared anew in each iteration.
  const test: Statement = { kind: 'if', span, condition, ifTrue: body, ifFalse: { kind: 'break', span } };
  return { kind: 'loop', span, form: 'for', step, body: block([...before, test], span), ...hints };
}

function checkLoopWithStart(c: Checker, node: LoopStmt): Statement[] {
  const { start, extent } = node;
  const leaked = c.year < 2021 && start?.kind === 'variables' ? declareVariables(c, start, true) : undefined;
  return scoped(c, extent, () => {
    const before = leaked ?? (start ? checkStatement(c, start) : []);
    return before.length > 0 ? [block([...before, checkLoop(c, node)], node.span)] : [checkLoop(c, node)];
  });
}

function checkSelector(c: Checker, given: Value, span: Span): Value {
  const value = settled(given);
  const { type } = value;
  if (type.kind === 'enum' || isOpaque(type)) return value;
  if (type.kind !== 'numeric' || components(type) > 1)
    return c.error(span, `'switch' needs an integer, but is given a '${nameOf(type)}'`);
  return convert(c, value, isFloating(type.base) || BASES[type.base].bits < 32 ? INT : numeric(type.base), span);
}

function checkSwitch(c: Checker, node: SwitchStmt): Statement[] {
  const { span } = node;
  const statements: Statement[] = [];
  const hint = hintOf(c, node.attributes, ['branch', 'flatten'], ['forcecase', 'call']);
  const { type, node: selector } = checkSelector(c, checkCondition(c, node.selector, statements), span);
  const open: OpenSwitch = { type, labels: new Map() };
  const body = c.at({ switch: open }, () => checkNested(c, node.body));
  const checked: Statement = { kind: 'switch', span, selector, body, ...(hint && { hint }) };
  const enumerators = type.kind === 'enum' ? [...type.scope.values.values()] : undefined;
  const known = integerOf({ type, node: selector });
  const isCovered = enumerators?.every((each) => each.kind === 'constant' && open.labels.has(each.value));
  if (open.labels.has(undefined) || open.labels.has(known) || isCovered) c.exhaustiveSwitches.add(checked);
  return [...statements, checked];
}

function checkCase(c: Checker, node: Expr | undefined, span: Span): Statement[] {
  const open = c.place.switch;
  const given = node && c.expression(node);
  if (!open) c.error(span, `'${node ? 'case' : 'default'}' is not within a switch`);
  if (!open || (given && constantInteger(c, given, 'a case label') === undefined) || isOpaque(open.type)) return [];
  const value = given && integerOf(cast(c, given, open.type, span));
  const earlier = open.labels.get(value);
  if (earlier) {
    c.error(
      node?.span ?? span,
      node ? `duplicate case value ${bareName(node) ?? value}` : "the switch has more than one 'default'",
    );
    c.reporter.note(earlier, 'the earlier one is here');
  }
  open.labels.set(value, span);
  return [{ kind: 'case', span, value }];
}

function checkReturn(c: Checker, node: Expr | undefined, span: Span): Statement[] {
  const { name, result } = c.place.function ?? { name: '', result: UNKNOWN };
  if (result !== VOID) {
    if (!node && !isOpaque(result)) c.error(span, `'${name}' must return a '${nameOf(result)}'`);
    return [
      {
        kind: 'return',
        span,
        value: node && initialise(c, node, result, node.span, `for the result of '${name}'`).node,
      },
    ];
  }
  const value = node && c.expression(node);
  if (value && value.type !== VOID && !isOpaque(value.type))
    c.error(span, `the void function '${name}' cannot return a value`);
  return [...(value ? [{ kind: 'evaluate', span, expression: value.node } as const] : []), { kind: 'return', span }];
}

function checkStatement(c: Checker, node: Stmt): Statement[] {
  if (!c.enter(node)) return [];
  const statements = dispatch(c, node);
  c.leave(node);
  return statements;
}

function checkAll(c: Checker, { statements, span }: Block): BlockStatement {
  const checked: Statement[] = [];
  for (const statement of statements) for (const each of checkStatement(c, statement)) checked.push(each);
  return block(checked, span);
}

function dispatch(c: Checker, node: Stmt): Statement[] {
  const { kind, span } = node;
  switch (kind) {
    case 'empty':
      return [];
    case 'block':
      return [scoped(c, span, () => checkAll(c, node))];
    case 'expression': {
      const { type, node: expression } = settled(c.expression(node.expression));
      return type.kind === 'string' || type.kind === 'heap' ? [] : [{ kind: 'evaluate', span, expression }];
    }
    case 'if':
      return node.condition.kind === 'variables' ? scoped(c, undefined, () => checkIf(c, node)) : checkIf(c, node);
    case 'for':
    case 'while':
    case 'do':
      return checkLoopWithStart(c, node);
    case 'switch':
      return scoped(c, undefined, () => checkSwitch(c, node));
    case 'case':
      return checkCase(c, node.value, span);
    case 'return':
      return checkReturn(c, node.value, span);
    case 'break':
    case 'continue':
      if (!c.place.isInLoop && !(kind === 'break' && c.place.switch)) {
        c.error(span, `'${kind}' is not within a loop${kind === 'break' ? ' or a switch' : ''}`);
      }
      return [{ kind, span }];
    case 'discard':
      return [{ kind, span }];
    default:
      return c.declaration(node);
  }
}

/** The body shares the scope of the parameters. */
export function checkBody(c: Checker, { name, result }: FunctionSymbol, node: Block): BlockStatement {
  const { errorCount } = c.reporter;
  const body = checkAll(c, node);
  const isSound = !node.isDamaged && c.reporter.errorCount === errorCount;
  if (isSound && result !== VOID && !isOpaque(result) && fallsOffEnd(body, c.exhaustiveSwitches)) {
    c.error(node.end, `control can reach the end of '${name}', which must return a '${nameOf(result)}'`);
  }
  return body;
}
