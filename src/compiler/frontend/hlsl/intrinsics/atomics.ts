// The `Interlocked` functions, and the methods of a raw buffer that have their names.

import type { AtomicOperation, Expression } from '../../tree/expressions.ts';
import { BASES, isLiteral, isUnsigned } from '../check/bases.ts';
import type { Base } from '../check/bases.ts';
import { convert } from '../check/conversions.ts';
import { FLOAT, nameOf, numeric, numericOf, UINT, VOID } from '../check/types.ts';
import type { Numeric, Resource } from '../check/types.ts';
import { discarded, integerOf } from '../check/values.ts';
import type { Value } from '../check/values.ts';
import { numberType, stored } from './builders.ts';
import { elementAt } from './resources.ts';
import { slots } from './signatures.ts';
import type { Application, Intrinsic, Signature, Slot, Use } from './signatures.ts';

interface Atomic {
  readonly name: string;
  readonly operation: AtomicOperation;
  readonly description: string;
  /** Whether there is a form that yields the old value, and one that does not. */
  readonly forms: readonly boolean[];
}

// prettier-ignore
const ATOMICS: readonly Atomic[] = [
  { name: 'Add', operation: 'add', forms: [false, true], description: 'Adds atomically.' },
  { name: 'And', operation: 'and', forms: [false, true], description: 'Applies a bitwise and atomically.' },
  { name: 'Or', operation: 'or', forms: [false, true], description: 'Applies a bitwise or atomically.' },
  { name: 'Xor', operation: 'xor', forms: [false, true], description: 'Applies a bitwise exclusive or atomically.' },
  { name: 'Min', operation: 'min', forms: [false, true], description: 'Keeps the smaller value atomically.' },
  { name: 'Max', operation: 'max', forms: [false, true], description: 'Keeps the larger value atomically.' },
  { name: 'Exchange', operation: 'exchange', forms: [true], description: 'Stores a value atomically, and gives the old one.' },
  { name: 'CompareStore', operation: 'compareExchange', forms: [false], description: 'Stores a value atomically if the old one equals another.' },
  { name: 'CompareExchange', operation: 'compareExchange', forms: [true], description: 'Stores a value atomically if the old one equals another, and gives the old one.' },
];

function build(
  application: Application,
  { operation }: Atomic,
  yieldsOld: boolean,
  target: Value,
  type: Numeric,
): Value {
  const { c, span, values } = application;
  if (BASES[type.base].bits === 64) c.needsModel(6);
  const operands = values
    .slice(1, yieldsOld ? -1 : undefined)
    .map((value) => convert(c, value, type, value.node.span).node);
  const compare = operands.length > 1 ? { compare: operands[0] } : {};
  const node: Expression = {
    kind: 'atomic',
    type: type.shader,
    span,
    operation,
    target: target.node,
    value: operands[operands.length - 1],
    ...compare,
  };
  return discarded(yieldsOld ? stored(application, values[values.length - 1], { type, node }) : { type, node });
}

function operandSlots({ operation }: Atomic, yieldsOld: boolean, type: Slot['type'], old = type): Slot[] {
  return [
    ...slots(operation === 'compareExchange' ? { compare: type, value: type } : { value: type }),
    ...(yieldsOld ? slots({ original: old }, 'out') : []),
  ];
}

/** A parameter may turn out to be shared once its function is inlined. */
function targetProblem(node: Expression, isWhole = true): string | undefined {
  if (
    node.kind === 'field' &&
    node.object.type.kind === 'struct' &&
    node.object.type.fields[node.index].bits !== undefined
  ) {
    return 'an atomic operation cannot work on a bit-field';
  }
  if (node.kind === 'field' || node.kind === 'index' || node.kind === 'swizzle')
    return targetProblem(node.object, false);
  if (node.kind === 'element') {
    const isTyped = node.resource.type.kind === 'resource' && node.resource.type.shape !== 'StructuredBuffer';
    return isTyped && !isWhole && node.type.kind === 'vector' && node.type.length > 1
      ? 'an atomic operation on a typed resource needs scalar elements'
      : undefined;
  }
  const isShared =
    node.kind === 'variable' && (node.variable.storage === 'groupshared' || node.variable.storage === 'parameter');
  return isShared ? undefined : 'the target of an atomic operation must be groupshared or in a writable resource';
}

function functionOf(atomic: Atomic, bases: readonly Base[]): Intrinsic {
  const check = ({ values: [{ type }] }: Use): string | undefined => {
    const number = numericOf(type);
    const fits = number && number.rows * number.columns === 1 && bases.includes(number.base);
    return fits ? undefined : `its target must be one of ${bases.join(', ')}, but is a '${nameOf(type)}'`;
  };
  const signatures = atomic.forms.map((yieldsOld): Signature => ({
    slots: [...slots({ target: 'any' }, 'inout'), ...operandSlots(atomic, yieldsOld, 'any')],
    result: VOID,
    check,
    build: (application) => {
      const [target] = application.values;
      const problem = targetProblem(target.node);
      if (problem) return application.c.refuse(application.span, problem);
      return build(application, atomic, yieldsOld, target, numeric(numberType(target).base));
    },
  }));
  return { description: atomic.description, signatures };
}

export function atomicFunctions(): [string, Intrinsic][] {
  const integers: Base[] = ['int', 'uint', 'int64_t', 'uint64_t'];
  return ATOMICS.flatMap((atomic): [string, Intrinsic][] => {
    const name = `Interlocked${atomic.name}`;
    const plain: [string, Intrinsic] = [
      name,
      functionOf(atomic, atomic.operation === 'exchange' ? [...integers, 'float'] : integers),
    ];
    return atomic.operation === 'compareExchange'
      ? [plain, [`${name}FloatBitwise`, functionOf(atomic, ['float'])]]
      : [plain];
  });
}

/** The value decides whether a minimum or maximum is signed. A literal is signed only if it is negative. */
function isSignedOperand(value: Value): boolean {
  const { base } = numberType(value);
  return isLiteral(base) ? (integerOf(value) ?? 0n) < 0n : !isUnsigned(base);
}

function methodOf(atomic: Atomic, resource: Resource, unsigned: Numeric, signed = unsigned): Intrinsic {
  const isOrdered = atomic.operation === 'min' || atomic.operation === 'max';
  const signatures = atomic.forms.map((yieldsOld): Signature => ({
    slots: [...slots({ address: UINT }), ...operandSlots(atomic, yieldsOld, isOrdered ? 'any' : unsigned, unsigned)],
    result: VOID,
    build: (application) => {
      const {
        object,
        values: [index, value],
        span,
      } = application;
      const type = isOrdered && isSignedOperand(value) ? signed : unsigned;
      return build(application, atomic, yieldsOld, elementAt(object, resource, span, { index }, type), type);
    },
  }));
  return { description: atomic.description, signatures };
}

export function atomicMethods(resource: Resource): [string, Intrinsic][] {
  return ATOMICS.flatMap((atomic): [string, Intrinsic][] => {
    const name = `Interlocked${atomic.name}`;
    const floatName =
      atomic.operation === 'exchange'
        ? `${name}Float`
        : atomic.operation === 'compareExchange'
          ? `${name}FloatBitwise`
          : undefined;
    return [
      [name, methodOf(atomic, resource, UINT, numeric('int'))],
      [`${name}64`, methodOf(atomic, resource, numeric('uint64_t'), numeric('int64_t'))],
      ...(floatName ? [[floatName, methodOf(atomic, resource, FLOAT)] satisfies [string, Intrinsic]] : []),
    ];
  });
}
