import type { Term } from '../../../../ir/formula.ts';
import { I32, withScalar } from '../../../../ir/types.ts';

/** The exponent that puts a float's significand in [0.5, 1). */
export function binaryExponent(x: Term): Term {
  const type = withScalar(x.type, I32);
  return x.intrinsic('amdgcn.frexp.exp', [type, x.type], type);
}
