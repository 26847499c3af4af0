// The form in which builtins are written down.

import type { Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { Scalar, ShaderType } from '../../tree/types.ts';
import { bySign } from '../arithmetic.ts';
import type { Emitter } from '../emitter.ts';

/** One use of a builtin. */
export interface Site {
  readonly out: Emitter;
  readonly type: ShaderType;
  /** `type` in the IR. */
  readonly result: Type;
  readonly argumentTypes: readonly ShaderType[];
  /** Of the first numeric argument. */
  readonly scalar: Scalar;
}

export type Lowering = (site: Site, ...args: Value[]) => Value;
export type Lowerings<Name extends string> = Readonly<Record<Name, Lowering>>;

/** An intrinsic that returns the type of its first argument. It may have another name for each kind of scalar. */
export function intrinsic(float: string, signed = float, unsigned = signed): Lowering {
  return ({ out, scalar }, ...args) => out.apply(bySign(scalar, float, signed, unsigned), ...args);
}

/** An intrinsic that is not overloaded, with constants before its arguments. */
export function fixed(name: string, ...constants: Value[]): Lowering {
  return ({ out, result }, ...args) => out.call(name, result, [...constants, ...args]);
}
