// The inputs and outputs of a tree that is for Vulkan.

import type { Value } from '../../ir/value.ts';
import type { StageInput } from '../tree/expressions.ts';
import type { StageOutput } from '../tree/program.ts';
import { componentCount } from '../tree/types.ts';
import { numeric } from './places/parts.ts';
import type { Scope } from './scope.ts';

export function readInput({ out, program }: Scope, { slot, type }: StageInput): Value {
  if ('builtIn' in slot) return program.stage.readBuiltIn(out, slot.builtIn, slot.element);
  return program.stage.readLocation(out, slot, numeric(type).scalar, componentCount(numeric(type)));
}

/** The code counts as the line that last names the output, which is where people look for it. */
export function writeOutput(scope: Scope, { slot, value }: StageOutput): void {
  const { out, program } = scope;
  out.at(value.span, () => {
    if ('builtIn' in slot) program.stage.writeBuiltIn(out, slot.builtIn, scope.value(value), slot.element);
    else program.stage.writeLocation(out, slot, numeric(value.type).scalar, scope.value(value));
  });
}
