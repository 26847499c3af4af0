/**
 * Checks the rules of DXIL that people run into, and reports each at its source line. It is a subset: Microsoft's
 * validator, which Direct3D trusts, has several hundred rules.
 */
import type { Module } from '../../../ir/module.ts';
import type { Identified } from '../../../ir/origin.ts';
import type { ModulePass } from '../../../pass/pass.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { operationCalls } from '../operation-calls.ts';
import { describeShader, readShader } from '../shader.ts';
import { checkAccesses } from './access-rules.ts';
import { checkFunction } from './code-rules.ts';
import type { Subject } from './problems.ts';
import { checkEntryPoint, checkResources } from './resource-rules.ts';
import { checkStage } from './stage-rules.ts';

export interface Problem {
  readonly message: string;
  readonly at: Identified | undefined;
}

const WHOSE = "Reconverge's DXIL validator, which is not Microsoft's";
const MAX_REPORTED = 20;

export const dxilValidate: ModulePass = {
  name: 'dxil-validate',
  unit: 'module',
  summary: "Check the common rules of DXIL; this is not Microsoft's validator",
  explanation:
    'Direct3D runs only DXIL that passes validation. This pass checks the rules that people meet most: which ' +
    'operations a stage and shader model allow and for which types, the permitted instructions, types and attributes, ' +
    "reducible control flow, signatures, flags, and how resources are bound and used. Microsoft's `dxv` checks many more.",
  run(module, context) {
    const [first, ...others] = validateDxil(module).slice(0, MAX_REPORTED);
    for (const { message, at } of others) context.warn(message, at);
    if (first) throw new InputError(`${first.message} (${WHOSE})`, first.at?.origin.span);
    context.remark(`${WHOSE}, found nothing wrong with this as ${describeShader(readShader(module))}`);
  },
};

export function validateDxil(module: Module): Problem[] {
  const problems: Problem[] = [];
  const subject: Subject = {
    module,
    shader: readShader(module),
    report: (message, at) => problems.push({ message, at }),
  };
  for (const fn of module.functions) checkFunction(fn, subject);
  checkEntryPoint(subject);
  checkResources(subject);
  const calls = operationCalls(module);
  checkAccesses(calls, subject);
  checkStage(calls, subject);
  return problems;
}
