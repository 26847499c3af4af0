// What a module's shader model and validator version allow.

import type { Module } from '../../ir/module.ts';
import { hasNative16BitTypes } from '../../ir/shader/triple.ts';
import { hasDeclaredLists } from '../../ir/shader/metadata.ts';

/** The oldest validator that knows every shader model that we lower to. */
export const DEFAULT_VALIDATOR_MINOR = 8;

/** The minor part of the validator version in `!dx.valver`. */
export function validatorMinor(module: Module): number {
  const minor = module.namedMetadata.get('dx.valver')?.at(0)?.operands[1];
  return minor?.kind === 'value' && minor.value.kind === 'int' ? Number(minor.value.value) : DEFAULT_VALIDATOR_MINOR;
}

/** Those that DXIL has. A front end of ours says `i16` without native 16-bit types only for minimum precision. */
export function integerWidths(module: Module): readonly number[] {
  return hasNative16BitTypes(module) || hasDeclaredLists(module) ? [1, 16, 32, 64] : [1, 32, 64];
}
