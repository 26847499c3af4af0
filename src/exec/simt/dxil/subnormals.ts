/** Direct3D's arithmetic takes a subnormal `float` for zero, and gives none, unless the function asks to keep them. */
import { findAttribute } from '../../../compiler/ir/attributes.ts';
import { isList, type Datum } from '../../../compiler/ir/fold/datum.ts';
import type { Evaluator, Operation } from '../../../compiler/ir/fold/rule.ts';
import { F32, scalarOf, type Type } from '../../../compiler/ir/types.ts';
import type { Site } from '../behaviour.ts';

const SIGN = 0x8000_0000n;
const EXPONENT = 0x7f80_0000n;

/** Everything else that takes or gives a float only moves its bits. */
const COMPUTES = /^(f(add|sub|mul|div|rem|cmp|pext|ptrunc)|llvm\.(?!fabs|copysign).*)$/;

export function computesWithFloats({ opcode, intrinsic }: Operation): boolean {
  return COMPUTES.test(intrinsic ?? opcode);
}

function flush(datum: Datum): Datum {
  if (isList(datum)) return datum.map(flush);
  return typeof datum === 'bigint' && (datum & EXPONENT) === 0n ? datum & SIGN : datum;
}

function flushesAt({ inst, dispatch: { latitude } }: Site): boolean {
  // A pass that folds constants keeps subnormals, so bisecting's trials do too.
  if (latitude && latitude.varies !== 'order') return false;
  const attributes = inst.parent?.parent?.attributes.function ?? [];
  return findAttribute(attributes, 'fp32-denorm-mode')?.value !== 'preserve';
}

export function flushingSubnormals(site: Site, { type, operandTypes }: Operation, evaluate: Evaluator): Evaluator {
  const isFloat = (each: Type): boolean => scalarOf(each) === F32;
  const [flushesResult, flushesOperand] = [isFloat(type), operandTypes.map(isFloat)];
  if (!(flushesResult || flushesOperand.includes(true)) || !flushesAt(site)) return evaluate;
  return (operands) => {
    const result = evaluate(operands.map((operand, at) => (flushesOperand[at] ? flush(operand) : operand)));
    return flushesResult ? flush(result) : result;
  };
}
