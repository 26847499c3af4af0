// Calls, whose arguments are copied in and out. A copy is left out where nothing could tell.

import { functionType, PTR, VOID, addressSpaceOf, type FunctionType } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Call, Expression } from '../tree/expressions.ts';
import type { Parameter, ShaderFunction } from '../tree/program.ts';
import { converted, isSameType } from './compose.ts';
import { isAggregateType, type IrTypes } from './ir-types.ts';
import { newLocal, VariablePlace } from './places/memory.ts';
import { copy, type Place } from './places/place.ts';
import { ConstantPlace, ValuePlace } from './places/values.ts';
import { isPrecise, keepPrecise } from './precise.ts';
import type { Scope } from './scope.ts';
import { mayWrite, rootOf } from './usage.ts';

export function isPassedByAddress({ type, direction }: Parameter): boolean {
  return direction !== 'in' || isAggregateType(type);
}

/** An aggregate result is written to an address that comes first. */
export function signatureOf({ result, parameters }: ShaderFunction, types: IrTypes): FunctionType {
  const passed = parameters.map((parameter) => (isPassedByAddress(parameter) ? PTR : types.value(parameter.type)));
  return isAggregateType(result) ? functionType(VOID, [PTR, ...passed]) : functionType(types.value(result), passed);
}

export function lowerCall(scope: Scope, call: Call, into?: () => Place): Place {
  const { out } = scope;
  const { callee, type } = call;
  const copiesOut: (() => void)[] = [];
  const args = callee.parameters.map((parameter, at) =>
    isPassedByAddress(parameter) ? passByAddress(scope, call, at, copiesOut) : scope.value(call.arguments[at]),
  );
  const result = isAggregateType(type) ? (into?.() ?? newLocal(out, type, 'result')) : undefined;
  const address = result?.address();
  const value = out.builder.call(scope.program.function(callee), address ? [address, ...args] : args, 'call');
  for (const copyOut of copiesOut) copyOut();
  return result ?? new ValuePlace(out, type, value);
}

function passByAddress(scope: Scope, call: Call, at: number, copiesOut: (() => void)[]): Value {
  const [parameter, argument] = [call.callee.parameters[at], call.arguments[at]];
  const { name, type, direction } = parameter;
  const isChanged = scope.program.usage.writes(call.callee, parameter);
  const writesBack = direction === 'out' || (direction !== 'in' && isChanged);

  const bound = isChanged ? undefined : boundArray(argument);
  const array = bound && scope.place(bound).address();
  if (array) return array;

  const place = scope.place(argument);
  const own = isSameType(place.type, type) && mayShare(call, at, place, isChanged) ? privateAddress(place) : undefined;
  const isMarked = writesBack && isPrecise(argument);
  if (own && !isMarked) return own;

  const temporary = newLocal(scope.out, type, name);
  if (direction !== 'out') copy(temporary, converted(place, type));
  if (isMarked) copiesOut.push(() => keepPrecise(temporary, true));
  if (writesBack && (direction !== 'reference' || isWritable(call, place))) {
    copiesOut.push(() => copy(place, converted(temporary, place.type)));
  }
  return temporary.pointer;
}

/** The declared array of resources that an argument names, even if it is passed as an array of another length. */
function boundArray(argument: Expression): Expression | undefined {
  const array = argument.kind === 'compose' && argument.parts.length === 1 ? argument.parts[0] : argument;
  if (array.kind !== 'variable' || array.type.kind !== 'array' || array.type.element.kind !== 'resource')
    return undefined;
  const { storage } = array.variable;
  return storage === 'uniform' || array.type.length === Infinity ? array : undefined;
}

/** An address of the kind that a parameter takes. */
function privateAddress(place: Place): Value | undefined {
  if (place instanceof VariablePlace) return place.pointer;
  const address = isAggregateType(place.type) ? place.address() : undefined;
  return address && addressSpaceOf(address.type) === 0 ? address : undefined;
}

/** Whether the callee may work on the argument itself. */
function mayShare({ callee, arguments: args }: Call, at: number, place: Place, isChanged: boolean): boolean {
  const { direction } = callee.parameters[at];
  const root = rootOf(args[at]);
  if (place instanceof ConstantPlace || root?.storage === 'uniform') return !isChanged;
  if (direction === 'reference') return true;
  if (!root) return ['call', 'compose'].includes(args[at].kind);
  // The callee can reach a static variable by its name, and the object of a method may be one.
  const isHidden = root.storage === 'local' || (root.storage === 'parameter' && !isObject(root as Parameter));
  if (!isHidden || (direction === 'in' && isChanged) || args.slice(at + 1).some(mayWrite)) return false;
  return callee.parameters.every(
    (other, index) =>
      index === at ||
      rootOf(args[index]) !== root ||
      (other.direction === 'in' && (direction === 'in' || !isPassedByAddress(other))),
  );
}

function isObject({ direction }: Parameter): boolean {
  return direction === 'reference';
}

/** A method may change an object that is read-only, such as a member of a constant buffer. It then works on a copy. */
function isWritable({ arguments: [object] }: Call, place: Place): boolean {
  let part = object;
  while (part.kind === 'field' || part.kind === 'index') part = part.object;
  if (part.kind === 'element') return part.resource.type.kind === 'resource' && part.resource.type.isWritable;
  return rootOf(part)?.storage !== 'uniform' && !(place instanceof ConstantPlace);
}
