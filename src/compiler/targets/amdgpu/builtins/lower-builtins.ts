/**
 * Replaces calls of OpenCL's and the ROCm device library's built-ins with what they compute. Upstream links the device
 * library's bitcode and inlines it; the results are within OpenCL's bounds too, but the instructions are ours.
 */
import type { Module } from '../../../ir/module.ts';
import { schedule, type ModulePass, type Options, type ScheduledPass } from '../../../pass/pass.ts';
import { removeUnusedGlobals } from '../../../passes/module/globaldce.ts';
import { dce } from '../../../passes/scalar/dce.ts';
import { earlyCse } from '../../../passes/scalar/early-cse.ts';
import { inferAddressSpaces } from '../../../passes/scalar/infer-address-spaces.ts';
import { sroa } from '../../../passes/scalar/sroa/sroa.ts';
import { builtinCalledBy, builtinDefinition, callsBuiltins } from './library.ts';

export const lowerBuiltins: ModulePass = {
  name: 'amdgpu-lower-builtins',
  unit: 'module',
  summary: "Replace calls of OpenCL's and the ROCm device library's built-ins with what they compute",
  explanation:
    'clang leaves functions such as get_global_id, barrier and sin as calls, for a library to fill in. A call of an ' +
    'unknown function could use any register, so nothing can be said about a kernel until they are gone. Ids become ' +
    'reads of registers and of the dispatch packet, and math becomes instructions and short series.',
  run(module, context) {
    for (const fn of module.definitions()) {
      for (const call of fn.instructions()) {
        const definition = builtinCalledBy(call);
        if (!definition) continue;
        context.remark(`Replaced a call of ${definition.name} in @${fn.name}`, call);
        const value = definition.expand(call);
        if (value?.kind === 'instruction' && value.name === '' && value.id > call.id) value.takeName(call);
        if (value) call.replaceAllUsesWith(value);
        call.erase();
      }
    }
    removeUnusedGlobals(module, (global) => global.kind === 'function' && builtinDefinition(global) !== undefined);
  },
};

/**
 * Built-ins share their reads of the launch, and a result that one stores through a pointer need not stay in memory.
 */
export function builtinPipeline({ optLevel }: Options, module: Module): ScheduledPass[] {
  if (!callsBuiltins(module)) return [];
  const tidying = optLevel === 0 ? [] : [inferAddressSpaces, sroa, earlyCse, dce];
  return [lowerBuiltins, ...tidying].map((pass) => schedule(pass));
}
