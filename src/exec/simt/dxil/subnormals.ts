/** Direct3D's arithmetic takes a subnormal `float` for zero, and gives none, unless the function asks to keep them. */
import type { Evaluator, Operation } from '../../../compiler/ir/fold/rule.ts';
import { obeyingSubnormalMode } from '../../../compiler/ir/fold/subnormals.ts';
import { direct3dModes } from '../../../compiler/ir/subnormal-modes.ts';
import type { Site } from '../behaviour.ts';

/** Everything else that takes or gives a float only moves its bits. */
const COMPUTES = /^(f(add|sub|mul|div|rem|cmp|pext|ptrunc)|llvm\.(?!fabs|copysign|fpto|dx\.(is|split|as|legacy)).*)$/;

export function computesWithFloats({ opcode, intrinsic }: Operation): boolean {
  return COMPUTES.test(intrinsic ?? opcode);
}

export function flushingSubnormals(
  { inst, dispatch: { latitude } }: Site,
  operation: Operation,
  evaluate: Evaluator,
): Evaluator {
  // DXC's constant folding keeps subnormals, so bisecting's trials do too.
  if (latitude && latitude.varies !== 'order') return evaluate;
  return obeyingSubnormalMode({ ...operation, subnormals: direct3dModes(inst.function.attributes.function) }, evaluate);
}
