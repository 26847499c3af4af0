/** The hardware flushes a subnormal to the zero of its sign. Where a function asks for +0, instructions do it. */
import { intConstant, zeroConstant } from '../../../../ir/constants.ts';
import { flushesSubnormals, inputsOf, operationOf } from '../../../../ir/fold/evaluate.ts';
import { computableFormat } from '../../../../ir/fold/rule.ts';
import { Site } from '../../../../ir/formula.ts';
import type { Func } from '../../../../ir/function.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { SUBNORMAL_ATTRIBUTES, modeOf, subnormalModes, type SubnormalMode } from '../../../../ir/subnormal-modes.ts';
import { I1, I32, withScalar } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';

/** Classes of `llvm.is.fpclass`. */
const SUBNORMAL = 0x90;

export function flushToPositiveZero(fn: Func): void {
  const modes = subnormalModes(fn);
  if (![modes.single, modes.other].some(({ input, output }) => [input, output].includes('positive-zero'))) return;
  const isFlushed = ({ type }: Value, side: keyof SubnormalMode): boolean => {
    const format = computableFormat(type);
    return format !== undefined && modeOf(modes, format)[side] === 'positive-zero';
  };
  for (const inst of fn.instructions()) {
    if (!flushesSubnormals(operationOf(inst, fn.module.layout))) continue;
    const inputs = inputsOf(inst).filter((input) => isFlushed(input, 'input'));
    for (const use of inst.operandUses) if (inputs.includes(use.value)) use.set(flushedBefore(inst, use.value));
    if (!inst.next || !isFlushed(inst, 'output')) continue;
    const uses = inst.uses();
    const result = flushedBefore(inst.next, inst);
    for (const use of uses) use.set(result);
  }
  const attributes = fn.attributes.function.map((attribute) =>
    SUBNORMAL_ATTRIBUTES.includes(attribute.name)
      ? { ...attribute, value: attribute.value?.replaceAll(/positive-?zero/g, 'ieee') }
      : attribute,
  );
  fn.attributes = { ...fn.attributes, function: attributes };
}

function flushedBefore(place: Instruction, value: Value): Value {
  const { builder } = new Site(place);
  const { type } = value;
  const classes = intConstant(I32, SUBNORMAL);
  const isSubnormal = builder.intrinsic('llvm.is.fpclass', [type], withScalar(type, I1), [value, classes]);
  return builder.select(isSubnormal, zeroConstant(type), value);
}
