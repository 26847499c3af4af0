// The expressions of a checked shader. Every conversion is explicit and every overload is chosen. Operands are
// evaluated from left to right. `variable`, `field`, `index`, `swizzle` and `element` are places, which can be assigned
// to.

import type { Span } from '../../support/diagnostics.ts';
import type { Builtin } from './builtins.ts';
import type { ShaderFunction, Variable } from './program.ts';
import type { InterpolationModifier, ShaderType } from './types.ts';

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly type: ShaderType;
  readonly span: Span;
}

/** Of a numeric type. Floats are numbers; integers and booleans are bigints, which wrap to the type. */
export interface Constant extends Node<'constant'> {
  readonly components: readonly (number | bigint)[];
}

export interface VariableUse extends Node<'variable'> {
  readonly variable: Variable;
}

export interface FieldAccess extends Node<'field'> {
  readonly object: Expression;
  readonly index: number;
}

/** An element of an array, a component of a vector or a row of a matrix. The index may have any integer type. */
export interface Index extends Node<'index'> {
  readonly object: Expression;
  readonly index: Expression;
}

/** Picks components of a numeric value, which makes it a splat or a truncation too. The result may have any shape. */
export interface Swizzle extends Node<'swizzle'> {
  readonly object: Expression;
  readonly components: readonly number[];
}

/** Component by component. `not` takes booleans, and `complement` integers. */
export interface Unary extends Node<'unary'> {
  readonly operator: 'negate' | 'not' | 'complement';
  readonly operand: Expression;
}

export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';
export type BinaryOperator = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '>>' | Comparison;

/**
 * Component by component, on two operands of one type. A shift amount wraps. Booleans take `&`, `|`, `^`, `==` and
 * `!=`.
 */
export interface Binary extends Node<'binary'> {
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

/** On scalar booleans. The right operand is evaluated only if it decides. */
export interface Logical extends Node<'logical'> {
  readonly operator: '&&' | '||';
  readonly left: Expression;
  readonly right: Expression;
}

/** Evaluates one arm, of any type. The builtin `select` evaluates both. */
export interface Conditional extends Node<'conditional'> {
  readonly condition: Expression;
  readonly ifTrue: Expression;
  readonly ifFalse: Expression;
}

/** Converts each component to another scalar type. The number of components stays, but the shape may change. */
export interface Convert extends Node<'convert'> {
  readonly operand: Expression;
}

/**
 * Flattens the parts to their scalars and resources, and fills `type` with those in order, converting each: a
 * constructor, an initialiser list or a cast between aggregates. What is left over is dropped. A lone scalar fills all.
 */
export interface Compose extends Node<'compose'> {
  readonly parts: readonly Expression[];
}

/** `value` has the target's type, and is evaluated before the target's place is. */
export interface Assign extends Node<'assign'> {
  readonly target: Expression;
  readonly value: Expression;
}

/**
 * `x += y` and `x++`. It evaluates `operand`, finds the place once, converts its value to the operand's type, applies
 * the operator, converts back and stores.
 */
export interface Update extends Node<'update'> {
  readonly target: Expression;
  readonly operator: BinaryOperator;
  readonly operand: Expression;
  readonly yields: 'old' | 'new';
}

/**
 * An `in` argument has its parameter's type. For the other directions it is a place, which is copied in and out with
 * conversions as in `compose`. A `reference` argument need not be a place.
 */
export interface Call extends Node<'call'> {
  readonly callee: ShaderFunction;
  readonly arguments: readonly Expression[];
}

export interface BuiltinCall extends Node<'builtin'> {
  readonly builtin: Builtin;
  readonly arguments: readonly Expression[];
}

/** Evaluates all, and yields the last. */
export interface Sequence extends Node<'sequence'> {
  readonly expressions: readonly Expression[];
}

/** Evaluates `value` once, so that `body` can use it several times through a local variable that it only reads. */
export interface Let extends Node<'let'> {
  readonly variable: Variable;
  readonly value: Expression;
  readonly body: Expression;
}

/**
 * An element of a buffer or texture. `index` is 32-bit integers: the coordinates with the layer, or in a raw buffer the
 * byte address of a value of `type`. Without one, this is the whole of what a constant buffer holds.
 */
export interface Element extends Node<'element'> {
  readonly resource: Expression;
  readonly index?: Expression;
  /** The mip level, or the sample of a multisampled texture. 0 by default. */
  readonly level?: Expression;
  readonly offset?: Expression;
  /** A place that receives a `u32` for the builtin `isFullyMapped`. */
  readonly status?: Expression;
}

/**
 * Filters a texture, or with `channel` gathers from it. Without a level or gradients, the level comes from derivatives.
 */
export interface Sample extends Node<'sample'> {
  readonly resource: Expression;
  readonly sampler: Expression;
  /** `f32`, with the layer last. So are the level, bias, gradients, comparison and clamp. */
  readonly coordinates: Expression;
  /** `zero` is for a comparison at the top level, which needs no newer shader model. */
  readonly level?: Expression | 'zero';
  readonly bias?: Expression;
  readonly gradients?: readonly [Expression, Expression];
  readonly compare?: Expression;
  readonly clamp?: Expression;
  /** `i32`. There is one at most, except that a gather may have one for each of its four texels. */
  readonly offsets: readonly Expression[];
  /** `raw` gathers whole texels as integers. */
  readonly channel?: 0 | 1 | 2 | 3 | 'raw';
  readonly status?: Expression;
}

export type AtomicOperation = 'add' | 'and' | 'or' | 'xor' | 'min' | 'max' | 'exchange' | 'compareExchange';

/** Yields the old value. The operands have the type of the node, which has the width of the scalar target. */
export interface Atomic extends Node<'atomic'> {
  readonly operation: AtomicOperation;
  /** A place in a resource or in group-shared memory. */
  readonly target: Expression;
  readonly value: Expression;
  readonly compare?: Expression;
}

/** Where a scalar or vector enters or leaves a stage, in Vulkan's terms. A built-in variable goes by SPIR-V's name. */
export type StageSlot =
  | { readonly location: number; readonly component: number; readonly modifiers: readonly InterpolationModifier[] }
  | { readonly builtIn: string; readonly element: number };

export interface StageInput extends Node<'input'> {
  readonly slot: StageSlot;
}

/** A specialisation constant, which a pass replaces with its value. */
export interface Specialised extends Node<'specialised'> {
  readonly id: number;
  readonly name: string;
  readonly value: Constant;
}

// prettier-ignore
export type Expression =
  | Constant | VariableUse | FieldAccess | Index | Swizzle | Unary | Binary | Logical | Conditional | Convert | Compose
  | Assign | Update | Call | BuiltinCall | Sequence | Let | Element | Sample | Atomic | StageInput | Specialised;
