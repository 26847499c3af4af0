import type { Value } from '../../../ir/value.ts';
import type { Builtin } from '../../tree/builtins.ts';
import type { BuiltinCall } from '../../tree/expressions.ts';
import { isNumeric, type ShaderType } from '../../tree/types.ts';
import type { Emitter } from '../emitter.ts';
import { GEOMETRY } from './geometry.ts';
import { GLSL } from './glsl.ts';
import { MATH } from './math.ts';
import { PACKING } from './packing.ts';
import type { Lowerings } from './site.ts';
import { SUBGROUPS } from './subgroups.ts';
import { RESOURCES, STAGE } from './system.ts';
import { WAVES } from './waves.ts';

const LOWERINGS: Lowerings<Builtin> = {
  ...MATH,
  ...GEOMETRY,
  ...PACKING,
  ...WAVES,
  ...STAGE,
  ...RESOURCES,
  ...GLSL,
  ...SUBGROUPS,
};

export function lowerBuiltin(out: Emitter, call: BuiltinCall, args: readonly Value[]): Value {
  const argumentTypes = call.arguments.map((argument) => argument.type);
  return applyBuiltin(out, call.builtin, call.type, argumentTypes, args);
}

/** For a front end that has no tree. */
export function applyBuiltin(
  out: Emitter,
  builtin: Builtin,
  type: ShaderType,
  argumentTypes: readonly ShaderType[],
  args: readonly Value[],
  result = out.types.value(type),
): Value {
  const scalar = argumentTypes.find(isNumeric)?.scalar ?? 'u32';
  return LOWERINGS[builtin]({ out, type, result, argumentTypes, scalar }, ...args);
}
