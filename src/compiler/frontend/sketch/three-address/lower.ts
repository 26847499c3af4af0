// Lowers three-address code to a kernel before SSA: a variable that is set has a stack slot under its own name.

import { reachableFrom } from '../../../graph/orders.ts';
import { Builder } from '../../../ir/builder.ts';
import { i32Constant } from '../../../ir/constants.ts';
import type { Module } from '../../../ir/module.ts';
import { markAssigned, setHome, type Home } from '../../../ir/source-variables.ts';
import { I1, I32 } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { defined } from '../../../support/assert.ts';
import { InputError, type Diagnostic } from '../../../support/diagnostics.ts';
import {
  at,
  BUFFER,
  createKernel,
  finishKernel,
  freeName,
  LANES,
  readLane,
  type LoweredSketch,
  type Parameter,
} from '../kernel.ts';
import { cutIntoBlocks, type CodeBlock } from './blocks.ts';
import { LANE, type Expression, type Place, type Statement } from './syntax.ts';
import { variablesOf, type Variable } from './variables.ts';

export function lowerThreeAddress(statements: readonly Statement[]): LoweredSketch {
  if (statements.length === 0) throw new InputError('there are no statements', { line: 1, column: 1 });
  const blocks = cutIntoBlocks(statements);
  const variables = variablesOf(blocks);
  return { build: () => build(blocks, variables), diagnostics: remarksOn(blocks) };
}

function findReturnOfValue(blocks: readonly CodeBlock[]): Statement | undefined {
  return blocks.flatMap(({ statements }) => statements).find(({ action }) => action.kind === 'return' && action.value);
}

function build(code: readonly CodeBlock[], variables: readonly Variable[]): Module {
  const given = variables.filter(({ isArgument }) => isArgument);
  const parameters = given.map(({ name, span, isSet, isArray }): Parameter => {
    return { name: isSet ? `${name}.in` : name, span, type: isArray ? BUFFER : I32 };
  });
  // Lanes that cannot tell themselves apart would only race for the arrays.
  const lane = variables.find(({ name }) => name === LANE);
  const lanes = lane ? LANES : 1;
  const returning = findReturnOfValue(code);
  const result = freeName('result', new Set(variables.map(({ name }) => name)));
  if (returning) parameters.push({ name: result, span: returning.span, type: BUFFER, madeUp: lanes });
  const { fn, blocks } = createKernel(code, parameters, lanes);

  const values = new Map<string, Value>(given.map(({ name }, index) => [name, fn.arguments[index]]));
  const slots = new Map<string, Value>();
  for (const variable of variables) {
    const { name, span, isSet, isArray } = variable;
    const builder = Builder.atEnd(blocks[0], at(span));
    if (variable === lane) values.set(name, readLane(builder));
    const slot = isSet ? builder.alloca(I32, name) : undefined;
    const home = homeOf(variable, slot?.id);
    const value = values.get(name);
    if (value && !isArray) markAssigned(value, home, fn.module.layout);
    if (!slot) continue;
    setHome(slot, home);
    slots.set(name, slot);
    if (value) builder.store(value, slot);
  }

  const scope: Scope = { values, slots, counts: new Map() };
  code.forEach(({ statements, successors, span }, index) => {
    const targets = successors.map((to) => blocks[to]);
    for (const { action, span: where } of statements) {
      const builder = Builder.atEnd(blocks[index], at(where));
      const emitter = new Emitter(builder, scope, where.line);
      if (action.kind === 'assign') emitter.assign(action.place, action.value);
      else if (action.kind === 'branch') builder.condBr(emitter.truth(action.condition), targets[0], targets[1]);
      else if (action.kind === 'return' && action.value)
        emitter.giveBack(action.value, fn.arguments[parameters.length - 1]);
    }
    if (targets.length === 2) return;
    const builder = Builder.atEnd(blocks[index], at(statements.at(-1)?.span ?? span));
    if (targets.length === 1) builder.br(targets[0]);
    else builder.ret();
  });
  return finishKernel(fn);
}

function homeOf({ name, span }: Variable, slotId: number | undefined): Home {
  const scalarAt = (offset: number): { path: []; bytes: number } | undefined =>
    offset === 0 ? { path: [], bytes: 4 } : undefined;
  return { variable: { name, span, slotId, scalarAt }, offset: 0, depth: 0 };
}

interface Scope {
  /** The arguments and the lane's number. */
  readonly values: ReadonlyMap<string, Value>;
  readonly slots: ReadonlyMap<string, Value>;
  /** How often each name has been given. */
  readonly counts: Map<string, number>;
}

/** Emits one statement. Its values are named after its line, since mem2reg numbers the phis. */
class Emitter {
  private readonly builder: Builder;
  private readonly scope: Scope;
  private readonly line: number;

  constructor(builder: Builder, scope: Scope, line: number) {
    this.builder = builder;
    this.scope = scope;
    this.line = line;
  }

  assign(place: Place, expression: Expression): void {
    const value = this.integer(expression, place.kind === 'variable' ? place.name : 'value');
    this.builder.store(value, this.address(place));
  }

  giveBack(expression: Expression, results: Value): void {
    const value = this.integer(expression, 'value');
    const lane = this.scope.values.get(LANE);
    this.builder.store(value, lane ? this.builder.gep(I32, results, [lane], this.named('result.cell')) : results);
  }

  truth(expression: Expression): Value {
    const value = this.evaluate(expression, 'value');
    return value.type === I1 ? value : this.builder.icmp('ne', value, i32Constant(0), this.named('test'));
  }

  private integer(expression: Expression, stem: string): Value {
    const value = this.evaluate(expression, stem);
    return value.type === I1 ? this.builder.cast('zext', value, I32, this.named(stem)) : value;
  }

  /** An `i1` or an `i32`, whichever it naturally is. */
  private evaluate(expression: Expression, stem: string): Value {
    const { builder, scope } = this;
    if (expression.kind === 'number') return i32Constant(expression.value);
    if (expression.kind === 'element') return builder.load(I32, this.address(expression), this.named(stem));
    if (expression.kind === 'variable') {
      const { name } = expression;
      const slot = scope.slots.get(name);
      return slot
        ? builder.load(I32, slot, this.named(`${name}.read`))
        : defined(scope.values.get(name), 'an argument');
    }
    const { operator, left, right } = expression;
    if (operator.kind === 'logical')
      return builder.binary(operator.opcode, this.truth(left), this.truth(right), this.named('test'));
    const [a, b] = [this.integer(left, 'value'), this.integer(right, 'value')];
    if (operator.kind === 'comparison') return builder.icmp(operator.predicate, a, b, this.named('test'));
    return builder.binary(operator.opcode, a, b, this.named(stem));
  }

  private address(place: Place): Value {
    if (place.kind === 'variable') return defined(this.scope.slots.get(place.name), "a variable's slot");
    const array = defined(this.scope.values.get(place.name), 'an array');
    return this.builder.gep(I32, array, [this.integer(place.index, 'index')], this.named(`${place.name}.cell`));
  }

  private named(stem: string): string {
    const name = stem.includes('.') ? `${stem}${this.line}` : `${stem}.line${this.line}`;
    const count = (this.scope.counts.get(name) ?? 0) + 1;
    this.scope.counts.set(name, count);
    return count === 1 ? name : `${name}.${count}`;
  }
}

function remarksOn(blocks: readonly CodeBlock[]): Diagnostic[] {
  const remarks: Diagnostic[] = [];
  const reached = reachableFrom([0], (block) => blocks[block].successors);
  blocks.forEach(({ span, statements }, index) => {
    if (!reached.has(index)) remarks.push({ severity: 'note', message: 'no path leads here', span });
    const last = statements.at(-1);
    const endsBare = blocks[index].successors.length === 0 && !(last?.action.kind === 'return' && last.action.value);
    if (last && endsBare && reached.has(index) && findReturnOfValue(blocks))
      remarks.push({
        severity: 'warning',
        message: 'the code can end here without returning a value',
        span: last.span,
      });
  });
  const all = blocks.flatMap(({ statements }) => statements);
  const stores = all.some(({ action }) => action.kind === 'assign' && action.place.kind === 'element');
  if (!stores && !findReturnOfValue(blocks)) {
    const message = 'nothing is returned or stored in an array, so passes may remove all of this';
    remarks.push({ severity: 'note', message, span: all[all.length - 1].span });
  }
  return remarks;
}
