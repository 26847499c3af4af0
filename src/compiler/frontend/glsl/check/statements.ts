import type { Span } from '../../../support/diagnostics.ts';
import type { Expression } from '../../tree/expressions.ts';
import type { BlockStatement, Statement } from '../../tree/program.ts';
import { VOID_TYPE } from '../../tree/types.ts';
import type { Block, Expr, LoopStmt, Stmt } from '../syntax/nodes.ts';
import type { Checker } from './checker.ts';
import { convert } from './conversions.ts';
import { checkExpression } from './expressions.ts';
import { Maker } from './maker.ts';
import { checkCondition } from './operators.ts';
import { isInteger, spellType, UNKNOWN } from './types.ts';
import { checkQualification, checkVariables } from './variables.ts';

function block(span: Span, statements: readonly Statement[] = []): BlockStatement {
  return { kind: 'block', span, statements };
}

/** In the scope that is open. */
export function checkStatements(c: Checker, { span, statements }: Block): BlockStatement {
  return block(
    span,
    statements.map((statement) => checkStatement(c, statement)),
  );
}

function checkScoped(c: Checker, node: Stmt): Statement {
  return node.kind === 'declaration' ? c.inScope(node.span, () => checkStatement(c, node)) : checkStatement(c, node);
}

function checkStatement(c: Checker, node: Stmt): Statement {
  const { span } = node;
  switch (node.kind) {
    case 'block':
      return c.inScope(span, () => checkStatements(c, node));
    case 'declaration': {
      const { declaration } = node;
      if (declaration.kind === 'variables')
        return block(
          span,
          checkVariables(c, declaration).map((variable) => ({ kind: 'declare', span, variable })),
        );
      if (declaration.kind === 'qualification') checkQualification(c, declaration);
      else
        c.error(
          declaration.span,
          `a ${declaration.kind === 'function' ? 'function' : 'block'} cannot be declared in a function`,
        );
      return block(span);
    }
    case 'expression':
      return { kind: 'evaluate', span, expression: checkExpression(c, node.expression) };
    case 'if': {
      const condition = checkCondition(c, checkExpression(c, node.condition));
      const [ifTrue, ifFalse] = [checkScoped(c, node.ifTrue), node.ifFalse && checkScoped(c, node.ifFalse)];
      const isBranch = node.hints.includes('branch') || node.hints.includes('dont_flatten');
      return {
        kind: 'if',
        span,
        condition,
        ifTrue,
        ifFalse,
        hint: isBranch ? 'branch' : node.hints.includes('flatten') ? 'flatten' : undefined,
      };
    }
    case 'loop':
      return c.inScope(node.extent, () => checkLoop(c, node));
    case 'switch':
      return checkSwitch(c, checkExpression(c, node.selector), node.body, span);
    case 'case':
      c.error(span, 'a label must stand directly in a switch');
      return block(span);
    case 'return':
      return { kind: 'return', span, value: checkReturned(c, node.value, span) };
    case 'break':
      if (c.enclosing.length === 0) c.error(span, "'break' must be in a loop or a switch");
      return { kind: node.kind, span };
    case 'continue':
      if (!c.enclosing.includes('loop')) c.error(span, "'continue' must be in a loop");
      return { kind: node.kind, span };
    case 'discard':
      if (c.settings.stage !== 'pixel') c.error(span, 'only a fragment shader can discard');
      return { kind: node.kind, span };
  }
}

function checkReturned(c: Checker, node: Expr | undefined, span: Span): Expression | undefined {
  const result = c.function?.result ?? UNKNOWN;
  const value = node && checkExpression(c, node);
  if (result === UNKNOWN || value?.type === UNKNOWN) return value;
  if (result === VOID_TYPE) return value && c.error(value.span, "a 'void' function returns no value");
  return value ? convert(c, value, result) : c.error(span, `this function must return a '${spellType(result)}'`);
}

/** Unrolling is left to the optimiser, since GLSL's `[[unroll]]` is only a wish. */
function checkLoop(c: Checker, node: LoopStmt): Statement {
  const { span, form, hints } = node;
  const before = node.start ? [checkStatement(c, node.start)] : [];
  const checkTest = (): Expression | undefined => {
    if (node.condition?.kind !== 'variables')
      return node.condition && checkCondition(c, checkExpression(c, node.condition));
    const [variable] = checkVariables(c, node.condition);
    const make = new Maker(variable.span);
    before.push({ kind: 'declare', span, variable });
    const test = make.assign(make.variable(variable), variable.initialiser ?? make.unknown);
    Object.assign(variable, { initialiser: undefined, isConstant: false });
    return checkCondition(c, test);
  };
  const early = form === 'do' ? undefined : checkTest();
  const step = node.step && checkExpression(c, node.step);
  c.enclosing.push('loop');
  const body = checkScoped(c, node.body);
  c.enclosing.pop();
  const condition = form === 'do' ? checkTest() : early;
  const hint = hints.includes('loop') || hints.includes('dont_unroll') ? 'loop' : undefined;
  return block(span, [...before, { kind: 'loop', span, form, condition, step, body, hint }]);
}

function checkSwitch(c: Checker, selector: Expression, body: Block, span: Span): Statement {
  const { type } = selector;
  if (type !== UNKNOWN && !(type.kind === 'scalar' && isInteger(type)))
    c.error(selector.span, `a switch takes an integer, but this is a '${spellType(type)}'`);
  const [first] = body.statements;
  if (first && first.kind !== 'case') c.error(first.span, "a switch must start with 'case' or 'default'");
  const seen = new Set<bigint | undefined>();
  const checkLabel = (label: Expr | undefined, at: Span): Statement => {
    const given = label && checkExpression(c, label);
    const isSound = !given || c.integerOf(given, 'a label', -Infinity, Infinity) !== undefined;
    if (!isSound || type.kind !== 'scalar') return block(at);
    const value = given && c.constants.integerOf(new Maker(at).convert(given, type.scalar));
    if (seen.has(value)) c.error(at, `the switch already has ${given ? `a case ${value}` : "a 'default'"}`);
    seen.add(value);
    return { kind: 'case', span: at, value };
  };
  c.enclosing.push('switch');
  const statements = c.inScope(body.span, () =>
    body.statements.map((each) => (each.kind === 'case' ? checkLabel(each.value, each.span) : checkStatement(c, each))),
  );
  c.enclosing.pop();
  return { kind: 'switch', span, selector, body: block(body.span, statements) };
}
