import { findAttribute } from '../../ir/attributes.ts';
import type { Func } from '../../ir/function.ts';

/** Whether the function asks for f32 denormals to be flushed to zero. */
export function flushesDenormals({ attributes }: Func): boolean {
  const mode =
    findAttribute(attributes.function, 'denormal-fp-math-f32') ??
    findAttribute(attributes.function, 'denormal-fp-math');
  return /^(preserve-sign|positive-zero)/.test(mode?.value ?? '');
}
