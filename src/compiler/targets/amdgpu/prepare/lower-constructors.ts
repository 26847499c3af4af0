/**
 * Upstream counterpart: `AMDGPUCtorDtorLowering`, whose kernels walk a table that the linker makes. Ours call directly.
 */
import type { Attribute } from '../../../ir/attributes.ts';
import { Builder } from '../../../ir/builder.ts';
import { listedFunctions } from '../../../ir/constructors.ts';
import { VOID, functionType } from '../../../ir/types.ts';
import type { ModulePass } from '../../../pass/pass.ts';

const KERNELS = [
  ['init', 'llvm.global_ctors'],
  ['fini', 'llvm.global_dtors'],
] as const;

export const lowerConstructors: ModulePass = {
  name: 'amdgpu-lower-ctor-dtor',
  unit: 'module',
  summary: 'Make the kernels that run global constructors and destructors',
  explanation:
    'A GPU runs nothing but kernels. The runtime launches one with a single lane when it loads the code and another ' +
    'when it unloads it, and those call the constructors and the destructors in order of priority.',
  run(module, context): void {
    for (const [kind, list] of KERNELS) {
      const [name, functions] = [`amdgcn.device.${kind}`, listedFunctions(module, list)];
      if (functions.length === 0 || module.findFunction(name)) continue;
      const attributes: Attribute[] = [
        { name: `device-${kind}`, quoted: true },
        { name: 'amdgpu-flat-work-group-size', value: '1,1', quoted: true },
      ];
      const kernel = module.declareFunction(name, functionType(VOID, []));
      kernel.callingConvention = 'amdgpu_kernel';
      kernel.linkage = 'weak_odr';
      kernel.setAttributes({ ...kernel.attributes, function: attributes });
      const builder = Builder.atEnd(kernel.createBlock('entry', undefined, functions[0]), functions[0]);
      for (const fn of functions) builder.call(fn, []);
      builder.ret();
      context.remark(`Made @${name}, which calls the functions in @${list}`, kernel);
    }
  },
};
