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
import { copying, inTurn, type LoopMaker, type Scalars } from '../columns/loop.ts';

/** LLVM defines these more exactly than any shader computes them, and otherwise at the edges. */
const INEXACT = ['llvm.atan2', 'llvm.exp', 'llvm.log', 'llvm.log10', 'llvm.pow', 'llvm.powi'];

interface Formula {
  readonly parameters: readonly Value[];
  readonly steps: readonly { readonly value: Value; readonly inputs: readonly Value[]; readonly site: Site }[];
  readonly result: Value;
}

export function isFormula({ intrinsic = '' }: Site): boolean {
  const hasNoOperation = intrinsic.startsWith('llvm.dx.') ? !DIRECT_OPERATIONS[intrinsic] : INEXACT.includes(intrinsic);
  return hasNoOperation && EXPANSIONS[intrinsic] !== undefined;
}

function formulaOf(site: Site): Formula | undefined {
  const { intrinsic = '', inst, dispatch, type, operandTypes } = site;
  const expansion = EXPANSIONS[intrinsic];
  if (!expansion || !isFormula(site)) return undefined;
  const scratch = Object.assign(new Module(), { triple: dispatch.module.triple });
  const fn = scratch.declareFunction(inst.function.name, functionType(type, operandTypes));
  const call = Builder.atEnd(fn.createBlock(''), inst).intrinsic(intrinsic, [], type, fn.arguments);
  call.setFlags(site.flags);
  const result = writeOut(call, expansion);
  if (!result) return undefined;
  const steps = fn
    .instructions()
    .slice(0, -1)
    .map((value) => ({
      value,
      inputs: inputsOf(value),
      site: { ...site, ...operationOf(value, site.layout), subnormals: site.subnormals },
    }));
  return { parameters: fn.arguments, steps, result };
}

/** Undefined for anything else. `evaluatorOf` prepares each step of the formula. */
export function formulaEvaluator(site: Site, evaluatorOf: (step: Site) => Evaluator): Evaluator | undefined {
  const formula = formulaOf(site);
  if (!formula) return undefined;
  const steps = formula.steps.map((step) => ({ ...step, evaluate: evaluatorOf(step.site) }));
  return (operands) => {
    const values = new Map<Value, Datum>(formula.parameters.map((parameter, at) => [parameter, operands[at]]));
    const valueOf = (value: Value): Datum =>
      values.get(value) ?? (isConstant(value) ? site.dispatch.globals.valueOf(value) : 0n);
    for (const { value, inputs, evaluate } of steps) values.set(value, evaluate(inputs.map(valueOf)));
    return valueOf(formula.result);
  };
}

export function formulaLoop(site: Site, loopOf: (step: Site) => LoopMaker | undefined): LoopMaker {
  const { registers, globals } = site.dispatch;
  return (operands, result) => {
    const formula = formulaOf(site);
    if (!formula) return undefined;
    const places = new Map<Value, Scalars | undefined>(formula.parameters.map((each, at) => [each, operands[at]]));
    const placeOf = (value: Value): Scalars | undefined =>
      isConstant(value) ? registers.constant(value.type, globals.valueOf(value)).words : places.get(value);
    const loops = formula.steps.map((step) => {
      const inputs = step.inputs.map(placeOf);
      const output = step.value === formula.result ? result : registers.blank(step.value.type).words;
      places.set(step.value, output);
      return output && inputs.every((each) => each !== undefined) ? loopOf(step.site)?.(inputs, output) : undefined;
    });
    const last = placeOf(formula.result);
    return last && inTurn(last === result ? loops : [...loops, copying(result, last)]);
  };
}
