// Lowers statements to blocks with the names that clang gives them.

import type { Block } from '../../ir/block.ts';
import { functionAttributes } from '../../ir/attributes.ts';
import { i32Constant, intConstant, TRUE } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { makeLoopId } from '../../ir/loop-metadata.ts';
import { tupleOf } from '../../ir/metadata-fields.ts';
import type { MetadataNode } from '../../ir/metadata.ts';
import { BREAK_CONDITION } from '../../ir/shader/markers.ts';
import { functionType, I1, VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { defined } from '../../support/assert.ts';
import type { Expression } from '../tree/expressions.ts';
import type { Case, If, Loop, Statement, Switch, Variable } from '../tree/program.ts';
import { scalarType } from '../tree/types.ts';
import type { Emitter } from './emitter.ts';
import { newLocal, type PrivatePlace } from './places/memory.ts';
import { copy, type Place } from './places/place.ts';
import { knownValue } from './places/values.ts';
import { keepPrecise } from './precise.ts';
import type { Scope } from './scope.ts';
import { nameVariable } from './variable-names.ts';

/** A loop or a switch that the code being lowered is inside. */
interface Enclosing {
  readonly end: Block;
  /** Of a loop. */
  readonly next?: Block;
  readonly hasWaveOperations?: boolean;
  readonly isUnrolled?: boolean;
  /** Of a switch. */
  readonly dispatch?: Instruction<'switch'>;
}

/** How DXIL numbers them. */
const BRANCH_HINTS = { branch: 1, flatten: 2 } as const;

export class Statements {
  private readonly scope: Scope;
  private readonly out: Emitter;
  /** Emits what a `return` does. It calls `beforeLeaving` once it has the value. */
  private readonly leave: (value: Expression | undefined, beforeLeaving: () => void) => void;
  private readonly enclosing: Enclosing[] = [];

  constructor(scope: Scope, leave: Statements['leave']) {
    this.scope = scope;
    this.out = scope.out;
    this.leave = leave;
  }

  lower(statement: Statement): void {
    this.out.at(statement.span, () => this.lowerHere(statement));
  }

  private lowerHere(statement: Statement): void {
    const { out, scope } = this;
    switch (statement.kind) {
      case 'block':
        for (const each of statement.statements) this.lower(each);
        return;
      case 'declare':
        return out.at(statement.variable.span, () => this.declare(statement.variable));
      case 'evaluate':
        return void scope.place(statement.expression);
      case 'if':
        return this.if(statement);
      case 'loop':
        return this.loop(statement);
      case 'switch':
        return this.switch(statement);
      case 'case':
        return this.case(statement);
      case 'return':
        return this.leave(statement.value, () => this.holdInLoop(this.enclosing.findLast(({ next }) => next)));
      case 'break':
        this.holdInLoop(this.enclosing.at(-1));
        return void out.jump(defined(this.enclosing.at(-1), 'what a break leaves').end);
      case 'continue':
        return void out.jump(defined(this.enclosing.findLast(({ next }) => next)?.next, 'a loop to continue'));
      case 'discard':
        return void out.call('dx.discard', VOID, [TRUE]);
    }
  }

  private declare(variable: Variable): void {
    const { out, scope } = this;
    const { name, type, initialiser, storage } = variable;
    if (storage === 'static') return scope.program.declareStatic(scope, variable);
    if (storage !== 'local') return;
    let own: PrivatePlace | undefined;
    const slot = (): Place => {
      own ??= out.at(variable.span, () => newLocal(out, type, name));
      nameVariable(out, own.pointer, variable);
      scope.bind(variable, own);
      return own;
    };
    // A variable can be named in its own initialiser, and only a constant one can do without a slot.
    if (!variable.isConstant || !initialiser) slot();
    if (!initialiser) return;
    const source = scope.place(initialiser, slot);
    const known = variable.isConstant ? knownValue(source, name) : undefined;
    if (known) return scope.bind(variable, known);
    if (source !== own) copy(slot(), source);
    keepPrecise(slot(), variable.isPrecise);
  }

  private if({ condition, ifTrue, ifFalse, hint }: If): void {
    const { out } = this;
    const then = out.at(ifTrue.span, () => out.block('if.then'));
    const otherwise = ifFalse && out.at(ifFalse.span, () => out.block('if.else'));
    const end = out.block('if.end');
    addHint(this.branchOn(condition, then, otherwise ?? end), hint);
    out.enter(then);
    this.lower(ifTrue);
    if (otherwise) {
      out.jump(end);
      out.enter(otherwise);
      this.lower(ifFalse);
    }
    out.enterIfUsed(end);
  }

  private branchOn(condition: Expression, ifTrue: Block, ifFalse: Block): Instruction {
    const test = this.scope.value(condition);
    return this.out.at(condition.span, () => this.out.branch(test, ifTrue, ifFalse));
  }

  private loop(loop: Loop): void {
    const { out } = this;
    const { form, condition, step } = loop;
    const [test, body, end] = ['cond', 'body', 'end'].map((part) => out.block(`${form}.${part}`));
    const next = form === 'for' ? out.block('for.inc') : test;
    const header = form === 'do' ? body : test;
    const stopAtLimit = this.limitIterations(loop, end);
    const checkCondition = (): void => {
      stopAtLimit?.();
      const isEndless = !condition || (condition.kind === 'constant' && condition.components[0]);
      if (isEndless) out.jump(body);
      else this.branchOn(condition, body, end);
    };

    const entry = out.jump(header);
    if (form !== 'do') {
      out.enter(test);
      checkCondition();
    }
    out.enter(body);
    const hasWaveOperations = this.scope.program.usage.hasWaveOperations(loop);
    this.enclosing.push({ end, next, hasWaveOperations, isUnrolled: loop.hint === 'unroll' });
    this.lower(loop.body);
    this.enclosing.pop();
    if (form !== 'while') out.enterIfUsed(next);
    if (step && out.isReachable) this.scope.place(step);
    if (form === 'do' && out.isReachable) checkCondition();
    out.jump(header);

    const loopId = unrollingOf(loop);
    const backEdges = header.users().filter((branch) => branch !== entry);
    if (loopId) for (const branch of backEdges) branch.setAttachment('llvm.loop', loopId);
    out.enterIfUsed(end);
  }

  /** `[unroll(n)]` ends a loop after n iterations, whatever its condition says. Gives what emits that test. */
  private limitIterations({ form, unrollCount }: Loop, end: Block): (() => void) | undefined {
    const { out } = this;
    if (unrollCount === undefined) return undefined;
    const done = newLocal(out, scalarType('u32'), 'iterations');
    done.store(i32Constant(form === 'do' ? 1 : 0));
    return () => {
      const [count, allowed] = [done.load(), out.block(`${form}.allowed`)];
      done.store(out.binary('add', count, 1));
      out.branch(out.icmp('ult', count, unrollCount), allowed, end);
      out.enter(allowed);
    };
  }

  /**
   * Code that can only go on to leave a loop is not part of it. Lanes that run it in different iterations would meet
   * there, and unrolling would not copy it. An edge back into the loop, which is never taken, keeps it inside.
   */
  private holdInLoop(loop: Enclosing | undefined): void {
    const { out } = this;
    if (!loop?.next || !(loop.hasWaveOperations || loop.isUnrolled) || !out.isReachable) return;
    const leaving = out.block('break');
    out.branch(loop.hasWaveOperations ? opaqueTrue(out) : TRUE, leaving, loop.next);
    out.enter(leaving);
  }

  private switch({ selector, body, hint }: Switch): void {
    const { out } = this;
    const end = out.block('sw.epilog');
    const value = this.scope.value(selector);
    const dispatch = out.close(out.builder.switch(value, end, []));
    addHint(dispatch, hint);
    this.enclosing.push({ end, dispatch });
    this.lower(body);
    this.enclosing.pop();
    out.enterIfUsed(end);
  }

  /** Labels that stand together share a block. */
  private case({ value }: Case): void {
    const { out } = this;
    const dispatch = defined(this.enclosing.findLast((each) => each.dispatch)?.dispatch, "a case's switch");
    const open = out.isReachable ? out.builder.block : undefined;
    const isShared = open?.instructions.size === 0 && open.users().includes(dispatch);
    const block = isShared ? open : out.enter(out.block(value === undefined ? 'sw.default' : 'sw.bb'));
    if (value === undefined) return dispatch.setOperand(1, block);
    dispatch.appendOperand(intConstant(dispatch.operand(0).type, value));
    dispatch.appendOperand(block);
  }
}

export function opaqueTrue({ builder }: Emitter): Value {
  const attributes = functionAttributes('nounwind', 'willreturn', 'memory(none)');
  return builder.call(builder.module.declareFunction(BREAK_CONDITION, functionType(I1, []), attributes), []);
}

export function addHint(branch: Instruction, hint: If['hint']): void {
  if (hint) branch.setAttachment('hlsl.controlflow.hint', tupleOf(['hlsl.controlflow.hint', BRANCH_HINTS[hint]]));
}

function unrollingOf({ hint }: Loop): MetadataNode | undefined {
  return hint && makeLoopId([tupleOf([`llvm.loop.unroll.${hint === 'unroll' ? 'full' : 'disable'}`])]);
}
