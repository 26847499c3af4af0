/** An intrinsic that DXIL has no operation for means, to Direct3D, the formula that the backend writes for it. */
import { Builder } from '../../../compiler/ir/builder.ts';
import { isConstant } from '../../../compiler/ir/constants.ts';
import type { Datum } from '../../../compiler/ir/fold/datum.ts';
import { inputsOf, operationOf } from '../../../compiler/ir/fold/evaluate.ts';
import type { Evaluator } from '../../../compiler/ir/fold/rule.ts';
import { Module } from '../../../compiler/ir/module.ts';
import { functionType } from '../../../compiler/ir/types.ts';
import type { Value } from '../../../compiler/ir/value.ts';
import { DIRECT_OPERATIONS } from '../../../compiler/targets/dxil/lower/intrinsics/direct-operations.ts';
import { writeOut } from '../../../compiler/targets/dxil/lower/intrinsics/expansion.ts';
import { EXPANSIONS } from '../../../compiler/targets/dxil/lower/intrinsics/expansions.ts';
import type { Site } from '../behaviour.ts';

/** LLVM defines these more exactly than any shader computes them, and otherwise at the edges. */
const INEXACT = ['llvm.atan2', 'llvm.exp', 'llvm.log', 'llvm.log10', 'llvm.pow', 'llvm.powi'];

/** Undefined for anything else. `evaluatorOf` prepares each step of the formula. */
export function formulaEvaluator(site: Site, evaluatorOf: (step: Site) => Evaluator): Evaluator | undefined {
  const { intrinsic = '', inst, dispatch, type, operandTypes } = site;
  const expansion = EXPANSIONS[intrinsic];
  const isFormula = intrinsic.startsWith('llvm.dx.') ? !DIRECT_OPERATIONS[intrinsic] : INEXACT.includes(intrinsic);
  if (!expansion || !isFormula) return undefined;

  const scratch = Object.assign(new Module(), { triple: dispatch.module.triple });
  const fn = scratch.declareFunction(inst.function.name, functionType(type, operandTypes));
  const call = Builder.atEnd(fn.createBlock(''), inst).intrinsic(intrinsic, [], type, fn.arguments);
  call.setFlags(site.flags);
  const result = writeOut(call, expansion);
  if (!result) return undefined;
  const steps = fn
    .instructions()
    .slice(0, -1)
    .map((step) => ({
      step,
      inputs: inputsOf(step),
      evaluate: evaluatorOf({ ...site, ...operationOf(step, site.layout), subnormals: site.subnormals }),
    }));
  return (operands) => {
    const values = new Map<Value, Datum>(fn.arguments.map((argument, at) => [argument, operands[at]]));
    const valueOf = (value: Value): Datum =>
      values.get(value) ?? (isConstant(value) ? dispatch.globals.valueOf(value) : 0n);
    for (const { step, inputs, evaluate } of steps) values.set(step, evaluate(inputs.map(valueOf)));
    return valueOf(result);
  };
}
