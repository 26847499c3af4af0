// Three-address code as it was written. An operand may itself be an expression, since books abbreviate that way.

import type { BinaryOpcode, IntPredicate } from '../../../ir/opcodes.ts';
import type { Span } from '../../../support/diagnostics.ts';

/** The variable that holds the lane's number. */
export const LANE = 'lane';

export interface Name {
  readonly name: string;
  readonly span: Span;
}

export type Operator =
  | { readonly kind: 'arithmetic'; readonly opcode: BinaryOpcode }
  | { readonly kind: 'comparison'; readonly predicate: IntPredicate }
  | { readonly kind: 'logical'; readonly opcode: 'and' | 'or' };

export type Place =
  (Name & { readonly kind: 'variable' }) | (Name & { readonly kind: 'element'; readonly index: Expression });

export type Expression =
  | Place
  | { readonly kind: 'number'; readonly value: bigint }
  | { readonly kind: 'binary'; readonly operator: Operator; readonly left: Expression; readonly right: Expression };

export type Action =
  | { readonly kind: 'assign'; readonly place: Place; readonly value: Expression }
  | { readonly kind: 'goto'; readonly target: Name }
  /** A target that is left out is the next statement. */
  | { readonly kind: 'branch'; readonly condition: Expression; readonly ifTrue?: Name; readonly ifFalse?: Name }
  | { readonly kind: 'return'; readonly value?: Expression }
  | { readonly kind: 'nothing' };

export interface Statement {
  /** A statement's number is a label whose name is its digits. */
  readonly labels: readonly Name[];
  readonly action: Action;
  readonly span: Span;
}

export function isNumber({ name }: Name): boolean {
  return /^\d/.test(name);
}

export function targetsOf(action: Action): Name[] {
  if (action.kind === 'goto') return [action.target];
  return action.kind === 'branch' ? [action.ifTrue ?? [], action.ifFalse ?? []].flat() : [];
}

export function partsOf(expression: Expression): Expression[] {
  if (expression.kind === 'binary') return [expression, ...partsOf(expression.left), ...partsOf(expression.right)];
  return expression.kind === 'element' ? [expression, ...partsOf(expression.index)] : [expression];
}

/** The variables and arrays that a statement names, from left to right, but for a variable that it only sets. */
export function placesReadBy(action: Action): Place[] {
  const read: Expression[] = [];
  if (action.kind === 'assign' && action.place.kind === 'element') read.push(action.place);
  if (action.kind === 'branch') read.push(action.condition);
  if ((action.kind === 'assign' || action.kind === 'return') && action.value) read.push(action.value);
  return read.flatMap(partsOf).filter((part) => 'name' in part);
}

export function variableSetBy(action: Action): Place | undefined {
  return action.kind === 'assign' && action.place.kind === 'variable' ? action.place : undefined;
}
