/** The last step from DXIL to amdgcn IR. */
import { eraseIfDead } from '../../../ir/effects.ts';
import type { ModulePass } from '../../../pass/pass.ts';
import { operationCalls, startJob } from './lowering.ts';

export const finishDxil: ModulePass = {
  name: 'amdgpu-dxil-finish',
  unit: 'module',
  summary: 'Remove what is left of DXIL, and refuse the operations that could not be lowered',
  explanation:
    "The declarations of DXIL's operations and its metadata have served their purpose. What remains is ordinary " +
    'amdgcn IR, such as a graphics driver hands to LLVM.',
  run(module, context): void {
    const job = startJob(module, context);
    for (const call of operationCalls(job))
      call.refuse(`cannot be compiled to GCN by Reconverge in a ${job.shader.stage} shader`);
    for (const inst of job.entry.instructions().toReversed()) if (inst.parent) eraseIfDead(inst);
    for (const fn of module.functions) if (fn.isDeclaration && !fn.hasUses) module.remove(fn);
    for (const name of module.namedMetadata.keys()) if (name.startsWith('dx.')) module.namedMetadata.delete(name);
    module.touch();
    if (context.options.omitsDriverNote) return;
    context.note(
      "a driver's code will differ: it has a compiler and a binding layout of its own, and knows the pipeline's state",
      job.entry,
    );
  },
};
