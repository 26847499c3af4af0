// Lowers expressions, and knows the places of one function's variables.

import { boolConstant, poisonConstant } from '../../ir/constants.ts';
import type { Incoming } from '../../ir/phi.ts';
import { I1, I32 } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Assign, Conditional, Constant, Expression, Index, Logical, Unary, Update } from '../tree/expressions.ts';
import type { Variable } from '../tree/program.ts';
import { convert, convertShape, operate } from './arithmetic.ts';
import { lowerBuiltin } from './builtins/index.ts';
import { lowerCall } from './calls.ts';
import { compose, converted } from './compose.ts';
import { numberIn, type Emitter } from './emitter.ts';
import { irScalar, isAggregateType } from './ir-types.ts';
import { inLaneOrder, vectorOf } from './lanes.ts';
import { newLocal } from './places/memory.ts';
import { fieldOf, indexed, numeric, swizzled } from './places/parts.ts';
import { copy, type Place } from './places/place.ts';
import { AssignedPlace, ValuePlace } from './places/values.ts';
import { isPrecise, keepPrecise } from './precise.ts';
import { lowerAtomic, lowerElement, lowerSample } from './resources.ts';
import type { ProgramScope, Scope } from './scope.ts';
import { readInput } from './stage-slots.ts';
import { specConstant } from './vulkan/specialisation.ts';

export class FunctionScope implements Scope {
  readonly out: Emitter;
  readonly program: ProgramScope;
  private readonly locals = new Map<Variable, Place>();

  constructor(out: Emitter, program: ProgramScope) {
    this.out = out;
    this.program = program;
  }

  bind(variable: Variable, place: Place): void {
    this.locals.set(variable, place);
  }

  value(expression: Expression): Value {
    return this.out.at(expression.span, () => this.lower(expression).load());
  }

  place(expression: Expression, into?: () => Place): Place {
    return this.out.at(expression.span, () => this.lower(expression, into));
  }

  /** Evaluates it now, unless it is an aggregate, which is read when it is used. */
  private operand(expression: Expression): Place {
    const { type } = expression;
    return isAggregateType(type) ? this.place(expression) : new ValuePlace(this.out, type, this.value(expression));
  }

  private lower(node: Expression, into?: () => Place): Place {
    const { out } = this;
    const computed = (value: Value): Place => new ValuePlace(out, node.type, value);
    switch (node.kind) {
      case 'constant':
        return computed(this.constant(node));
      case 'variable':
        return this.variable(node.variable);
      case 'field':
        return fieldOf(this.place(node.object), node.index);
      case 'index':
        return this.index(node);
      case 'swizzle':
        return swizzled(this.place(node.object), numeric(node.type), node.components);
      case 'unary':
        return computed(this.unary(node));
      case 'binary':
        return computed(
          operate(out, node.operator, numeric(node.left.type).scalar, this.value(node.left), this.value(node.right)),
        );
      case 'logical':
        return computed(this.logical(node));
      case 'conditional':
        return this.conditional(node, into);
      case 'convert':
        return computed(convertShape(out, this.value(node.operand), numeric(node.operand.type), numeric(node.type)));
      case 'compose':
        return compose(
          out,
          node.type,
          node.parts.map((part) => this.operand(part)),
          into,
        );
      case 'assign':
        return this.assign(node);
      case 'update':
        return this.update(node);
      case 'call':
        return lowerCall(this, node, into);
      case 'builtin':
        return computed(
          lowerBuiltin(
            out,
            node,
            node.arguments.map((argument) => this.value(argument)),
          ),
        );
      case 'sequence':
        return node.expressions.map((expression) => this.place(expression))[node.expressions.length - 1];
      case 'let':
        return this.let(node, into);
      case 'element':
        return lowerElement(this, node);
      case 'sample':
        return lowerSample(this, node);
      case 'atomic':
        return computed(lowerAtomic(this, node));
      case 'input':
        return computed(readInput(this, node));
      case 'specialised': {
        const value = numberIn(irScalar(numeric(node.type).scalar), node.value.components[0]);
        return computed(specConstant(out, node.id, value, node.name));
      }
    }
  }

  /** A loop, since a call may have a `let` for each of its arguments. */
  private let(first: Expression, into?: () => Place): Place {
    let node = first;
    for (; node.kind === 'let'; node = node.body) this.bind(node.variable, this.operand(node.value));
    return this.place(node, into);
  }

  private constant({ type, components }: Constant): Value {
    const scalars = components.map((component) => numberIn(irScalar(numeric(type).scalar), component));
    return vectorOf(this.out, inLaneOrder(numeric(type), scalars));
  }

  private variable(variable: Variable): Place {
    const { out, program } = this;
    const known = this.locals.get(variable) ?? program.global(out, variable);
    if (known) return known;
    // A static variable may be used above its definition, as the members of a class are.
    if (variable.storage === 'static') program.declareStatic(this, variable);
    return program.global(out, variable) ?? out.refuse(`'${variable.name}' has no value here`);
  }

  private index({ object, index, type }: Index): Place {
    const { out } = this;
    const place = this.place(object);
    const position = convert(out, this.value(index), numeric(index.type).scalar, 'i32');
    return place.type.kind === 'array' ? place.element(position) : indexed(place, numeric(type), position);
  }

  private unary({ operator, operand }: Unary): Value {
    const value = this.value(operand);
    return operator === 'negate' ? this.out.negate(value) : this.out.binary('xor', value, -1, 'not');
  }

  private logical({ operator, left, right }: Logical): Value {
    const { out } = this;
    const deciding = boolConstant(operator === '||');
    const first = this.value(left);
    if (first.kind === 'int') return first === deciding ? first : this.value(right);
    const prefix = operator === '||' ? 'lor' : 'land';
    const [rest, end] = [out.block(`${prefix}.rhs`), out.block(`${prefix}.end`)];
    const { block } = operator === '||' ? out.branch(first, end, rest) : out.branch(first, rest, end);
    out.enter(rest);
    const second = { value: this.value(right), block: out.builder.block };
    out.enter(end);
    return out.builder.phi(I1, [{ value: deciding, block }, second]);
  }

  private conditional({ condition, ifTrue, ifFalse, type }: Conditional, into?: () => Place): Place {
    const { out } = this;
    const test = this.value(condition);
    if (test.kind === 'int') return this.place(test.value ? ifTrue : ifFalse, into);
    const arms = [out.block('cond.true'), out.block('cond.false')];
    const end = out.block('cond.end');
    const result = isAggregateType(type) ? (into?.() ?? newLocal(out, type, 'cond')) : undefined;
    out.branch(test, arms[0], arms[1]);
    const entries = [ifTrue, ifFalse].flatMap((arm, at): Incoming[] => {
      out.enter(arms[at]);
      const place = this.place(arm);
      if (result) copy(result, place);
      const entry = result || type.kind === 'void' ? [] : [{ value: place.load(), block: out.builder.block }];
      out.jump(end);
      return entry;
    });
    out.enter(end);
    if (result) return result;
    const value = entries.length > 0 ? out.builder.phi(out.types.value(type), entries, 'cond') : poisonConstant(I32);
    return new ValuePlace(out, type, value);
  }

  private assign({ target, value }: Assign): Place {
    const source = this.operand(value);
    const place = this.place(target);
    copy(place, source);
    keepPrecise(source, isPrecise(target));
    return isAggregateType(place.type) ? place : assigned(target, place, source);
  }

  private update({ target, operator, operand, yields }: Update): Place {
    const { out } = this;
    const right = this.value(operand);
    const place = this.place(target);
    const old = new ValuePlace(out, target.type, place.load());
    const result = operate(out, operator, numeric(operand.type).scalar, converted(old, operand.type).load(), right);
    const updated = converted(new ValuePlace(out, operand.type, result), target.type);
    copy(place, updated);
    keepPrecise(updated, isPrecise(target));
    return yields === 'old' ? old : assigned(target, place, updated);
  }
}

/** The value of an assignment is what the target then holds, and a bit-field holds less than it was given. */
function assigned(target: Expression, place: Place, given: Place): Place {
  const holder = target.kind === 'field' && target.object.type;
  const isBitField = holder && holder.kind === 'struct' && holder.fields[target.index].bits !== undefined;
  return new AssignedPlace(place, (isBitField ? place : given).load());
}
